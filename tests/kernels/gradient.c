#include "checks.h"

#include "train/backprop.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_UNITS = 1024 };

static void add_product(const bk_rule *rule, const double *parameters, int which,
                        const double *input, double *units) {
    bk_matrix m = bk_rule_matrix(rule, which);
    for (int i = 0; i < m.inputs; i++) {
        double value = which > BK_SELF && input[i] < 0 ? 0 : input[i];
        for (int o = 0; value != 0 && o < m.outputs; o++) {
            units[m.first_unit + o] +=
                value * parameters[m.first_weight + (size_t)i * m.outputs + o];
        }
    }
}

static void update(const bk_rule *rule, const double *parameters, const int32_t *neighbours,
                   const double *before, int brick, double *state) {
    double units[MOST_UNITS];
    memcpy(units, parameters + bk_rule_weights(rule), bk_rule_units(rule) * sizeof *units);
    for (int which = 0; which <= BK_SELF; which++) {
        int sender = which == BK_SELF ? brick : neighbours[which];
        if (sender != BK_NO_BRICK) {
            add_product(rule, parameters, which, before + sender * rule->channels, units);
        }
    }
    add_product(rule, parameters, BK_MIX, units, units);
    add_product(rule, parameters, BK_OUT, units + rule->width, units);
    for (int c = 1; c < rule->channels; c++) {
        state[c] += rule->gain * tanh(units[2 * rule->width + c - 1]) - rule->leak * state[c];
    }
}

static double reference_loss(const bk_rule *rule, const double *parameters,
                             const bk_rollout *rollout) {
    const bk_assembly *assembly = rollout->assembly;
    size_t count = (size_t)assembly->count * rule->channels;
    double *states = calloc(2 * count, sizeof *states);
    double loss = 0;
    for (size_t i = 0; i < count; i += rule->channels) {
        states[i] = 1;
    }
    for (int step = 0; step < rollout->steps; step++) {
        const double *before = memcpy(states + count, states, count * sizeof *states);
        double mean[MOST_UNITS] = {0};
        bool scored = step >= rollout->steps - rollout->scored;
        for (int brick = 0; brick < assembly->count; brick++) {
            double *state = states + brick * rule->channels;
            if (bk_assembly_fires(assembly, step, brick)) {
                update(rule, parameters, assembly->neighbours[brick], before, brick, state);
            }
            double total = 0;
            for (int c = bk_rule_first_class(rule); c < rule->channels; c++) {
                total += exp(state[c]);
            }
            for (int c = bk_rule_first_class(rule);
                 c < rule->channels && scored && bk_assembly_works(assembly, brick); c++) {
                mean[c] += exp(state[c]) / total / assembly->working;
                loss += c == bk_rule_first_class(rule) + rollout->label ? log(total) - state[c] : 0;
            }
        }
        for (int c = 0; c < rule->channels; c++) {
            loss += rollout->agreement * assembly->working * mean[c] * (1 - mean[c]);
        }
    }
    free(states);
    return loss * rollout->weight;
}

// Along a random direction within one tensor, against the size of that tensor's gradient.
static double tensor_error(const bk_model *model, const bk_rollout *rollout, const float *gradient,
                           size_t first, size_t count) {
    const double nudge = 1e-8;
    size_t all = bk_rule_parameters(&model->rule);
    double *parameters = calloc(all, sizeof *parameters);
    double difference = 0, claimed = 0, squares = 1e-12;
    for (int sign = -1; sign <= 1; sign += 2) {
        for (size_t i = 0; i < all; i++) {
            double direction = i < first || i >= first + count ? 0
                               : bk_random_key(7, i) & 1       ? 1
                                                               : -1;
            parameters[i] = model->parameters[i] + sign * nudge * direction;
            claimed += sign > 0 ? direction * gradient[i] : 0;
            squares += sign > 0 ? pow(direction * gradient[i], 2) : 0;
        }
        difference += sign * reference_loss(&model->rule, parameters, rollout);
    }
    free(parameters);
    return fabs(difference / (2 * nudge) - claimed) / sqrt(squares);
}

double check_gradient(const bk_kernels *kernels, const trial *what) {
    bk_model *model = random_model(what->run.seed, what->hidden, what->classes, what->leaky);
    const bk_rule *rule = &model->rule;
    bk_shape *shape = random_shape(what->run.seed, what->bricks);
    bk_run_options options = what->run;
    options.drop = 0;
    bk_assembly assembly;
    bk_engine engine;
    must_succeed(bk_assembly_init(&assembly, shape, &options, NULL));
    must_succeed(bk_engine_init(&engine, model, kernels, true, NULL));
    bk_tape *tape = bk_tape_create(&engine);
    bk_rollout rollout = {&assembly,
                          bk_words_allocate((size_t)what->bricks * engine.row),
                          .label = 1,
                          what->steps,
                          .scored = what->leaky ? 2 : 1,
                          .weight = 1.0 / what->bricks,
                          .agreement = what->leaky ? 2 : 0};
    float *gradient = calloc(bk_rule_parameters(rule), sizeof *gradient);
    double loss = 0;
    for (int use = 0; use < 2; use++) { // the second shows that the first left nothing behind
        loss = 0;
        bk_engine_start_states(&engine, rollout.states, what->bricks);
        must_succeed(bk_backprop(tape, &rollout, &loss, NULL));
        bk_tape_collect(tape, gradient);
    }

    // In bf16 a few units fall on the other side of zero, and take their whole gradient along.
    double tolerance = kernels->number == BK_BF16 ? 0.25 : 1e-4;
    double off = loss > 0 ? 0 : INFINITY;
    for (int which = 0; which < BK_MATRICES; which++) {
        bk_matrix m = bk_rule_matrix(rule, which);
        off = worse(off, tensor_error(model, &rollout, gradient, m.first_weight,
                                      (size_t)m.inputs * m.outputs));
        if (which >= BK_SELF) {
            off = worse(off, tensor_error(model, &rollout, gradient,
                                          bk_rule_weights(rule) + m.first_unit, m.outputs));
        }
    }
    free(gradient);
    free(rollout.states);
    bk_tape_free(tape);
    bk_engine_free(&engine);
    bk_assembly_free(&assembly);
    bk_shape_free(shape);
    bk_model_free(model);
    return off / tolerance;
}
