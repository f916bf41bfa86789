#include "plan/network.h"

#include "os/fail.h"
#include <math.h>
#include <stdlib.h>

enum { VECTORS = 6 };

bk_status bk_network_create(const bk_shape *shape, const int32_t *members, int count,
                            const int32_t *place, bk_network *network, bk_error *error) {
    size_t nodes = 2 * (size_t)count;
    *network = (bk_network){count, calloc((size_t)count, sizeof *network->links),
                            calloc(VECTORS * nodes, sizeof *network->supply)};
    if (!network->links || !network->supply) {
        return BK_FAIL_MEMORY(error);
    }
    network->drop = network->supply + nodes;
    network->work = network->drop + nodes;
    for (int brick = 0; brick < count; brick++) {
        for (int face = 0; face < BK_FACES; face++) {
            int other = shape->neighbours[members[brick]][face];
            network->links[brick][face] =
                other == BK_NO_BRICK ? bk_network_node(brick, face)
                                     : bk_network_node(place[other], bk_face_opposite(face));
        }
    }
    return BK_OK;
}

void bk_network_free(bk_network *network) {
    free(network->links);
    free(network->supply);
}

// The current that each node must give up for the drops to be `x`. Returns its product with `x`.
static double apply(const bk_network *network, const double *restrict x, double *restrict amps) {
    double product = 0;
    for (int base = 0, top = 1; base < 2 * network->bricks; base += 2, top += 2) {
        const int32_t *to = network->links[base / 2];
        amps[base] = (6 + network->supply[base]) * x[base] - (x[top] + x[to[0]]) -
                     (x[to[1]] + x[to[2]]) - (x[to[3]] + x[to[BK_FACE_DOWN]]);
        amps[top] = (2 + network->supply[top]) * x[top] - (x[base] + x[to[BK_FACE_UP]]);
        product += amps[base] * x[base] + amps[top] * x[top];
    }
    return product;
}

// Conjugate gradients, scaled by the diagonal.
void bk_network_solve(bk_network *network, double draw, double tolerance) {
    int nodes = 2 * network->bricks;
    double *restrict drop = network->drop, *restrict residual = network->work;
    double *restrict scale = residual + nodes, *restrict path = scale + nodes;
    double *restrict applied = path + nodes;
    for (int node = 0; node < nodes; node++) {
        scale[node] = 1 + network->supply[node];
    }
    for (int brick = 0; brick < network->bricks; brick++) {
        for (int face = 0; face < BK_FACES; face++) {
            int node = bk_network_node(brick, face);
            scale[node] += network->links[brick][face] != node;
        }
    }
    apply(network, drop, applied);
    double size = 0;
    for (int node = 0; node < nodes; node++) {
        scale[node] = 1 / scale[node];
        residual[node] = (node & 1) * draw - applied[node];
        path[node] = scale[node] * residual[node];
        size += path[node] * residual[node];
    }
    double enough = tolerance * tolerance * draw * draw * network->bricks;
    for (int sweep = 0; size > enough && sweep < 10 * nodes; sweep++, network->sweeps++) {
        double step = size / apply(network, path, applied), sums[2] = {0};
        for (int pair = 0; pair < nodes; pair += 2) {
            for (int half = 0, node = pair; half < 2; half++, node++) {
                drop[node] += step * path[node];
                residual[node] -= step * applied[node];
                sums[half] += scale[node] * residual[node] * residual[node];
            }
        }
        double kept = (sums[0] + sums[1]) / size;
        size *= kept;
        for (int node = 0; node < nodes; node++) {
            path[node] = scale[node] * residual[node] + kept * path[node];
        }
    }
    network->sweeps += 4; // what setting up and judging a solution cost
}

double bk_network_most_amps(const bk_network *network, int brick) {
    const double *drop = network->drop;
    double most = fabs(drop[2 * brick] - drop[2 * brick + 1]);
    for (int face = 0; face < BK_FACES; face++) {
        double amps = fabs(drop[bk_network_node(brick, face)] - drop[network->links[brick][face]]);
        most = amps > most ? amps : most;
    }
    return most;
}
