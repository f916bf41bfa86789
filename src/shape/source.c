#include "shape/source.h"

#include "os/fail.h"
#include "shape/mesh/mesh.h"
#include "shape/points.h"
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

void bk_load_note(const bk_load_options *options, const char *format, ...) {
    if (options->note) {
        char text[2048];
        va_list values;
        va_start(values, format);
        vsnprintf(text, sizeof text, format, values);
        va_end(values);
        options->note(options->context, text);
    }
}

static bk_status open_stack(bk_source *source, bk_error *error) {
    BK_TRY(bk_archive_open(source->path, &source->archive, error));
    BK_TRY(bk_archive_read(&source->archive, "shapes", bk_stack_read, &source->stack, error));
    source->count = source->stack.count;
    if (source->stack.has_fractions) {
        bk_load_note(source->options, "%s: holds fractions; every value but 0 counts as a brick",
                     source->path);
    }
    return BK_OK;
}

static bk_status open_source(bk_source *source, bk_error *error) {
    const bk_load_options *options = source->options;
    if (options->fit < BK_FIT_AUTOMATIC || options->fit > BK_MAX_FIT || options->up < BK_UP_USUAL ||
        options->up > BK_UP_Z) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "the option `fit` or `up` is out of its range");
    }
    struct stat facts;
    if (stat(source->path, &facts) != 0) {
        return BK_FAIL(error, BK_ERROR_IO, "%s", strerror(errno));
    }
    if (S_ISDIR(facts.st_mode)) {
        return BK_FAIL(error, BK_ERROR_INPUT, "is a folder, not a shape file");
    }
    BK_TRY(bk_format_find(source->path, false, &source->format, error));
    return source->format->kind == BK_FORMAT_NUMPY ? open_stack(source, error) : BK_OK;
}

bk_status bk_source_open(const char *path, const bk_load_options *options, bk_source *source,
                         bk_error *error) {
    *source = (bk_source){.path = path, .options = options, .count = 1};
    return bk_error_in(error, open_source(source, error), path);
}

static bk_status read_voxels(const bk_source *source, int index, bk_shape **shape,
                             bk_error *error) {
    if (source->format->kind == BK_FORMAT_NUMPY) {
        bk_status status = bk_stack_shape(&source->stack, index, shape, error);
        if (status != BK_OK && source->count > 1) {
            char name[32];
            snprintf(name, sizeof name, "shape %d", index);
            bk_error_in(error, status, name);
        }
        return bk_error_in(error, status, source->path);
    }
    bk_bytes file;
    bool typed = source->format->kind == BK_FORMAT_TYPED;
    BK_TRY(bk_file_read(source->path, typed ? BK_MAX_TEXT_FILE : BK_MAX_VOXEL_FILE, &file, error));
    bk_status status = source->format->read(file, shape, error);
    free(file.data);
    return bk_error_in(error, status, source->path);
}

// On failure the shape is freed.
static bk_status fit_voxels(bk_source *source, bk_shape **shape, bk_error *error) {
    const bk_load_options *options = source->options;
    int side = options->fit, longest = bk_shape_longest_side(*shape);
    bool unasked = side == BK_FIT_AUTOMATIC && source->format->kind == BK_FORMAT_VOXELS &&
                   options->model_side > 0 && longest > 2 * options->model_side;
    source->fitted_from = unasked ? longest : 0;
    side = unasked ? options->model_side : side;
    if (side <= 0) {
        return BK_OK;
    }
    bk_shape *whole = *shape;
    *shape = NULL;
    bk_status status = bk_shape_fit(whole, side, shape, error);
    bk_shape_free(whole);
    return status;
}

bk_status bk_source_shape(bk_source *source, int index, bk_shape **shape, bk_error *error) {
    const bk_load_options *options = source->options;
    bk_up up = options->up == BK_UP_USUAL ? source->format->up : options->up;
    if (source->format->kind == BK_FORMAT_MESH) {
        int side = options->fit > 0 ? options->fit : BK_MESH_SIDE;
        return bk_mesh_load(source->path, source->format, up, side, shape, error);
    }
    BK_TRY(read_voxels(source, index, shape, error));
    bk_status status = bk_shape_stand_up(shape, up, error);
    if (status == BK_OK) {
        status = fit_voxels(source, shape, error);
    }
    return bk_error_in(error, status, source->path);
}

void bk_source_note_fit(const bk_source *source) {
    if (source->fitted_from) {
        bk_load_note(source->options,
                     "%s: fitted from %d voxels long to %d, as the model's shapes are; "
                     "--fit 0 keeps it as it is",
                     source->path, source->fitted_from, source->options->model_side);
    }
}

void bk_source_close(bk_source *source) {
    bk_archive_close(&source->archive);
    free(source->stack.bits);
}
