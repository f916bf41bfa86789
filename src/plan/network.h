// One connected piece as a resistor network. A brick is two nodes: the base, whose soldered boards
// hold five connectors, and the top board, which holds the sixth and the load. The ribbon cable
// joins them. Every link has the same resistance, so the voltage lost on the way to a node is kept
// in units of one ampere through one link, and the current in a link is a plain difference.
#ifndef BK_PLAN_NETWORK_H
#define BK_PLAN_NETWORK_H

#include "shape/shape.h"

enum { BK_FACE_DOWN = 4, BK_FACE_UP = 5 };

typedef struct {
    int bricks;
    int32_t (*links)[BK_FACES]; // the node beyond each face; for a free face, its own
    double *supply;             // [nodes]: the conductance to the supply, for the caller to set
    double *drop;               // [nodes]: the solution, from which the next one starts
    double *work;
    int64_t sweeps; // over the network, so far
} bk_network;

static inline int bk_network_node(int brick, int face) {
    return 2 * brick + (face == BK_FACE_UP);
}

// `members` lists the piece's bricks in the shape, and `place` gives each one's place in that list.
// Release with bk_network_free, whatever the status.
bk_status bk_network_create(const bk_shape *shape, const int32_t *members, int count,
                            const int32_t *place, bk_network *network, bk_error *error);
void bk_network_free(bk_network *network);

// Solves for `draw` amperes at each top board, until the currents that are unaccounted for come to
// `tolerance` of a draw at the typical brick.
void bk_network_solve(bk_network *network, double draw, double tolerance);

// The largest current in a brick's ribbon cable and in its connectors to other bricks.
double bk_network_most_amps(const bk_network *network, int brick);

#endif
