// Colours, letters and legends.
#ifndef BK_RENDER_PALETTE_H
#define BK_RENDER_PALETTE_H

#include <bricks/render.h>

// Tables with a row for every guess are indexed by guess + BK_GUESS_OFFSET.
enum { BK_GUESS_OFFSET = -BK_GUESS_SILENT, BK_GUESS_KINDS = BK_MAX_CLASSES + BK_GUESS_OFFSET };
enum { BK_WHITE = 0xffffff, BK_INK = 0x202020 };

static inline int bk_colour_part(uint32_t colour, int part) {
    return (int)(colour >> (16 - 8 * part) & 0xff);
}

// `share` is that of `to`, from 0 to 255.
static inline uint32_t bk_colour_mix(uint32_t from, uint32_t to, int share) {
    uint32_t mixed = 0;
    for (int part = 0; part < 3; part++) {
        int sum = bk_colour_part(from, part) * (255 - share) + bk_colour_part(to, part) * share;
        mixed = mixed << 8 | (uint32_t)((sum + 127) / 255);
    }
    return mixed;
}

int bk_colour_nearest(uint32_t colour, const uint32_t *colours, int count);

bk_status bk_palette_of_colours(const char *const *names, const uint32_t *colours, int count,
                                bk_palette **palette, bk_error *error);
bk_status bk_palette_for_dataset(const bk_dataset *data, bk_palette **palette, bk_error *error);
// These two, like bk_palette_colour, take the NULL palette of a bare shape.
const char *bk_palette_name(const bk_palette *palette, int guess);
char bk_palette_letter(const bk_palette *palette, int guess);

static inline int bk_scene_guess(const bk_scene *scene, int brick) {
    return scene->guesses ? scene->guesses[brick] : scene->label;
}

// Refuses a guess that the palette has no colour for.
bk_status bk_scene_check(const bk_scene *scene, bk_error *error);

enum { BK_LEGEND_ROOM = 20 };

// The commonest guesses, in the palette's order.
typedef struct {
    int count;
    int guesses[BK_LEGEND_ROOM];
    int left_out;
} bk_legend;

// Adds the scene's bricks to `tally`.
void bk_scene_tally(const bk_scene *scene, int64_t tally[BK_GUESS_KINDS]);
// 0 for the commonest.
int bk_tally_rank(const int64_t tally[BK_GUESS_KINDS], int kind);
bk_legend bk_legend_of_tally(const int64_t tally[BK_GUESS_KINDS]);
bk_legend bk_legend_of_scene(const bk_scene *scene);

#endif
