#include "train/coder.h"

#include "os/fail.h"
#include "shape/points.h"
#include "shape/shape.h"
#include <math.h>
#include <string.h>

// The encoder is a convolution of this side and stride, and then a linear layer.
enum { TAP_SIDE = 3, TAPS = 27, CELL_SIDE = BK_PAPER_SIDE / TAP_SIDE, CELLS = 125 };
enum { SHIFTS, CODES };
enum { KERNEL, KERNEL_BIAS, LINEAR, LINEAR_BIAS };

static void add_tensor(bk_coder *coder, bk_extra tensor) {
    bk_extras *list = &coder->tensors;
    tensor.first = bk_rule_parameters(&coder->model->rule) + list->parameters;
    list->parameters += (size_t)tensor.rows * tensor.columns;
    list->at[list->count++] = tensor;
}

bk_status bk_coder_init(bk_coder *coder, bk_model *model, bk_error *error) {
    *coder = (bk_coder){model, model->recipe == BK_RECIPE_PAPER};
    const bk_dataset *targets = model->codebook.targets;
    int size = model->codebook.size;
    if (targets && !coder->encodes) {
        add_tensor(coder, (bk_extra){bk_rule_units(&model->rule), size, .reach = 0.5 / sqrt(size),
                                     .rate = 1, .muon = true});
        // A code starts with a variance near 1, and learns faster as its target is seldom in a
        // batch.
        add_tensor(coder, (bk_extra){bk_dataset_count(targets), size, .reach = 1.7, .rate = 4});
    } else if (targets) {
        add_tensor(coder, (bk_extra){1, TAPS, sqrt(6.0 / (2 * TAPS)), 1});
        add_tensor(coder, (bk_extra){1, 1, 0, 1});
        add_tensor(coder, (bk_extra){size, CELLS, sqrt(6.0 / (CELLS + size)), 1});
        add_tensor(coder, (bk_extra){1, size, 0, 1});
        for (int i = 0; i < bk_dataset_count(targets); i++) {
            int side = bk_shape_longest_side(bk_dataset_shape(targets, i));
            if (side > BK_PAPER_SIDE) {
                return BK_FAIL(error, BK_ERROR_INPUT,
                               "shape %d is %d long, and the paper's encoder takes up to %d; give "
                               "--fit %d",
                               i, side, BK_PAPER_SIDE, BK_PAPER_SIDE);
            }
        }
    }
    return BK_OK;
}

// Where a tensor's row starts among the weights.
static size_t row_of(const bk_coder *coder, int tensor, int row) {
    return coder->tensors.at[tensor].first + (size_t)row * coder->tensors.at[tensor].columns;
}

// The target is centred in the paper's grid.
static void locate(const bk_shape *target, int brick, int *cell, int *tap) {
    *cell = *tap = 0;
    for (int axis = 0; axis < 3; axis++) {
        int at = target->points[brick].at[axis] + (BK_PAPER_SIDE - target->box.size[axis]) / 2;
        *cell = *cell * CELL_SIDE + at / TAP_SIDE;
        *tap = *tap * TAP_SIDE + at % TAP_SIDE;
    }
}

static void convolve(const bk_coder *coder, const float *weights, const bk_shape *target,
                     float cells[CELLS]) {
    for (int cell = 0; cell < CELLS; cell++) {
        cells[cell] = weights[row_of(coder, KERNEL_BIAS, 0)];
    }
    for (int brick = 0, cell, tap; brick < target->count; brick++) {
        locate(target, brick, &cell, &tap);
        cells[cell] += weights[row_of(coder, KERNEL, 0) + tap];
    }
}

static void encode(const bk_coder *coder, const float *weights, int target, float *code) {
    const bk_codebook *book = &coder->model->codebook;
    float cells[CELLS];
    convolve(coder, weights, bk_dataset_shape(book->targets, target), cells);
    for (int i = 0; i < book->size; i++) {
        code[i] = weights[row_of(coder, LINEAR_BIAS, 0) + i] +
                  bk_code_shift(weights + row_of(coder, LINEAR, i), cells, CELLS);
    }
}

static void add_scaled(float *restrict sums, const float *values, float scale, int count) {
    for (int i = 0; i < count; i++) {
        sums[i] += scale * values[i];
    }
}

static void encode_backward(const bk_coder *coder, const float *weights, int target,
                            const float *code_gradient, float scale, float *gradient) {
    const bk_codebook *book = &coder->model->codebook;
    const bk_shape *shape = bk_dataset_shape(book->targets, target);
    float cells[CELLS], cell_gradient[CELLS] = {0};
    convolve(coder, weights, shape, cells);
    for (int i = 0; i < book->size; i++) {
        float slope = scale * code_gradient[i];
        gradient[row_of(coder, LINEAR_BIAS, 0) + i] += slope;
        add_scaled(gradient + row_of(coder, LINEAR, i), cells, slope, CELLS);
        add_scaled(cell_gradient, weights + row_of(coder, LINEAR, i), slope, CELLS);
    }
    for (int cell = 0; cell < CELLS; cell++) {
        gradient[row_of(coder, KERNEL_BIAS, 0)] += cell_gradient[cell];
    }
    for (int brick = 0, cell, tap; brick < shape->count; brick++) {
        locate(shape, brick, &cell, &tap);
        gradient[row_of(coder, KERNEL, 0) + tap] += cell_gradient[cell];
    }
}

static int first_update_unit(const bk_coder *coder) {
    return bk_rule_matrix(&coder->model->rule, BK_OUT).first_unit;
}

void bk_coder_forward(const bk_coder *coder, const float *weights, int target, float *shifts) {
    for (int unit = 0; unit < bk_rule_units(&coder->model->rule); unit++) {
        shifts[unit] = coder->encodes ? 0
                                      : bk_code_shift(weights + row_of(coder, SHIFTS, unit),
                                                      weights + row_of(coder, CODES, target),
                                                      coder->model->codebook.size);
    }
    if (coder->encodes) {
        encode(coder, weights, target, shifts + first_update_unit(coder));
    }
}

void bk_coder_backward(const bk_coder *coder, const float *weights, int target,
                       const float *shift_gradient, float scale, float *gradient) {
    if (coder->encodes) {
        encode_backward(coder, weights, target, shift_gradient + first_update_unit(coder), scale,
                        gradient);
        return;
    }
    size_t code = row_of(coder, CODES, target);
    int size = coder->model->codebook.size;
    for (int unit = 0; unit < bk_rule_units(&coder->model->rule); unit++) {
        size_t row = row_of(coder, SHIFTS, unit);
        add_scaled(gradient + row, weights + code, scale * shift_gradient[unit], size);
        add_scaled(gradient + code, weights + row, scale * shift_gradient[unit], size);
    }
}

void bk_coder_publish(const bk_coder *coder, const float *weights) {
    const bk_codebook *book = &coder->model->codebook;
    size_t size = book->size;
    size_t targets = bk_model_describe(coder->model).targets;
    if (targets && !coder->encodes) {
        memcpy(book->codes, weights + row_of(coder, CODES, 0), targets * size * sizeof(float));
        memcpy(book->shifts, weights + row_of(coder, SHIFTS, 0),
               bk_rule_units(&coder->model->rule) * size * sizeof(float));
        return;
    }
    for (size_t target = 0; target < targets; target++) {
        encode(coder, weights, (int)target, book->codes + target * size);
    }
    for (size_t i = 0; i < size; i++) {
        book->shifts[(first_update_unit(coder) + i) * size + i] = 1;
    }
}
