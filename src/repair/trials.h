// Damages each target of a set, has a judge run the repair, and adds up what the judge counts.
#ifndef BK_REPAIR_TRIALS_H
#define BK_REPAIR_TRIALS_H

#include "repair/method.h"

enum { BK_TALLY_ROOM = 16 };

typedef struct {
    double sums[BK_TALLY_ROOM];
    double trials;
} bk_tally;

typedef struct {
    const bk_model *model;
    const bk_shape *target;
    const bk_repair_options *options;
    bk_repair *repair;
    double *counts;    // [BK_TALLY_ROOM], zeros for the judge to fill
    int32_t offset[3]; // the judge sets it to where it scored the shape
} bk_trial;

// It is called from any thread.
typedef bk_status bk_judge(bk_trial *trial, bk_error *error);

// `tallies` receives one for each class of the targets, and then one for all. The caller frees it
// and the outcomes, even after a failure.
bk_status bk_trials_run(const bk_model *model, const bk_dataset *targets,
                        const bk_repair_options *options, bk_judge *judge, bk_tally **tallies,
                        bk_outcomes *outcomes, bk_error *error);

#endif
