#include "render/swatches.h"

#include "base/numbers.h"

enum { SIDES = 3, MOST_BLOCKS = (BK_MOST_SWATCHES - BK_GREYS) / SIDES, MOST_LEVELS = 6 };

static void add_block(bk_swatches *swatches, uint32_t colour) {
    for (int axis = 0; axis < SIDES; axis++) {
        for (int level = 0; level < swatches->levels; level++) {
            swatches->colours[swatches->count++] = bk_colour_mix(
                bk_face_colour(colour, 2 * axis + 1), BK_INK, 255 * level / swatches->levels);
        }
    }
}

void bk_swatches_choose(const bk_palette *palette, const int64_t tally[BK_GUESS_KINDS],
                        bk_swatches *swatches) {
    uint32_t chosen[MOST_BLOCKS];
    int blocks = 0;
    for (int kind = 0; kind < BK_GUESS_KINDS; kind++) {
        if (tally[kind] > 0 && bk_tally_rank(tally, kind) < MOST_BLOCKS) {
            chosen[blocks++] = bk_palette_colour(palette, kind - BK_GUESS_OFFSET);
        }
    }
    *swatches = (bk_swatches){.levels = bk_min(MOST_BLOCKS / bk_max(blocks, 1), MOST_LEVELS)};
    for (int grey = 0; grey < BK_GREYS; grey++) {
        swatches->colours[swatches->count++] =
            bk_colour_mix(BK_WHITE, BK_INK, 255 * grey / (BK_GREYS - 1));
    }
    for (int block = 0; block < blocks; block++) {
        add_block(swatches, chosen[block]);
    }
    for (int kind = 0; kind < BK_GUESS_KINDS; kind++) {
        if (tally[kind] > 0) {
            uint32_t colour = bk_palette_colour(palette, kind - BK_GUESS_OFFSET);
            int block = bk_colour_nearest(colour, chosen, blocks);
            swatches->block[kind] = (uint8_t)(BK_GREYS + block * SIDES * swatches->levels);
        }
    }
}

uint8_t bk_swatch_of_colour(const bk_swatches *swatches, uint32_t colour) {
    return (uint8_t)bk_colour_nearest(colour, swatches->colours, swatches->count);
}

int bk_swatch_shade(const bk_swatches *swatches, bk_pixel pixel) {
    int level = (pixel.ink * swatches->levels + 127) / 255;
    return level < swatches->levels ? bk_face_axis(pixel.face) * swatches->levels + level : -1;
}
