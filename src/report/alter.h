// The paper's changes to a shape, for any shape. Each gives NULL for one that it does not suit.
#ifndef BK_REPORT_ALTER_H
#define BK_REPORT_ALTER_H

#include <bricks/shape.h>

// Keeps a table's top, trims two of its sides, and stands it on five shorter legs at random places.
bk_status bk_alter_legs(const bk_shape *table, uint64_t seed, bk_shape **altered, bk_error *error);

// Slides all that stands on a boat's deck along its length, by up to a third of that.
bk_status bk_alter_bridge(const bk_shape *boat, bk_shape **altered, bk_error *error);

// Scales every side. A connected shape stays connected, and no part vanishes.
bk_status bk_alter_size(const bk_shape *shape, double scale, bk_shape **altered, bk_error *error);

#endif
