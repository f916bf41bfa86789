// Bricks that know which shape they should be point at missing neighbours, and guide a repair.
// Every call takes a repair model for the learned method, or NULL for the blueprint method, which
// needs no training.
#ifndef BRICKS_REPAIR_H
#define BRICKS_REPAIR_H

#include <bricks/eval.h>

// An assembly that runs step by step, and may change while it does.
typedef struct bk_repair bk_repair;

// A regrowth is cut off once it has passed this many times the target's size.
enum { BK_OVERGROWTH = 3 };

// Past these, bricks would take all but for ever to settle.
#define BK_LEAST_FIRE_RATE 0.01
#define BK_MOST_DROP 0.99

// Only blueprint bricks know that they are unsure, or that their piece fits nowhere in the target.
// Neither kind asks for a brick.
typedef enum { BK_BRICK_SURE, BK_BRICK_UNSURE, BK_BRICK_LOST } bk_certainty;

// Where a repair stands. The lists follow the order of the shape's bricks.
typedef struct {
    const bk_shape *shape;
    int32_t offset[3];        // the target's points plus this lie in the shape's grid
    const uint8_t *asks;      // a bit for each face (-x, +x, -y, +y, -z, +z) that asks for a brick
    const uint8_t *certainty; // a bk_certainty
    const int32_t *added;     // the growth that added the brick, from 1; else 0
    int asking, unsure, lost; // how many bricks are
    int growths;
    int64_t step;
} bk_repair_view;

// `bricks` are in the target's grid, and may lie outside it; they start cold. The target must
// outlive the repair. `options` may be NULL, and may not ask for faults: to its neighbours a silent
// brick is a missing one.
bk_status bk_repair_create(const bk_model *model, const bk_shape *target, const bk_point *bricks,
                           size_t count, const bk_run_options *options, bk_repair **repair,
                           bk_error *error);
void bk_repair_free(bk_repair *repair);

void bk_repair_step(bk_repair *repair, int steps);
// Runs rounds of the method's own length until a brick asks for a neighbour. Returns false if the
// bricks have finished instead, or have overgrown. So a whole regrowth is:
//     while (bk_repair_round(repair) && bk_repair_grow(repair, &error) == BK_OK) {}
bool bk_repair_round(bk_repair *repair);

// Adds a cold brick at every face that asks for one.
bk_status bk_repair_grow(bk_repair *repair, bk_error *error);
// Replaces the assembly. Bricks that stay keep their state, and new ones start cold. After a
// failure of either call, the repair is as it was.
bk_status bk_repair_edit(bk_repair *repair, const bk_point *bricks, size_t count, bk_error *error);

// Its pointers last until the repair next steps or changes.
bk_repair_view bk_repair_now(bk_repair *repair);

typedef enum {
    BK_DAMAGE_LESION, // a sphere or a cube, at random
    BK_DAMAGE_SPHERE,
    BK_DAMAGE_CUBE,
    BK_DAMAGE_SEED, // all but a cluster at the middle
    BK_DAMAGE_NONE,
    BK_DAMAGE_GIVEN,
} bk_damage_kind;

typedef struct {
    int kind;               // a bk_damage_kind
    int radius;             // of a lesion; 0 draws it from 1 to 3
    const bk_point *centre; // of a lesion, in the target's grid; NULL draws a brick
    double keep;            // a seed's share of the bricks
    // What is left, for BK_DAMAGE_GIVEN. It stays in place if it lies within the target, and is
    // otherwise shifted to where most of it does.
    const bk_shape *shape;
} bk_damage;

// The model's own choice: step 60 for a learned one, and for the blueprint until no brick changes.
enum { BK_USUAL_STEPS = -1 };

typedef struct {
    bk_run_options run;
    bk_damage damage;
    int trials;    // for each target
    int steps;     // before bk_detect looks
    bool outcomes; // keep how each target's first trial ended
} bk_repair_options;

// Both kinds of score come for all targets, and for each class of the data.
typedef struct {
    // Over damaged faces and bricks, in the pieces that fit the target in one place only.
    double f1, precision, recall;
    double brick_accuracy;         // all of a brick's outputs are right
    double always_intact_accuracy; // the same for a rule that never reports damage
    double scored;                 // the share of all bricks that those pieces hold
    double f1_all;                 // over every piece
    double quiet, lost; // the share of trials in which no brick asks; in which one is lost
    double steps;       // the mean
    int shapes;
} bk_detect_score;

// Means over trials. The blueprint method is scored after the best shift.
typedef struct {
    double iou;
    double missing, extra; // as shares of the target's size
    double missing_bricks, extra_bricks;
    double exact, cut_off, lost; // shares of trials
    double growths, steps;
    int shapes;
} bk_regrow_score;

// The last view of each target, with the offset that it was scored at.
typedef struct {
    int count;
    bk_repair_view *views;
} bk_outcomes;

typedef struct {
    bk_detect_score all, *per_class;
    bk_outcomes outcomes;
    double seconds;
} bk_detection;

typedef struct {
    bk_regrow_score all, *per_class;
    bk_outcomes outcomes;
    double seconds;
} bk_regrowth;

// Ten lesions in each target; and one seed of 15%.
bk_repair_options bk_detect_defaults(void);
bk_repair_options bk_regrow_defaults(void);

// `options` may be NULL. Free the result whatever the status.
bk_status bk_detect(const bk_model *model, const bk_dataset *targets,
                    const bk_repair_options *options, bk_detection *result, bk_error *error);
void bk_detection_free(bk_detection *result);
bk_status bk_regrow(const bk_model *model, const bk_dataset *targets,
                    const bk_repair_options *options, bk_regrowth *result, bk_error *error);
void bk_regrowth_free(bk_regrowth *result);

#endif
