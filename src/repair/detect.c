// Scores the faces that bricks ask at against those that are damaged.
#include "repair/trials.h"

#include "base/numbers.h"
#include "cell/asks.h"
#include "os/clock.h"
#include "os/fail.h"
#include "repair/pieces.h"
#include "shape/damage.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

// Faces are counted twice: in the pieces that fit in one place only, and in all.
enum { FOUND, ASKED, DAMAGED, FACE_COUNTS };
enum { PLACED = 0, EVERY = FACE_COUNTS };
enum { BRICKS = 2 * FACE_COUNTS, ALL_BRICKS, RIGHT, INTACT, QUIET, LOST, STEPS };

static void count_faces(unsigned asks, unsigned damaged, double *counts) {
    counts[FOUND] += __builtin_popcount(asks & damaged);
    counts[ASKED] += __builtin_popcount(asks);
    counts[DAMAGED] += __builtin_popcount(damaged);
}

// `labels` is NULL unless they are the rule's output.
static void count_bricks(const bk_trial *trial, const bk_repair_view *now, const bk_pieces *pieces,
                         const uint8_t *damaged, const int16_t *labels, bool *is_placed) {
    for (int i = 0; i < pieces->count; i++) {
        is_placed[i] =
            bk_piece_placements(&pieces->pieces[i], trial->target, 2, &(bk_point){0}) == 1;
    }
    double *counts = trial->counts;
    for (int brick = 0; brick < now->shape->count; brick++) {
        count_faces(now->asks[brick], damaged[brick], counts + EVERY);
        if (is_placed[pieces->piece_of[brick]]) {
            count_faces(now->asks[brick], damaged[brick], counts + PLACED);
            counts[BRICKS]++;
            counts[RIGHT] += labels ? bk_max(labels[brick], 0) == bk_damage_label(damaged[brick])
                                    : now->asks[brick] == damaged[brick];
            counts[INTACT] += !damaged[brick];
        }
    }
    counts[ALL_BRICKS] = now->shape->count;
    counts[QUIET] = !now->asking;
    counts[LOST] = now->lost > 0;
    counts[STEPS] = (double)now->step;
}

static bk_status judge(bk_trial *trial, bk_error *error) {
    bk_method *method = bk_repair_method(trial->repair);
    if (trial->options->steps == BK_USUAL_STEPS) {
        method->settle(method);
    } else {
        method->step(method, trial->options->steps);
    }
    bk_repair_view now = bk_repair_now(trial->repair);
    memcpy(trial->offset, now.offset, sizeof now.offset);
    uint8_t *damaged = malloc(now.shape->count);
    bool *is_placed = malloc(now.shape->count);
    int16_t *labels = malloc(now.shape->count * sizeof *labels);
    bk_pieces pieces = {0};
    bk_status status = damaged && is_placed && labels ? bk_pieces_find(now.shape, &pieces, error)
                                                      : BK_FAIL_MEMORY(error);
    if (status == BK_OK) {
        bk_shape_damaged_faces(now.shape, trial->target, now.offset, damaged);
        if (method->read_labels) {
            method->read_labels(method, labels);
        }
        count_bricks(trial, &now, &pieces, damaged, method->read_labels ? labels : NULL, is_placed);
    }
    bk_pieces_free(&pieces);
    free(damaged);
    free(is_placed);
    free(labels);
    return status;
}

// The share of `whole` that was found. Bricks that rightly keep quiet score 1, and no bricks 0.
static double found_of(const double *counts, double whole, double bricks) {
    return whole > 0 ? counts[FOUND] / whole : bricks > 0 && !counts[ASKED] && !counts[DAMAGED];
}

static double f1_of(const double *counts, double bricks) {
    return found_of(counts, (counts[ASKED] + counts[DAMAGED]) / 2, bricks);
}

static bk_detect_score score_of(const bk_tally *tally, int trials) {
    const double *sums = tally->sums;
    if (!tally->trials) {
        return (bk_detect_score){0};
    }
    return (bk_detect_score){
        .f1 = f1_of(sums + PLACED, sums[BRICKS]),
        .precision = found_of(sums + PLACED, sums[PLACED + ASKED], sums[BRICKS]),
        .recall = found_of(sums + PLACED, sums[PLACED + DAMAGED], sums[BRICKS]),
        .brick_accuracy = sums[RIGHT] / fmax(sums[BRICKS], 1),
        .always_intact_accuracy = sums[INTACT] / fmax(sums[BRICKS], 1),
        .f1_all = f1_of(sums + EVERY, sums[ALL_BRICKS]),
        .scored = sums[BRICKS] / sums[ALL_BRICKS],
        .quiet = sums[QUIET] / tally->trials,
        .lost = sums[LOST] / tally->trials,
        .steps = sums[STEPS] / tally->trials,
        .shapes = (int)(tally->trials / trials),
    };
}

bk_repair_options bk_detect_defaults(void) {
    return (bk_repair_options){
        bk_run_defaults(), {BK_DAMAGE_LESION, .keep = 0.15}, .trials = 10, .steps = BK_USUAL_STEPS};
}

bk_status bk_detect(const bk_model *model, const bk_dataset *targets,
                    const bk_repair_options *options, bk_detection *result, bk_error *error) {
    double start = bk_clock_seconds();
    bk_repair_options chosen = options ? *options : bk_detect_defaults();
    int classes = bk_dataset_class_count(targets);
    *result = (bk_detection){.per_class = calloc(classes + 1U, sizeof *result->per_class)};
    bk_tally *tallies = NULL;
    bk_status status = result->per_class ? bk_trials_run(model, targets, &chosen, judge, &tallies,
                                                         &result->outcomes, error)
                                         : BK_FAIL_MEMORY(error);
    for (int label = 0; status == BK_OK && label <= classes; label++) {
        result->all = result->per_class[label] = score_of(&tallies[label], chosen.trials);
    }
    free(tallies);
    result->seconds = bk_clock_seconds() - start;
    return status;
}

void bk_detection_free(bk_detection *result) {
    free(result->per_class);
    bk_outcomes_free(&result->outcomes);
    *result = (bk_detection){0};
}
