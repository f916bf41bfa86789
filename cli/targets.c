#include "targets.h"

#include "os/fail.h"
#include "shape/shape.h"
#include <strings.h>

static bk_status add_copy(bk_dataset *to, const bk_shape *shape, const char *name,
                          bk_error *error) {
    bk_shape *copy;
    int label;
    BK_TRY(bk_dataset_add_class(to, name, &label, error));
    BK_TRY(bk_shape_in_grid(shape->points, shape->count, shape->grid, &copy, error));
    return bk_dataset_add(to, copy, label, error);
}

static bk_status choose(cli_targets *targets, const char *class_name, int index, bk_error *error) {
    const bk_dataset *all = targets->data;
    BK_TRY(bk_dataset_create(bk_dataset_source(all), &targets->chosen, error));
    targets->data = targets->chosen;
    bool renames = class_name && targets->loaded && bk_dataset_count(all) == 1;
    int count = 0;
    for (int i = 0; i < bk_dataset_count(all); i++) {
        const char *name =
            renames ? class_name : bk_dataset_class_name(all, bk_dataset_label(all, i));
        if (class_name && strcasecmp(name, class_name) != 0) {
            continue;
        }
        if (count++ == index || index == CLI_EVERY_TARGET) {
            BK_TRY(add_copy(targets->chosen, bk_dataset_shape(all, i), name, error));
        }
    }
    if (!count) {
        return BK_FAIL(error, BK_ERROR_INPUT, "%s: has no target of the class \"%s\"",
                       bk_dataset_source(all), class_name);
    }
    if (index >= count) {
        return BK_FAIL(error, BK_ERROR_INPUT, "%s: --index is 0 to %d here, not %d",
                       bk_dataset_source(all), count - 1, index);
    }
    return BK_OK;
}

bk_status cli_targets_load(cli_targets *targets, const cli_call *call, cli_input input,
                           const char *path, const bk_model *model, int index, bk_error *error) {
    const char *class_name = input.load.class_name;
    input.load.class_name = NULL;
    input.load.unlabelled = class_name ? class_name : "shape";
    if (path) {
        BK_TRY(
            cli_load_data(call, &input, path, model ? BK_MESH_SIDE : 0, &targets->loaded, error));
    }
    targets->data = path ? targets->loaded : bk_model_targets(model);
    return class_name || index != CLI_EVERY_TARGET ? choose(targets, class_name, index, error)
                                                   : BK_OK;
}

void cli_targets_free(cli_targets *targets) {
    bk_dataset_free(targets->chosen);
    bk_dataset_free(targets->loaded);
}
