// Pictures of repairs, for pages that show many with one legend.
#ifndef BK_RENDER_REPAIR_H
#define BK_RENDER_REPAIR_H

#include "render/canvas.h"

// A square of a canvas.
typedef struct {
    cairo_t *canvas;
    int left, top, side;
} bk_panel;

bk_status bk_palette_for_damage(bk_palette **palette, bk_error *error);
bk_status bk_palette_for_growth(bk_palette **palette, bk_error *error);

// Both take their own palette, and add what they draw to `tally`. The first fills the panel and as
// much again to its right.
bk_status bk_draw_damage(const bk_shape *target, const bk_repair_view *now,
                         const bk_palette *palette, bk_panel panel, int64_t tally[BK_GUESS_KINDS],
                         bk_error *error);
// The bricks that stood after this many growths.
bk_status bk_draw_growth(const bk_shape *target, const bk_repair_view *end, int growths,
                         const bk_palette *palette, bk_panel panel, int64_t tally[BK_GUESS_KINDS],
                         bk_error *error);

#endif
