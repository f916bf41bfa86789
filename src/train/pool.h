// The shapes of a batch, and the states that they start from.
//
// Each place in the batch owns a few entries of the pool. Some places always start cold. The others
// go on from where an entry stopped, on its shape or on a new one, which is what teaches a rule to
// stay right and to change its mind.
#ifndef BK_TRAIN_POOL_H
#define BK_TRAIN_POOL_H

#include "train/backprop.h"
#include "train/supply.h"

// All words, so that a checkpoint keeps them as one tensor. See episode.h.
typedef struct {
    int32_t offset[3];     // of the target in the shape's grid
    int32_t waiting, left; // rollouts until it grows, and until it ends
    int32_t free;          // whether it grows wrong bricks too
} bk_episode;

typedef struct {
    uint64_t key;    // for a classifier, decides the shape and its faults
    bk_shape *shape; // NULL while the entry is empty
    int label;       // for repair, the target
    bk_word *states;
    bk_episode episode;
} bk_entry;

typedef struct {
    const bk_supply *supply;
    const bk_engine *engine;
    const bk_dataset *targets; // NULL for a classifier
    int count;
    bk_entry *entries;
} bk_pool;

typedef struct {
    bk_assembly assembly;
    bk_rollout rollout;
    uint8_t *labels;
    float *signs;
} bk_sample;

void bk_sample_free(bk_sample *sample);

// Release with bk_pool_free either way.
bk_status bk_pool_init(bk_pool *pool, const bk_supply *supply, const bk_engine *engine,
                       const bk_dataset *targets, bk_error *error);
void bk_pool_free(bk_pool *pool);

void bk_entry_empty(bk_entry *entry);
// Gives the entry's shape its first states.
bk_status bk_entry_start_cold(const bk_pool *pool, bk_entry *entry, bk_error *error);
// Gives an entry the shape of a key, with cold states.
bk_status bk_pool_fill(const bk_pool *pool, bk_entry *entry, uint64_t key, bk_error *error);

// Prepares one place of the update that `key` stands for, in place of the sample before. Threads
// may prepare different places at once.
bk_status bk_pool_sample(const bk_pool *pool, uint64_t key, int place, bk_sample *sample,
                         bk_error *error);

#endif
