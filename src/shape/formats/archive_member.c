// An .npy file in memory. It needs no zip library, so the browser's build has it too.
#include "shape/formats/archive.h"

#include "os/fail.h"
#include <stdlib.h>
#include <string.h>

bk_status bk_archive_member_create(const char *type, size_t item_size, int rank,
                                   const int64_t *dimensions, bk_bytes *file, void **items,
                                   bk_error *error) {
    double bytes = (double)item_size;
    for (int axis = 0; axis < rank; axis++) {
        bytes *= (double)dimensions[axis];
    }
    if (bytes > (double)BK_NPY_MAX_BYTES) {
        return BK_FAIL(error, BK_ERROR_LIMIT,
                       "an array of %.1f GiB is past the limit of 4; fit the shapes smaller",
                       bytes / (1 << 30));
    }
    char header[BK_NPY_HEADER_ROOM];
    size_t length = bk_npy_header(type, rank, dimensions, header);
    file->size = length + (size_t)bytes;
    file->data = calloc(file->size, 1);
    if (!file->data) {
        return BK_FAIL_MEMORY(error);
    }
    *items = mempcpy(file->data, header, length);
    return BK_OK;
}
