// The grids of a NumPy array, held at one bit a cell.
#ifndef BK_SHAPE_FORMATS_STACK_H
#define BK_SHAPE_FORMATS_STACK_H

#include "shape/formats/npy.h"
#include <bricks/shape.h>

typedef struct {
    int count;
    int32_t grid[3];
    bool fortran_order;
    bool has_fractions; // which count as bricks, though the array may mean something else
    uint8_t *bits;      // the caller frees it, even after a failure
} bk_stack;

// A bk_array_reader that fills a bk_stack.
bk_status bk_stack_read(const bk_npy *array, void *context, bk_error *error);
bk_status bk_stack_shape(const bk_stack *stack, int index, bk_shape **shape, bk_error *error);

#endif
