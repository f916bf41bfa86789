// Houses: one or more roofed blocks on the ground at z = 0, and what is added to them.
#include "shape/generate/sculpt.h"

typedef enum { GABLED, HIPPED, GAMBREL, LEAN_TO, FLAT } roof_form;

typedef struct {
    int x, y;         // the centre
    int length, half; // from the centre to the walls, in x and in y
    int eaves, rise;
    roof_form roof;
    bool crosswise; // the ridge runs along y
} block;

static roof_form choose_roof(bk_sculpture *s) {
    static const roof_form forms[] = {GABLED, GABLED, GABLED,  GABLED,  GABLED, GABLED,
                                      HIPPED, HIPPED, GAMBREL, LEAN_TO, FLAT};
    return forms[bk_roll(s, 0, BK_LENGTH(forms) - 1)];
}

static bk_cut roof_cut(block b, int z, int along, int across) {
    int x = b.length - (b.crosswise ? across : along), y = b.half - (b.crosswise ? along : across);
    return (bk_cut){z, b.x - x, b.x + x, b.y - y, b.y + y};
}

static void add_block(bk_sculpture *s, block b) {
    int over = bk_maybe(s, 45, 1, 6);
    int span = b.crosswise ? b.length : b.half, run = b.crosswise ? b.half : b.length;
    bk_sculpt_loft(s, BK_ALONG_Z, roof_cut(b, 0, 0, 0), roof_cut(b, b.eaves, 0, 0));
    bk_cut low = roof_cut(b, b.eaves, -over, -over);
    bk_cut ridge =
        roof_cut(b, b.eaves + b.rise, b.roof == HIPPED ? bk_min(span, run) : -over, span);
    if (b.roof == GAMBREL) {
        bk_cut knee = roof_cut(b, b.eaves + b.rise * 2 / 3, -over, span / 3);
        bk_sculpt_loft(s, BK_ALONG_Z, low, knee);
        low = knee;
    } else if (b.roof == LEAN_TO) {
        ridge = (bk_cut){b.eaves + b.rise / 2, low.u_low, low.u_high, low.v_high - 8, low.v_high};
    } else if (b.roof == FLAT) {
        ridge = roof_cut(b, b.eaves + 4, -over, -over);
    }
    bk_sculpt_loft(s, BK_ALONG_Z, low, ridge);
}

static block add_main_block(bk_sculpture *s, int length, int lowest, int highest) {
    block b = {.length = length, .roof = choose_roof(s)};
    b.half = bk_share(s, length, 52, 100);
    b.eaves = bk_roll(s, lowest, highest);
    b.crosswise = bk_odds(s, 25);
    b.rise = bk_share(s, b.half, 55, 130);
    b.rise = bk_min(b.rise, b.eaves * 3 / 2);
    add_block(s, b);
    return b;
}

// A lower wing, garage or porch against a side or an end.
static void add_annex(bk_sculpture *s, block b, int reach) {
    block wing = {.roof = bk_odds(s, 25) ? FLAT : choose_roof(s)};
    wing.crosswise = bk_odds(s, 55);
    int way = bk_odds(s, 50) ? 1 : -1;
    if (wing.crosswise) {
        wing.length = bk_share(s, b.length, 30, 65);
        wing.half = reach;
        wing.x = (b.length - wing.length) * bk_roll(s, -1, 1);
        wing.y = way * b.half;
    } else {
        wing.half = bk_share(s, b.half, 45, 95);
        wing.length = reach;
        wing.x = way * b.length;
        wing.y = (b.half - wing.half) * bk_roll(s, -1, 1);
    }
    wing.eaves = bk_odds(s, 45) ? b.eaves : bk_share(s, b.eaves, 45, 85);
    wing.rise = bk_share(s, b.rise, 45, 100);
    add_block(s, wing);
}

static void add_veranda(bk_sculpture *s, block b) {
    int edge = -b.half - bk_roll(s, 12, 24);
    int height = bk_min(b.eaves, bk_roll(s, 28, 45));
    int from = bk_roll(s, -b.length, 0);
    bk_sculpt_box(s, 0, from, b.length, edge, 0, height - 3, height);
    bk_sculpt_box(s, 0, from, b.length, edge, 0, 0, bk_roll(s, 1, 6));
    bk_sculpt_box(s, 0, from, from + 3, edge, edge + 3, 0, height);
    bk_sculpt_box(s, 0, b.length - 3, b.length, edge, edge + 3, 0, height);
}

// Returns whether the house was left without a floor.
static bool add_openings(bk_sculpture *s, block b) {
    bool hollow =
        bk_odds(s, b.eaves < 30 ? 55 : 18); // open underneath, as a model with no floor is
    if (hollow) {
        bk_sculpt_box(s, BK_HOLLOW, -200, 200, -200, 200, -20, 200);
    }
    if (!hollow && bk_odds(s, 10)) { // rooms behind an open front
        int floor = bk_roll(s, 6, 14);
        int x = bk_share(s, b.length, 45, 85);
        int y = bk_share(s, b.half, -50, 70);
        bk_sculpt_box(s, BK_CARVE, -x, x, -200, y, floor, bk_share(s, b.eaves, 60, 100));
    }
    if (bk_odds(s, 8)) { // a corner left open under the upper floor
        int x = b.length - bk_roll(s, 20, 55);
        int y = b.half - bk_roll(s, 15, 55);
        int height = bk_share(s, b.eaves, 40, 70);
        bk_sculpt_box(s, BK_CARVE, x, 200, y, 200, -20, height);
        bk_sculpt_box(s, 0, b.length - 3, b.length, b.half - 3, b.half, 0, height + 9);
    }
    if (bk_odds(s, 15)) { // a doorway or a recessed porch
        int x = bk_roll(s, -b.length, b.length / 2);
        bk_sculpt_box(s, BK_CARVE, x, x + bk_roll(s, 14, 40), -200, 14 - b.half, -20,
                      b.eaves * 2 / 3);
    }
    return hollow;
}

static void add_details(bk_sculpture *s, block b) {
    bool hollow = add_openings(s, b);
    if (bk_odds(s, 45)) { // a chimney
        int x = bk_roll(s, -b.length - 3, b.length + 3);
        int y = bk_share(s, b.half, -70, 70);
        int radius = bk_roll(s, 2, 7);
        int top = b.eaves + (b.roof == FLAT ? 4 : b.rise) + bk_roll(s, -3, 14);
        bk_sculpt_box(s, 0, x - radius, x + radius, y - radius, y + radius, 0, top);
    }
    if (b.roof != FLAT && bk_odds(s, 22)) { // a dormer
        int x = bk_share(s, b.length, -50, 50);
        add_block(s,
                  (block){x, -b.half / 2, 11, b.half / 2, b.eaves + b.rise / 2, 8, GABLED, true});
    }
    if (!hollow && bk_odds(s, 22)) { // a plot or a terrace
        int margin = bk_roll(s, 3, 12);
        bk_sculpt_box(s, 0, -b.length - margin, b.length + bk_roll(s, 0, 12), -b.half - margin,
                      b.half + margin, 0, 4);
    }
    for (int things = bk_maybe(s, 45, 1, 3); things > 0; things--) { // steps, bushes and bays
        int x = bk_roll(s, -b.length, b.length - 15);
        int y = bk_odds(s, 50) ? b.half : -b.half;
        int size = bk_roll(s, 4, 11);
        int z = bk_maybe(s, 25, b.eaves / 3, b.eaves * 2 / 3);
        bk_sculpt_box(s, 0, x, x + 2 * size, y - size, y + size, z, z + bk_roll(s, 4, 24));
    }
    if (bk_odds(s, 10)) {
        add_veranda(s, b);
    }
}

static void cottage(bk_sculpture *s) {
    add_details(s, add_main_block(s, 50, 28, 72));
}

static void winged_house(bk_sculpture *s) {
    block b = add_main_block(s, bk_roll(s, 34, 50), 26, 62);
    for (int wings = bk_roll(s, 1, 2); wings > 0; wings--) {
        add_annex(s, b, bk_roll(s, 10, 44));
    }
    add_details(s, b);
}

static void bungalow(bk_sculpture *s) {
    block b = {.length = 50, .roof = bk_odds(s, 50) ? HIPPED : GABLED};
    b.half = bk_roll(s, 19, 40);
    b.eaves = bk_roll(s, 12, 28);
    b.rise = bk_roll(s, 9, 26);
    add_block(s, b);
    for (int wings = bk_roll(s, 0, 3); wings > 0; wings--) {
        add_annex(s, b, bk_roll(s, 10, 34));
    }
    add_details(s, b);
}

static void town_house(bk_sculpture *s) {
    block b = add_main_block(s, bk_roll(s, 28, 42), 45, 80);
    if (bk_odds(s, 35)) { // an upper floor that juts out
        bk_sculpt_loft(s, BK_ALONG_Z, roof_cut(b, b.eaves / 2, -5, -5),
                       roof_cut(b, b.eaves, -5, -5));
    }
    if (bk_odds(s, 35)) {
        add_annex(s, b, bk_roll(s, 8, 20));
    }
    add_details(s, b);
}

// A smaller upper storey or a tower rises from the main block.
static void stepped_house(bk_sculpture *s) {
    block b = add_main_block(s, 50, 24, 45), upper = {.roof = choose_roof(s)};
    upper.length = bk_roll(s, 14, 36);
    upper.half = bk_share(s, b.half, 45, 100);
    upper.x = (b.length - upper.length) * bk_roll(s, -1, 1);
    upper.y = (b.half - upper.half) * bk_roll(s, -1, 1);
    upper.eaves = b.eaves + bk_roll(s, 20, 40);
    upper.rise = bk_roll(s, 12, 28);
    upper.crosswise = upper.length < upper.half;
    add_block(s, upper);
    add_details(s, b);
}

static void round_house(bk_sculpture *s) {
    int radius = bk_roll(s, 30, 46);
    int eaves = bk_roll(s, 35, 70);
    int brim = radius + bk_roll(s, 0, 8);
    bk_sculpt_box(s, BK_ALONG_Z | BK_ROUND, -radius, radius, -radius, radius, 0, eaves);
    bk_sculpt_loft(s, BK_ALONG_Z | BK_ROUND, (bk_cut){eaves, -brim, brim, -brim, brim},
                   (bk_cut){eaves + bk_roll(s, 20, 42), -3, 3, -3, 3});
    add_details(s, (block){0, 0, radius - 4, radius - 4, eaves, 20, HIPPED, false});
}

static void built_house(bk_sculpture *s) {
    bool small = bk_odds(s, 65);
    s->width = small ? bk_roll(s, 3, 4) : bk_roll(s, 5, 7);
    int length = bk_max(s->width + bk_roll(s, -1, 2), 3 - (s->width == 3));
    int walls = bk_roll(s, 1, 3) + !small;
    int over = walls > 1 && bk_odds(s, 30);
    int hipped = length > 2 && bk_odds(s, 25);
    bool hollow = bk_odds(s, small ? 45 : 80);

    bk_lay(s, over, over, 0, length, s->width, walls);
    bk_unlay(s, over + 1, over + 1, bk_odds(s, 30), length - 2, s->width - 2, hollow ? walls : 0);
    if (bk_odds(s, 60)) { // a door
        bk_unlay(s, over, over + s->width / 2, 0, 1, 1, bk_min(walls - 1, 2));
    }
    if (hollow && walls > 2 && length > 2 && bk_odds(s, 50)) { // windows
        bk_unlay(s, over + length / 2, 0, walls - 2, 1, BK_CLAY_SIDE, 1);
    }
    s->width += 2 * over;
    length += 2 * over;
    int courses = walls > 1 && bk_odds(s, 10) ? 1 : (s->width + 1) / 2;
    for (int i = 0; i < courses; i++) {
        int in = bk_min(hipped * i, (length - 1) / 2);
        bk_lay_across(s, in, i, walls + i, length - 2 * in, 1);
    }
    if (courses == 1 || bk_odds(s, 30)) { // a chimney
        bk_lay(s, bk_roll(s, over, length / 2), 1, walls, 1, 1, bk_min(courses + 1, 4));
    }
}

const bk_kind bk_house_kinds[] = {
    {cottage, 21, 10},       {winged_house, 22, 10}, {bungalow, 12, 10}, {town_house, 13, 25},
    {stepped_house, 11, 12}, {round_house, 3, 25},   {built_house, 18},  {0},
};
