// Lets bricks regrow, and compares what they have built with the target.
#include "repair/trials.h"

#include "os/clock.h"
#include "os/fail.h"
#include "repair/align.h"
#include <stdlib.h>
#include <string.h>

enum { IOU, MISSING, EXTRA, MISSING_BRICKS, EXTRA_BRICKS, EXACT, CUT_OFF, LOST, GROWTHS, STEPS };

static bk_status judge(bk_trial *trial, bk_error *error) {
    while (bk_repair_round(trial->repair)) {
        BK_TRY(bk_repair_grow(trial->repair, error));
    }
    bk_repair_view end = bk_repair_now(trial->repair);
    memcpy(trial->offset, end.offset, sizeof end.offset);
    int shared;
    if (trial->model) {
        shared = bk_shape_shared(end.shape, trial->target, trial->offset);
    } else {
        BK_TRY(bk_shape_align(end.shape, trial->target, trial->offset, &shared, error));
    }
    double wanted = trial->target->count, built = end.shape->count;
    double *counts = trial->counts;
    counts[IOU] = shared / (wanted + built - shared);
    counts[MISSING_BRICKS] = wanted - shared;
    counts[EXTRA_BRICKS] = built - shared;
    counts[MISSING] = counts[MISSING_BRICKS] / wanted;
    counts[EXTRA] = counts[EXTRA_BRICKS] / wanted;
    counts[EXACT] = shared == wanted && shared == built;
    counts[CUT_OFF] = built > BK_OVERGROWTH * wanted;
    counts[LOST] = end.lost > 0;
    counts[GROWTHS] = end.growths;
    counts[STEPS] = (double)end.step;
    return BK_OK;
}

static bk_regrow_score means_of(bk_tally tally, int trials) {
    double *mean = tally.sums;
    for (int i = 0; tally.trials && i < BK_TALLY_ROOM; i++) {
        mean[i] /= tally.trials;
    }
    return (bk_regrow_score){
        .iou = mean[IOU],
        .missing = mean[MISSING],
        .extra = mean[EXTRA],
        .missing_bricks = mean[MISSING_BRICKS],
        .extra_bricks = mean[EXTRA_BRICKS],
        .exact = mean[EXACT],
        .cut_off = mean[CUT_OFF],
        .lost = mean[LOST],
        .growths = mean[GROWTHS],
        .steps = mean[STEPS],
        .shapes = (int)(tally.trials / trials),
    };
}

bk_repair_options bk_regrow_defaults(void) {
    bk_repair_options options = bk_detect_defaults();
    options.damage.kind = BK_DAMAGE_SEED;
    options.trials = 1;
    return options;
}

bk_status bk_regrow(const bk_model *model, const bk_dataset *targets,
                    const bk_repair_options *options, bk_regrowth *result, bk_error *error) {
    *result = (bk_regrowth){.seconds = -bk_clock_seconds()};
    bk_repair_options chosen = options ? *options : bk_regrow_defaults();
    bk_tally *tallies = NULL;
    bk_status status =
        bk_trials_run(model, targets, &chosen, judge, &tallies, &result->outcomes, error);
    int classes = bk_dataset_class_count(targets);
    if (status == BK_OK && !(result->per_class = calloc(classes, sizeof *result->per_class))) {
        status = BK_FAIL_MEMORY(error);
    }
    for (int label = 0; status == BK_OK && label <= classes; label++) {
        *(label < classes ? &result->per_class[label] : &result->all) =
            means_of(tallies[label], chosen.trials);
    }
    free(tallies);
    result->seconds += bk_clock_seconds();
    return status;
}

void bk_regrowth_free(bk_regrowth *result) {
    free(result->per_class);
    bk_outcomes_free(&result->outcomes);
    *result = (bk_regrowth){0};
}
