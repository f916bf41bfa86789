#include "shape/source.h"

#include "os/fail.h"
#include "shape/points.h"
#include <stdarg.h>
#include <stdlib.h>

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

bk_status bk_source_open(const char *path, const bk_load_options *options, bk_source *source,
                         bk_error *error) {
    *source = (bk_source){.path = path, .options = options, .count = 1};
    bk_status status = bk_format_find(path, false, &source->format, error);
    if (status == BK_OK && source->format->kind == BK_FORMAT_NUMPY) {
        status = open_stack(source, error);
    }
    return bk_error_in(error, status, path);
}

bk_status bk_source_shape(bk_source *source, int index, bk_shape **shape, bk_error *error) {
    bk_up up = source->options->up == BK_UP_USUAL ? source->format->up : source->options->up;
    bk_status status = bk_stack_shape(&source->stack, index, shape, error);
    if (status == BK_OK) {
        status = bk_shape_stand_up(shape, up, error);
    }
    return bk_error_in(error, status, source->path);
}

void bk_source_close(bk_source *source) {
    bk_archive_close(&source->archive);
    free(source->stack.bits);
}
