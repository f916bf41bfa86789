// Loading one shape.
#include <bricks/load.h>

#include "os/fail.h"
#include "shape/source.h"

bk_load_options bk_load_defaults(void) {
    return (bk_load_options){.fit = BK_FIT_AUTOMATIC, .up = BK_UP_USUAL, .index = -1};
}

static bk_status take_shape(bk_source *source, bk_shape **shape, bk_error *error) {
    int index = source->options->index;
    if (index >= source->count || (index < 0 && source->count > 1)) {
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "%s: holds %d shape%s; choose one with --index, from 0 to %d", source->path,
                       source->count, source->count == 1 ? "" : "s", source->count - 1);
    }
    BK_TRY(bk_source_shape(source, index < 0 ? 0 : index, shape, error));
    bk_source_note_fit(source);
    return BK_OK;
}

bk_status bk_shape_load(const char *path, const bk_load_options *options, bk_shape **shape,
                        bk_error *error) {
    const bk_load_options defaults = bk_load_defaults();
    bk_source source;
    bk_status status = bk_source_open(path, options ? options : &defaults, &source, error);
    if (status == BK_OK) {
        status = take_shape(&source, shape, error);
    }
    bk_source_close(&source);
    return status;
}
