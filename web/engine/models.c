// The classifier and the repair model.
#include "bridge.h"

#include "model/safetensors.h"
#include "os/text.h"
#include "render/palette.h"
#include "shape/formats/formats.h"

static bk_model *models[2];
static bk_palette *palette;

const bk_model *web_model(bk_task task) {
    return models[task];
}

// Goes by the name where it can. A .txt may be typed layers too, but those name none of the
// authors' arrays.
bool EXPORT(is_model)(const char *path, const uint8_t *bytes, size_t size) {
    static const char array[] = "percieve_";
    const bk_format *format;
    if (bk_format_find(path, false, &format, NULL) == BK_OK) {
        return bk_model_is_text_path(path) && memmem(bytes, size, array, strlen(array));
    }
    return bk_model_is_text_path(path) || bk_text_ends_with(path, ".safetensors") ||
           bk_safetensors_recognise(bytes, size);
}

// Gives its task.
bk_status EXPORT(load_model)(const char *path) {
    bk_model *model;
    bk_palette *colours = NULL;
    BK_TRY(bk_model_load(path, &model, &web_error));
    int32_t task = bk_model_describe(model).task;
    if (task == BK_TASK_CLASSIFY && bk_palette_for_model(model, &colours, &web_error) != BK_OK) {
        bk_model_free(model);
        return web_error.status;
    }
    web_stop();
    bk_model_free(models[task]);
    models[task] = model;
    if (colours) {
        bk_palette_free(palette);
        palette = colours;
    }
    return web_give(&task, sizeof task);
}

bk_status EXPORT(describe_model)(bk_task task) {
    bk_model_info info = bk_model_describe(models[task]);
    const double facts[] = {
        info.channels, info.hidden,        info.classes, info.sent,
        info.integer,  info.multiply_adds, info.targets, info.leak ? info.gain / info.leak : 0,
        info.holds,
    };
    return web_give(facts, sizeof facts);
}

// These two take a label of the classifier, BK_GUESS_NONE or BK_GUESS_SILENT.
const char *EXPORT(guess_name)(int guess) {
    return bk_palette_name(palette, guess);
}

uint32_t EXPORT(guess_colour)(int guess) {
    return bk_palette_colour(palette, guess);
}

bk_status EXPORT(target_shape)(int target) {
    const bk_shape *shape = bk_dataset_shape(bk_model_targets(models[BK_TASK_REPAIR]), target);
    return web_give_points(shape, bk_shape_box(shape).low);
}

const char *EXPORT(target_name)(int target) {
    const bk_dataset *targets = bk_model_targets(models[BK_TASK_REPAIR]);
    return bk_dataset_class_name(targets, bk_dataset_label(targets, target));
}

bool EXPORT(is_target)(const bk_point *points, size_t count) {
    bk_shape *shape = NULL;
    int target;
    bool known = bk_shape_from_points(points, count, &shape, NULL) == BK_OK &&
                 bk_model_find_target(models[BK_TASK_REPAIR], shape, &target, NULL) == BK_OK;
    bk_shape_free(shape);
    return known;
}
