// Which guesses a legend lists.
#include "render/palette.h"

void bk_scene_tally(const bk_scene *scene, int64_t tally[BK_GUESS_KINDS]) {
    int bricks = scene->palette ? bk_shape_count(scene->shape) : 0;
    for (int brick = 0; brick < bricks; brick++) {
        tally[bk_scene_guess(scene, brick) + BK_GUESS_OFFSET]++;
    }
}

int bk_tally_rank(const int64_t tally[BK_GUESS_KINDS], int kind) {
    int ahead = 0;
    for (int other = 0; other < BK_GUESS_KINDS; other++) {
        ahead += tally[other] > tally[kind] || (tally[other] == tally[kind] && other < kind);
    }
    return ahead;
}

bk_legend bk_legend_of_tally(const int64_t tally[BK_GUESS_KINDS]) {
    bk_legend legend = {0};
    for (int i = 0; i < BK_GUESS_KINDS; i++) {
        int kind = (i + BK_GUESS_OFFSET) % BK_GUESS_KINDS; // the classes come first
        if (tally[kind] > 0 && bk_tally_rank(tally, kind) < BK_LEGEND_ROOM) {
            legend.guesses[legend.count++] = kind - BK_GUESS_OFFSET;
        } else {
            legend.left_out += tally[kind] > 0;
        }
    }
    return legend;
}

bk_legend bk_legend_of_scene(const bk_scene *scene) {
    int64_t tally[BK_GUESS_KINDS] = {0};
    bk_scene_tally(scene, tally);
    return bk_legend_of_tally(tally);
}
