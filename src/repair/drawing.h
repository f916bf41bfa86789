// The bitmap that a target's blueprint is made from.
#ifndef BK_REPAIR_DRAWING_H
#define BK_REPAIR_DRAWING_H

#include "cell/blueprint.h"
#include <bricks/shape.h>

// Gives bk_blueprint_bytes(size) bytes, which the caller frees. A target in one piece is drawn in
// its bounding box. Several pieces stand in a row along x, the smallest first, so that a whole one
// finds itself before it finds a place inside a larger one.
bk_status bk_blueprint_draw(const bk_shape *target, int32_t size[3], uint8_t **bits,
                            bk_error *error);

#endif
