// Building shapes point by point, and standing them up.
#ifndef BK_SHAPE_POINTS_H
#define BK_SHAPE_POINTS_H

#include <bricks/load.h>

typedef struct {
    bk_point *at;
    size_t count, room;
} bk_points;

// Refuses more than BK_MAX_BRICKS.
bk_status bk_points_add(bk_points *points, bk_point point, bk_error *error);
// Frees the points, after making a shape of them if `status` is BK_OK. A NULL `grid` is their
// bounding box.
bk_status bk_points_finish(bk_points *points, bk_status status, const int32_t *grid,
                           bk_shape **shape, bk_error *error);

// Replaces the shape with one turned, never mirrored, so that `up` becomes z: the old z then
// points against the old `up`. On failure the shape is freed.
bk_status bk_shape_stand_up(bk_shape **shape, bk_up up, bk_error *error);

int bk_shape_longest_side(const bk_shape *shape);

#endif
