#include "shape/formats/stack.h"

#include "os/fail.h"
#include "shape/points.h"
#include "shape/shape.h"
#include <bricks/load.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 1 << 16 };

// Drops axes of length 1 until `wanted` are left: leading ones first, then from the end.
static int squeeze(int64_t *dimensions, int rank, int wanted) {
    while (rank > wanted) {
        int spare = dimensions[0] == 1 ? 0 : rank - 1;
        while (spare >= 0 && dimensions[spare] != 1) {
            spare--;
        }
        if (spare < 0) {
            break;
        }
        rank--;
        memmove(dimensions + spare, dimensions + spare + 1, (rank - spare) * sizeof *dimensions);
    }
    return rank;
}

static bk_status find_grid(const bk_npy *array, bk_stack *stack, bk_error *error) {
    int64_t sides[BK_NPY_MAX_RANK];
    memcpy(sides, array->dimensions, sizeof sides);
    if (bk_npy_is_text(array)) {
        return BK_FAIL(error, BK_ERROR_INPUT, "the array holds text, not a grid of numbers");
    }
    if (array->rank == 2 && (sides[0] == 3 || sides[1] == 3)) {
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "the array is %" PRId64 " x %" PRId64
                       ": a point cloud (a list of coordinates), not a 3D grid of voxels",
                       sides[0], sides[1]);
    }
    int rank = squeeze(sides, array->rank, 4);
    bool single_bricks = rank == 4 && sides[1] * sides[2] * sides[3] == 1;
    rank = single_bricks ? rank : squeeze(sides, rank, 3);
    if (rank != 3 && rank != 4) {
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "the array has %d axes; a grid has 3 and a stack of grids 4", rank);
    }
    if (rank == 4 && sides[0] > BK_MAX_SHAPES) {
        return BK_FAIL(error, BK_ERROR_LIMIT, "more shapes than the limit of %d", BK_MAX_SHAPES);
    }
    const int64_t *grid = sides + rank - 3;
    BK_TRY(bk_grid_check(grid, error));
    stack->count = rank == 4 ? (int)sides[0] : 1;
    for (int axis = 0; axis < 3; axis++) {
        stack->grid[axis] = (int32_t)grid[axis];
    }
    return BK_OK;
}

static bool is_zero(const uint8_t *bytes, size_t size) {
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
}

// Marks the bricks among `count` items that start at cell `first`, and adds them to `bricks`.
static bk_status mark_bricks(const bk_npy *array, const uint8_t *items, int64_t first,
                             int64_t count, bk_stack *stack, int64_t *bricks, bk_error *error) {
    for (int64_t cell = first; cell < first + count; cell++, items += array->item_size) {
        bool brick = items[0] != 0;
        if (array->item_size > 1) {
            double value = bk_npy_number(array, items);
            if (isnan(value)) {
                return BK_FAIL(error, BK_ERROR_INPUT, "the grid holds NaN");
            }
            brick = value != 0;
            stack->has_fractions |= brick && value != floor(value);
        }
        stack->bits[cell >> 3] |= (uint8_t)(brick << (cell & 7));
        *bricks += brick;
    }
    return BK_OK;
}

static bk_status read_cells(const bk_npy *array, bk_stack *stack, bk_error *error) {
    uint8_t items[CHUNK_BYTES];
    int64_t limit = stack->count == 1 ? BK_MAX_BRICKS : BK_MAX_DATASET_BRICKS;
    int64_t volume = array->count / stack->count;
    int64_t bricks = 0, empty_run = 0;
    for (int64_t cell = 0, count; cell < array->count; cell += count) {
        count = CHUNK_BYTES / array->item_size;
        count = count < array->count - cell ? count : array->count - cell;
        BK_TRY(bk_npy_read(array, items, (size_t)count, error));
        empty_run = is_zero(items, (size_t)count * array->item_size) ? empty_run + count : 0;
        if (!empty_run) {
            BK_TRY(mark_bricks(array, items, cell, count, stack, &bricks, error));
        }
        if (bricks > limit) {
            return BK_FAIL(error, BK_ERROR_LIMIT, "more bricks than the limit of %" PRId64, limit);
        }
        // Spares unzipping gigabytes of zeros.
        if (empty_run >= 2 * volume && !array->fortran_order) {
            return BK_FAIL(error, BK_ERROR_INPUT, "shape %" PRId64 " has no bricks",
                           (cell + count - empty_run + volume - 1) / volume);
        }
    }
    if (stack->has_fractions && bricks == array->count) {
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "the grid holds fractions and no zeros, as chances or distances do; "
                       "threshold it first");
    }
    return BK_OK;
}

bk_status bk_stack_read(const bk_npy *array, void *context, bk_error *error) {
    bk_stack *stack = context;
    *stack = (bk_stack){.fortran_order = array->fortran_order};
    BK_TRY(find_grid(array, stack, error));
    stack->bits = calloc((size_t)array->count / 8 + 1, 1);
    return stack->bits ? read_cells(array, stack, error) : BK_FAIL_MEMORY(error);
}

bk_status bk_stack_shape(const bk_stack *stack, int index, bk_shape **shape, bk_error *error) {
    const int32_t *grid = stack->grid;
    int64_t volume = (int64_t)grid[0] * grid[1] * grid[2];
    int64_t stride = stack->fortran_order ? stack->count : 1;
    int64_t first = stack->fortran_order ? index : index * volume;
    int fast = stack->fortran_order ? 0 : 2;
    bk_points points = {0};
    bk_status status = BK_OK;
    for (int64_t i = 0; status == BK_OK && i < volume; i++) {
        int64_t cell = first + i * stride;
        unsigned rest_of_byte = stack->bits[cell >> 3] >> (cell & 7);
        if (rest_of_byte & 1) {
            bk_point point;
            point.at[fast] = (int32_t)i % grid[fast];
            point.at[1] = (int32_t)i / grid[fast] % grid[1];
            point.at[2 - fast] = (int32_t)i / grid[fast] / grid[1];
            status = bk_points_add(&points, point, error);
        } else if (!rest_of_byte && stride == 1) {
            i += 7 - (cell & 7);
        }
    }
    return bk_points_finish(&points, status, grid, shape, error);
}
