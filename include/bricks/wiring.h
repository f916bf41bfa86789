// Rebuilds an assembly from its wiring survey, and finds what is wrong with it.
#ifndef BRICKS_WIRING_H
#define BRICKS_WIRING_H

#include <bricks/shape.h>

typedef enum {
    BK_PROBLEM_DEAD_LINE,    // neither end hears the other; each end is a fault
    BK_PROBLEM_ONE_WAY,      // it hears nothing from a neighbour that hears it
    BK_PROBLEM_SELF_ECHO,    // it hears its own id
    BK_PROBLEM_CORRUPTED_ID, // it hears an id that no brick has
    BK_PROBLEM_WRONG_ID,     // it hears a brick that is elsewhere
    BK_PROBLEM_TURNED,       // it hears its neighbours, but on the wrong faces
    BK_PROBLEM_ABSENT,       // it did not answer the last round
    BK_PROBLEM_DETACHED,     // its piece has no line to the rest, and no known place
    BK_PROBLEM_MISSING,      // the intended shape has a brick beyond this face
    BK_PROBLEM_EXTRA,        // the intended shape has no brick here
    BK_PROBLEM_HEADING,      // the whole assembly is the intended shape turned about z
} bk_problem;

// "dead_line"
const char *bk_problem_name(bk_problem problem);

enum { BK_NO_FACE = -1, BK_FAULT_TEXT_ROOM = 256, BK_MAX_INTENDED_BRICKS = 1 << 18 };

typedef struct {
    bk_problem problem;
    int64_t brick; // 0 if no brick can be named
    int face;      // -x, +x, -y, +y, -z, +z from 0; or BK_NO_FACE
    bool placed;
    bk_point position;       // of the brick; for a missing one, of the gap
    int64_t heard, expected; // on that face; 0 for nobody
    int count;               // bricks of a piece or unaccounted for; quarter turns of a heading
} bk_fault;

// Positions are those of the intended shape's grid, or without one start at zero.
typedef struct {
    int bricks; // that have a row in the survey
    int rounds;
    bk_fault *faults;
    int fault_count;
    int64_t *ids; // [placed], rising: the bricks whose position is known
    bk_point *positions;
    int placed;
} bk_wiring;

// `intended` may be NULL. Free the result with bk_wiring_free, whatever the status.
bk_status bk_wiring_check(const char *survey, const bk_shape *intended, bk_wiring *wiring,
                          bk_error *error);
void bk_wiring_free(bk_wiring *wiring);

// "brick 7 at (1, 0, 2) hears its own id on its west face, where 9 sits"
void bk_fault_describe(const bk_fault *fault, char text[BK_FAULT_TEXT_ROOM]);

// A PNG of the assembly and of the layers that have faults, which are numbered from 1.
bk_status bk_wiring_draw(const bk_wiring *wiring, const char *path, bk_error *error);

#endif
