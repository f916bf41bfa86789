// The shapes of a batch, and the states that they start from.
//
// Each place in the batch owns a few entries of the pool. Some places always start cold. The others
// go on from where an entry stopped, on its shape or on a new one, which is what teaches a rule to
// stay right and to change its mind.
#ifndef BK_TRAIN_POOL_H
#define BK_TRAIN_POOL_H

#include "train/backprop.h"
#include "train/supply.h"

typedef struct {
    uint64_t key;    // decides the shape and its faults
    bk_shape *shape; // NULL while the entry is empty
    int label;
    bk_word *states;
} bk_entry;

typedef struct {
    const bk_supply *supply;
    const bk_engine *engine;
    int count;
    bk_entry *entries;
} bk_pool;

typedef struct {
    bk_assembly assembly;
    bk_rollout rollout;
} bk_sample;

// Release with bk_pool_free either way.
bk_status bk_pool_init(bk_pool *pool, const bk_supply *supply, const bk_engine *engine,
                       bk_error *error);
void bk_pool_free(bk_pool *pool);

// Gives an entry the shape of a key, with cold states.
bk_status bk_pool_fill(const bk_pool *pool, bk_entry *entry, uint64_t key, bk_error *error);

// Prepares one place of the update that `key` stands for, in place of the sample before. Threads
// may prepare different places at once.
bk_status bk_pool_sample(const bk_pool *pool, uint64_t key, int place, bk_sample *sample,
                         bk_error *error);

#endif
