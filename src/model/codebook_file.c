// The part of a model file that only a repair model has: docs/models.md gives the format.
#include "model/files.h"

#include "cell/asks.h"
#include "os/fail.h"
#include "shape/shape.h"
#include <stdlib.h>
#include <string.h>

enum { LABELS, COUNTS, POINTS, CODES, SHIFTS };

static void list_tensors(const bk_model *model, const bk_flat_targets *flat, size_t targets,
                         bk_tensor list[BK_CODEBOOK_TENSORS]) {
    const bk_codebook *book = &model->codebook;
    const bk_tensor tensors[BK_CODEBOOK_TENSORS] = {
        [LABELS] = {"targets.label", BK_I32, 1, {targets}, flat->labels},
        [COUNTS] = {"targets.bricks", BK_I32, 1, {targets}, flat->counts},
        [POINTS] = {"targets.points", BK_I32, 2, {flat->bricks, 3}, flat->points},
        [CODES] = {"targets.code", BK_F32, 2, {targets, book->size}, book->codes},
        [SHIFTS] =
            {"code.shift", BK_F32, 2, {bk_rule_units(&model->rule), book->size}, book->shifts},
    };
    memcpy(list, tensors, sizeof tensors);
}

static bk_status allocate(bk_flat_targets *flat, size_t targets, bk_error *error) {
    flat->labels = calloc(2 * targets + 3 * flat->bricks, sizeof(int32_t));
    if (!flat->labels) {
        return BK_FAIL_MEMORY(error);
    }
    flat->counts = flat->labels + targets;
    flat->points = (bk_point *)(flat->counts + targets);
    return BK_OK;
}

bk_status bk_codebook_describe(const bk_model *model, json_t *metadata, bk_flat_targets *flat,
                               bk_tensor *tensors, bk_error *error) {
    const bk_dataset *targets = model->codebook.targets;
    if (!targets) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT,
                       "the rule for one target has no file; save the model that it came from");
    }
    int count = bk_dataset_count(targets);
    for (int i = 0; i < count; i++) {
        flat->bricks += bk_dataset_shape(targets, i)->count;
    }
    BK_TRY(allocate(flat, count, error));
    bk_point *next = flat->points;
    for (int i = 0; i < count; next += flat->counts[i++]) {
        const bk_shape *shape = bk_dataset_shape(targets, i);
        flat->labels[i] = bk_dataset_label(targets, i);
        flat->counts[i] = shape->count;
        memcpy(next, shape->points, shape->count * sizeof *next);
    }
    list_tensors(model, flat, count, tensors);
    json_t *more = json_pack("{si si si si sI so si}", "round", model->round, "first_round",
                             model->first_round, "code", model->codebook.size, "targets", count,
                             "target_bricks", (json_int_t)flat->bricks, "target_classes",
                             bk_classes_to_json(bk_dataset_classes(targets)), "target_names",
                             bk_dataset_has_names(targets));
    return json_object_update_new(metadata, more) ? BK_FAIL_MEMORY(error) : BK_OK;
}

static bk_status read_classes(const bk_safetensors *file, bk_dataset *targets, bk_error *error) {
    double named;
    BK_TRY(bk_safetensors_number(file, "target_names", 0, 1, &named, error));
    bk_classes classes = {0};
    bk_status status = bk_classes_read(file, "target_classes", &classes, error);
    if (status == BK_OK && !named) {
        status = bk_dataset_number_classes(targets, classes.count, error);
    }
    for (int i = 0, label; status == BK_OK && named && i < classes.count; i++) {
        status = bk_dataset_add_class(targets, classes.names[i], &label, error);
    }
    bk_classes_free(&classes);
    return status;
}

static bk_status read_targets(const bk_safetensors *file, bk_model *model, bk_flat_targets *flat,
                              bk_dataset *targets, bk_error *error) {
    double count, bricks, code;
    size_t most_bricks = file->size / sizeof(bk_point);
    BK_TRY(bk_safetensors_number(file, "targets", 1, BK_MAX_TARGETS, &count, error));
    BK_TRY(bk_safetensors_number(file, "target_bricks", 1, (double)most_bricks, &bricks, error));
    BK_TRY(bk_safetensors_number(file, "code", 0, BK_MAX_HIDDEN, &code, error));
    BK_TRY(read_classes(file, targets, error));
    flat->bricks = (size_t)bricks;
    BK_TRY(allocate(flat, (size_t)count, error));
    bk_tensor tensors[BK_CODEBOOK_TENSORS];
    model->codebook.size = (int)code;
    list_tensors(model, flat, (size_t)count, tensors);
    BK_TRY(bk_safetensors_read(file, tensors, BK_CODEBOOK_TENSORS, error));
    size_t used = 0;
    for (int i = 0; i < (int)count; used += flat->counts[i++]) {
        if (flat->counts[i] < 1 || (size_t)flat->counts[i] > flat->bricks - used) {
            return BK_FAIL(error, BK_ERROR_INPUT, "its targets' counts of bricks are damaged");
        }
        bk_shape *shape;
        BK_TRY(bk_shape_from_points(flat->points + used, flat->counts[i], &shape, error));
        BK_TRY(bk_dataset_add(targets, shape, flat->labels[i], error));
    }
    BK_TRY(bk_model_set_targets(model, targets, (int)code, error));
    list_tensors(model, flat, (size_t)count, tensors);
    return bk_safetensors_read(file, tensors + CODES, BK_CODEBOOK_TENSORS - CODES, error);
}

bk_status bk_codebook_read(const bk_safetensors *file, bk_model *model, bk_error *error) {
    if (model->rule.classes != BK_FACES && model->rule.classes != BK_DAMAGE_LABELS) {
        return BK_FAIL(error, BK_ERROR_INPUT, "a repair rule has 6 or 7 outputs, not %d",
                       model->rule.classes);
    }
    double round, first_round;
    BK_TRY(bk_safetensors_number(file, "round", 1, BK_MAX_ROUND, &round, error));
    BK_TRY(bk_safetensors_number(file, "first_round", 1, BK_MAX_ROUND, &first_round, error));
    model->task = BK_TASK_REPAIR;
    model->round = (int)round;
    model->first_round = (int)first_round;
    bk_dataset *targets;
    BK_TRY(bk_dataset_create(model->source, &targets, error));
    bk_flat_targets flat = {0};
    bk_status status = read_targets(file, model, &flat, targets, error);
    free(flat.labels);
    bk_dataset_free(targets);
    return status;
}
