// Cars. The front is at x = 0, the back at x = 100, and the road at z = 0.
#include "shape/generate/sculpt.h"

typedef struct {
    int half;              // of the width
    int floor, belt, roof; // heights
    int wheel;             // diameter
} car;

static car choose_car(bk_sculpture *s, int lowest, int highest) {
    car c = {.roof = bk_roll(s, lowest, highest)};
    c.half = 13 + c.roof / 6 + bk_roll(s, -2, 5);
    c.belt = bk_share(s, c.roof, 58, 74);
    c.wheel = bk_share(s, c.roof, 42, 56);
    c.wheel = bk_min(c.wheel, 26);
    c.floor = bk_share(s, c.wheel, 30, 70);
    return c;
}

static void add_wheels(bk_sculpture *s, car c, int proud) {
    int front = bk_roll(s, 16, 24);
    int axles[] = {front, bk_roll(s, 73, 83)};
    int tread = bk_roll(s, 4, 9);
    int reach = bk_share(s, c.wheel, 32, 50); // a tyre shows less than its diameter near the road
    for (int i = 0; i < 2; i++) {
        bk_sculpt_box(s, BK_ALONG_Y | BK_ROUND | BK_SIDES, axles[i] - reach, axles[i] + reach,
                      c.half + proud - tread, c.half + proud, 0, c.wheel);
        bk_sculpt_box(s, 0, axles[i] - 1, axles[i] + 1, tread - c.half - proud - 2,
                      c.half + proud + 2 - tread, c.floor + 1, c.wheel);
    }
}

// A full-length core, and flanks that are shorter and lower, which rounds off the edges.
static void add_body(bk_sculpture *s, car c) {
    int bulge = bk_maybe(s, 88, 2, 7), half = c.half - bulge;
    int nose = half - bk_roll(s, 0, half / 2);
    int tail = half - bk_roll(s, 0, 6);
    int bonnet = c.belt - bk_share(s, c.belt - c.floor, 15, 65);
    int boot = c.belt - bk_share(s, c.belt - c.floor, 0, 45);
    int lift = bk_share(s, c.belt - c.floor, 0, 50);
    bk_cut fore = {bk_roll(s, 10, 30), -half, half, c.floor, c.belt - 2};
    bk_cut aft = {bk_roll(s, 80, 94), -half, half, c.floor, c.belt};
    int style = bk_odds(s, 40) ? BK_ROUND : 0;
    bk_sculpt_loft(s, style, (bk_cut){0, -nose, nose, c.floor + lift / 2, bonnet}, fore);
    bk_sculpt_loft(s, 0, fore, aft);
    bk_sculpt_loft(s, style, aft, (bk_cut){100, -tail, tail, c.floor + lift, boot});
    int front = bk_roll(s, 6, 17);
    int back = bk_roll(s, 84, 96);
    int sill = c.floor + bk_roll(s, 0, 3);
    int shoulder = c.belt - bk_roll(s, 1, 7);
    bk_sculpt_loft(s, 0, (bk_cut){front, -c.half, c.half, sill, bk_max(shoulder - 3, sill)},
                   (bk_cut){back, -c.half, c.half, sill, bk_max(shoulder, sill)});
    if (bk_odds(s, 25)) { // a floor pan that hangs between the wheels
        int pan = bk_share(s, half, 50, 100);
        int from = bk_roll(s, 4, 34);
        bk_sculpt_box(s, 0, from, bk_roll(s, 68, 94), -pan, pan, c.floor / 2, c.belt - 4);
    } else if (bk_odds(s, 12)) { // a shell with no floor
        bk_sculpt_box(s, BK_HOLLOW, 0, 100, -50, 50, -20, c.belt);
    }
    add_wheels(s, c, bk_odds(s, 85) ? bk_roll(s, -3, 0) : 3);
}

static void add_cabin(bk_sculpture *s, car c, int front, int back, int rear_slope) {
    int sill = c.half - bk_roll(s, 2, 6);
    int roof = sill - bk_roll(s, 1, 6);
    int screen = bk_min(bk_roll(s, 6, 19), (back - front) / 3);
    int dome = bk_maybe(s, 80, 1, 4);
    bk_cut gutter = {c.roof - dome, front + screen, back - rear_slope, -roof, roof};
    int in = bk_min(3 * dome, (gutter.u_high - gutter.u_low) / 3);
    bk_sculpt_loft(s, BK_ALONG_Z, (bk_cut){c.belt - 2, front, back, -sill, sill}, gutter);
    bk_sculpt_loft(
        s, BK_ALONG_Z | (bk_odds(s, 60) ? BK_ROUND : 0), gutter,
        (bk_cut){c.roof, gutter.u_low + in, gutter.u_high - in, dome - roof, roof - dome});
    if (bk_odds(s, 45)) { // mirrors
        int reach = c.half + bk_roll(s, 1, 4);
        bk_sculpt_box(s, 0, front + 8, front + 10, -reach, reach, c.belt - 2, c.belt);
    }
}

static void add_spoiler(bk_sculpture *s, car c) {
    int z = c.belt + bk_roll(s, 3, 9);
    bk_sculpt_box(s, 0, 92, 100, 2 - c.half, c.half - 2, z - 1, z);
    bk_sculpt_box(s, BK_SIDES, 92, 96, c.half / 2, c.half / 2 + 1, c.floor + 3, z);
}

static void saloon(bk_sculpture *s) {
    car c = choose_car(s, 23, 35);
    add_body(s, c);
    int front = bk_roll(s, 22, 38);
    int back = bk_roll(s, 78, 94);
    add_cabin(s, c, front, back, bk_roll(s, 9, 22));
    if (bk_odds(s, 18)) {
        add_spoiler(s, c);
    }
}

// Also estates and off-roaders.
static void hatchback(bk_sculpture *s) {
    car c = choose_car(s, 29, 43);
    add_body(s, c);
    int front = bk_roll(s, 18, 36);
    int back = bk_roll(s, 93, 100);
    add_cabin(s, c, front, back, bk_roll(s, 2, 14));
    if (bk_odds(s, 15)) { // a spare wheel
        bk_sculpt_box(s, BK_ROUND, 98, 106, -9, 9, c.belt - 12, c.belt + 6);
    }
}

static void convertible(bk_sculpture *s) {
    car c = choose_car(s, 22, 36);
    add_body(s, c);
    int screen = bk_roll(s, 30, 46);
    int floor = bk_share(s, c.belt, 50, 85);
    bk_sculpt_box(s, BK_SCOOP, screen + 6, screen + bk_roll(s, 24, 42), -50, 50, floor, 99);
    bk_sculpt_loft(s, BK_ALONG_Z, (bk_cut){c.belt - 3, screen - 4, screen, 3 - c.half, c.half - 3},
                   (bk_cut){c.roof, screen + 5, screen + 6, 6 - c.half, c.half - 6});
    if (bk_odds(s, 60)) { // seats
        bk_sculpt_box(s, BK_SIDES, screen + 24, screen + 28, 5, 11, c.floor, c.roof - 3);
    }
}

static void pickup(bk_sculpture *s) {
    car c = choose_car(s, 30, 46);
    add_body(s, c);
    int back = bk_roll(s, 54, 72);
    add_cabin(s, c, bk_roll(s, 18, 30), back, 3);
    if (bk_odds(s, 75)) {
        bk_sculpt_box(s, BK_SCOOP, back + 2, 100, -50, 50, bk_share(s, c.belt, 55, 80), 99);
    }
}

// Vans, buses and lorries.
static void van(bk_sculpture *s) {
    car c = choose_car(s, 32, 48);
    add_body(s, c);
    if (bk_odds(s, 45)) {
        int box = bk_roll(s, 30, 44);
        bk_sculpt_box(s, 0, box, 100, -c.half, c.half, c.wheel, c.roof + bk_roll(s, 0, 8));
        c.roof -= 6;
        add_cabin(s, c, bk_roll(s, 2, 14), box, 0);
    } else {
        add_cabin(s, c, bk_roll(s, 2, 20), 100, 2);
    }
}

// Short and tall, with wheels that may stand clear: toy, vintage and monster cars.
static void stubby_car(bk_sculpture *s) {
    car c = choose_car(s, 42, 56);
    c.half += bk_roll(s, 0, 4);
    c.floor += 3;
    add_body(s, c);
    if (bk_odds(s, 35)) {
        c.wheel += bk_roll(s, 0, 14);
        add_wheels(s, c, bk_roll(s, 2, 8));
    }
    int front = bk_roll(s, 22, 42);
    add_cabin(s, c, front, bk_roll(s, 76, 98), 8);
    if (bk_odds(s, 20)) { // a light or a sign
        bk_sculpt_box(s, 0, 54, 62, -9, 9, c.roof, c.roof + 5);
    }
}

static void racing_car(bk_sculpture *s) {
    car c = choose_car(s, 16, 30);
    c.half += 2;
    c.wheel = bk_roll(s, 13, 22);
    int half = bk_roll(s, 6, 10);
    bk_cut cockpit = {bk_roll(s, 52, 66), -half, half, 3, c.roof};
    bk_sculpt_loft(s, 0, (bk_cut){0, -4, 4, 3, 8}, cockpit);
    bk_sculpt_loft(s, 0, cockpit, (bk_cut){96, -half, half, 3, c.belt - 2});
    bk_sculpt_box(s, 0, 38, 72, 4 - c.half, c.half - 4, 2, bk_roll(s, 6, 14));
    bk_sculpt_box(s, 0, 0, 8, 2 - c.half, c.half - 2, 2, 4);
    add_wheels(s, c, bk_roll(s, -4, 2));
    if (bk_odds(s, 80)) {
        add_spoiler(s, c);
    }
}

static void built_car(bk_sculpture *s) {
    bool small = bk_odds(s, 75);
    s->width = small ? bk_roll(s, 2, 4) : bk_roll(s, 4, 6);
    int length = s->width + bk_roll(s, 2, s->width + 2);
    int body = 1 + bk_odds(s, small ? 15 : 60);
    int wheel = 1 + (length > 8 && bk_odds(s, 50));
    int axle = length > 4 && bk_odds(s, 80);
    int inset = s->width > 3 && bk_odds(s, 25); // the wheels stand out at the sides
    bk_lay_across(s, 0, inset, 1, length, body);
    bk_lay_sides(s, axle, 0, 0, wheel, 1, 2);
    bk_lay_sides(s, length - axle - wheel, 0, 0, wheel, 1, 2);
    int front = bk_roll(s, 1, (length + 1) / 3);
    int cabin = bk_roll(s, bk_max(length / 3, 2), length - front);
    inset = inset || (s->width > 3 && bk_odds(s, 25));
    bk_lay_across(s, front, inset, 1 + body, cabin, 1);
    if (cabin > 2 && bk_odds(s, 25)) { // a second layer, which may be a roof over open windows
        bk_lay_across(s, front, inset, 2 + body, cabin, 1);
        bk_unlay(s, front + 1, 0, 1 + body, cabin - 2, s->width, bk_odds(s, 50));
    }
}

const bk_kind bk_car_kinds[] = {
    {saloon, 32, 14},    {hatchback, 15, 12}, {convertible, 9, 20},
    {pickup, 6, 10},     {van, 5, 8},         {stubby_car, 6, 14},
    {racing_car, 8, 25}, {built_car, 19},     {0},
};
