// Cars. The front is at x = 0, the back at x = 100, and the road at z = 0.
#include "shape/generate/sculpt.h"

typedef struct {
    int half;              // of the width
    int floor, belt, roof; // heights
    int wheel;             // diameter
} car;

static car choose_car(bk_sculpture *s, int lowest, int highest) {
    car c = {.roof = bk_roll(s, lowest, highest)};
    c.half = 13 + c.roof / 6 + bk_roll(s, 0, 7);
    c.belt = bk_share(s, c.roof, 58, 74);
    c.wheel = bk_share(s, c.roof, 42, 56);
    c.wheel = bk_min(c.wheel, 26);
    c.floor = bk_share(s, c.wheel, 22, 58);
    return c;
}

static void add_wheels(bk_sculpture *s, car c, int proud) {
    int front = bk_roll(s, 15, 22);
    int axles[] = {front, bk_roll(s, 74, 84)};
    int tread = bk_roll(s, 5, 10), radius = c.wheel / 2;
    for (int i = 0; i < 2; i++) {
        bk_sculpt_box(s, BK_ALONG_Y | BK_ROUND | BK_SIDES, axles[i] - radius, axles[i] + radius,
                      c.half + proud - tread, c.half + proud, 0, c.wheel);
        bk_sculpt_box(s, 0, axles[i] - 1, axles[i] + 1, -c.half, c.half, radius, radius + 1);
    }
}

static void add_body(bk_sculpture *s, car c) {
    int nose = c.half - bk_roll(s, 0, 8);
    int tail = c.half - bk_roll(s, 0, 6);
    int bonnet = c.belt - bk_share(s, c.belt - c.floor, 5, 50);
    int lift = bk_roll(s, 0, 4);
    bk_cut fore = {bk_roll(s, 8, 22), -c.half, c.half, c.floor, c.belt - 2};
    bk_cut aft = {bk_roll(s, 82, 94), -c.half, c.half, c.floor, c.belt};
    bk_sculpt_loft(s, 0, (bk_cut){0, -nose, nose, c.floor + lift / 2, bonnet}, fore);
    bk_sculpt_loft(s, 0, fore, aft);
    bk_sculpt_loft(s, 0, aft,
                   (bk_cut){100, -tail, tail, c.floor + lift, c.belt - bk_roll(s, 0, 5)});
    add_wheels(s, c, bk_odds(s, 80) ? -1 : 3);
}

static void add_cabin(bk_sculpture *s, car c, int front, int back, int rear_slope) {
    int sill = c.half - bk_roll(s, 1, 4);
    int roof = sill - bk_roll(s, 1, 7);
    int screen = bk_min(bk_roll(s, 6, 19), (back - front) / 3);
    bk_sculpt_loft(s, BK_ALONG_Z, (bk_cut){c.belt - 2, front, back, -sill, sill},
                   (bk_cut){c.roof, front + screen, back - rear_slope, -roof, roof});
    if (bk_odds(s, 25)) { // mirrors
        bk_sculpt_box(s, 0, front + 8, front + 10, -c.half - 3, c.half + 3, c.belt - 1, c.belt + 1);
    }
}

static void add_spoiler(bk_sculpture *s, car c) {
    int z = c.belt + bk_roll(s, 3, 9);
    bk_sculpt_box(s, 0, 92, 100, 2 - c.half, c.half - 2, z - 1, z);
    bk_sculpt_box(s, BK_SIDES, 92, 96, c.half / 2, c.half / 2 + 1, c.floor + 3, z);
}

static void saloon(bk_sculpture *s) {
    car c = choose_car(s, 24, 35);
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
    car c = choose_car(s, 30, 46);
    add_body(s, c);
    int front = bk_roll(s, 18, 36);
    int back = bk_roll(s, 93, 100);
    add_cabin(s, c, front, back, bk_roll(s, 2, 14));
    if (bk_odds(s, 15)) { // a spare wheel
        bk_sculpt_box(s, BK_ROUND, 98, 106, -9, 9, c.belt - 12, c.belt + 6);
    }
}

static void convertible(bk_sculpture *s) {
    car c = choose_car(s, 25, 38);
    add_body(s, c);
    int screen = bk_roll(s, 30, 44);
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
    car c = choose_car(s, 32, 54);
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
    car c = choose_car(s, 42, 60);
    c.half += bk_roll(s, 0, 4);
    add_body(s, c);
    if (bk_odds(s, 35)) {
        c.wheel += bk_roll(s, 0, 8);
        add_wheels(s, c, bk_roll(s, 2, 8));
    }
    int front = bk_roll(s, 22, 42);
    add_cabin(s, c, front, bk_roll(s, 76, 98), 8);
    if (bk_odds(s, 20)) { // a light or a sign
        bk_sculpt_box(s, 0, 54, 62, -9, 9, c.roof, c.roof + 5);
    }
}

static void racing_car(bk_sculpture *s) {
    car c = choose_car(s, 20, 32);
    c.half += 2;
    c.wheel = bk_roll(s, 13, 22);
    int half = bk_roll(s, 6, 10);
    bk_cut cockpit = {bk_roll(s, 52, 66), -half, half, 3, c.roof};
    bk_sculpt_loft(s, 0, (bk_cut){0, -4, 4, 3, 8}, cockpit);
    bk_sculpt_loft(s, 0, cockpit, (bk_cut){96, -half, half, 3, c.belt - 2});
    bk_sculpt_box(s, 0, 38, 72, 4 - c.half, c.half - 4, 2, bk_roll(s, 6, 14));
    bk_sculpt_box(s, 0, 0, 8, 2 - c.half, c.half - 2, 2, 4);
    add_wheels(s, c, 0);
    add_spoiler(s, c);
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
    {29, saloon, 10},    {17, hatchback, 10}, {8, convertible, 20},
    {7, pickup, 10},     {6, van, 8},         {8, stubby_car, 14},
    {6, racing_car, 25}, {19, built_car},     {0},
};
