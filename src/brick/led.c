#include "brick/brick.h"

#include "base/numbers.h"
#include "base/random.h"

enum { GREEN = 0x00ff00, BLUE = 0x0000ff, PURPLE = 0x8000ff, YELLOW = 0xffff00 };
enum { WHITE = 0xffffff, PINK = 0xff4080, CYAN = 0x00ffff, DIM_WHITE = 0x202020 };
enum { DIM_GREEN = 0x002000, UPDATES_PER_COLOUR = 4 };

static uint32_t class_colour(int label) {
    static const uint32_t paper[] = {GREEN, BLUE, PURPLE, YELLOW, WHITE, PINK, CYAN};
    // Some blue keeps the others from being dark, or red.
    return label < BK_LENGTH(paper) ? paper[label]
                                    : ((uint32_t)bk_random_key(0, label) & WHITE) | 0x40;
}

// Several damaged faces take turns.
static uint32_t damage_colour(unsigned faces, uint32_t updates) {
    static const uint32_t by_face[BK_FACES] = {BLUE, YELLOW, PURPLE, CYAN, PINK, WHITE};
    uint32_t colours[BK_FACES];
    uint32_t count = 0;
    for (int face = 0; face < BK_FACES; face++) {
        if (faces >> face & 1) {
            colours[count++] = by_face[face];
        }
    }
    return count ? colours[updates / UPDATES_PER_COLOUR % count] : DIM_GREEN;
}

uint32_t bk_brick_led(const bk_brick *brick) {
    if (brick->mode & (BK_MODE_SURVEY | BK_MODE_FAILED)) {
        return brick->mode & BK_MODE_SURVEY ? DIM_WHITE : BK_LED_FAILED;
    }
    if (!brick->program.image.kind) {
        return BK_LED_NO_MODEL;
    }
    if (brick->guess < 0) {
        return BK_LED_OFF;
    }
    return brick->mode & BK_MODE_DAMAGE ? damage_colour(brick->guess, brick->updates)
                                        : class_colour(brick->guess);
}
