// Taking bricks away from a shape, and adding them. A part of a shape keeps the shape's grid.
#ifndef BK_SHAPE_DAMAGE_H
#define BK_SHAPE_DAMAGE_H

#include "base/random.h"
#include "shape/shape.h"

enum { BK_MOST_LESION_RADIUS = 3, BK_LEAST_SEED = 8 };

// The bricks within `radius` of the centre, or in a cube of side 2 * radius + 1.
typedef struct {
    bk_point centre;
    int radius;
    bool cube;
} bk_cut;

// The paper's lesion: a sphere or a cube of radius 1 to 3 around a random brick. It shrinks until
// it leaves a brick, and for a lone brick cuts nothing.
bk_cut bk_cut_draw(const bk_shape *shape, bk_random *random);
// Fails if no brick is left.
bk_status bk_shape_cut(const bk_shape *shape, bk_cut cut, bk_shape **rest, bk_error *error);

// The brick nearest the centroid, the first on a tie.
int bk_shape_central_brick(const bk_shape *shape);
// The `keep` share of the bricks, and at least BK_LEAST_SEED, grown breadth-first in face order. It
// stays within the piece of the first brick.
bk_status bk_shape_seed(const bk_shape *shape, int first, double keep, bk_shape **seed,
                        bk_error *error);

// Adds a brick at each face that has a bit in `asks`. The grid widens as needed, and how far that
// moves the bricks in it is added to `offset`.
bk_status bk_shape_grow(const bk_shape *shape, const uint8_t *asks, bk_shape **grown,
                        int32_t offset[3], bk_error *error);

// A bit for each face of a brick that has no neighbour.
static inline unsigned bk_empty_faces(const int32_t neighbours[BK_FACES]) {
    unsigned empty = 0;
    for (int face = 0; face < BK_FACES; face++) {
        empty |= (unsigned)(neighbours[face] == BK_NO_BRICK) << face;
    }
    return empty;
}

// For each brick of `shape`, a bit for each empty face at which the target has a brick. The
// target's points plus `offset` lie in the shape's grid. Returns how many bricks are the target's.
int bk_shape_damaged_faces(const bk_shape *shape, const bk_shape *target, const int32_t offset[3],
                           uint8_t *faces);

#endif
