// Drawing with cairo: what the stills, sheets, films and charts share.
#ifndef BK_RENDER_CANVAS_H
#define BK_RENDER_CANVAS_H

#include "render/view.h"
#include <cairo/cairo.h>

// A white image. As with all of cairo, a failure sticks, and comes out when it is saved.
cairo_t *bk_canvas_create(int width, int height);
// The same on any surface, which it takes over.
cairo_t *bk_canvas_on(cairo_surface_t *surface);
bk_status bk_canvas_status(cairo_t *canvas, bk_error *error);
// These two release the canvas. The first writes nothing unless `status` is good.
bk_status bk_canvas_save(cairo_t *canvas, bk_status status, const char *path, bk_error *error);
bk_status bk_canvas_write_png(cairo_t *canvas, FILE *stream, bk_error *error);
cairo_status_t bk_canvas_write_file(void *stream, const unsigned char *bytes, unsigned size);

// A row of the image as 0x??RRGGBB, to read or write between cairo's own calls.
uint32_t *bk_canvas_row(cairo_t *canvas, int y);

void bk_canvas_colour(cairo_t *canvas, uint32_t colour);
void bk_canvas_view(cairo_t *canvas, const bk_view *view, int left, int top);

typedef struct {
    double size;
    double anchor; // 0 puts the text's left end at x, 0.5 its middle and 1 its right end
    double room;   // if not 0, longer text is cut short with an ellipsis
    bool bold;
    bool hidden; // only measure
} bk_type;

// One line, with y at the middle of its height. Returns its width.
double bk_canvas_text(cairo_t *canvas, double x, double y, bk_type type, const char *text);

// Lays out a legend's entries in rows, as words are laid out in a paragraph.
typedef struct {
    double left, top, width;
    bk_type type;
    double x, height; // how far it has got
} bk_flow;

// Makes room for a mark and writes the text after it. Gives the middle of the mark's place.
void bk_flow_entry(cairo_t *canvas, bk_flow *flow, double mark, const char *text, double *x,
                   double *y);
// Ends a legend that had no room for some entries.
void bk_flow_more(cairo_t *canvas, bk_flow *flow, int left_out);
// An image that is white but for a legend, and ends `margin` below it.
cairo_t *bk_canvas_with_legend(int width, int margin, bk_flow flow, const bk_legend *legend,
                               const bk_palette *palette);

#endif
