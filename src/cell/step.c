#include "cell/step.h"

#include <math.h>

static void accumulate(const bk_rule *rule, const float *parameters, int which, const float *input,
                       float *units) {
    bk_matrix matrix = bk_rule_matrix(rule, which);
    const float *weights = parameters + matrix.first_weight;
    for (int i = 0; i < matrix.inputs; i++, weights += matrix.outputs) {
        float value = input[i];
        for (int o = 0; o < matrix.outputs; o++) {
            units[matrix.first_unit + o] += value * weights[o];
        }
    }
}

static void rectify(float *units, int count) {
    for (int i = 0; i < count; i++) {
        units[i] = units[i] < 0 ? 0 : units[i];
    }
}

void bk_cell_step(const bk_rule *rule, const float *parameters, const float *state,
                  const float *const heard[BK_FACES], float *units, float *next) {
    const float *biases = parameters + bk_rule_weights(rule);
    for (int unit = 0; unit < bk_rule_units(rule); unit++) {
        units[unit] = biases[unit];
    }
    accumulate(rule, parameters, BK_SELF, state, units);
    for (int face = 0; face < BK_FACES; face++) {
        if (heard[face]) {
            accumulate(rule, parameters, face, heard[face], units);
        }
    }
    float *mixed = units + rule->width;
    float *change = mixed + rule->width;
    rectify(units, rule->width);
    accumulate(rule, parameters, BK_MIX, units, units);
    rectify(mixed, rule->width);
    accumulate(rule, parameters, BK_OUT, mixed, units);
    next[0] = state[0];
    for (int c = 1; c < rule->channels; c++) {
        next[c] = state[c] + (rule->gain * tanhf(change[c - 1]) - rule->leak * state[c]);
    }
}

int bk_cell_guess(const bk_rule *rule, const float *state) {
    const float *scores = state + bk_rule_first_class(rule);
    int best = 0;
    bool started = false;
    for (int label = 0; label < rule->classes; label++) {
        best = scores[label] > scores[best] ? label : best;
        started |= scores[label] != 0;
    }
    return started ? best : -1;
}
