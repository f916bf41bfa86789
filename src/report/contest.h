// What the repair experiments share: the methods that stand side by side, and their targets.
#ifndef BK_REPORT_CONTEST_H
#define BK_REPORT_CONTEST_H

#include "render/repair.h"
#include "report/table.h"
#include <bricks/experiment.h>

enum { BK_MAX_METHODS = BK_MAX_REPAIR_MODELS + 1, BK_PICTURED_CLASSES = 7 };

typedef struct {
    const bk_experiment_options *options;
    const bk_dataset *targets;
    int count; // the models, and last the blueprint, whose model is NULL
    const bk_model *models[BK_MAX_METHODS];
    const char *names[BK_MAX_METHODS];
    int pictured[BK_PICTURED_CLASSES]; // the first target of each of the first classes
    int pictured_count;
    bk_page page;
    bk_error *error;
} bk_contest;

bk_status bk_contest_open(bk_contest *contest, const bk_experiment_options *options,
                          bk_error *error);
// Lists the methods, the targets and the settings on the page.
void bk_contest_describe(bk_contest *contest);

// Reports progress, and gives `defaults` the experiment's run options.
bk_repair_options bk_contest_begin(const bk_contest *contest, int method, const char *task,
                                   bk_repair_options defaults);
void bk_contest_finding(const bk_contest *contest, const char *name, const double *scores);

// A table with a column for each method. A row takes a score for each, which is shown in `format`
// or, for NULL, as a share.
void bk_contest_table(bk_contest *contest, const char *corner);
void bk_contest_row(bk_contest *contest, const char *name, const char *format,
                    const double *scores);
// Such as "chair #12".
void bk_contest_title(const bk_contest *contest, int target, char title[BK_CAPTION_ROOM]);

// The experiments. Each writes the body of the page.
bk_status bk_contest_damage(bk_contest *contest);
bk_status bk_contest_recovery(bk_contest *contest);

#endif
