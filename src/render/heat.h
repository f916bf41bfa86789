#ifndef BK_RENDER_HEAT_H
#define BK_RENDER_HEAT_H

#include "render/canvas.h"

// Whether the heat maps of a run of `steps` have a column for this step.
bool bk_heat_has_column(int step, int steps);
// As bk_heat_save, but `narrow` leaves out every other step. The caller releases the canvas.
bk_status bk_heat_draw(const bk_heat *heat, const int *channels, int count, bool narrow,
                       cairo_t **canvas, bk_error *error);

#endif
