// Our model file: docs/models.md gives the format.
#include "model/files.h"

#include "model/safetensors.h"
#include "os/fail.h"
#include "os/file.h"
#include "os/text.h"
#include <stdlib.h>
#include <string.h>

enum { FORMAT_VERSION = 1, MAX_TENSORS = BK_MATRICES + 6 };

static bk_tensor named(const char *layer, const char *part, bk_tensor tensor) {
    snprintf(tensor.name, sizeof tensor.name, "%s.%s", layer, part);
    return tensor;
}

// Wider types come first, so that each is aligned.
static int list_tensors(const bk_model *model, bk_dtype real, bk_tensor *list) {
    static const char *const layers[] = {"perceive", "mix", "out"};
    const bk_integer_parameters *integer = &model->integer;
    float *parameters = model->parameters;
    int count = 0;
    for (int which = BK_SELF; which < BK_MATRICES; which++) {
        bk_matrix matrix = bk_rule_matrix(&model->rule, which);
        const char *layer = layers[which - BK_SELF];
        bk_tensor units = {"", parameters ? real : BK_I32, 1, {matrix.outputs}};
        if (parameters) {
            units.data = parameters + bk_rule_weights(&model->rule) + matrix.first_unit;
        } else {
            units.data = integer->multipliers + matrix.first_unit;
            list[count++] = named(layer, "multiplier", units);
            units.data = integer->biases + matrix.first_unit;
        }
        list[count++] = named(layer, "bias", units);
    }
    for (int which = 0; which < BK_MATRICES; which++) {
        bk_matrix matrix = bk_rule_matrix(&model->rule, which);
        bk_tensor weights = {"",
                             parameters ? real : BK_I8,
                             2,
                             {matrix.inputs, matrix.outputs},
                             parameters ? (void *)(parameters + matrix.first_weight)
                                        : integer->weights + matrix.first_weight};
        list[count++] = which < BK_SELF    ? named(layers[0], bk_face_name(which), weights)
                        : which == BK_SELF ? named(layers[0], "self", weights)
                                           : named(layers[which - BK_SELF], "weight", weights);
    }
    return count;
}

static bk_status write_model(const bk_model *model, bk_dtype real, const char *path,
                             bk_error *error) {
    bk_model_info info = bk_model_describe(model);
    json_t *names = bk_classes_to_json(&model->classes);
    json_t *metadata = json_pack(
        "{ss si ss so si si si sf sf si si ss si sI}", "bricks", "model", "format_version",
        FORMAT_VERSION, "task", bk_task_names[model->task], "classes", names, "hidden", info.hidden,
        "width", info.width, "sent", info.sent, "gain", info.gain, "leak", info.leak, "holds",
        info.holds, "integer", info.integer, "recipe", info.recipe, "shape_side", info.shape_side,
        "updates", (json_int_t)info.updates);
    bk_tensor tensors[BK_CODEBOOK_TENSORS + MAX_TENSORS];
    bk_flat_targets flat = {0};
    int count = model->task == BK_TASK_REPAIR ? BK_CODEBOOK_TENSORS : 0;
    bk_status status = count ? bk_codebook_describe(model, metadata, &flat, tensors, error) : BK_OK;
    count += list_tensors(model, real, tensors + count);
    status = status ? status : bk_safetensors_write(path, metadata, tensors, count, error);
    free(flat.labels);
    json_decref(metadata);
    return status;
}

bool bk_model_is_text_path(const char *path) {
    return bk_text_ends_with(path, ".txt") || bk_text_ends_with(path, ".h");
}

bk_status bk_model_save(const bk_model *model, const char *path, bk_error *error) {
    return bk_model_is_text_path(path) ? bk_weight_text_write(model, path, error)
                                       : write_model(model, BK_F32, path, error);
}

bk_status bk_model_save_half(const bk_model *model, const char *path, bk_error *error) {
    if (bk_model_is_text_path(path) || !model->parameters) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT,
                       "%s: 16-bit floats are for a float model in a safetensors file", path);
    }
    return write_model(model, BK_F16, path, error);
}

static bk_status create_described(const bk_safetensors *file, const bk_classes *classes,
                                  const char *source, bk_model **model, bk_error *error) {
    double hidden, width, sent, gain, leak, holds, integer, side, updates;
    BK_TRY(bk_safetensors_number(file, "hidden", 0, BK_MAX_HIDDEN, &hidden, error));
    BK_TRY(bk_safetensors_number(file, "width", 1, BK_MAX_WIDTH, &width, error));
    BK_TRY(bk_safetensors_number(file, "sent", 1, 1 + hidden + classes->count, &sent, error));
    BK_TRY(bk_safetensors_number(file, "gain", 0, 1e3, &gain, error));
    BK_TRY(bk_safetensors_number(file, "leak", 0, 1, &leak, error));
    BK_TRY(bk_safetensors_number(file, "holds", 0, 1, &holds, error));
    BK_TRY(bk_safetensors_number(file, "integer", 0, 1, &integer, error));
    BK_TRY(bk_safetensors_number(file, "shape_side", 1, BK_MAX_SIDE, &side, error));
    BK_TRY(bk_safetensors_number(file, "updates", 0, 1e15, &updates, error));
    bk_rule rule = {1 + (int)hidden + classes->count,
                    classes->count,
                    (int)width,
                    (int)sent,
                    (float)gain,
                    (float)leak,
                    holds != 0};
    const char *recipe = bk_safetensors_text(file, "recipe");
    BK_TRY(bk_model_create(&rule, classes, integer != 0, source, model, error));
    bool paper = recipe && strcmp(recipe, bk_recipe_names[BK_RECIPE_PAPER]) == 0;
    (*model)->recipe = paper ? BK_RECIPE_PAPER : BK_RECIPE_ROBUST;
    (*model)->shape_side = (int)side;
    (*model)->updates = (int64_t)updates;
    return BK_OK;
}

static bk_status read_model(const bk_safetensors *file, bk_classes *classes, const char *source,
                            bk_model **model, bk_error *error) {
    BK_TRY(bk_safetensors_expect(file, "model", FORMAT_VERSION, error));
    const char *task = bk_safetensors_text(file, "task");
    bool repair = task && strcmp(task, bk_task_names[BK_TASK_REPAIR]) == 0;
    if (!repair && (!task || strcmp(task, bk_task_names[BK_TASK_CLASSIFY]) != 0)) {
        return BK_FAIL(error, BK_ERROR_INPUT, "its task is not \"classify\" or \"repair\"");
    }
    BK_TRY(bk_classes_read(file, "classes", classes, error));
    BK_TRY(create_described(file, classes, source, model, error));
    BK_TRY(repair ? bk_codebook_read(file, *model, error) : BK_OK);
    bk_tensor tensors[MAX_TENSORS];
    return bk_safetensors_read(file, tensors, list_tensors(*model, BK_F32, tensors), error);
}

bk_status bk_model_parse(const uint8_t *bytes, size_t size, const char *source, bk_model **model,
                         bk_error *error) {
    bk_model *made = NULL;
    bk_status status;
    if (size <= 8 || bk_safetensors_recognise(bytes, size)) {
        bk_safetensors file;
        bk_classes classes = {0};
        status = bk_safetensors_open(bytes, size, &file, error);
        status = status ? status : read_model(&file, &classes, source, &made, error);
        bk_classes_free(&classes);
        bk_safetensors_close(&file);
    } else {
        status = bk_weight_text_parse((const char *)bytes, size, source, &made, error);
    }
    status = status ? status : bk_model_check(made, error);
    if (status != BK_OK) {
        bk_model_free(made);
        return status;
    }
    *model = made;
    return BK_OK;
}

bk_status bk_model_load(const char *path, bk_model **model, bk_error *error) {
    bk_bytes bytes;
    BK_TRY(bk_file_read(path, BK_MAX_MODEL_BYTES, &bytes, error));
    bk_status status = bk_model_parse(bytes.data, bytes.size, path, model, error);
    free(bytes.data);
    return bk_error_in(error, status, path);
}
