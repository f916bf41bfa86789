// Guitars stand on z = 0, reach z = 100, are wide in y and thin in x.
#include "shape/generate/sculpt.h"

typedef struct {
    int half, shoulder, depth; // of the body
} guitar;

// One stretch of the body's outline.
static void add_outline(bk_sculpture *s, guitar g, int low, int low_half, int high, int high_half) {
    bk_sculpt_loft(s, BK_ALONG_Z, (bk_cut){low, 0, g.depth, -low_half, low_half},
                   (bk_cut){high, 0, g.depth, -high_half, high_half});
}

static void add_bouts(bk_sculpture *s, guitar g) {
    int waist = bk_share(s, g.half, 50, 80);
    int upper = bk_share(s, g.half, 70, 95);
    int z = g.shoulder;
    add_outline(s, g, 0, bk_share(s, g.half, 30, 75), z / 5, g.half);
    add_outline(s, g, z / 5, g.half, z * 2 / 5, g.half);
    add_outline(s, g, z * 2 / 5, g.half - 2, z * 3 / 5, waist);
    add_outline(s, g, z * 3 / 5, waist, z * 4 / 5, upper);
    add_outline(s, g, z * 4 / 5, upper, z, upper / 2);
}

static void add_neck(bk_sculpture *s, guitar g) {
    int half = bk_roll(s, 2, 3);
    int y = bk_maybe(s, 25, -3, 3);
    int head = bk_roll(s, 82, 91);
    int left = bk_roll(s, 2, 6);
    int right = bk_odds(s, 55) ? left : bk_roll(s, 0, 7);
    int tilt = bk_maybe(s, 30, 1, 4);
    int x = g.depth - 1;
    bk_sculpt_box(s, BK_ALONG_Z, x - 1, x + 1, y - half, y + half, g.shoulder / 2, head);
    bk_sculpt_loft(s, BK_ALONG_Z, (bk_cut){head, x - 1, x + 1, y - left, y + right},
                   (bk_cut){100, x - 1 - tilt, x - tilt, y - bk_roll(s, -2, left), y + right});
}

static guitar choose_body(bk_sculpture *s, int narrowest, int widest, int depth) {
    guitar g = {.half = bk_roll(s, narrowest, widest), .depth = depth};
    g.shoulder = g.half + bk_roll(s, 18, 33);
    return g;
}

static void acoustic_guitar(bk_sculpture *s) {
    guitar g = choose_body(s, 16, 23, bk_roll(s, 6, 15));
    add_bouts(s, g);
    if (bk_odds(s, 15)) { // the sound hole
        int z = g.shoulder * 2 / 3;
        bk_sculpt_box(s, BK_CARVE, g.depth / 2, 30, -5, 5, z - 5, z + 5);
    }
    add_neck(s, g);
}

// A point that leaves the body at `from` and ends at `to`.
static void add_horn(bk_sculpture *s, guitar g, int from, int to, int y) {
    bk_sculpt_loft(s, BK_ALONG_Z, (bk_cut){from, 0, g.depth, y / 3 - 5, y / 3 + 5},
                   (bk_cut){to, 0, g.depth, y - 1, y + 1});
}

static void electric_guitar(bk_sculpture *s) {
    guitar g = choose_body(s, 12, 19, bk_roll(s, 3, 7));
    g.shoulder -= 3;
    add_bouts(s, g);
    for (int side = -1; side <= 1; side += 2) {
        if (bk_odds(s, 50)) {
            add_horn(s, g, g.shoulder / 2, g.shoulder + bk_roll(s, 0, 10), side * (g.half - 3));
        }
    }
    add_neck(s, g);
}

// V, X and Z bodies.
static void pointed_guitar(bk_sculpture *s) {
    guitar g = choose_body(s, 13, 22, bk_roll(s, 3, 6));
    int fork = bk_roll(s, 8, 20);
    add_outline(s, g, fork, g.half * 2 / 3, g.shoulder, 4);
    add_horn(s, g, fork + 10, 0, g.half);
    add_horn(s, g, fork + 10, bk_maybe(s, 40, 4, 14), -g.half);
    if (bk_odds(s, 45)) {
        add_horn(s, g, fork + 5, g.shoulder, 3 - g.half);
        add_horn(s, g, fork + 5, g.shoulder - bk_roll(s, 0, 12), g.half - 4);
    }
    add_neck(s, g);
}

// Banjos and lutes.
static void round_guitar(bk_sculpture *s) {
    guitar g = choose_body(s, 14, 24, bk_roll(s, 4, 14));
    bk_sculpt_box(s, BK_ROUND, 0, g.depth, -g.half, g.half, 0, g.shoulder);
    add_neck(s, g);
}

// Propped against a wall, or held at a slant. All its parts run along z.
static void leaning_guitar(bk_sculpture *s) {
    electric_guitar(s);
    bool sideways = bk_odds(s, 50);
    int slope = bk_roll(s, 8, sideways ? 70 : 30);
    for (bk_part *part = s->parts; part < s->parts + s->part_count; part++) {
        for (int end = 0; end < 2; end++) {
            bk_cut *cut = end ? &part->to : &part->from;
            int shift = cut->at * slope / 100;
            *(sideways ? &cut->v_low : &cut->u_low) += shift;
            *(sideways ? &cut->v_high : &cut->u_high) += shift;
        }
    }
}

static void built_guitar(bk_sculpture *s) {
    s->width = bk_odds(s, 45) ? 3 : bk_roll(s, 4, 7);
    int body = bk_min(s->width + bk_roll(s, 0, 2), 8);
    int top = bk_min(body + bk_roll(s, body - 1, body + 4), BK_CLAY_SIDE);
    int depth = 1 + bk_odds(s, 15);
    int waist = body > 4 || s->width == 3 ? bk_maybe(s, 55, body / 2, body - 2) : 0;
    bool rounded = s->width > 3 || bk_odds(s, 25);
    for (int z = 0; z < body; z++) {
        bool narrow = (waist && z == waist) || (rounded && z == 0 && bk_odds(s, 70)) ||
                      (rounded && z == body - 1 && bk_odds(s, 60));
        bk_lay_across(s, 0, narrow, z, depth, 1);
    }
    int neck = s->width / 2;
    bk_lay(s, 0, neck, 0, 1, 1, top);
    if (bk_odds(s, 30)) { // a horn or a cutaway on one side
        bk_lay(s, 0, 0, body - 2, depth, 1, bk_roll(s, 2, 3));
    } else if (s->width > 4 && body > 5 && bk_odds(s, 25)) {
        bk_unlay(s, 0, neck, 2, depth, 1, 1);
    }
    if (bk_odds(s, 45)) { // the head
        int height = bk_roll(s, 1, 1 + (top - body > 4));
        bk_lay(s, 0, neck - 1, top - height, 1, bk_roll(s, 2, 3), height);
    }
}

const bk_kind bk_guitar_kinds[] = {
    {acoustic_guitar, 17, 12},
    {electric_guitar, 39, 16},
    {pointed_guitar, 15, 16},
    {round_guitar, 4, 10},
    {leaning_guitar, 5, 10},
    {built_guitar, 20},
    {0},
};
