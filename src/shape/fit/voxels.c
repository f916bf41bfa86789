// Fitting a shape that is already made of voxels.
#include <bricks/load.h>

#include "base/numbers.h"
#include "os/fail.h"
#include "shape/fit/cells.h"
#include "shape/points.h"
#include "shape/shape.h"
#include <stdlib.h>
#include <string.h>

// The cells from `first` up to `end` that stand for a voxel, when `from` voxels become `to` cells.
// Every voxel gets at least one, and neighbours get the same cells or the next, so nothing thin is
// lost and nothing comes apart.
static void map_voxel(int64_t voxel, int64_t from, int64_t to, int *first, int *end) {
    if (to <= from) {
        *first = (int)((2 * voxel + 1) * to / (2 * from));
        *end = *first + 1;
    } else {
        *first = (int)((2 * voxel * to + from) / (2 * from));
        *end = (int)((2 * (voxel + 1) * to + from) / (2 * from));
    }
}

static void mark_voxels(const bk_shape *shape, const bk_cells *cells) {
    for (int i = 0; i < shape->count; i++) {
        int first[3], end[3];
        for (int axis = 0; axis < 3; axis++) {
            map_voxel(shape->points[i].at[axis] - shape->box.low[axis], shape->box.size[axis],
                      cells->size[axis], &first[axis], &end[axis]);
        }
        for (int x = first[0]; x < end[0]; x++) {
            for (int y = first[1]; y < end[1]; y++) {
                memset(bk_cells_at(cells, x, y, first[2]), BK_CELL_SOLID, end[2] - first[2]);
            }
        }
    }
}

bk_status bk_shape_fit(const bk_shape *shape, int side, bk_shape **fitted, bk_error *error) {
    if (side < 1 || side > BK_MAX_FIT) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "cannot be fitted to %d; the range is 1 to %d",
                       side, BK_MAX_FIT);
    }
    int longest = bk_shape_longest_side(shape);
    bk_cells cells;
    for (int axis = 0; axis < 3; axis++) {
        cells.size[axis] = bk_max(1, (shape->box.size[axis] * side + longest / 2) / longest);
    }
    cells.marks = calloc(bk_cells_volume(&cells), 1);
    if (!cells.marks) {
        return BK_FAIL_MEMORY(error);
    }
    mark_voxels(shape, &cells);
    bk_status status = bk_cells_finish(&cells, fitted, error);
    free(cells.marks);
    return status;
}
