// The learned method: a run of the rule for one target, remade whenever the shape changes.
#include "repair/method.h"

#include "base/numbers.h"
#include "cell/asks.h"
#include "nca/run.h"
#include "os/fail.h"
#include <stdlib.h>
#include <string.h>

enum { DETECTION_STEPS = 60 };

typedef struct {
    bk_method method;
    bk_model_info info;
    bk_run_options options;
    bk_engine engine;
    bk_workshop shop;
    bk_run run;
    uint8_t *asks;
} learned;

static void copy_rows(bk_word *to, const bk_word *from, size_t words, const int32_t *earlier,
                      int count) {
    for (int brick = 0; to && from && brick < count; brick++) {
        if (earlier[brick] != BK_NO_BRICK) {
            memcpy(to + brick * words, from + earlier[brick] * words, words * sizeof *to);
        }
    }
}

static bk_status reshape(bk_method *method, const bk_shape *shape, const int32_t *earlier,
                         bk_error *error) {
    learned *own = (learned *)method;
    bk_run next = {.step = method->steps};
    uint8_t *asks = malloc(shape->count);
    bk_status status =
        asks ? bk_run_init(&next, own->shop, shape, &own->options, error) : BK_FAIL_MEMORY(error);
    if (status != BK_OK) {
        bk_run_release(&next);
        free(asks);
        return status;
    }
    if (!own->info.cold_rounds) {
        copy_rows(next.states, own->run.states, own->engine.row, earlier, shape->count);
        copy_rows(next.held, own->run.held, (size_t)BK_FACES * own->engine.row_words, earlier,
                  shape->count);
        bk_run_resend(&next);
    }
    bk_run_release(&own->run);
    free(own->asks);
    own->run = next;
    method->run = &own->run;
    own->asks = asks;
    return BK_OK;
}

static void step(bk_method *method, int steps) {
    bk_run_step(&((learned *)method)->run, steps);
    method->steps += steps;
}

static bool any_asks(const learned *own) {
    bk_run_asks(&own->run, own->asks);
    for (int brick = 0; brick < own->run.assembly.count; brick++) {
        if (own->asks[brick]) {
            return true;
        }
    }
    return false;
}

// One quiet round does not end a repair: the bricks get as long again as they had to find their
// places. A rule that starts every round cold would only repeat itself.
static void run_rounds(bk_method *method) {
    const learned *own = (learned *)method;
    step(method, method->steps ? own->info.round : own->info.first_round);
    for (int quiet = 0; !own->info.cold_rounds && quiet < own->info.first_round && !any_asks(own);
         quiet += own->info.round) {
        step(method, own->info.round);
    }
}

static void settle(bk_method *method) {
    step(method, DETECTION_STEPS);
}

static void read_bricks(const bk_method *method, uint8_t *asks, uint8_t *certainty) {
    const bk_run *run = &((const learned *)method)->run;
    bk_run_asks(run, asks);
    memset(certainty, BK_BRICK_SURE, run->assembly.count);
}

static void read_labels(const bk_method *method, int16_t *labels) {
    bk_run_guesses(&((const learned *)method)->run, labels);
}

static void free_method(bk_method *method) {
    learned *own = (learned *)method;
    bk_run_release(&own->run);
    bk_workspaces_free(own->shop.spaces, bk_team_size(own->shop.team));
    bk_team_free(own->shop.team);
    bk_engine_free(&own->engine);
    free(own->asks);
    free(own);
}

bk_status bk_method_learned(const bk_model *model, const bk_shape *target,
                            const bk_run_options *options, bk_method **method, bk_error *error) {
    int index;
    BK_TRY(bk_model_find_target(model, target, &index, error));
    learned *own = calloc(1, sizeof *own);
    if (!own) {
        return BK_FAIL_MEMORY(error);
    }
    *method = &own->method;
    own->info = bk_model_describe(model);
    own->method = (bk_method){
        reshape,    step,        run_rounds,
        settle,     read_bricks, own->info.classes == BK_DAMAGE_LABELS ? read_labels : NULL,
        free_method};
    own->options = *options;
    own->shop.engine = &own->engine;
    bk_model *rule;
    BK_TRY(bk_model_for_target(model, index, &rule, error));
    bk_status status = bk_engine_init(&own->engine, rule, NULL, false, error);
    bk_model_free(rule);
    BK_TRY(status);
    int threads = bk_min(bk_team_threads(options->threads), 2 * target->count / BK_SHARED_BRICKS);
    BK_TRY(threads > 1 ? bk_team_create(threads, &own->shop.team, error) : BK_OK);
    return bk_workspaces_create(&own->engine, bk_team_size(own->shop.team), &own->shop.spaces,
                                error);
}
