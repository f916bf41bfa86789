// What the library's own code sees of a shape.
#ifndef BK_SHAPE_SHAPE_H
#define BK_SHAPE_SHAPE_H

#include "base/face.h"
#include <bricks/shape.h>

enum { BK_NO_BRICK = -1 };

struct bk_shape {
    int count;
    int32_t grid[3];
    bk_box box;
    bk_point *points;
    int32_t (*neighbours)[BK_FACES]; // an index into `points`, or BK_NO_BRICK
};

static inline bk_point bk_point_beyond(bk_point point, int face) {
    point.at[bk_face_axis(face)] += bk_face_sign(face);
    return point;
}

// As bk_shape_from_points, but the points keep their place in a grid that holds them all.
bk_status bk_shape_in_grid(const bk_point *points, size_t count, const int32_t grid[3],
                           bk_shape **shape, bk_error *error);

// Refuses no bricks, and too many.
bk_status bk_shape_check_count(size_t count, bk_error *error);
// Refuses a dense grid with a side or a volume past the limits.
bk_status bk_grid_check(const int64_t size[3], bk_error *error);

// The brick at a point, or BK_NO_BRICK.
int bk_shape_find(const bk_shape *shape, bk_point point);

// For each brick of `shape`, the brick of `other` at the same place once `offset` is added to
// other's points, or BK_NO_BRICK.
void bk_shape_match(const bk_shape *shape, const bk_shape *other, const int32_t offset[3],
                    int32_t *match);
// The same once the centres of their bounding boxes are brought together.
void bk_shape_overlay(const bk_shape *shape, const bk_shape *other, int32_t *match);

#endif
