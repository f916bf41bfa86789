// A plan in words, for the terminal and for the sheet.
#ifndef BK_PLAN_SUMMARY_H
#define BK_PLAN_SUMMARY_H

#include <bricks/plan.h>
#include <stdio.h>

// Lines of at most about 90 characters; those of a list are indented. A list stops after `most`.
void bk_plan_write_summary(const bk_plan *plan, const bk_shape *shape, const bk_model *model,
                           int most, FILE *stream);

#endif
