// A shape under the conditions of one run: who is silent, who fires, and which messages arrive.
#ifndef BK_NCA_ASSEMBLY_H
#define BK_NCA_ASSEMBLY_H

#include "base/random.h"
#include "shape/shape.h"
#include <bricks/run.h>

typedef struct {
    int count, working;
    int32_t (*neighbours)[BK_FACES]; // a silent brick is nobody's neighbour
    bool *silent;                    // NULL if none is; else the neighbours are a copy
    uint64_t fire_key, drop_key;
    uint64_t fire, drop; // thresholds
} bk_assembly;

bk_status bk_run_options_check(const bk_run_options *options, bk_error *error);

// Takes the seed, the fire rate, the faults and the drop. Release with bk_assembly_free either way.
bk_status bk_assembly_init(bk_assembly *assembly, const bk_shape *shape,
                           const bk_run_options *options, bk_error *error);
void bk_assembly_free(bk_assembly *assembly);

static inline bool bk_assembly_works(const bk_assembly *assembly, int brick) {
    return !assembly->silent || !assembly->silent[brick];
}

static inline bool bk_assembly_fires(const bk_assembly *assembly, int64_t step, int brick) {
    return bk_assembly_works(assembly, brick) &&
           (assembly->fire > UINT32_MAX ||
            bk_random_below_threshold(assembly->fire_key, (uint64_t)step * BK_MAX_BRICKS + brick,
                                      assembly->fire));
}

static inline bool bk_assembly_loses(const bk_assembly *assembly, int64_t step, int brick,
                                     int face) {
    uint64_t message = ((uint64_t)step * BK_MAX_BRICKS + brick) * BK_FACES + face;
    return bk_random_below_threshold(assembly->drop_key, message, assembly->drop);
}

#endif
