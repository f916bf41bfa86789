#include "cell/integer_step.h"

#include "cell/integer_sums.h"

static int32_t rescale(int32_t sum, int32_t multiplier, int shift, int32_t top) {
    int64_t value = sum <= 0 ? 0 : ((int64_t)sum * multiplier + (1 << (shift - 1))) >> shift;
    return value > top ? top : (int32_t)value;
}

// Rectifies the layer before `which`, and feeds it in.
static void add_layer(const bk_rule *rule, const bk_integer_parameters *parameters, int which,
                      batch *inputs, int32_t *units) {
    bk_matrix matrix = bk_rule_matrix(rule, which);
    const int8_t *row = parameters->weights + matrix.first_weight;
    start_batch(inputs, units + matrix.first_unit, matrix.outputs);
    for (int i = 0, unit = matrix.first_unit - rule->width; i < matrix.inputs; i++, unit++) {
        int32_t value = rescale(units[unit], parameters->multipliers[unit], BK_ACTIVATION_SHIFT,
                                BK_ACTIVATION_TOP);
        add_input(inputs, row + i * matrix.outputs, value);
    }
    flush(inputs);
}

static int32_t squash(int32_t sum, int32_t multiplier) {
    int32_t y = rescale(sum < 0 ? -sum : sum, multiplier, BK_TANH_SHIFT, BK_TANH_TOP);
    int32_t polynomial = bk_tanh_terms[0];
    for (int i = 1; i < BK_TANH_TERMS; i++) {
        polynomial = (polynomial * y >> BK_TANH_BITS) + bk_tanh_terms[i];
    }
    int32_t square = (BK_TANH_TOP - y) * (BK_TANH_TOP - y) >> BK_TANH_BITS;
    int32_t rest = (square * square >> BK_TANH_BITS) * polynomial >> BK_TANH_TERM_BITS;
    int32_t size = (BK_TANH_TOP - rest) * BK_STATE_ONE >> BK_TANH_BITS;
    return sum < 0 ? -size : size;
}

void bk_cell_integer_step(const bk_rule *rule, const bk_integer_parameters *parameters,
                          int16_t *state, const int8_t *const heard[BK_FACES], int32_t *units) {
    for (int unit = 0; unit < bk_rule_units(rule); unit++) {
        units[unit] = parameters->biases[unit];
    }
    batch inputs;
    start_batch(&inputs, units, rule->width);
    for (int which = 0; which <= BK_SELF; which++) {
        bk_matrix matrix = bk_rule_matrix(rule, which);
        const int8_t *row = parameters->weights + matrix.first_weight;
        for (int i = 0; i < matrix.inputs && (which == BK_SELF || heard[which]); i++) {
            int32_t value = which == BK_SELF ? bk_cell_message(state[i]) : heard[which][i];
            add_input(&inputs, row + i * matrix.outputs, value);
        }
    }
    flush(&inputs);
    add_layer(rule, parameters, BK_MIX, &inputs, units);
    add_layer(rule, parameters, BK_OUT, &inputs, units);
    for (int c = 1, unit = 2 * rule->width; c < rule->channels; c++, unit++) {
        int32_t gap = squash(units[unit], parameters->multipliers[unit]) - state[c];
        state[c] += (gap * parameters->leak + (1 << (BK_LEAK_SHIFT - 1))) >> BK_LEAK_SHIFT;
    }
}
