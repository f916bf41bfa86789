// A first placing of the feeds, by cutting the sites in two again and again.
#include "plan/parts.h"

#include "base/numbers.h"
#include <math.h>
#include <stdlib.h>

static int along(const void *a, const void *b, void *first_axis) {
    int order = 0;
    for (int i = 0; i < 3 && !order; i++) {
        int axis = (*(int *)first_axis + i) % 3;
        order = ((const bk_site *)a)->at.at[axis] - ((const bk_site *)b)->at.at[axis];
    }
    return order;
}

void bk_sites_spread(bk_site *sites, int count, int feeds, int32_t *bricks) {
    double weight = 0, centre[3] = {0}, variance[3] = {0}, least = INFINITY;
    for (const bk_site *site = sites; site < sites + count; site++) {
        weight += site->weight;
        for (int axis = 0; axis < 3; axis++) {
            centre[axis] += site->weight * site->at.at[axis];
        }
    }
    for (const bk_site *site = sites; site < sites + count; site++) {
        double distance = 0;
        for (int axis = 0; axis < 3; axis++) {
            double gap = site->at.at[axis] - centre[axis] / weight;
            variance[axis] += site->weight * gap * gap;
            distance += gap * gap;
        }
        if (distance < least) {
            least = distance;
            *bricks = site->brick;
        }
    }
    if (feeds == 1) {
        return;
    }
    int longest = variance[1] > variance[0];
    longest = variance[2] > variance[longest] ? 2 : longest;
    qsort_r(sites, (size_t)count, sizeof *sites, along, &longest);
    int near_feeds = feeds / 2, cut = 0;
    for (double left = weight * near_feeds / feeds; cut < count && left > sites[cut].weight / 2;) {
        left -= sites[cut++].weight;
    }
    cut = bk_clamp(cut, near_feeds, count - (feeds - near_feeds));
    bk_sites_spread(sites, cut, near_feeds, bricks);
    bk_sites_spread(sites + cut, count - cut, feeds - near_feeds, bricks + near_feeds);
}
