// Planes. The nose is at x = 0, the tail at x = 100, and the fuselage's axis at z = 0.
#include "shape/generate/sculpt.h"

typedef struct {
    int front, chord, z; // at the root
    int reach, sweep, tip_chord, rise;
} wing;

static void add_wing(bk_sculpture *s, wing w) {
    int tip = w.front + w.sweep;
    bk_sculpt_loft(s, BK_ALONG_Y | BK_SIDES,
                   (bk_cut){0, w.front, w.front + w.chord, w.z - 1, w.z + 1},
                   (bk_cut){w.reach, tip, tip + w.tip_chord, w.z + w.rise, w.z + w.rise});
}

// An engine, tank or missile under each wing, `percent` of the way out.
static void add_pods(bk_sculpture *s, wing w, int percent, int radius, int length) {
    int x = w.front + w.sweep * percent / 100 - bk_roll(s, 4, 10);
    int y = w.reach * percent / 100;
    int z = w.z + w.rise * percent / 100 - bk_roll(s, 0, radius);
    bk_sculpt_box(s, BK_SIDES | BK_ROUND, x, x + length, y - radius, y + radius, z - radius,
                  z + radius);
}

static void add_fuselage(bk_sculpture *s, int half, int radius, int nose, int waist) {
    int tail = bk_share(s, radius, 0, 70);
    bk_cut fore = {nose, -half, half, -radius, radius}, aft = fore;
    aft.at = waist;
    bk_sculpt_loft(s, BK_ROUND, (bk_cut){0, -1, 1, -2, 0}, fore);
    bk_sculpt_loft(s, BK_ROUND, fore, aft);
    bk_sculpt_loft(s, BK_ROUND, aft, (bk_cut){98, -1, 1, tail - 1, tail + 1});
}

// One fin, or two if `y` is not zero.
static void add_fin(bk_sculpture *s, int y, int height, int sweep) {
    int front = bk_roll(s, 72, 86);
    int lean = y ? bk_maybe(s, 40, 1, 6) : 0;
    bk_sculpt_loft(s, BK_ALONG_Z | BK_SIDES, (bk_cut){0, front, 96, y, y},
                   (bk_cut){height, 86 + sweep, 93 + sweep, y + lean, y + lean});
}

static void add_tailplane(bk_sculpture *s, int reach, int z, int sweep) {
    int chord = bk_roll(s, 8, 14);
    add_wing(s, (wing){97 - chord, chord, z, reach, sweep, chord / 2, 0});
}

static void add_wheels(bk_sculpture *s, wing w, int ground) {
    int x = w.front + bk_share(s, w.chord, 10, 80);
    int y = bk_roll(s, 5, 16);
    bk_sculpt_box(s, BK_SIDES, x - 2, x + 2, y - 1, y + 1, ground, w.z);
    if (bk_odds(s, 65)) {
        x = bk_roll(s, 8, 18);
        bk_sculpt_box(s, 0, x - 1, x + 1, 0, 0, ground, 0);
    }
}

static void airliner(bk_sculpture *s) {
    int radius = bk_roll(s, 3, 7);
    add_fuselage(s, radius, radius, 10, bk_roll(s, 62, 78));
    wing w = {.front = bk_roll(s, 28, 45)};
    w.z = bk_odds(s, 80) ? 1 - radius / 2 : radius - 1;
    w.chord = bk_roll(s, 14, 26);
    w.reach = bk_roll(s, 38, 56);
    w.sweep = bk_roll(s, 6, 32);
    w.tip_chord = bk_roll(s, 3, 6);
    w.rise = bk_roll(s, 0, 6);
    add_wing(s, w);
    int pairs = bk_roll(s, 0, 2);
    for (int i = 1; i <= pairs; i++) {
        add_pods(s, w, 32 * i, bk_roll(s, 2, 3), 13);
    }
    int fin = radius + bk_roll(s, 11, 21);
    add_fin(s, 0, fin, bk_roll(s, 3, 9));
    bool high_tail = bk_odds(s, pairs ? 12 : 65);
    add_tailplane(s, bk_roll(s, 13, 21), high_tail ? fin : radius / 2, 9);
    if (pairs == 0) {
        bk_sculpt_box(s, 0, 66, 80, -radius - 5, radius + 5, 0, 5);
    }
    if (bk_odds(s, 15)) { // winglets
        int x = w.front + w.sweep, z = w.z + w.rise;
        bk_sculpt_box(s, BK_SIDES, x, x + 4, w.reach, w.reach, z, z + 5);
    }
    if (bk_odds(s, 40)) {
        add_wheels(s, w, -radius - bk_roll(s, 3, 6));
    }
}

static void fighter(bk_sculpture *s) {
    int radius = bk_roll(s, 3, 6);
    int half = radius + bk_roll(s, 0, 3);
    add_fuselage(s, half, radius, bk_roll(s, 18, 32), 88);
    bk_sculpt_box(s, 0, 20, 38, -2, 2, 0, radius + bk_roll(s, 1, 4));
    bool delta = bk_odds(s, 40);
    wing w = {.front = bk_roll(s, 25, 50)};
    w.chord = delta ? 90 - w.front : bk_roll(s, 24, 38);
    w.reach = bk_roll(s, 26, 46);
    w.tip_chord = bk_roll(s, 3, 10);
    w.sweep = w.chord - w.tip_chord + bk_roll(s, -10, 9);
    w.z = bk_roll(s, -2, 3);
    add_wing(s, w);
    int twin = bk_maybe(s, 45, 6, 13);
    bk_sculpt_box(s, 0, 40, 94, -twin, twin, -radius, 2);
    add_fin(s, twin, radius + bk_roll(s, 9, 20), 5);
    if (!delta) {
        add_tailplane(s, bk_roll(s, 16, 26), 0, 9);
    } else if (bk_odds(s, 40)) {
        add_wing(s, (wing){20, 12, 1, bk_roll(s, 12, 18), 8, 3, 0}); // canards
    }
    if (bk_odds(s, 45)) {
        add_pods(s, w, bk_roll(s, 40, 100), 2, 22);
    }
    if (bk_odds(s, 35)) {
        add_wheels(s, w, -radius - bk_roll(s, 4, 8));
    }
}

static wing add_straight_wing(bk_sculpture *s, int z) {
    wing w = {.front = bk_roll(s, 16, 36), .z = z};
    w.chord = bk_roll(s, 15, 28);
    w.reach = bk_roll(s, 50, 78);
    w.tip_chord = bk_share(s, w.chord, 35, 100);
    w.sweep = bk_share(s, w.chord - w.tip_chord, 10, 100);
    w.rise = bk_maybe(s, 60, 1, 8);
    add_wing(s, w);
    return w;
}

static void propeller_plane(bk_sculpture *s) {
    int radius = bk_roll(s, 5, 10);
    add_fuselage(s, radius - bk_roll(s, 0, 2), radius, 8, 42);
    bk_sculpt_box(s, 0, 28, 48, -3, 3, 0, radius + bk_roll(s, 0, 4));
    bool biplane = bk_odds(s, 22);
    wing w = add_straight_wing(s, !biplane && bk_odds(s, 40) ? radius : 2 - radius);
    if (biplane) {
        wing upper = w;
        upper.z += bk_roll(s, 18, 28);
        add_wing(s, upper);
        int y = bk_share(s, w.reach, 50, 80), x = w.front + w.chord / 2;
        bk_sculpt_box(s, BK_SIDES, x - 3, x + 3, y, y, w.z, upper.z + w.rise / 2);
        bk_sculpt_box(s, 0, x - 3, x + 3, -3, 3, 0, upper.z);
    }
    if (!biplane && bk_odds(s, 40)) {
        add_pods(s, w, bk_roll(s, 24, 34), 4, 26);
    } else if (bk_odds(s, 70)) {
        int blade = bk_roll(s, 9, 16);
        bk_sculpt_box(s, 0, 2, 3, -blade, blade, -1, 1);
        bk_sculpt_box(s, 0, 2, 3, -1, 1, -blade, blade);
    }
    int reach = bk_roll(s, 15, 26);
    add_tailplane(s, reach, radius / 3, 3);
    int twin = bk_maybe(s, 15, reach, reach);
    add_fin(s, twin, bk_roll(s, 14, 28), 3);
    if (biplane || bk_odds(s, 50)) {
        add_wheels(s, w, -radius - bk_roll(s, 6, 13));
    }
}

static void twin_boom(bk_sculpture *s) {
    int y = bk_roll(s, 15, 25);
    bk_sculpt_box(s, BK_ROUND, 0, bk_roll(s, 45, 60), -5, 5, -6, 8);
    add_straight_wing(s, 0);
    bk_sculpt_rod(s, BK_SIDES, (bk_point){{bk_roll(s, 5, 30), y, 0}}, (bk_point){{96, y, 0}}, 3);
    add_fin(s, y, bk_roll(s, 12, 20), 2);
    add_tailplane(s, y + bk_roll(s, 0, 8), 1, 0);
}

static void flying_wing(bk_sculpture *s) {
    int reach = bk_roll(s, 35, 110);
    add_wing(s, (wing){0, bk_roll(s, 70, 90), 0, reach, 80, 14, 0});
    bk_sculpt_loft(s, BK_ROUND, (bk_cut){8, -4, 4, -2, 4}, (bk_cut){40, -14, 14, -4, 11});
    bk_sculpt_loft(s, BK_ROUND, (bk_cut){40, -14, 14, -4, 11}, (bk_cut){92, -6, 6, -1, 3});
    if (reach < 70) {
        add_fin(s, bk_maybe(s, 60, 4, 12), 18, 7);
    }
}

// A pair of wings whose rows step back by `sweep` in all, and narrow to one brick if tapered.
static void lay_wings(bk_sculpture *s, int x, int z, int reach, int chord, int sweep) {
    int middle = (s->width - 1) / 2;
    int taper = bk_maybe(s, 60, chord - 1, chord);
    for (int out = 0; out <= reach; out++) {
        int back = sweep * out / (reach + 1), next = sweep * bk_min(out + 1, reach) / (reach + 1);
        int length = bk_max(chord - taper * out / (reach + 1), next - back + 1);
        bk_lay_sides(s, x + back, middle - out, z, length, 1, 1);
    }
}

static void built_plane(bk_sculpture *s) {
    int length = bk_odds(s, 50) ? bk_roll(s, 5, 9) : bk_roll(s, 8, 15);
    int reach = bk_clamp(length / 2 + bk_roll(s, -2, 1), 2, 7);
    s->width = 2 * reach + 1 + (reach < 7 && length > 7 && bk_odds(s, 15));
    bk_lay_middle(s, 0, 1, length, 1);
    int x = bk_roll(s, 1, length * 2 / 5);
    int z = bk_odds(s, 50) ? 1 : bk_odds(s, 70) ? 0 : 2;
    int chord = bk_roll(s, 1, 1 + length / 5);
    int sweep = bk_maybe(s, 40, 1, bk_min(reach, length - x - chord - 2));
    lay_wings(s, x, z, reach, chord, sweep);
    if (z == 0 && bk_odds(s, 50)) { // a belly
        bk_lay_middle(s, bk_roll(s, 0, x), 0, length / 2, 1);
    }
    for (int pair = 0; pair < 2 && reach > 3; pair++) { // engines
        if (bk_odds(s, 35)) {
            int out = bk_roll(s, 2, reach - 2), ahead = x + sweep * out / (reach + 1) - 1;
            bk_lay_sides(s, ahead, reach - out, z, bk_roll(s, 2, 3), 1, 1);
        }
    }
    int tail = length - 1 - (length > 7 && bk_odds(s, 40));
    int fin = bk_maybe(s, 85, 1, 1 + length / 8);
    bk_lay_middle(s, tail, 2, bk_roll(s, 1, length - tail), fin);
    if (!fin || bk_odds(s, 80)) {
        int level = 1 + bk_maybe(s, 20, fin, fin);
        bk_lay_across(s, tail, reach - bk_roll(s, 1, (reach + 1) / 3), level, 1, 1);
    }
    if (bk_odds(s, 15)) { // a cockpit
        bk_lay_middle(s, 1, 2, bk_roll(s, 1, length / 3), 1);
    }
}

const bk_kind bk_plane_kinds[] = {
    {airliner, 30, 14},
    {fighter, 24, 14},
    {propeller_plane, 22, 14},
    {twin_boom, 2, 14},
    {flying_wing, 2, 14},
    {built_plane, 20},
    {0},
};
