// A small grid of bricks, held as one bit mask per column.
#ifndef BK_SHAPE_GENERATE_CLAY_H
#define BK_SHAPE_GENERATE_CLAY_H

#include "base/random.h"
#include <bricks/shape.h>

enum { BK_CLAY_SIDE = 15 };

typedef struct {
    uint16_t columns[BK_CLAY_SIDE][BK_CLAY_SIDE]; // [x][y], bit z
} bk_clay;

// The bits from `low` up to but not including `high`, cut off at the grid's ends.
uint16_t bk_clay_levels(int low, int high);
// Empty outside the grid.
uint16_t bk_clay_column(const bk_clay *clay, int x, int y);
// The bricks of a column that have all eight neighbours in their layer. Taking only such bricks
// away leaves walls that hold together.
uint16_t bk_clay_inside(const bk_clay *clay, int x, int y);
int bk_clay_count(const bk_clay *clay);

// Fills corners and chips edges at about `tries` places within `size`, as small details do when a
// model is reduced. If `mirrored`, both sides in y get the same.
void bk_clay_roughen(bk_clay *clay, const int size[3], int tries, bool mirrored, bk_random *random);
// Turns what lies within `size` about z, by twice the angle whose tangent is `percent` / 100.
// Does nothing if it would no longer fit.
void bk_clay_swivel(bk_clay *clay, const int size[3], int percent);
// Whether the bricks fill their bounding box.
bool bk_clay_is_block(const bk_clay *clay);
// Keeps the largest face-connected piece, and returns its count.
int bk_clay_keep_largest(bk_clay *clay);
// `heading`, 0 to 7, chooses among the quarter turns and mirrors that keep z up.
bk_status bk_clay_to_shape(const bk_clay *clay, int heading, bk_shape **shape, bk_error *error);

#endif
