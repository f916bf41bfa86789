// What a builder needs before building: where to feed power, which bricks matter most, and a sheet
// to build from.
#ifndef BRICKS_PLAN_H
#define BRICKS_PLAN_H

#include <bricks/model.h>

enum { BK_MAX_PLAN_BRICKS = 1 << 18, BK_TRIES_AUTOMATIC = -1 };

#define BK_LEAST_VOLTS 12.0 // that a brick's converter takes

typedef struct {
    double draw;      // amperes that each brick takes from the supply's rails
    double limit;     // amperes in any connector or ribbon cable
    double volts;     // of the supply
    double link_ohms; // of a connector or a ribbon cable, out and back
    double lead_ohms; // from the supply to a feed, out and back
    int steps;        // of each run of the model
    // How many bricks to fail, one at a time, to see whether the class changes. Those that cut
    // the shape go first. BK_TRIES_AUTOMATIC takes all of up to 600, and else a few seconds' worth.
    int tries;
    uint64_t seed;
    int threads; // 0 for every core; the result does not depend on it
} bk_plan_options;

// A `brick` is an index into the shape's points.
typedef struct {
    int brick;
    int face; // -x, +x, -y, +y, -z, +z from 0
    double amps;
} bk_feed;

typedef struct {
    int brick;
    int cuts_off; // bricks that its failure parts from the largest piece that is left; or 0
    int label;    // the class after its failure, if that is another; or -1
} bk_weak_brick;

typedef struct {
    bk_plan_options options;
    int pieces;
    bk_feed *feeds; // by brick
    int feed_count;
    int least_feeds;     // no fewer could carry the whole current
    double inner_amps;   // the most in a connector or a ribbon cable between feeds and loads
    double lowest_volts; // at any brick
    int label;           // the class of the intact shape; -1 if the model was not run
    int tried;           // bricks whose failure the model was run on
    bk_weak_brick *weak; // those that change the class first, and then by how many they cut off
    int weak_count;
} bk_plan;

bk_plan_options bk_plan_defaults(void);

// `options` may be NULL. Free the plan with bk_plan_free, whatever the status.
bk_status bk_plan_make(const bk_shape *shape, const bk_model *model, const bk_plan_options *options,
                       bk_plan *plan, bk_error *error);
void bk_plan_free(bk_plan *plan);

// A PDF that fits A4 and Letter paper: a summary, and then every layer from the bottom up.
bk_status bk_plan_save_sheet(const bk_plan *plan, const bk_shape *shape, const bk_model *model,
                             const char *title, const char *path, bk_error *error);

#endif
