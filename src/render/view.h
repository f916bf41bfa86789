// A shape's geometry, rasterised once: which face of which brick each pixel shows. Every picture
// of the shape is then a look-up of colours. The eye is towards +x, +y and +z.
#ifndef BK_RENDER_VIEW_H
#define BK_RENDER_VIEW_H

#include "render/palette.h"
#include "shape/shape.h"

typedef struct {
    int32_t seen; // an index into the view's `bricks`, or BK_NO_BRICK
    uint8_t face;
    uint8_t ink; // how much of the pixel the bricks' edges cover, from 0 to 255
} bk_pixel;

typedef struct {
    int width, height;
    bk_pixel *pixels;
    int count;         // of the bricks that can be seen, which are never more than the pixels
    int32_t *bricks;   // [count], as indices into the shape
    uint32_t *colours; // [count], for the caller to fill in
} bk_view;

typedef struct {
    int width, height; // the view is no larger, and is cropped to the shape
    double brick;      // nor is a brick's side, in pixels
    bool coarse;       // for a few large pixels: no edges, and sides of a whole number of pixels
    const bk_shape *frame; // if not NULL, the view is sized for this shape, in the same grid
    const uint8_t *faces;  // if not NULL, a bit for each face of each brick that is drawn
} bk_view_options;

bk_status bk_view_create(const bk_shape *shape, bk_view_options options, bk_view *view,
                         bk_error *error);
void bk_view_free(bk_view *view);

// A colour as the light falls on a face.
uint32_t bk_face_colour(uint32_t colour, int face);
// Gives each brick the colour of its guess.
void bk_view_paint(const bk_view *view, const bk_scene *scene);
// On a white ground.
uint32_t bk_pixel_colour(bk_pixel pixel, uint32_t brick_colour);
uint32_t bk_view_pixel(const bk_view *view, int x, int y);

#endif
