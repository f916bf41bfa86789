// A survey as a person at the table would do it.
#include "twin/twin.h"

// Time for eight frames, so that noise seldom hides a neighbour.
enum { FAST_WAIT_US = 800000, PAPER_WAIT_US = 3000000 };

static void press_until_surveying(bk_twin *twin, int brick) {
    // The first press may only end a run.
    for (int presses = 0; presses < 2 && twin->nodes[brick].core.activity != BK_SURVEYING;
         presses++) {
        bk_twin_act(twin, brick, BK_EVENT_PRESS);
    }
}

// Returns how many bricks survey by then.
static int wait_a_while(bk_twin *twin) {
    int wait = twin->options.link == BK_LINK_PAPER ? PAPER_WAIT_US : FAST_WAIT_US;
    bk_twin_advance(twin, (twin->now + wait) / BK_US_PER_SECOND);
    int count = 0;
    for (int brick = 0; brick < twin->shape->count; brick++) {
        count += twin->nodes[brick].powered && twin->nodes[brick].core.activity == BK_SURVEYING;
    }
    return count;
}

void bk_twin_survey(bk_twin *twin) {
    twin->planned = twin->done;
    int first = 0;
    while (first < twin->shape->count - 1 && !twin->nodes[first].powered) {
        first++;
    }
    press_until_surveying(twin, first);
    for (int before = -1, count = 0; count > before; count = wait_a_while(twin)) {
        before = count;
    }
    // Pieces that it could not reach.
    for (int brick = 0; brick < twin->shape->count; brick++) {
        press_until_surveying(twin, brick);
    }
    wait_a_while(twin);
}
