#include "nca/assembly.h"

#include "os/fail.h"
#include <stdlib.h>

enum { FIRE_STREAM, DROP_STREAM, FAULT_STREAM };

bk_run_options bk_run_defaults(void) {
    return (bk_run_options){.fire_rate = 1};
}

bk_status bk_run_options_check(const bk_run_options *options, bk_error *error) {
    if (!(options->fire_rate >= 0 && options->fire_rate <= 1 && options->drop >= 0 &&
          options->drop <= 1)) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "the fire rate and the drop are from 0 to 1");
    }
    if (!(options->faults >= 0 && options->faults < 1)) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT,
                       "the faults are at least 0 and below 1, so that a brick is left working");
    }
    if (options->threads < 0 || options->threads > BK_MAX_THREADS) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "the threads are from 0 to %d", BK_MAX_THREADS);
    }
    return BK_OK;
}

bk_status bk_assembly_init(bk_assembly *assembly, const bk_shape *shape,
                           const bk_run_options *options, bk_error *error) {
    int count = shape->count;
    // The nudge makes 0.29 of 100 bricks 29, as it was meant.
    int faults = (int)(options->faults * count * (1 + 1e-12));
    faults -= faults == count;
    *assembly = (bk_assembly){
        .count = count,
        .working = count - faults,
        .neighbours = shape->neighbours,
        .fire_key = bk_random_key(options->seed, FIRE_STREAM),
        .drop_key = bk_random_key(options->seed, DROP_STREAM),
        .fire = bk_random_threshold(options->fire_rate),
        .drop = bk_random_threshold(options->drop),
    };
    if (!faults) {
        return BK_OK;
    }
    bool *silent = calloc(count, sizeof *silent);
    int32_t(*neighbours)[BK_FACES] = calloc(count, sizeof *neighbours);
    if (!silent || !neighbours) {
        free(silent);
        free(neighbours);
        return BK_FAIL_MEMORY(error);
    }
    bk_random random = bk_random_stream(options->seed, FAULT_STREAM);
    for (int brick = 0; brick < count; brick++) {
        silent[brick] = bk_random_int(&random, 1, count - brick) <= faults;
        faults -= silent[brick];
    }
    for (int brick = 0; brick < count; brick++) {
        for (int face = 0; face < BK_FACES; face++) {
            int32_t other = shape->neighbours[brick][face];
            neighbours[brick][face] = other == BK_NO_BRICK || silent[other] ? BK_NO_BRICK : other;
        }
    }
    assembly->silent = silent;
    assembly->neighbours = neighbours;
    return BK_OK;
}

void bk_assembly_free(bk_assembly *assembly) {
    if (assembly->silent) {
        free(assembly->silent);
        free(assembly->neighbours);
    }
    *assembly = (bk_assembly){0};
}
