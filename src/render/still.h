// The layout of a picture of one shape: a caption, the shape and a legend.
#ifndef BK_RENDER_STILL_H
#define BK_RENDER_STILL_H

#include "render/canvas.h"

enum { BK_PNG_WIDTH = 1200 };

typedef struct {
    int width;
    bk_view view;  // the caller frees it
    int left, top; // where the view goes; the caption has the rows above it
} bk_still;

bk_status bk_still_create(const bk_scene *scene, int width, bk_still *still, bk_error *error);
// Its two parts: the layout without a view, and the room that the view gets.
bk_status bk_still_lay_out(int width, bool has_caption, bk_still *still, bk_error *error);
bk_view_options bk_still_view_options(int width);
// White but for the legend, which decides its height.
cairo_t *bk_still_canvas(const bk_still *still, const bk_legend *legend, const bk_palette *palette);
// Replaces the caption.
void bk_still_caption(const bk_still *still, cairo_t *canvas, const char *caption);

#endif
