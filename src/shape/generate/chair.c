// Chairs. The seat is centred on the z axis, and the back is on its +x side.
#include "shape/generate/sculpt.h"

typedef struct {
    int depth, half; // from the centre to the back, and to a side
    int under, seat; // the seat's lower and upper faces
    int top, lean, padding;
} chair;

static chair choose_chair(bk_sculpture *s, int smallest, int largest, int padding) {
    chair c = {.half = bk_roll(s, smallest, largest), .padding = padding};
    c.depth = bk_share(s, c.half, 85, 115);
    c.seat = bk_roll(s, 38, 54);
    c.under = c.seat - padding - bk_roll(s, 0, 6);
    c.top = bk_roll(s, 82, 108);
    c.lean = bk_maybe(s, 75, 2, 18);
    return c;
}

static void add_seat(bk_sculpture *s, chair c) {
    int style = BK_ALONG_Z | (bk_odds(s, 20) ? BK_ROUND : 0);
    bk_sculpt_box(s, style, -c.depth, c.depth, -c.half, c.half, c.under, c.seat);
}

// The part of the leaning back that lies between two heights and two places across.
static void add_back_piece(bk_sculpture *s, chair c, int low, int high, int y_low, int y_high) {
    int x_low = c.depth + c.lean * (low - c.under) / (c.top - c.under);
    int x_high = c.depth + c.lean * (high - c.under) / (c.top - c.under);
    bk_sculpt_loft(s, BK_ALONG_Z | BK_SIDES, (bk_cut){low, x_low - c.padding, x_low, y_low, y_high},
                   (bk_cut){high, x_high - c.padding, x_high, y_low, y_high});
}

static void add_full_back(bk_sculpture *s, chair c) {
    int gap = bk_maybe(s, 25, 8, 18);
    int shoulder = c.top - bk_maybe(s, 45, 4, 14);
    int half = bk_share(s, c.half, 80, 100);
    add_back_piece(s, c, c.under, c.top, 0, bk_share(s, half, 20, 75));
    add_back_piece(s, c, bk_min(c.seat + gap, shoulder), shoulder, 0, half);
    if (bk_odds(s, 35)) { // sides that curve forwards
        c.padding += bk_roll(s, 3, 10);
        add_back_piece(s, c, c.under, shoulder, half - 4, half);
    }
}

static void add_open_back(bk_sculpture *s, chair c) {
    add_back_piece(s, c, c.under, c.top, c.half - 3, c.half);
    int crest = c.top - bk_maybe(s, 25, 3, 9);
    add_back_piece(s, c, crest - bk_roll(s, 4, 22), crest, 0, c.half);
    if (bk_odds(s, 45)) {
        int y = bk_maybe(s, 50, c.half / 4, c.half / 2);
        add_back_piece(s, c, c.under, crest, y, y + bk_roll(s, 1, 6));
    }
    if (bk_odds(s, 50)) {
        int z = c.seat + bk_share(s, c.top - c.seat, 20, 50);
        add_back_piece(s, c, z, z + 4, 0, c.half);
    }
}

static void add_arms(bk_sculpture *s, chair c, bool solid) {
    int z = bk_min(c.seat + bk_roll(s, 14, 25), c.top);
    int front = bk_roll(s, 0, c.depth / 2) - c.depth;
    int outer = c.half + bk_roll(s, 0, 7);
    int inner = bk_min(outer - bk_roll(s, 3, 4 + c.padding / 2), c.half - 1);
    bk_sculpt_box(s, BK_SIDES, front, c.depth + c.lean / 3, inner, outer, solid ? c.under : z - 3,
                  z);
    int post = front + bk_maybe(s, 30, 0, c.depth);
    bk_sculpt_box(s, BK_SIDES, post, post + 3, inner, outer, c.under, z);
}

static void add_legs(bk_sculpture *s, chair c) {
    int radius = bk_roll(s, 1, 3);
    int inset = radius + bk_maybe(s, 25, 1, 7);
    int x = c.depth - inset, y = c.half - inset;
    int splay = bk_maybe(s, 30, 2, 9);
    int rake = bk_maybe(s, 50, 0, c.lean);
    bk_sculpt_rod(s, BK_SIDES, (bk_point){{-x, y, c.seat}}, (bk_point){{-x - splay, y + splay, 0}},
                  radius);
    bk_sculpt_rod(s, BK_SIDES, (bk_point){{x, y, c.seat}},
                  (bk_point){{x + bk_max(splay, rake), y + splay, 0}}, radius);
    if (bk_odds(s, 35)) { // stretchers
        int z = bk_share(s, c.under, 25, 60);
        x += splay / 2;
        y += splay / 2;
        bk_sculpt_box(s, BK_SIDES, -x, x + rake / 2, y - 1, y + 1, z, z + 2);
        if (bk_odds(s, 65)) {
            x = bk_maybe(s, 70, x, x);
            bk_sculpt_box(s, BK_ENDS, x - 1, x + 1, -y, y, z, z + 2);
        }
    }
}

static void add_swivel(bk_sculpture *s, chair c) {
    // Five spokes, as percentages of the radius.
    static const int spokes[][2] = {{100, 0}, {31, 95}, {-81, 59}};
    int radius = bk_share(s, bk_min(c.half, 32), 85, 125);
    int column = bk_roll(s, 2, 4);
    bk_sculpt_box(s, 0, -column, column, -column, column, 4, c.under);
    bk_sculpt_box(s, 0, -10, 12, -8, 8, c.under - bk_roll(s, 0, 8), c.under);
    if (bk_odds(s, 22)) {
        bk_sculpt_box(s, BK_ALONG_Z | BK_ROUND, -radius, radius, -radius, radius, 1, 5);
        return;
    }
    int hub = bk_roll(s, 6, 15);
    int way = bk_odds(s, 50) ? 1 : -1;
    bool cross = bk_odds(s, 25);
    for (int i = 0; i < BK_LENGTH(spokes); i++) {
        int x = cross ? radius * (1 - i) : way * radius * spokes[i][0] / 100;
        int y = cross ? radius * (i % 2) : radius * spokes[i][1] / 100;
        bk_sculpt_rod(s, BK_SIDES, (bk_point){{0, 0, hub}}, (bk_point){{x, y, 6}}, 2);
        bk_sculpt_box(s, BK_SIDES, x - 2, x + 2, y - 2, y + 2, 0, 6);
    }
}

// Runners on the floor: a cantilever, a sled or a rocker.
static void add_runners(bk_sculpture *s, chair c) {
    bool sled = bk_odds(s, 45);
    int y = c.half - 3, end = c.depth + bk_roll(s, 0, 14);
    bk_sculpt_box(s, BK_SIDES, -c.depth, end, y, c.half, 0, 3);
    bk_sculpt_box(s, sled ? BK_CORNERS : BK_SIDES, -c.depth, 3 - c.depth, y, c.half, 0, c.seat);
    if (!sled || bk_odds(s, 30)) {
        bk_sculpt_box(s, 0, end - 3, end, -c.half, c.half, 0, 3);
    }
}

static void add_crossed_legs(bk_sculpture *s, chair c) {
    bk_sculpt_rod(s, BK_CORNERS, (bk_point){{c.depth - 4, c.half - 2, c.under}},
                  (bk_point){{-c.depth, c.half - 2, 0}}, 2);
    if (bk_odds(s, 50)) {
        bk_sculpt_box(s, BK_ENDS, c.depth - 3, c.depth, -c.half, c.half, 0, 3);
    }
}

static void add_any_base(bk_sculpture *s, chair c, int percent_legs) {
    static void (*const bases[])(bk_sculpture *, chair) = {add_swivel, add_swivel, add_runners,
                                                           add_runners, add_crossed_legs};
    (bk_odds(s, percent_legs) ? add_legs : bases[bk_roll(s, 0, BK_LENGTH(bases) - 1)])(s, c);
}

static void dining_chair(bk_sculpture *s) {
    chair c = choose_chair(s, 19, 31, bk_roll(s, 2, 6));
    add_seat(s, c);
    (bk_odds(s, 45) ? add_full_back : add_open_back)(s, c);
    add_any_base(s, c, 78);
    if (bk_odds(s, 28)) {
        add_arms(s, c, false);
    }
}

static void office_chair(bk_sculpture *s) {
    chair c = choose_chair(s, 21, 30, bk_roll(s, 5, 11));
    c.top += bk_roll(s, 0, 15);
    add_seat(s, c);
    add_full_back(s, c);
    add_swivel(s, c);
    if (bk_odds(s, 70)) {
        add_arms(s, c, bk_odds(s, 25));
    }
}

static void armchair(bk_sculpture *s) {
    chair c = choose_chair(s, 28, 46, bk_roll(s, 6, 18));
    c.under = bk_odds(s, 55) ? bk_maybe(s, 75, 6, 22) : c.under;
    add_seat(s, c);
    add_full_back(s, c);
    if (bk_odds(s, 80)) {
        add_arms(s, c, bk_odds(s, 75));
    }
    add_any_base(s, c, c.under < 20 ? 100 : 60);
}

static void tub_chair(bk_sculpture *s) {
    chair c = choose_chair(s, 28, 42, 6);
    int style = BK_ALONG_Z | BK_ROUND, rim = c.seat + bk_roll(s, 25, 50);
    int in = bk_roll(s, 0, 12);
    bk_sculpt_loft(s, style,
                   (bk_cut){c.under, in - c.depth, c.depth - in, in - c.half, c.half - in},
                   (bk_cut){rim, -c.depth, c.depth + c.lean, -c.half, c.half});
    bk_sculpt_box(s, BK_SCOOP, -99, 99, -99, 99, c.seat + 4, 200);
    bk_sculpt_box(s, BK_CARVE, -99, 0, 12 - c.half, c.half - 12, c.seat + 4, 200);
    bk_sculpt_loft(s, BK_CARVE, (bk_cut){-c.depth - 5, -99, 99, c.seat + bk_roll(s, 5, 25), 200},
                   (bk_cut){c.depth, -99, 99, rim + 8, 200});
    c.depth -= in;
    c.half -= in;
    add_any_base(s, c, 45);
}

static void lounger(bk_sculpture *s) {
    chair c = choose_chair(s, 26, 38, bk_roll(s, 4, 12));
    c.depth += bk_roll(s, 0, 25);
    c.lean = bk_roll(s, 18, 45);
    c.seat -= 10;
    c.under -= 10;
    c.top -= 10;
    add_seat(s, c);
    add_full_back(s, c);
    add_any_base(s, c, 50);
    if (bk_odds(s, 55)) {
        add_arms(s, c, bk_odds(s, 40));
    }
}

// With a low back: a stool that has none is a table at this size.
static void stool(bk_sculpture *s) {
    chair c = choose_chair(s, 18, 27, 4);
    c.seat = bk_roll(s, 58, 76);
    c.under = c.seat - 6;
    c.top = c.seat + bk_roll(s, 20, 36);
    c.lean /= 3;
    add_seat(s, c);
    (bk_odds(s, 60) ? add_full_back : add_open_back)(s, c);
    add_any_base(s, c, 60);
    if (bk_odds(s, 25)) {
        add_arms(s, c, true);
    }
}

static void built_chair(bk_sculpture *s) {
    bool small = bk_odds(s, 70);
    s->width = small ? bk_roll(s, 2, 4) : bk_roll(s, 5, 7);
    int depth = bk_max(s->width + bk_roll(s, -1, 1), 3);
    int legs = bk_roll(s, 1 + !small, s->width);
    int back = bk_roll(s, 2 + !small, s->width + 2);
    int rear = depth - 1, top = legs + back;
    bk_lay_across(s, 0, 0, legs, depth, 1);
    bk_lay_sides(s, 0, 0, 0, bk_odds(s, 10) ? depth : 1, 1, legs);
    bk_lay_sides(s, rear, 0, 0, 1, 1, top + 1);
    bk_lay_across(s, rear, 0, top, 1, 1);
    int stride = bk_odds(s, 60) ? 1 : bk_roll(s, 2, back); // a solid back, or rails
    for (int z = top; z > legs; z -= stride) {
        bk_lay_across(s, rear, 0, z, 1, 1);
    }
    if (s->width > 2 && back > 2 && bk_odds(s, 25)) {
        int arm = bk_roll(s, 1, 2);
        bk_lay_sides(s, 0, 0, legs, 1, 1, arm);
        bk_lay_sides(s, 0, 0, legs + arm, depth, 1, 1);
    }
    if (legs > 2 && bk_odds(s, 25)) {
        bk_lay_sides(s, 0, 0, bk_roll(s, 0, legs - 2), depth, 1, 1);
    }
}

const bk_kind bk_chair_kinds[] = {
    {dining_chair, 32, 10}, {office_chair, 16, 18}, {armchair, 16, 12}, {tub_chair, 6, 12},
    {lounger, 6, 12},       {stool, 4, 8},          {built_chair, 20},  {0},
};
