// The dense grid in which a mesh or a voxel model is fitted.
#ifndef BK_SHAPE_FIT_CELLS_H
#define BK_SHAPE_FIT_CELLS_H

#include <bricks/shape.h>

// What lies exactly in grid planes belongs to no cell. It is noted in the cell above, as bit
// 1 << planes, where `planes` has a bit for each such axis: one for a wall, two for an edge.
enum { BK_CELL_SOLID = 1, BK_CELL_OUTSIDE = 1 << 7 };

typedef struct {
    int32_t size[3];
    uint8_t *marks; // with a margin of one cell all round
} bk_cells;

static inline size_t bk_cells_volume(const bk_cells *cells) {
    return (size_t)(cells->size[0] + 2) * (cells->size[1] + 2) * (cells->size[2] + 2);
}

// Each coordinate is from -1 to the size.
static inline uint8_t *bk_cells_at(const bk_cells *cells, int x, int y, int z) {
    return cells->marks + ((x + 1) * (cells->size[1] + 2) + y + 1) * (cells->size[2] + 2) + z + 1;
}

static inline uint8_t *bk_cells_at_point(const bk_cells *cells, bk_point point) {
    return bk_cells_at(cells, point.at[0], point.at[1], point.at[2]);
}

enum { BK_CELL_STEPS = 1024 };

// Marks every cell whose inside the triangle meets. The corners are in steps, within the grid.
void bk_cells_mark_triangle(const bk_cells *cells, const bk_point corners[3]);

// Fills what is enclosed, gives bare walls and edges a brick, and joins pieces that touch only at
// an edge or a corner. It spoils the marks.
bk_status bk_cells_finish(const bk_cells *cells, bk_shape **shape, bk_error *error);

// For bk_cells_finish: takes BK_CELL_OUTSIDE off the cells that would join the pieces of `shape`.
bk_status bk_cells_bridge(const bk_cells *cells, const bk_shape *shape, bool *changed,
                          bk_error *error);

#endif
