// A GIF's 256 colours: greys for the text and the ground, and then a block for each guess with its
// three faces, each at a few levels of ink.
#ifndef BK_RENDER_SWATCHES_H
#define BK_RENDER_SWATCHES_H

#include "render/view.h"

// One index is left for the encoder, which marks unchanged pixels as transparent.
enum { BK_MOST_SWATCHES = 255, BK_GREYS = 15 };

typedef struct {
    int count;
    uint32_t colours[BK_MOST_SWATCHES];
    int levels;
    uint8_t block[BK_GUESS_KINDS]; // where each guess's block starts
} bk_swatches;

// Past 80 different guesses, the rarest borrow the nearest colour.
void bk_swatches_choose(const bk_palette *palette, const int64_t tally[BK_GUESS_KINDS],
                        bk_swatches *swatches);

// For anything from white to ink.
static inline uint8_t bk_swatch_of_ink(int ink) {
    return (uint8_t)((ink * (BK_GREYS - 1) + 127) / 255);
}

// For a colour that cairo drew.
uint8_t bk_swatch_of_colour(const bk_swatches *swatches, uint32_t colour);
// A brick's pixel as an offset into its block, or -1 if ink covers it.
int bk_swatch_shade(const bk_swatches *swatches, bk_pixel pixel);

#endif
