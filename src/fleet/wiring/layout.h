// Where the bricks of a survey are, worked out from whom they hear.
#ifndef BK_FLEET_WIRING_LAYOUT_H
#define BK_FLEET_WIRING_LAYOUT_H

#include "fleet/survey.h"
#include "shape/shape.h"

// A brick with a row in the survey or, after those, a ghost: an id that was only heard.
typedef struct {
    int64_t id;
    int32_t hears[BK_FACES]; // a node, or BK_NO_BRICK
    int32_t piece;           // from 0; BK_NO_BRICK for a ghost that is only a garbled id
    bk_point at;             // within its piece
} bk_node;

// A hash table from a point of a piece to a number.
typedef struct {
    struct bk_place *slots;
    size_t mask;
} bk_places;

typedef struct {
    bk_node *nodes;
    int bricks, count; // without and with the ghosts
    int pieces;        // nothing says how they lie against each other
    bk_places places;  // of the nodes
} bk_layout;

// For at most `room` points. The caller frees the slots.
bk_status bk_places_create(size_t room, bk_places *places, bk_error *error);
void bk_places_put(bk_places *places, int piece, bk_point at, int value);
// BK_NO_BRICK if there is none.
int bk_places_get(const bk_places *places, int piece, bk_point at);

// Release with bk_layout_free, whatever the status.
bk_status bk_layout_create(const bk_survey *survey, bk_layout *layout, bk_error *error);
void bk_layout_free(bk_layout *layout);

// Moves the largest piece, and then any that fits just one gap, to where it best covers `intended`.
// They become one piece, which is returned in `main`. `turned` receives the intended shape at the
// heading that fits best, for the caller to free. With no intended shape, the largest piece is
// moved to the origin.
bk_status bk_layout_align(bk_layout *layout, const bk_shape *intended, int *main, bk_shape **turned,
                          int *turns, bk_error *error);

// a + sign * b
static inline bk_point bk_point_add(bk_point a, int sign, bk_point b) {
    for (int axis = 0; axis < 3; axis++) {
        a.at[axis] += sign * b.at[axis];
    }
    return a;
}

#endif
