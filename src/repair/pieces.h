// A shape's face-connected pieces, and where they fit in a target.
#ifndef BK_REPAIR_PIECES_H
#define BK_REPAIR_PIECES_H

#include "shape/shape.h"

typedef struct {
    int count;
    const bk_point *points; // in C order
    bk_box box;
} bk_piece;

typedef struct {
    int count;
    bk_piece *pieces;
    int32_t *piece_of; // for each brick of the shape
    bk_point *points;
} bk_pieces;

// Release with bk_pieces_free either way.
bk_status bk_pieces_find(const bk_shape *shape, bk_pieces *pieces, bk_error *error);
void bk_pieces_free(bk_pieces *pieces);

// Counts the shifts that put every brick of the piece on one of the target, up to `most`. `shift`
// receives the last one counted.
int bk_piece_placements(const bk_piece *piece, const bk_shape *target, int most, bk_point *shift);

static inline bk_point bk_point_add(bk_point a, bk_point b) {
    return (bk_point){{a.at[0] + b.at[0], a.at[1] + b.at[1], a.at[2] + b.at[2]}};
}

static inline bk_point bk_point_subtract(bk_point a, bk_point b) {
    return (bk_point){{a.at[0] - b.at[0], a.at[1] - b.at[1], a.at[2] - b.at[2]}};
}

#endif
