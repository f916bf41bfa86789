#include "fuzz.h"

#include <bricks/load.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char temporary[64];

static void remove_temporary(void) {
    unlink(temporary);
}

const char *fuzz_file(const char *ending, const uint8_t *data, size_t size) {
    static int file = -1;
    if (file < 0) {
        snprintf(temporary, sizeof temporary, "/tmp/bricks-fuzz-XXXXXX%s", ending);
        file = mkstemps(temporary, (int)strlen(ending));
        atexit(remove_temporary);
    }
    if (pwrite(file, data, size, 0) != (ssize_t)size || ftruncate(file, (off_t)size) != 0) {
        abort();
    }
    return temporary;
}

void fuzz_check_failure(bk_status status, const bk_error *error, const char *path) {
    if (status != BK_OK && !strstr(error->message, path)) {
        fprintf(stderr, "the message does not name the file: %s\n", error->message);
        abort();
    }
}

int fuzz_shape_file(const char *ending, const uint8_t *data, size_t size) {
    const char *path = fuzz_file(ending, data, size);
    bk_load_options options = bk_load_defaults();
    options.index = 0;
    bk_shape *shape = NULL;
    bk_error error;
    fuzz_check_failure(bk_shape_load(path, &options, &shape, &error), &error, path);
    for (int axis = 0; shape && axis < 3; axis++) {
        bk_box box = bk_shape_box(shape);
        if (box.low[axis] < 0 || box.low[axis] + box.size[axis] > bk_shape_grid(shape)[axis]) {
            abort();
        }
    }
    bk_shape_free(shape);
    return 0;
}
