// Boats. The bow is at x = 0, the stern at x = 100, and the keel at z = 0.
#include "shape/generate/sculpt.h"

typedef struct {
    int half, deck;
    int y; // if not zero, there are two hulls, this far from the middle
} hull;

static hull choose_hull(bk_sculpture *s, int narrowest, int widest, int shallowest, int deepest) {
    hull h = {.half = bk_roll(s, narrowest, widest)};
    h.deck = bk_share(s, h.half, shallowest, deepest);
    return h;
}

// Three layers, each longer and wider than the one below, pointed at the bow.
static void add_hull(bk_sculpture *s, hull h) {
    int bow = bk_roll(s, 26, 48);
    int rake = bk_roll(s, 7, 26);
    int counter = bk_maybe(s, 60, 2, 14);
    int bottom = bk_roll(s, 20, 85);
    int transom = bk_odds(s, 55) ? bk_roll(s, 75, 100) : bk_roll(s, 15, 70);
    int sheer = bk_maybe(s, 40, 1, 2 + h.deck / 3);
    int style = h.y ? BK_SIDES : 0;
    for (int layer = 0; layer < 3; layer++) {
        int half = h.half * (100 - (100 - bottom) * (2 - layer) * (3 - layer) / 6) / 100;
        int low = h.deck * layer / 3, high = h.deck * (layer + 1) / 3;
        int stem = rake * (2 - layer) / 2, rise = layer == 2 ? sheer : 0;
        int cheek = half * 3 / 5, stern = half * transom / 100;
        bk_cut cuts[] = {
            {stem, h.y - 1, h.y + 1, low, high + rise},
            {stem + bow * 2 / 5, h.y - cheek, h.y + cheek, low, high + rise / 2},
            {stem + bow, h.y - half, h.y + half, low, high},
            {75, h.y - half, h.y + half, low, high},
            {100 - counter * (2 - layer) / 2, h.y - stern, h.y + stern, low, high},
        };
        for (int i = 1; i < BK_LENGTH(cuts); i++) {
            bk_sculpt_loft(s, style, cuts[i - 1], cuts[i]);
        }
    }
}

static void open_hull(bk_sculpture *s, int from, int to, int floor) {
    bk_sculpt_box(s, BK_SCOOP, from, to, -99, 99, floor, 200);
}

// Anything that stands on the centre line: a deckhouse, a funnel, a mast.
static void add_upright(bk_sculpture *s, hull h, int x, int length, int half, int height) {
    bk_sculpt_box(s, 0, x, x + length, -half, half, h.deck / 2, h.deck + height);
}

// Decks that shrink as they rise. Returns the height of the highest above the hull.
static int add_decks(bk_sculpture *s, hull h, int front, int back, int decks, int storey) {
    int half = bk_share(s, h.half, 50, 85);
    for (int deck = 1; deck <= decks; deck++) {
        add_upright(s, h, front, back - front, half, deck * storey);
        front += bk_share(s, back - front, 5, 25);
        back -= bk_share(s, back - front, 5, 40);
        half = bk_share(s, half, 65, 100);
    }
    return decks * storey;
}

static void warship(bk_sculpture *s) {
    hull h = choose_hull(s, 4, 10, 60, 130);
    add_hull(s, h);
    int front = bk_roll(s, 22, 40);
    int back = bk_roll(s, 58, 82);
    int top = add_decks(s, h, front, back, bk_roll(s, 1, 3), 4);
    for (int towers = bk_roll(s, 1, 3); towers > 0; towers--) {
        int x = bk_roll(s, front, back - 4);
        int length = bk_roll(s, 1, 7);
        add_upright(s, h, x, length, length / 3, top + bk_roll(s, 2, 16));
    }
    if (bk_odds(s, 50)) { // turrets
        add_upright(s, h, front - 12, 6, 2, 4);
        add_upright(s, h, back + 6, 6, 2, 4);
    }
}

static void liner(bk_sculpture *s) {
    hull h = choose_hull(s, 6, 16, 80, 140);
    add_hull(s, h);
    int top = add_decks(s, h, 20, bk_roll(s, 80, 94), 2, 2 + h.half / 4);
    int funnels = bk_roll(s, 1, 4);
    int height = top + bk_roll(s, 5, 13);
    for (int i = 0; i < funnels; i++) {
        add_upright(s, h, 25 + 50 * (2 * i + 1) / (2 * funnels), 5, 2, height);
    }
}

// Also tankers and barges: a long low deck, with the bridge at one end.
static void freighter(bk_sculpture *s) {
    hull h = choose_hull(s, 6, 21, 55, 110);
    add_hull(s, h);
    int bridge = bk_roll(s, 70, 86);
    int height = bk_roll(s, 7, 18);
    if (bk_odds(s, 30)) {
        open_hull(s, 18, bridge - 4, h.deck * 2 / 3);
    }
    add_upright(s, h, bridge, bk_roll(s, 7, 14), h.half * 4 / 5, height);
    add_upright(s, h, bridge + 6, 4, 2, height + bk_roll(s, 0, 8));
    if (bk_odds(s, 50)) { // a forecastle
        add_upright(s, h, 4, 10, h.half / 2, bk_roll(s, 3, 8));
    }
    int load = bk_maybe(s, 55, 3, height - 3);
    int lowest = bk_odds(s, 50) ? 100 : 30;
    for (int x = 22; load && x < bridge - 8; x += 14) {
        add_upright(s, h, x, 12, h.half * 3 / 4, bk_share(s, load, lowest, 100));
    }
}

static void aircraft_carrier(bk_sculpture *s) {
    hull h = choose_hull(s, 5, 8, 90, 150);
    add_hull(s, h);
    int half = h.half + bk_roll(s, 3, 8);
    int island = bk_roll(s, 40, 68);
    bk_sculpt_box(s, 0, 0, 100, -h.half, h.half, h.deck - 1, h.deck);
    bk_sculpt_box(s, 0, bk_roll(s, 15, 35), 92, -half, half, h.deck - 2, h.deck);
    bk_sculpt_box(s, 0, island, island + 10, half - 5, half - 1, h.deck,
                  h.deck + bk_roll(s, 6, 15));
}

static void submarine(bk_sculpture *s) {
    int r = bk_roll(s, 4, 10);
    bk_cut fore = {12, -r, r, -r, r}, aft = {70, -r, r, -r, r};
    bk_sculpt_loft(s, BK_ROUND, (bk_cut){0, -2, 2, -2, 2}, fore);
    bk_sculpt_loft(s, BK_ROUND, fore, aft);
    bk_sculpt_loft(s, BK_ROUND, aft, (bk_cut){100, -1, 1, -1, 1});
    int tower = bk_roll(s, 22, 48);
    int top = r + bk_roll(s, 6, 13);
    bk_sculpt_box(s, 0, tower, tower + bk_roll(s, 8, 17), -2, 2, 0, top);
    bk_sculpt_box(s, 0, tower + 4, tower + 5, 0, 0, 0, top + bk_maybe(s, 40, 3, 9));
    if (bk_odds(s, 60)) {
        bk_sculpt_box(s, 0, 89, 95, -r, r, 0, 0);
        bk_sculpt_box(s, 0, 89, 95, 0, 0, -r, r + 1);
    }
}

// A mast with a mainsail behind it, and mostly a jib before it.
static void add_fore_and_aft_rig(bk_sculpture *s, hull h, int mast, int height) {
    int boom = h.deck + bk_roll(s, 4, 16), top = h.deck + height;
    int clew = bk_min(mast + bk_roll(s, 35, 58), 102);
    int swing = bk_maybe(s, 30, 3, 16);
    int gaff = bk_maybe(s, 30, 8, 25);
    add_upright(s, h, mast - 1, 2, 1, height);
    bk_sculpt_loft(s, 0, (bk_cut){mast, 0, 0, boom, top - 3},
                   (bk_cut){clew, swing, swing, boom, boom + 2 + 2 * gaff});
    if (bk_odds(s, 70)) {
        int peak = h.deck + bk_share(s, height, 70, 100);
        int foot = bk_odds(s, 50) ? boom : (boom + peak) / 2;
        bk_sculpt_loft(s, 0, (bk_cut){2, 0, 0, h.deck - 1, h.deck + 4},
                       (bk_cut){mast - 2, 0, 0, foot, peak});
    }
}

static void sailing_boat(bk_sculpture *s) {
    hull h = choose_hull(s, 9, 25, 55, 115);
    add_hull(s, h);
    if (bk_odds(s, 40)) {
        open_hull(s, bk_roll(s, 15, 60), 100, h.deck * 2 / 3);
    }
    if (bk_odds(s, 30)) { // a keel
        bk_sculpt_box(s, 0, 42, 62, -1, 1, -bk_roll(s, 6, 22), 2);
    }
    int mast = bk_roll(s, 30, 50);
    add_fore_and_aft_rig(s, h, mast, bk_roll(s, 65, 165));
}

// Square sails hang across the ship, and may belly forwards.
static void add_square_rig(bk_sculpture *s, hull h, int x, int height, int yard) {
    int foot = h.deck + bk_share(s, height, 15, 40);
    int head = h.deck + bk_share(s, height, 72, 95);
    int upper = bk_share(s, yard, 45, 100);
    int belly = bk_roll(s, 1, 9);
    add_upright(s, h, x - 1, 2, 1, height);
    if (bk_odds(s, 15)) { // furled
        foot = head - 3;
    }
    bk_sculpt_loft(s, BK_ALONG_Z, (bk_cut){foot, x - belly, x, -yard, yard},
                   (bk_cut){head, x - 2, x, -upper, upper});
    if (bk_odds(s, 35)) { // a flag
        bk_sculpt_box(s, 0, x, x + 11, 0, 0, h.deck + height - 6, h.deck + height);
    }
}

static void tall_ship(bk_sculpture *s) {
    hull h = choose_hull(s, 10, 24, 90, 150);
    add_hull(s, h);
    if (bk_odds(s, 40)) {
        open_hull(s, 20, 75, h.deck - 8);
    }
    if (bk_odds(s, 75)) { // a raised stern
        add_upright(s, h, 74, 26, h.half * 5 / 6, bk_roll(s, 5, 18));
    }
    bk_point bowsprit = {{-bk_roll(s, 0, 22), 0, h.deck + 10}};
    bk_sculpt_rod(s, 0, (bk_point){{12, 0, h.deck - 2}}, bowsprit, 1);
    int masts = bk_roll(s, 1, 3);
    int height = bk_roll(s, 48, 95);
    int yard = bk_share(s, h.half, 80, 160);
    for (int i = 0; i < masts; i++) {
        int x = 10 + 82 * (2 * i + 1) / (2 * masts);
        add_square_rig(s, h, x, bk_share(s, height, i == masts / 2 ? 100 : 65, 100), yard);
    }
    if (bk_odds(s, 40)) { // a staysail
        bk_sculpt_loft(
            s, 0, (bk_cut){bowsprit.at[0], 0, 0, h.deck + 8, h.deck + 12},
            (bk_cut){10 + 41 / masts, 0, 0, h.deck + height / 3, h.deck + height * 2 / 3});
    }
}

static void add_oars(bk_sculpture *s, hull h, int x) {
    int reach = h.half + bk_roll(s, 12, 28);
    bk_sculpt_rod(s, BK_SIDES, (bk_point){{x, h.half - 3, h.deck - 1}},
                  (bk_point){{x, reach, bk_roll(s, 0, h.deck)}}, 1);
}

// A longship, with high ends, oars and one sail.
static void galley(bk_sculpture *s) {
    hull h = choose_hull(s, 9, 16, 80, 130);
    add_hull(s, h);
    add_upright(s, h, 0, 5, 1, bk_roll(s, 6, 22));
    add_upright(s, h, 94, 6, 1, bk_roll(s, 6, 22));
    add_square_rig(s, h, 50, bk_roll(s, 40, 65), h.half * 2);
    for (int x = 34, stride = bk_roll(s, 12, 20); x < 74; x += stride) {
        add_oars(s, h, x);
    }
}

// Also canoes and dinghies.
static void rowing_boat(bk_sculpture *s) {
    hull h = choose_hull(s, 11, 28, 65, 110);
    add_hull(s, h);
    int foredeck = bk_roll(s, 0, 22);
    open_hull(s, foredeck, 100, bk_share(s, h.deck, 30, 60));
    for (int thwarts = bk_roll(s, 0, 2); thwarts > 0; thwarts--) {
        int x = bk_roll(s, 32, 72);
        bk_sculpt_box(s, 0, x, x + 5, 3 - h.half, h.half - 3, h.deck / 2,
                      h.deck - bk_roll(s, 0, 6));
    }
    if (bk_odds(s, 15)) {
        add_oars(s, h, 55);
    }
}

static void speedboat(bk_sculpture *s) {
    hull h = choose_hull(s, 15, 28, 70, 105);
    add_hull(s, h);
    int screen = bk_roll(s, 28, 52);
    if (bk_odds(s, 65)) {
        int foredeck = bk_odds(s, 40) ? 5 : screen;
        open_hull(s, foredeck, 100, bk_share(s, h.deck, 55, 80));
    }
    int length = bk_odds(s, 50) ? bk_roll(s, 3, 12) : bk_roll(s, 20, 42);
    int half = bk_share(s, h.half, 45, 75);
    add_upright(s, h, screen, length, half, bk_roll(s, 4, 13));
    if (bk_odds(s, 45)) { // an outboard motor
        bk_sculpt_box(s, 0, 96, 108, -4, 4, h.deck / 3, h.deck + bk_roll(s, -2, 7));
    }
}

// Tugs, trawlers and cabin cruisers: a deep hull with a wheelhouse.
static void workboat(bk_sculpture *s) {
    hull h = choose_hull(s, 17, 30, 75, 120);
    add_hull(s, h);
    if (bk_odds(s, 60)) {
        open_hull(s, 0, 100, h.deck - bk_roll(s, 5, 11));
    }
    int front = bk_roll(s, 22, 50);
    int back = front + bk_roll(s, 25, 45);
    int decks = bk_roll(s, 1, 2);
    int top = add_decks(s, h, front, back, decks, bk_roll(s, 18, 32) / (decks + 1) + 3);
    if (bk_odds(s, 60)) { // a funnel or a mast
        int x = bk_roll(s, front + 5, back);
        int half = bk_roll(s, 1, 5);
        add_upright(s, h, x, 2 * half, half, top + bk_roll(s, 6, 22));
    }
}

static void houseboat(bk_sculpture *s) {
    hull h = choose_hull(s, 22, 30, 50, 80);
    add_hull(s, h);
    int front = bk_roll(s, 22, 34);
    int back = bk_roll(s, 76, 90);
    int top = h.deck + add_decks(s, h, front, back, 1, bk_roll(s, 16, 28));
    int half = bk_share(s, h.half, 55, 90);
    bk_sculpt_box(s, 0, front - 4, back + 4, -half, half, top - 2, top + bk_roll(s, 0, 6));
}

static void catamaran(bk_sculpture *s) {
    hull h = choose_hull(s, 3, 7, 150, 260);
    h.y = bk_roll(s, 16, 28);
    add_hull(s, h);
    int front = bk_roll(s, 28, 50);
    bk_sculpt_box(s, 0, front, front + bk_roll(s, 10, 45), -h.y, h.y, h.deck - 1, h.deck + 2);
    h.deck *= 2; // so that what stands on the bridge deck starts there
    if (bk_odds(s, 55)) {
        add_fore_and_aft_rig(s, h, front + 4, bk_roll(s, 55, 110));
    } else {
        add_upright(s, h, front + 4, bk_roll(s, 15, 35), h.y * 2 / 3, 0);
    }
}

// A mast with a stepped sail behind it, or a flag at its head.
static void lay_sail(bk_sculpture *s, int mast, int z, int reach) {
    int height = bk_roll(s, 3, 4 + reach), y = s->width / 2;
    bk_lay(s, mast, y, z, 1, 1, height);
    int foot = bk_odds(s, 80) ? 1 : height - 1;
    for (int level = foot; level < height; level++) {
        bk_lay(s, mast, y, z + level,
               1 + bk_divide_up(reach * (height - 1 - level) + (foot > 1), height - 1), 1, 1);
    }
}

static void built_boat(bk_sculpture *s) {
    s->width = bk_odds(s, 45) ? 3 : bk_roll(s, 1, 5);
    int length = bk_roll(s, 4 + s->width / 2, bk_odds(s, 60) ? 9 : 14);
    int deck = bk_odds(s, 60); // over a shorter, narrower bottom
    int pointed_stern = bk_odds(s, 40), middle = (s->width - 1) / 2;
    bool open = s->width > 2 && deck && bk_odds(s, 45);
    bk_lay_across(s, 1, bk_odds(s, 60), 0, length - 1 - pointed_stern, deck);
    for (int inset = 0; inset <= middle; inset++) {
        int taper = middle - inset;
        bk_lay_across(s, taper, inset, deck, length - taper * (1 + pointed_stern), 1);
    }
    if (open) {
        int hold = length - middle - 2 - middle * pointed_stern;
        bk_lay_across(s, middle, 0, 0, hold + 2, 1);
        bk_unlay(s, middle + 1, 1, 1, hold, s->width - 2, 1);
    }
    if (bk_odds(s, 45)) {
        int mast = bk_roll(s, length / 3, length / 2);
        bk_lay(s, mast, s->width / 2, 0, 1, 1, deck + 1);
        lay_sail(s, mast, deck + 1, bk_roll(s, 2, length - mast - 1));
    } else if (!open || bk_odds(s, 35)) {
        int cabin = bk_roll(s, 1, length / 2 - 1);
        int x = bk_roll(s, length / 3, length - cabin - 1);
        bk_lay_across(s, x, 1, deck, cabin, 2);
        bk_lay_middle(s, x + cabin / 2, deck + 2, 1, bk_maybe(s, 60, 1, 2));
    }
    bk_lay_middle(s, 0, deck + 1, 1, bk_odds(s, 25));
}

// Two hulls, joined above the water by beams or a deck.
static void built_catamaran(bk_sculpture *s) {
    int length = bk_roll(s, 5, 14);
    int beam = 1 + (length > 9 && bk_odds(s, 20));
    s->width = 2 * beam + bk_roll(s, 1, 1 + length / 3);
    bk_lay_sides(s, 0, 0, 0, length, beam, 1);
    int bridge = bk_roll(s, length / 4, length * 3 / 4);
    int span = bk_odds(s, 60) ? 1 : bk_roll(s, 2, length / 3);
    int z = 1 + bk_odds(s, 12);
    bk_lay_sides(s, bridge, 0, 1, span, beam, z);
    bk_lay_across(s, bridge, 0, z, span, 1);
    if (bk_odds(s, 55)) { // the hulls are deeper aft
        int from = bk_roll(s, bridge - 1, bridge + 1);
        bk_lay_sides(s, from, 0, 1, length - from - bk_odds(s, 25), beam, 1);
    }
    if (bk_odds(s, 20)) { // a second beam
        bk_lay_across(s, bk_roll(s, 1, length - 1), 0, 1, 1, 1);
    } else if (bk_odds(s, 55)) { // raised bows
        bk_lay_sides(s, 0, 0, 1, bk_roll(s, 1, 2), beam, 1);
    } else if (bk_odds(s, 50)) { // a fitting on one hull
        bk_lay(s, bk_roll(s, 0, length - 1), 0, 1, 1, 1, 1);
    }
    if (bk_odds(s, 22)) {
        lay_sail(s, bridge, z + 1, bk_roll(s, 1, length - bridge - 1));
    } else if (bk_odds(s, 25)) {
        bk_lay_across(s, bridge, beam, z + 1, span, 1);
    }
}

const bk_kind bk_boat_kinds[] = {
    {warship, 12, 14},   {liner, 3, 10},        {freighter, 9, 10},   {aircraft_carrier, 2, 10},
    {submarine, 4, 6},   {sailing_boat, 9, 10}, {tall_ship, 10, 25},  {galley, 2, 20},
    {rowing_boat, 7, 8}, {speedboat, 9, 12},    {workboat, 7, 12},    {houseboat, 2, 8},
    {catamaran, 2, 8},   {built_boat, 13},      {built_catamaran, 9}, {0},
};
