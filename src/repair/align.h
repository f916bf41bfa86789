#ifndef BK_REPAIR_ALIGN_H
#define BK_REPAIR_ALIGN_H

#include "shape/shape.h"

// Changes `offset`, which puts the target's points in the shape's grid, to one at which the two
// share the most bricks. It stays as it is if none is better.
bk_status bk_shape_align(const bk_shape *shape, const bk_shape *target, int32_t offset[3],
                         int *shared, bk_error *error);
// How many bricks they share at this offset.
int bk_shape_shared(const bk_shape *shape, const bk_shape *target, const int32_t offset[3]);

#endif
