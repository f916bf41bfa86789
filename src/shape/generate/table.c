// Tables, centred on the z axis.
#include "shape/generate/sculpt.h"

typedef struct {
    int x, y;    // how far from the centre the supports may stand
    int under;   // the top's lower face
    int rounded; // BK_ROUND or 0
} table;

static table add_top(bk_sculpture *s, int percent_round) {
    table t = {.x = 50, .rounded = bk_odds(s, percent_round) ? BK_ROUND : 0};
    t.y = bk_odds(s, t.rounded ? 70 : 18) ? 50 : bk_roll(s, 15, 40);
    t.under = bk_odds(s, t.y == 50 ? 35 : 6) ? bk_roll(s, 65, 135) : bk_roll(s, 19, 62);
    int thickness = bk_odds(s, 85) ? bk_roll(s, 1, 4) : bk_roll(s, 5, 14);
    bk_sculpt_box(s, BK_ALONG_Z | t.rounded, -t.x, t.x, -t.y, t.y, t.under, t.under + thickness);
    if (t.rounded) {
        t.x = t.x * 7 / 10;
        t.y = t.y * 7 / 10;
    }
    int overhang = bk_maybe(s, 50, 1, 9);
    t.x -= overhang + bk_maybe(s, 15, 1, 10);
    t.y -= bk_min(overhang, t.y / 4);
    return t;
}

static void add_apron(bk_sculpture *s, table t) {
    int low = t.under - bk_roll(s, 3, bk_min(t.under / 3, 14));
    bk_sculpt_box(s, BK_SIDES, -t.x, t.x, bk_odds(s, 25) ? 0 : t.y - 2, t.y - 1, low, t.under);
    bk_sculpt_box(s, BK_ENDS, t.x - 2, t.x - 1, -t.y, t.y, low, t.under);
}

// A shelf, or stretchers at the ends and then along the sides or the middle.
static void add_bracing(bk_sculpture *s, table t) {
    int z = bk_maybe(s, 75, t.under / 6, t.under / 2);
    if (bk_odds(s, 40)) {
        bk_sculpt_box(s, 0, -t.x, t.x, -t.y, t.y, z, z + 2);
        return;
    }
    bk_sculpt_box(s, BK_ENDS, t.x - 3, t.x, -t.y, t.y, z, z + 2);
    if (bk_odds(s, 65)) {
        int y = bk_maybe(s, 50, t.y - 1, t.y - 1);
        bk_sculpt_box(s, BK_SIDES, -t.x, t.x, y - 1, y + 1, z, z + 2);
    }
}

static void legged_table(bk_sculpture *s) {
    table t = add_top(s, 16);
    int leg = bk_odds(s, 75) ? bk_roll(s, 2, 5) : bk_roll(s, 6, 12);
    int splay = bk_maybe(s, 15, 2, 9);
    int x = t.x - splay, y = t.y - splay / 2;
    bk_sculpt_loft(s, BK_ALONG_Z | BK_CORNERS, (bk_cut){0, t.x - leg, t.x, t.y - leg, t.y},
                   (bk_cut){t.under, x - leg, x, y - leg, y});
    if (bk_odds(s, 5)) {
        bk_sculpt_box(s, BK_SIDES, -leg / 2, leg / 2, y - leg, y, 0, t.under);
    }
    if (bk_odds(s, 40)) {
        add_apron(s, t);
    }
    if (bk_odds(s, 33)) {
        add_bracing(s, t);
    }
}

static void pedestal_table(bk_sculpture *s) {
    table t = add_top(s, 70);
    int column = bk_odds(s, 70) ? bk_roll(s, 2, 8) : bk_roll(s, 9, 22);
    int x = bk_share(s, t.x, 55, 110);
    int y = x * t.y / t.x, across = bk_min(column, t.y);
    bk_sculpt_box(s, BK_ALONG_Z | t.rounded, -column, column, -across, across, 2, t.under);
    if (bk_odds(s, 30)) {
        bk_sculpt_box(s, BK_ALONG_Z | t.rounded, -x, x, -y, y, t.under - 4, t.under);
    }
    bk_point hub = {{0, 0, bk_share(s, t.under, 5, 40)}};
    if (bk_odds(s, 45)) {
        bk_sculpt_loft(s, BK_ALONG_Z | t.rounded, (bk_cut){0, -x, x, -y, y},
                       (bk_cut){hub.at[2] / 3 + 2, -column, column, -across, across});
    } else if (bk_odds(s, 55)) {
        bk_sculpt_rod(s, BK_ENDS, hub, (bk_point){{x + 6, 0, 2}}, 2);
        bk_sculpt_rod(s, BK_SIDES, hub, (bk_point){{0, y + 6, 2}}, 2);
    } else {
        bk_sculpt_rod(s, BK_CORNERS, hub, (bk_point){{x, y, 2}}, 2);
    }
}

// A support at each end: a post on a foot, or crossed legs.
static void trestle_table(bk_sculpture *s) {
    table t = add_top(s, 10);
    int x = t.x - bk_roll(s, 2, 14);
    if (bk_odds(s, 22)) {
        bk_sculpt_rod(s, BK_CORNERS, (bk_point){{x, t.y - 2, 0}}, (bk_point){{x, 2 - t.y, t.under}},
                      2);
    } else {
        int post = bk_share(s, t.y, 5, 45);
        int y = bk_maybe(s, 20, t.y / 2, t.y - post);
        bk_sculpt_box(s, BK_CORNERS, x - 2, x + 2, y - post, y + post, 0, t.under);
        bk_sculpt_box(s, BK_ENDS, x - 2, x + 2, -t.y, t.y, 0, 3);
        bk_sculpt_box(s, BK_ENDS, x - 2, x + 2, -t.y, t.y, t.under - bk_roll(s, 0, 5), t.under);
    }
    if (bk_odds(s, 50)) {
        int z = bk_share(s, t.under, 10, 70);
        bk_sculpt_box(s, 0, -x, x, -2, 2, z, z + 4);
    }
}

// Panels at the ends, as in a desk or a coffee table.
static void panel_table(bk_sculpture *s) {
    table t = add_top(s, 5);
    bk_sculpt_box(s, BK_ENDS, t.x - bk_roll(s, 2, 7), t.x, -t.y, t.y, 0, t.under);
    if (bk_odds(s, 40)) {
        add_bracing(s, t);
    } else if (bk_odds(s, 35)) {
        int y = bk_maybe(s, 60, t.y, t.y);
        bk_sculpt_box(s, 0, -t.x, t.x, y - 2, y, bk_share(s, t.under, 0, 65), t.under);
    }
    if (bk_odds(s, 18)) { // drawers
        bk_sculpt_box(s, 0, t.x - 25, t.x, -t.y, t.y, bk_share(s, t.under, 0, 60), t.under);
    }
}

static void plinth_table(bk_sculpture *s) {
    int y = bk_roll(s, 24, 50);
    int height = bk_roll(s, 18, 38);
    int in = bk_roll(s, 5, y / 2);
    int style = BK_ALONG_Z | (bk_odds(s, 25) ? BK_ROUND : 0);
    bk_sculpt_box(s, style, -50, 50, -y, y, bk_share(s, height, 35, 95), height);
    if (style & BK_ROUND || bk_odds(s, 55)) {
        bk_sculpt_box(s, style, in - 50, 50 - in, in - y, y - in, 0, height);
    } else { // stubby feet
        bk_sculpt_box(s, BK_CORNERS, 46 - in, 52 - in / 2, y - in, y + 2 - in / 2, 0, height);
    }
}

// A top that is square, has its corners cut, or is round.
static void lay_top(bk_sculpture *s, int length, int z, bool round) {
    int fullness = bk_roll(s, 90, 115);
    for (int x = 0; x < length; x++) {
        for (int y = 0; y < s->width; y++) {
            int u = 100 * (2 * x + 1 - length) / length,
                v = 100 * (2 * y + 1 - s->width) / s->width;
            if (!round || u * u + v * v <= 100 * fullness) {
                bk_lay(s, x, y, z, 1, 1, 1);
            }
        }
    }
}

static void lay_legs(bk_sculpture *s, int length, int x, int y, int thickness, int height) {
    bk_lay_sides(s, x, y, 0, thickness, thickness, height);
    bk_lay_sides(s, length - x - thickness, y, 0, thickness, thickness, height);
}

static void small_built_table(bk_sculpture *s) {
    s->width = bk_odds(s, 10) ? 2 : bk_roll(s, 3, 5);
    int length = bk_max(s->width + bk_roll(s, 0, 3), 3);
    int height = bk_roll(s, 1, bk_min(length - 1, 4));
    bool round = s->width > 3 && bk_odds(s, 25);
    lay_top(s, length, height, round);
    if (s->width > 2 && bk_odds(s, 12)) { // one column, with or without a foot
        bk_lay_middle(s, (length - 1) / 2, 0, 2 - length % 2, height);
        bk_lay_across(s, 1, 1, 0, length - 2, height > 1 && bk_odds(s, 60));
    } else if (!round && bk_odds(s, 12)) {
        bk_lay_across(s, 0, 0, 0, 1, height);
        bk_lay_across(s, length - 1, 0, 0, 1, height);
    } else {
        int x = round || (length > 4 && bk_odds(s, 25));
        lay_legs(s, length, x, s->width > 4 && (round || bk_odds(s, 35)), 1, height);
    }
}

static void large_built_table(bk_sculpture *s) {
    int length = bk_roll(s, 6, 15);
    bool round = bk_odds(s, 40);
    s->width = round && bk_odds(s, 60) ? length : bk_roll(s, 5, bk_min(length, 11));
    int height = bk_roll(s, 2, 7);
    int x = round ? length / 6 + bk_roll(s, 0, 1) : bk_maybe(s, 45, 1, length / 5);
    int y = round ? (s->width + 2) / 6 : bk_min(x, s->width / 5);
    lay_top(s, length, height, round);
    if (bk_odds(s, 25)) { // odd legs, under a top that may have lost its edges
        bk_unlay(s, 0, 0, height, bk_maybe(s, 50, 1, x), s->width, 1);
        bk_unlay(s, 0, 0, height, length, bk_maybe(s, 50, 1, y), 1);
        int uneven = bk_odds(s, 30);
        for (int legs = bk_roll(s, 3, 6), i = 0; i < legs; i++) {
            int along = bk_roll(s, x, length / 2 - 1);
            int across = bk_roll(s, y, s->width / 2 - 1);
            bk_lay(s, i & 1 ? along : length - 1 - along, i & 2 ? across : s->width - 1 - across,
                   bk_roll(s, 0, uneven), 1, 1, height);
            bk_unlay(s, 0, 0, height + 1, length, s->width, 1);
        }
        return;
    }
    lay_legs(s, length, x, y, 1 + (s->width - 2 * y > 4 && bk_odds(s, 25)), height);
    int z = bk_roll(s, 0, height - 2);
    if (bk_odds(s, 15)) {
        bk_lay_across(s, x, y, z, length - 2 * x, 1);
    } else if (bk_odds(s, 25)) {
        bk_lay_across(s, x, y, z, 1, 1);
        bk_lay_across(s, length - 1 - x, y, z, 1, 1);
        bk_lay_sides(s, x, bk_odds(s, 50) ? y : s->width / 2, z, length - 2 * x, 1, 1);
    }
}

const bk_kind bk_table_kinds[] = {
    {legged_table, 40, 2}, {pedestal_table, 11, 3}, {trestle_table, 9, 2},   {panel_table, 8, 2},
    {plinth_table, 4, 2},  {small_built_table, 16}, {large_built_table, 12}, {0},
};
