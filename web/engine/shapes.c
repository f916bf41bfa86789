// Shapes as lists of points: from and to files, generated, and damaged.
#include "bridge.h"

#include "nca/assembly.h"
#include "shape/damage.h"
#include "shape/source.h"
#include <bricks/generate.h>
#include <bricks/render.h>
#include <bricks/repair.h>

void IMPORT(note)(const char *text);

static void pass_note(void *context, const char *text) {
    (void)context;
    host_note(text);
}

// Gives the shape at the origin if it was made, and frees it.
static bk_status give_shape(bk_status status, bk_shape *const *shape) {
    status = status ? status : web_give_points(*shape, (*shape)->box.low);
    bk_shape_free(*shape);
    return status;
}

bk_status EXPORT(load_shape)(const char *path) {
    bk_load_options options = bk_load_defaults();
    options.model_side = bk_model_describe(web_model(BK_TASK_CLASSIFY)).shape_side;
    options.note = pass_note;
    bk_source source;
    bk_shape *shape = NULL;
    bk_status status = bk_source_open(path, &options, &source, &web_error);
    status = status ? status : bk_source_shape(&source, 0, &shape, &web_error);
    if (source.fitted_from) {
        bk_load_note(&options,
                     "%s: fitted from %d voxels long to %d, as the model's shapes are; `bricks "
                     "play --fit 0` keeps it as it is",
                     path, source.fitted_from, options.model_side);
    }
    if (source.count > 1) {
        bk_load_note(
            &options,
            "%s: this is the first of its %d shapes; `bricks play --index N` opens another", path,
            source.count);
    }
    bk_source_close(&source);
    return give_shape(status, &shape);
}

bk_status EXPORT(save_shape)(const char *path, const bk_point *points, size_t count) {
    bk_shape *shape;
    BK_TRY(bk_shape_from_points(points, count, &shape, &web_error));
    bk_status status = bk_shape_save(shape, path, &web_error);
    bk_shape_free(shape);
    return status;
}

const char *EXPORT(generated_name)(int label) {
    return bk_paper_class_name(label);
}

bk_status EXPORT(generate_shape)(int label, uint32_t seed) {
    bk_shape *shape = NULL;
    return give_shape(bk_generate_shape(label, seed, &shape, &web_error), &shape);
}

// The colour that pictures give a class of this name.
bk_status EXPORT(class_colour)(const char *name) {
    bk_palette *palette;
    BK_TRY(bk_palette_create(&name, 1, &palette, &web_error));
    uint32_t colour = bk_palette_colour(palette, 0);
    bk_palette_free(palette);
    return web_give(&colour, sizeof colour);
}

// The rest take points in C order, and give a byte for each.

// Marks the bricks that are not in `part`, if that was made, and frees both.
static bk_status give_lost(bk_status status, bk_shape *whole, bk_shape *const *part) {
    bool *lost = status ? NULL : web_result(whole->count);
    for (int brick = 0; lost && brick < whole->count; brick++) {
        lost[brick] = bk_shape_find(*part, whole->points[brick]) == BK_NO_BRICK;
    }
    bk_shape_free(*part);
    bk_shape_free(whole);
    return lost ? BK_OK : web_error.status;
}

bk_status EXPORT(cut_around)(const bk_point *points, size_t count, int x, int y, int z, int radius,
                             bool cube) {
    bk_shape *whole, *rest = NULL;
    BK_TRY(bk_shape_from_points(points, count, &whole, &web_error));
    bk_cut cut = {{{x, y, z}}, radius, cube};
    for (int axis = 0; axis < 3; axis++) {
        cut.centre.at[axis] += whole->points[0].at[axis] - points[0].at[axis];
    }
    return give_lost(bk_shape_cut(whole, cut, &rest, &web_error), whole, &rest);
}

// The seed is the one that `bricks regrow` starts from.
bk_status EXPORT(cut_to_seed)(const bk_point *points, size_t count) {
    bk_shape *whole, *seed = NULL;
    BK_TRY(bk_shape_from_points(points, count, &whole, &web_error));
    bk_status status = bk_shape_seed(whole, bk_shape_central_brick(whole),
                                     bk_regrow_defaults().damage.keep, &seed, &web_error);
    return give_lost(status, whole, &seed);
}

// Marks the bricks that --faults would silence.
bk_status EXPORT(draw_faults)(const bk_point *points, size_t count, double share) {
    bk_shape *shape;
    BK_TRY(bk_shape_from_points(points, count, &shape, &web_error));
    bk_assembly assembly;
    bk_status status =
        bk_assembly_init(&assembly, shape, &(bk_run_options){.faults = share}, &web_error);
    bool *silent = status ? NULL : web_result(count);
    for (int brick = 0; silent && brick < shape->count; brick++) {
        silent[brick] = !bk_assembly_works(&assembly, brick);
    }
    bk_assembly_free(&assembly);
    bk_shape_free(shape);
    return silent ? BK_OK : web_error.status;
}
