// Encodes a GIF whose frames have the layout of a still.
#ifndef BK_RENDER_PROJECTOR_H
#define BK_RENDER_PROJECTOR_H

#include "render/still.h"
#include "render/swatches.h"

enum { BK_FILM_WIDTH = 640 };
// In hundredths of a second. Browsers slow down anything under 2.
enum { BK_FIRST_DELAY = 50, BK_CHANGE_DELAY = 16, BK_IDLE_DELAY = 3, BK_LAST_DELAY = 200 };

// The image starts white but for the legend, and lasts from frame to frame.
typedef struct {
    const bk_still *still;
    bk_swatches swatches;
    uint8_t *image; // rows of the still's width
    cairo_t *canvas;
} bk_projector;

typedef struct {
    const bk_still *still;
    const bk_palette *palette;
    const int64_t *tally; // of the whole film, for its legend and its colours
    int frames;
    // Draws each frame in turn. It may change the delay of any but the first and the last.
    bk_status (*draw)(void *context, const bk_projector *show, int frame, uint16_t *delay,
                      bk_error *error);
    void *context;
} bk_reel;

bk_status bk_reel_save(const bk_reel *reel, const char *path, bk_error *error);
void bk_projector_caption(const bk_projector *show, const char *caption);

// Where a pixel of the still's view lies in the image.
static inline int bk_projector_place(const bk_projector *show, int x, int y) {
    return (show->still->top + y) * show->still->width + show->still->left + x;
}

#endif
