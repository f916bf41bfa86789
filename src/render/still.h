// The layout of a picture of one shape: a caption, the shape and a legend.
#ifndef BK_RENDER_STILL_H
#define BK_RENDER_STILL_H

#include "render/canvas.h"

typedef struct {
    cairo_t *canvas; // white but for the legend
    int width, height;
    bk_view view;
    int left, top; // where the view goes; the caption has the rows above it
} bk_still;

bk_status bk_still_create(const bk_scene *scene, const bk_legend *legend, int width,
                          bk_still *still, bk_error *error);
// Replaces the caption.
void bk_still_caption(const bk_still *still, const char *caption);
void bk_still_free(bk_still *still);

#endif
