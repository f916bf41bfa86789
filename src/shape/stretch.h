#ifndef BK_SHAPE_STRETCH_H
#define BK_SHAPE_STRETCH_H

#include <bricks/shape.h>

// Scales each axis by repeating or merging whole slices, which keeps a connected shape connected.
// `phase`, from 0 to 1, decides which slices those are.
bk_status bk_shape_stretch(const bk_shape *shape, const double scale[3], const double phase[3],
                           bk_shape **stretched, bk_error *error);

#endif
