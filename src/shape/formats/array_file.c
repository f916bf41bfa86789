// Float32 arrays, written as they are computed.
#include <bricks/load.h>

#include "os/fail.h"
#include "os/file.h"
#include "shape/formats/npy.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct bk_array_file {
    bk_output output;
    uint64_t values_left;
};

bk_status bk_array_open(const char *path, int rank, const int64_t *dimensions, bk_array_file **file,
                        bk_error *error) {
    bk_array_file made = {.values_left = 1};
    bool valid = rank >= 0 && rank <= BK_NPY_MAX_RANK;
    for (int axis = 0; valid && axis < rank; axis++) {
        valid = !__builtin_mul_overflow(made.values_left, dimensions[axis], &made.values_left);
    }
    if (!valid) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "%s: no array has these dimensions", path);
    }
    BK_TRY(bk_output_open(path, &made.output, error));
    *file = malloc(sizeof made);
    if (!*file) {
        return bk_output_close(&made.output, BK_FAIL_MEMORY(error), error);
    }
    char header[BK_NPY_HEADER_ROOM];
    fwrite(header, 1, bk_npy_header("f4", rank, dimensions, header), made.output.stream);
    **file = made;
    return BK_OK;
}

bk_status bk_array_write(bk_array_file *file, const float *values, size_t count, bk_error *error) {
    const char *path = file->output.path;
    if (count > file->values_left) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "%s: more values than the array holds", path);
    }
    if (fwrite(values, sizeof *values, count, file->output.stream) != count) {
        return BK_FAIL(error, BK_ERROR_IO, "%s: cannot write: %s", path, strerror(errno));
    }
    file->values_left -= count;
    return BK_OK;
}

bk_status bk_array_close(bk_array_file *file, bk_status status, bk_error *error) {
    if (!file) {
        return status;
    }
    if (status == BK_OK && file->values_left) {
        status = BK_FAIL(error, BK_ERROR_ARGUMENT, "%s: fewer values than the array holds",
                         file->output.path);
    }
    status = bk_output_close(&file->output, status, error);
    free(file);
    return status;
}
