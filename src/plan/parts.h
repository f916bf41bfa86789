// The parts of a plan.
#ifndef BK_PLAN_PARTS_H
#define BK_PLAN_PARTS_H

#include "plan/network.h"
#include <bricks/plan.h>

// Both take the options from the plan.
bk_status bk_plan_power(const bk_shape *shape, bk_plan *plan, bk_error *error);
bk_status bk_plan_weak_bricks(const bk_shape *shape, const bk_model *model, bk_plan *plan,
                              bk_error *error);

// A place for a feed.
typedef struct {
    bk_point at;
    int brick, face; // in the piece's network
    double weight;   // its share of the current if every site had a feed
} bk_site;

// Adds the feeds of one piece to the plan, which has room for one at each site. Their bricks are
// those of the network. `share` is the piece's part of the shape, and so of the time to search.
bk_status bk_plan_feeds(bk_network *network, bk_site *sites, int count, double share, bk_plan *plan,
                        bk_error *error);

// Picks `feeds` sites that each stand for an equal weight of those around them. It reorders the
// sites, and gives the bricks of the chosen ones.
void bk_sites_spread(bk_site *sites, int count, int feeds, int32_t *bricks);

#endif
