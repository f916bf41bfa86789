// One logged update, worked out again by the rule that the bricks ran: in floats for the paper's
// link, and in integers for the fast one.
#ifndef BK_FLEET_RECOMPUTE_H
#define BK_FLEET_RECOMPUTE_H

#include "fleet/run_log.h"
#include <bricks/model.h>

typedef struct bk_recomputer bk_recomputer;

// Refuses a model that cannot be the log's. The model must outlive it. Free it either way.
bk_status bk_recomputer_create(const bk_model *model, const bk_run_log *log, const char *log_path,
                               int workers, bk_recomputer **recomputer, bk_error *error);
void bk_recomputer_free(bk_recomputer *recomputer);

// The largest difference between the rule's next state and the row that follows `row`.
float bk_recompute(const bk_recomputer *recomputer, const float *row,
                   const float *const heard[BK_FACES], int worker);

#endif
