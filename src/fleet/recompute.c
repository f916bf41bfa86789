#include "fleet/recompute.h"

#include "brick/program.h"
#include "cell/step.h"
#include "flash/pack.h"
#include "model/model.h"
#include "os/fail.h"
#include <float.h>
#include <math.h>
#include <stdlib.h>

struct bk_recomputer {
    const bk_model *model;
    bk_bytes packed; // for the fast link: what the bricks had in flash
    bk_program program;
    size_t room; // for each worker: the units, and then a state
    float *scratch;
};

static bk_status pack(bk_recomputer *made, const bk_run_log *log, const char *log_path,
                      bk_error *error) {
    const bk_model *model = made->model;
    BK_TRY(bk_pack_rounded(model, &made->packed, NULL, error));
    bk_image image;
    if (bk_image_open(made->packed.data, made->packed.size, log->target < 0 ? 0 : log->target,
                      &image)) {
        return BK_FAIL(error, BK_ERROR_INPUT, "%s: its bricks ran target %d, which %s lacks",
                       log_path, log->target, model->source);
    }
    bk_program_init(&made->program, &image);
    for (const bk_post *post = log->posts; post < log->posts + log->count; post++) {
        if (!post->failed && post->tag != image.tag) {
            return BK_FAIL(error, BK_ERROR_INPUT,
                           "%s: brick %lld ran a model with the tag %08x, and %s has %08x; name "
                           "the integer model that the bricks were given",
                           log_path, (long long)post->id, post->tag, model->source, image.tag);
        }
    }
    return BK_OK;
}

bk_status bk_recomputer_create(const bk_model *model, const bk_run_log *log, const char *log_path,
                               int workers, bk_recomputer **recomputer, bk_error *error) {
    BK_TRY(bk_model_expect(model, log->target < 0 ? BK_TASK_CLASSIFY : BK_TASK_REPAIR, error));
    if (!log->fast && !model->parameters) {
        return BK_FAIL(error, BK_ERROR_INPUT, "%s: is in integers, and the bricks of %s ran floats",
                       model->source, log_path);
    }
    if (log->channels != model->rule.channels) {
        return BK_FAIL(
            error, BK_ERROR_INPUT,
            "%s: has states of %d channels, and %s has %d; name the model that the bricks ran",
            log_path, log->channels, model->source, model->rule.channels);
    }
    bk_recomputer *made = *recomputer = calloc(1, sizeof *made);
    if (!made) {
        return BK_FAIL_MEMORY(error);
    }
    made->model = model;
    // The margin keeps the workers' cache lines apart.
    made->room = (size_t)bk_rule_units(&model->rule) + model->rule.channels + 16;
    made->scratch = calloc(workers, made->room * sizeof *made->scratch);
    if (!made->scratch) {
        return BK_FAIL_MEMORY(error);
    }
    return log->fast ? pack(made, log, log_path, error) : BK_OK;
}

void bk_recomputer_free(bk_recomputer *recomputer) {
    if (recomputer) {
        free(recomputer->packed.data);
        free(recomputer->scratch);
        free(recomputer);
    }
}

static void read_integers(const bk_rule *rule, const float *row, int count, bk_state *state) {
    float step = bk_integer_state_step(rule);
    state->integers[0] = BK_STATE_ONE;
    for (int c = 1; c < count; c++) {
        float steps = row[c] / step;
        steps = steps > BK_STATE_ONE ? BK_STATE_ONE : steps > -BK_STATE_ONE ? steps : -BK_STATE_ONE;
        state->integers[c] = (int16_t)lrintf(steps);
    }
}

static void step_in_integers(const bk_program *program, const float *row,
                             const float *const heard[BK_FACES], float *next) {
    const bk_rule *rule = &program->image.rule;
    bk_state state;
    bk_message messages[BK_FACES];
    const bk_message *present[BK_FACES] = {0};
    for (int face = 0; face < BK_FACES; face++) {
        if (heard[face]) {
            read_integers(rule, heard[face], rule->sent, &state);
            bk_program_message(program, &state, &messages[face]);
            present[face] = &messages[face];
        }
    }
    read_integers(rule, row, rule->channels, &state);
    bk_scratch scratch;
    bk_program_step(program, &state, present, &scratch);
    next[0] = 1;
    for (int c = 1; c < rule->channels; c++) {
        next[c] = (float)state.integers[c] * bk_integer_state_step(rule);
    }
}

float bk_recompute(const bk_recomputer *recomputer, const float *row,
                   const float *const heard[BK_FACES], int worker) {
    const bk_rule *rule = &recomputer->model->rule;
    float *units = recomputer->scratch + worker * recomputer->room;
    float *next = units + bk_rule_units(rule);
    if (recomputer->packed.data) {
        step_in_integers(&recomputer->program, row, heard, next);
    } else {
        bk_cell_step(rule, recomputer->model->parameters, row, heard, units, next);
    }
    float largest = 0;
    for (int c = 0; c < rule->channels; c++) {
        // fminf turns an overflow's NaN into the largest error.
        largest = fmaxf(largest, fminf(fabsf(next[c] - row[rule->channels + c]), FLT_MAX));
    }
    return largest;
}
