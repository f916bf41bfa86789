// One layer of a shape from above, as a builder sees it: north is up and east is right, so x counts
// rows and y columns.
#ifndef BK_RENDER_FLOOR_H
#define BK_RENDER_FLOOR_H

#include "render/canvas.h"

typedef struct {
    const bk_shape *shape;
    bk_box window;    // what is shown; one layer thick
    double left, top; // of the first cell; the numbers of rows and columns go outside
    double cell;
    bk_point origin; // is added to the numbers
} bk_floor;

static inline bool bk_box_holds(bk_box box, bk_point point) {
    bool inside = true;
    for (int axis = 0; axis < 3; axis++) {
        inside &=
            point.at[axis] >= box.low[axis] && point.at[axis] < box.low[axis] + box.size[axis];
    }
    return inside;
}

// The grid, its numbers, the bricks in `colour` and a dot wherever the layer below has one.
void bk_floor_draw(cairo_t *canvas, const bk_floor *floor, uint32_t colour);

// Gives a cell a colour, unless that is 0, and a short text, and points at one of its faces, unless
// that is negative: with a bar for a side, and a wedge for up or down. Ignores a cell not shown.
void bk_floor_mark(cairo_t *canvas, const bk_floor *floor, bk_point at, uint32_t colour,
                   const char *text, int face);

// The shape from outside, within a box, with a colour for each brick.
bk_status bk_floor_overview(cairo_t *canvas, const bk_shape *shape, const uint32_t *colours,
                            double left, double top, double width, double height, bk_error *error);

#endif
