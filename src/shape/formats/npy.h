// NumPy's .npy format, versions 1 to 3, read as a stream so that no array need fit in memory.
#ifndef BK_SHAPE_FORMATS_NPY_H
#define BK_SHAPE_FORMATS_NPY_H

#include <bricks/error.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { BK_NPY_MAX_RANK = 32, BK_NPY_MAX_ITEM = 4096, BK_NPY_HEADER_ROOM = 1024 };
#define BK_NPY_MAX_BYTES ((int64_t)1 << 32)

typedef struct {
    FILE *stream; // at the next item
    char kind;    // b, i, u, f, c, or for text S or U
    int item_size;
    bool big_endian, fortran_order;
    int rank;
    int64_t dimensions[BK_NPY_MAX_RANK];
    int64_t count;
} bk_npy;

// Reads the header of a stream of `size` bytes, and checks that they hold every item.
bk_status bk_npy_begin(FILE *stream, uint64_t size, bk_npy *array, bk_error *error);
bk_status bk_npy_read(const bk_npy *array, void *items, size_t count, bk_error *error);

static inline bool bk_npy_is_text(const bk_npy *array) {
    return array->kind == 'S' || array->kind == 'U';
}

// A complex number with an imaginary part gives its magnitude.
double bk_npy_number(const bk_npy *array, const uint8_t *item);
// As UTF-8.
void bk_npy_text(const bk_npy *array, const uint8_t *item, char text[BK_NPY_MAX_ITEM + 1]);

// The header of a C-order array in this machine's byte order, for a `type` such as "f4". Returns
// its length.
size_t bk_npy_header(const char *type, int rank, const int64_t *dimensions,
                     char header[BK_NPY_HEADER_ROOM]);

#endif
