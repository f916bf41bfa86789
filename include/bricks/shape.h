// A shape is an immutable list of bricks on a grid, in the grid's C order (z fastest), with z up.
#ifndef BRICKS_SHAPE_H
#define BRICKS_SHAPE_H

#include <bricks/error.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    BK_MAX_BRICKS = 1 << 24,
    BK_MAX_SIDE = 1 << 20,
    BK_MAX_GRID_CELLS = 1 << 30, // for a dense grid, in memory or in a file
};

typedef struct bk_shape bk_shape;

typedef struct {
    int32_t at[3]; // x, y, z
} bk_point;

typedef struct {
    int32_t low[3];
    int32_t size[3];
} bk_box;

// `cells` is a dense [x][y][z] grid in which anything but zero is a brick.
bk_status bk_shape_from_grid(const uint8_t *cells, const int32_t size[3], bk_shape **shape,
                             bk_error *error);

// The points may come in any order, repeat and be negative. The grid is their bounding box.
bk_status bk_shape_from_points(const bk_point *points, size_t count, bk_shape **shape,
                               bk_error *error);

// Mirrors x if asked, then makes quarter turns about z, anticlockwise from above.
bk_status bk_shape_turn(const bk_shape *shape, int quarter_turns, bool mirror, bk_shape **turned,
                        bk_error *error);

void bk_shape_free(bk_shape *shape);

// At least one.
int bk_shape_count(const bk_shape *shape);
const bk_point *bk_shape_points(const bk_shape *shape);
// The size of the grid that the shape came in, which may have empty margins.
const int32_t *bk_shape_grid(const bk_shape *shape);
bk_box bk_shape_box(const bk_shape *shape);

// Counts the face-connected pieces. `piece_of`, if not NULL, receives each brick's piece.
bk_status bk_shape_components(const bk_shape *shape, int *count, int32_t *piece_of,
                              bk_error *error);

#endif
