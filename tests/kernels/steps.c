#include "checks.h"

#include "cell/step.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

// An assembly stepped brick by brick. Integer states are kept as floats, which hold them exactly.
typedef struct {
    const bk_model *model;
    const bk_assembly *assembly;
    size_t channels;
    float *states, *before, *held;
    void *units;
} plain_run;

static void step_integers(const plain_run *run, float *state, const float *const heard[BK_FACES]) {
    enum { MOST = 128 };
    int16_t own[MOST];
    int8_t messages[BK_FACES][MOST];
    const int8_t *faces[BK_FACES];
    for (int face = 0; face < BK_FACES; face++) {
        faces[face] = heard[face] ? messages[face] : NULL;
        for (size_t c = 0; c < run->channels; c++) {
            own[c] = (int16_t)state[c];
            messages[face][c] = bk_cell_message(heard[face] ? (int32_t)heard[face][c] : 0);
        }
    }
    bk_cell_integer_step(&run->model->rule, &run->model->integer, own, faces, run->units);
    for (size_t c = 0; c < run->channels; c++) {
        state[c] = own[c];
    }
}

static void step_brick(const plain_run *run, int step, int brick) {
    const float *heard[BK_FACES] = {0};
    for (int face = 0; face < BK_FACES; face++) {
        int other = run->assembly->neighbours[brick][face];
        float *held = run->held + ((size_t)brick * BK_FACES + face) * run->channels;
        if (other != BK_NO_BRICK && !bk_assembly_loses(run->assembly, step, brick, face)) {
            heard[face] =
                memcpy(held, run->before + other * run->channels, run->channels * sizeof *held);
        } else if (run->model->rule.holds) {
            heard[face] = held;
        }
    }
    float *state = run->states + brick * run->channels;
    if (bk_assembly_fires(run->assembly, step, brick) && run->model->parameters) {
        bk_cell_step(&run->model->rule, run->model->parameters, state, heard, run->units, state);
    } else if (bk_assembly_fires(run->assembly, step, brick)) {
        step_integers(run, state, heard);
    }
}

static float *run_plainly(const bk_model *model, const bk_assembly *assembly, int steps) {
    size_t channels = model->rule.channels;
    size_t size = assembly->count * channels * sizeof(float);
    plain_run run = {model,
                     assembly,
                     channels,
                     calloc(1, size),
                     malloc(size),
                     calloc(BK_FACES, size),
                     calloc(bk_rule_units(&model->rule), sizeof(float))};
    for (int brick = 0; brick < assembly->count; brick++) {
        run.states[brick * channels] = model->parameters ? 1 : BK_STATE_ONE;
    }
    for (int step = 0; step < steps; step++) {
        memcpy(run.before, run.states, size);
        for (int brick = 0; brick < assembly->count; brick++) {
            step_brick(&run, step, brick);
        }
    }
    free(run.before);
    free(run.held);
    free(run.units);
    return run.states;
}

// Some ranges are too small, and some biases and multipliers extreme, so that every clamp bites.
static bk_model *integer_form(bk_model *model) {
    float *ranges = calloc(2 * (size_t)model->rule.width, sizeof *ranges);
    for (int unit = 0; unit < 2 * model->rule.width; unit++) {
        ranges[unit] = 0.05F * (float)(1 + unit % 20);
    }
    bk_model *integer = NULL;
    must_succeed(bk_model_quantise_to(model, ranges, &integer, NULL));
    for (int unit = 3; unit < bk_rule_units(&model->rule); unit += 7) {
        integer->integer.multipliers[unit] = unit % 2 ? BK_MAX_MULTIPLIER : 1;
        if (unit % 3) {
            integer->integer.biases[unit] =
                unit % 3 == 1 ? BK_MAX_INTEGER_BIAS : -BK_MAX_INTEGER_BIAS;
        }
    }
    free(ranges);
    bk_model_free(model);
    return integer;
}

double check_steps(const bk_kernels *kernels, const trial *what) {
    bool integer = kernels->number == BK_INTEGER;
    bk_model *model =
        random_model(what->run.seed, what->hidden, what->classes, what->leaky || integer);
    model = integer ? integer_form(model) : model;
    bk_shape *shape = random_shape(what->run.seed, what->bricks);
    bk_engine engine;
    bk_workshop shop = {&engine};
    bk_run run = {0};
    must_succeed(bk_engine_init(&engine, model, kernels, false, NULL));
    must_succeed(bk_workspaces_create(&engine, 1, &shop.spaces, NULL));
    must_succeed(bk_run_init(&run, shop, shape, &what->run, NULL));
    bk_run_step(&run, what->steps);
    float *expected = run_plainly(model, &run.assembly, what->steps);

    double tolerance = integer ? 0.5 : kernels->number == BK_BF16 ? 3e-2 : 1e-5;
    double off = 0, moved = 0;
    for (int brick = 0; brick < what->bricks; brick++) {
        for (int c = 0; c < model->rule.channels; c++) {
            const bk_word *word = run.states + brick * engine.row + c;
            float found = (float)(int32_t)*word;
            if (!integer) {
                memcpy(&found, word, sizeof found);
            }
            off = worse(off, fabsf(found - expected[brick * model->rule.channels + c]) / tolerance);
            moved += c ? fabsf(found) : 0;
        }
    }
    free(expected);
    bk_run_release(&run);
    bk_workspaces_free(shop.spaces, 1);
    bk_engine_free(&engine);
    bk_shape_free(shape);
    bk_model_free(model);
    return moved > 0 ? off : INFINITY;
}
