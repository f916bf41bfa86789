// Processes that share each batch of one training run. The library knows no transport: the caller
// supplies two collective calls, as `bricks train` does from MPI. Neither returns if it fails.
#ifndef BRICKS_RANKS_H
#define BRICKS_RANKS_H

#include <bricks/train.h>

typedef struct {
    int rank, count;
    // Copies rank `from`'s bytes to every other rank.
    void (*broadcast)(void *bytes, size_t size, int from);
    // Leaves the sums over all ranks in rank 0's values.
    void (*sum)(double *values, size_t count);
} bk_ranks;

// Every rank makes the same trainer, joins, and then takes the same steps. Only rank 0's trainer
// has the model and the log, so only it validates and saves. Refuses trainers that differ.
bk_status bk_trainer_join(bk_trainer *trainer, const bk_ranks *ranks, bk_error *error);

#endif
