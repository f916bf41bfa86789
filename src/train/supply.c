#include "train/supply.h"

#include "base/numbers.h"
#include "base/random.h"
#include "model/model.h"
#include "os/fail.h"
#include "shape/points.h"
#include "shape/shape.h"
#include "shape/stretch.h"
#include <bricks/generate.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

// Validation stays cheap beside training, however large the data.
enum { LEAST_VALIDATION = 8, MAX_VALIDATION = 500, STAND_IN_VALIDATION = 70 };

static bk_status take_classes(bk_supply *supply, bk_error *error) {
    BK_TRY(supply->data ? bk_classes_copy(bk_dataset_classes(supply->data), &supply->classes, error)
                        : bk_classes_add_papers(&supply->classes, error));
    for (int label = 0; label < supply->classes.count; label++) {
        supply->generated_as[label] = -1;
    }
    bool any = false;
    for (int i = 0; i < BK_PAPER_CLASSES && supply->options->generated > 0; i++) {
        int label = bk_classes_find(&supply->classes, bk_paper_class_name(i));
        if (label >= 0) {
            supply->generated_as[label] = i;
            any = true;
        }
    }
    if (supply->options->generated > 0 && !any) {
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "%s: has no class that can be generated: plane, chair, car, table, house, "
                       "guitar or boat",
                       bk_dataset_source(supply->data));
    }
    return BK_OK;
}

static void survey_data(bk_supply *supply) {
    uint64_t print = 0;
    for (int i = 0; i < bk_dataset_count(supply->data); i++) {
        const bk_shape *shape = bk_dataset_shape(supply->data, i);
        print = bk_random_key(print, bk_dataset_label(supply->data, i));
        supply->side = bk_max(supply->side, bk_shape_longest_side(shape));
        for (const bk_point *p = shape->points; p < shape->points + shape->count; p++) {
            uint64_t place = ((uint64_t)p->at[0] * BK_MAX_SIDE + p->at[1]) * BK_MAX_SIDE + p->at[2];
            print = bk_random_key(print, place);
        }
    }
    for (int label = 0; label < supply->classes.count; label++) {
        for (const char *letter = supply->classes.names[label]; *letter; letter++) {
            print = bk_random_key(print, (unsigned char)*letter);
        }
    }
    supply->fingerprint = print;
}

static bk_status create_validation(const bk_supply *supply, bk_dataset **data, bk_error *error) {
    BK_TRY(bk_dataset_create("the validation shapes", data, error));
    for (int i = 0, label; i < supply->classes.count; i++) {
        BK_TRY(bk_dataset_add_class(*data, supply->classes.names[i], &label, error));
    }
    return BK_OK;
}

static bk_status copy_shape(const bk_dataset *from, int index, bk_dataset *to, bk_error *error) {
    bk_shape *copy;
    BK_TRY(bk_shape_turn(bk_dataset_shape(from, index), 0, false, &copy, error));
    return bk_dataset_add(to, copy, bk_dataset_label(from, index), error);
}

bk_status bk_supply_validation(const bk_supply *supply, double bricks, bk_dataset **part,
                               bk_error *error) {
    int all = bk_dataset_count(supply->validation);
    double all_bricks = 0;
    for (int i = 0; i < all; i++) {
        all_bricks += bk_dataset_shape(supply->validation, i)->count;
    }
    int count = (int)fmin(all, fmax(LEAST_VALIDATION, all * bricks / all_bricks));
    BK_TRY(create_validation(supply, part, error));
    for (int i = 0; i < count; i++) {
        BK_TRY(copy_shape(supply->validation, all * i / count, *part, error));
    }
    return BK_OK;
}

// Sorts the shapes by class, and keeps a random share of each class back.
static bk_status split_data(bk_supply *supply, uint64_t key, bk_error *error) {
    int total = bk_dataset_count(supply->data);
    int left[BK_MAX_CLASSES] = {0}, to_hold[BK_MAX_CLASSES] = {0}, next[BK_MAX_CLASSES] = {0};
    for (int i = 0; i < total; i++) {
        left[bk_dataset_label(supply->data, i)]++;
    }
    double share = fmin(supply->options->holdout, (double)MAX_VALIDATION / total);
    for (int label = 0; label < supply->classes.count; label++) {
        to_hold[label] = (int)(left[label] * share);
        next[label] = supply->first[label];
        supply->first[label + 1] = supply->first[label] + left[label] - to_hold[label];
    }
    supply->count = supply->first[supply->classes.count];
    supply->held_out = supply->count < total;
    bk_random random = bk_random_stream(key, 0);
    for (int i = 0; i < total; i++) {
        int label = bk_dataset_label(supply->data, i);
        if (bk_random_int(&random, 1, left[label]--) <= to_hold[label]) {
            to_hold[label]--;
            BK_TRY(copy_shape(supply->data, i, supply->validation, error));
        } else {
            supply->shapes[next[label]++] = i;
        }
    }
    int stand_ins = supply->held_out ? 0 : bk_min(total, STAND_IN_VALIDATION);
    for (int64_t i = 0; i < stand_ins; i++) {
        BK_TRY(copy_shape(supply->data, supply->shapes[total * i / stand_ins], supply->validation,
                          error));
    }
    return BK_OK;
}

static bk_status take_data(bk_supply *supply, uint64_t key, bk_error *error) {
    BK_TRY(create_validation(supply, &supply->validation, error));
    supply->shapes = calloc(bk_dataset_count(supply->data) + 1, sizeof *supply->shapes);
    if (!supply->shapes) {
        return BK_FAIL_MEMORY(error);
    }
    survey_data(supply);
    return split_data(supply, key, error);
}

bk_status bk_supply_init(bk_supply *supply, const bk_dataset *data, const bk_train_options *options,
                         uint64_t key, bk_error *error) {
    *supply = (bk_supply){options, data, .side = options->generated > 0 ? BK_PAPER_SIDE : 1,
                          .held_out = true};
    BK_TRY(take_classes(supply, error));
    BK_TRY(data ? take_data(supply, key, error)
                : bk_generate_dataset(STAND_IN_VALIDATION, key, &supply->validation, error));
    for (int label = 0; label < supply->classes.count; label++) {
        if (supply->first[label + 1] > supply->first[label] || supply->generated_as[label] >= 0) {
            supply->drawable[supply->drawable_count++] = label;
        }
    }
    if (data && !bk_repairs(options) && (supply->drawable_count < 2 || !supply->count)) {
        return BK_FAIL(error, BK_ERROR_INPUT, "%s: training needs shapes of at least two classes",
                       bk_dataset_source(data));
    }
    return BK_OK;
}

void bk_supply_free(bk_supply *supply) {
    bk_classes_free(&supply->classes);
    free(supply->shapes);
    bk_dataset_free(supply->validation);
}

static bk_status stretch(const bk_supply *supply, bk_random *random, bk_shape **shape,
                         bk_error *error) {
    bk_shape *plain = *shape;
    double scale[3], phase[3];
    double overall = bk_random_real(random, 0.65, 1.1);
    for (int axis = 0; axis < 3; axis++) {
        scale[axis] = overall * exp(bk_random_real(random, -0.2, 0.2));
        scale[axis] = fmin(scale[axis], (double)supply->side / plain->box.size[axis]);
        phase[axis] = bk_random_real(random, 0, 1);
    }
    *shape = NULL;
    bk_status status = bk_shape_stretch(plain, scale, phase, shape, error);
    bk_shape_free(plain);
    return status;
}

bk_status bk_supply_draw(const bk_supply *supply, uint64_t key, bk_shape **shape, int *label,
                         bk_error *error) {
    const bk_train_options *options = supply->options;
    bk_random random = bk_random_stream(key, 0);
    if (bk_uses(options, BK_PART_BALANCE) || !supply->data) {
        *label = supply->drawable[bk_random_int(&random, 0, supply->drawable_count - 1)];
    } else {
        int any = supply->shapes[bk_random_int(&random, 0, supply->count - 1)];
        *label = bk_dataset_label(supply->data, any);
    }
    int first = supply->first[*label], end = supply->first[*label + 1];
    if (supply->generated_as[*label] >= 0 &&
        (first == end || bk_random_chance(&random, options->generated))) {
        return bk_generate_shape(supply->generated_as[*label], bk_random_next(&random), shape,
                                 error);
    }
    int index = supply->shapes[bk_random_int(&random, first, end - 1)];
    int view = bk_uses(options, BK_PART_HEADINGS) ? bk_random_int(&random, 0, 7) : 0;
    BK_TRY(bk_shape_turn(bk_dataset_shape(supply->data, index), view % 4, view >= 4, shape, error));
    if (bk_uses(options, BK_PART_STRETCHES) && bk_random_chance(&random, 0.6)) {
        return stretch(supply, &random, shape, error);
    }
    return BK_OK;
}
