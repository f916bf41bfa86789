#include "shape/points.h"

#include "base/numbers.h"
#include "os/fail.h"
#include "shape/shape.h"
#include <stdlib.h>

bk_status bk_points_add(bk_points *points, bk_point point, bk_error *error) {
    if (points->count == BK_MAX_BRICKS) {
        return BK_FAIL(error, BK_ERROR_LIMIT, "more bricks than the limit of %d", BK_MAX_BRICKS);
    }
    if (points->count == points->room) {
        size_t room = points->room ? 2 * points->room : 256;
        bk_point *grown = realloc(points->at, room * sizeof *grown);
        if (!grown) {
            return BK_FAIL_MEMORY(error);
        }
        points->at = grown;
        points->room = room;
    }
    points->at[points->count++] = point;
    return BK_OK;
}

bk_status bk_points_finish(bk_points *points, bk_status status, const int32_t *grid,
                           bk_shape **shape, bk_error *error) {
    if (status == BK_OK) {
        status = grid ? bk_shape_in_grid(points->at, points->count, grid, shape, error)
                      : bk_shape_from_points(points->at, points->count, shape, error);
    }
    free(points->at);
    *points = (bk_points){0};
    return status;
}

bk_status bk_shape_stand_up(bk_shape **shape, bk_up up, bk_error *error) {
    if (up == BK_UP_Z) {
        return BK_OK;
    }
    bk_shape *lying = *shape;
    int32_t grid[3] = {lying->grid[0], lying->grid[1], lying->grid[up]};
    grid[up] = lying->grid[2];
    for (int i = 0; i < lying->count; i++) {
        int32_t *at = lying->points[i].at;
        int32_t height = at[up];
        at[up] = lying->grid[2] - 1 - at[2];
        at[2] = height;
    }
    *shape = NULL;
    bk_status status = bk_shape_in_grid(lying->points, (size_t)lying->count, grid, shape, error);
    bk_shape_free(lying);
    return status;
}

int bk_shape_longest_side(const bk_shape *shape) {
    const int32_t *size = shape->box.size;
    return bk_max(size[0], bk_max(size[1], size[2]));
}
