// From float weights to integers. Each unit has its own scale.
#include "model/model.h"

#include "os/fail.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

// What one step of each unit's output, and one step of its sum, is worth in the float rule.
typedef struct {
    double output, sum;
} unit_steps;

static double input_step(const bk_rule *rule, const unit_steps *steps, int which, int input) {
    if (which > BK_SELF) {
        return steps[bk_rule_matrix(rule, which).first_unit - rule->width + input].output;
    }
    return (input == 0 ? 1.0 : bk_rule_bound(rule)) / BK_MESSAGE_ONE;
}

// Visits the weights of one unit. Returns the largest, in steps of the inputs; and given `weights`,
// rounds them into it.
static double scale_weights(const bk_model *model, const unit_steps *steps, int layer, int output,
                            double sum_step, int8_t *weights) {
    double largest = 0;
    for (int which = layer == BK_SELF ? 0 : layer; which <= layer; which++) {
        bk_matrix matrix = bk_rule_matrix(&model->rule, which);
        for (int input = 0; input < matrix.inputs; input++) {
            size_t at = matrix.first_weight + (size_t)input * matrix.outputs + output;
            double weight = model->parameters[at] * input_step(&model->rule, steps, which, input);
            largest = fmax(largest, fabs(weight));
            if (weights) {
                weights[at] = (int8_t)lround(weight / sum_step);
            }
        }
    }
    return largest;
}

static void quantise_layer(const bk_model *model, int layer, unit_steps *steps,
                           bk_integer_parameters *integer) {
    bk_matrix matrix = bk_rule_matrix(&model->rule, layer);
    double one = 1 << (layer == BK_OUT ? BK_TANH_SHIFT : BK_ACTIVATION_SHIFT);
    for (int output = 0, unit = matrix.first_unit; output < matrix.outputs; output++, unit++) {
        double bias = model->parameters[bk_rule_weights(&model->rule) + unit];
        double largest = scale_weights(model, steps, layer, output, 0, NULL);
        double finest = fmax(largest / INT8_MAX, fabs(bias) / BK_MAX_INTEGER_BIAS);
        // Rounding the multiplier up first makes the rescaling exact and keeps weights in range.
        double multiplier = floor(finest / steps[unit].output * one) + 1;
        multiplier = fmin(multiplier, BK_MAX_MULTIPLIER);
        steps[unit].sum = fmax(multiplier * steps[unit].output / one, finest);
        integer->multipliers[unit] = (int32_t)multiplier;
        integer->biases[unit] = (int32_t)lround(bias / steps[unit].sum);
        scale_weights(model, steps, layer, output, steps[unit].sum, integer->weights);
    }
}

// Codes stay floats, since the host turns one into biases. Their shifts count steps of a sum.
static bk_status rescale_codebook(const bk_model *model, const unit_steps *steps, bk_model *integer,
                                  bk_error *error) {
    const bk_codebook *book = &model->codebook;
    size_t size = book->size;
    BK_TRY(bk_model_set_targets(integer, book->targets, book->size, error));
    memcpy(integer->codebook.codes, book->codes,
           bk_dataset_count(book->targets) * size * sizeof(float));
    for (size_t i = 0; i < bk_rule_units(&model->rule) * size; i++) {
        integer->codebook.shifts[i] = (float)(book->shifts[i] / steps[i / size].sum);
    }
    return BK_OK;
}

bk_status bk_model_quantise_to(const bk_model *model, const float *ranges, bk_model **integer,
                               bk_error *error) {
    const bk_rule *rule = &model->rule;
    unit_steps *steps = calloc(bk_rule_units(rule), sizeof *steps);
    bk_status status =
        steps ? bk_model_create_like(model, true, integer, error) : BK_FAIL_MEMORY(error);
    for (int unit = 0; status == BK_OK && unit < bk_rule_units(rule); unit++) {
        steps[unit].output = unit < 2 * rule->width ? fmax(ranges[unit], 1e-2) / BK_ACTIVATION_TOP
                                                    : (double)BK_TANH_REACH / BK_TANH_TOP;
    }
    for (int layer = BK_SELF; status == BK_OK && layer < BK_MATRICES; layer++) {
        quantise_layer(model, layer, steps, &(*integer)->integer);
    }
    if (status == BK_OK && model->codebook.targets) {
        status = rescale_codebook(model, steps, *integer, error);
    }
    free(steps);
    return status;
}
