// A repair model's targets, and the code of each.
#include "model/model.h"

#include "os/fail.h"
#include "shape/shape.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

bk_status bk_classes_add_damage(bk_classes *classes, int outputs, bk_error *error) {
    for (int face = BK_FACES - outputs, label; face < BK_FACES; face++) {
        BK_TRY(bk_classes_add(classes, face < 0 ? "none" : bk_face_name(face), &label, error));
    }
    return BK_OK;
}

// A shape is the same target wherever it lies in its grid.
static bool is_same(const bk_shape *a, const bk_shape *b) {
    bool same = a->count == b->count;
    for (int brick = 0; same && brick < a->count; brick++) {
        for (int axis = 0; axis < 3; axis++) {
            same = same && a->points[brick].at[axis] - a->box.low[axis] ==
                               b->points[brick].at[axis] - b->box.low[axis];
        }
    }
    return same;
}

static int find(const bk_dataset *targets, const bk_shape *shape) {
    for (int index = 0; targets && index < bk_dataset_count(targets); index++) {
        if (is_same(bk_dataset_shape(targets, index), shape)) {
            return index;
        }
    }
    return -1;
}

static bk_status copy_targets(const bk_dataset *from, bk_dataset *to, bk_error *error) {
    if (!bk_dataset_has_names(from)) {
        BK_TRY(bk_dataset_number_classes(to, bk_dataset_class_count(from), error));
    }
    for (int i = 0, label; i < bk_dataset_class_count(from); i++) {
        BK_TRY(bk_dataset_add_class(to, bk_dataset_class_name(from, i), &label, error));
    }
    for (int i = 0; i < bk_dataset_count(from); i++) {
        bk_shape *copy;
        BK_TRY(bk_shape_turn(bk_dataset_shape(from, i), 0, false, &copy, error));
        BK_TRY(bk_dataset_add(to, copy, bk_dataset_label(from, i), error));
    }
    return BK_OK;
}

bk_status bk_model_set_targets(bk_model *model, const bk_dataset *targets, int code,
                               bk_error *error) {
    int count = bk_dataset_count(targets);
    if (count < 1 || count > BK_MAX_TARGETS) {
        return BK_FAIL(error, BK_ERROR_LIMIT, "a repair model has 1 to %d targets, not %d",
                       BK_MAX_TARGETS, count);
    }
    bk_codebook *book = &model->codebook;
    book->size = code;
    book->codes = calloc((size_t)count * code + 1, sizeof(float));
    book->shifts = calloc((size_t)bk_rule_units(&model->rule) * code + 1, sizeof(float));
    if (!book->codes || !book->shifts) {
        return BK_FAIL_MEMORY(error);
    }
    BK_TRY(bk_dataset_create(model->source, &book->targets, error));
    return copy_targets(targets, book->targets, error);
}

const bk_dataset *bk_model_targets(const bk_model *model) {
    return model->codebook.targets;
}

bk_status bk_model_find_target(const bk_model *model, const bk_shape *shape, int *target,
                               bk_error *error) {
    BK_TRY(bk_model_expect(model, BK_TASK_REPAIR, error));
    *target = find(model->codebook.targets, shape);
    if (*target < 0) {
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "%s has no code for this target; train one with `bricks train --task repair "
                       "DATA -o MODEL`, or use --method blueprint",
                       model->source);
    }
    return BK_OK;
}

float bk_code_shift(const float *shifts, const float *code, int size) {
    enum { ABREAST = 8 }; // separate sums, which the compiler may put in a vector
    float sums[ABREAST] = {0};
    int i = 0;
    for (; i + ABREAST <= size; i += ABREAST) {
        for (int j = 0; j < ABREAST; j++) {
            sums[j] += shifts[i + j] * code[i + j];
        }
    }
    float total = 0;
    for (int j = 0; j < ABREAST; j++) {
        total += sums[j] + (i + j < size ? shifts[i + j] * code[i + j] : 0);
    }
    return total;
}

float bk_model_bias_shift(const bk_model *model, int target, int unit) {
    const bk_codebook *book = &model->codebook;
    return bk_code_shift(book->shifts + (size_t)unit * book->size,
                         book->codes + (size_t)target * book->size, book->size);
}

bk_status bk_model_for_target(const bk_model *model, int target, bk_model **rule, bk_error *error) {
    int targets = bk_model_describe(model).targets;
    if (target < 0 || target >= targets) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "%s: has %d targets, and none numbered %d",
                       model->source, targets, target);
    }
    BK_TRY(bk_model_create_like(model, !model->parameters, rule, error));
    bk_model *made = *rule;
    size_t weights = bk_rule_weights(&model->rule);
    int units = bk_rule_units(&model->rule);
    if (model->parameters) {
        memcpy(made->parameters, model->parameters, (weights + units) * sizeof(float));
    } else {
        memcpy(made->integer.weights, model->integer.weights, weights);
        memcpy(made->integer.multipliers, model->integer.multipliers, units * sizeof(int32_t));
    }
    for (int unit = 0; unit < units; unit++) {
        float shift = bk_model_bias_shift(model, target, unit);
        if (model->parameters) {
            made->parameters[weights + unit] += shift;
        } else {
            double bias = model->integer.biases[unit] + (double)shift;
            made->integer.biases[unit] =
                (int32_t)lround(fmax(-BK_MAX_INTEGER_BIAS, fmin(bias, BK_MAX_INTEGER_BIAS)));
        }
    }
    return BK_OK;
}
