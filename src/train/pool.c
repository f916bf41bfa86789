#include "train/pool.h"

#include "base/numbers.h"
#include "nca/run.h"
#include "os/fail.h"
#include "train/episode.h"
#include <stdlib.h>

enum { ENTRIES_PER_PLACE = 8, PAPER_GRID = BK_PAPER_SIDE * BK_PAPER_SIDE * BK_PAPER_SIDE };
enum { SCORED_STEPS = 8 };

#define RESTART_CHANCE 0.15
#define SWAP_CHANCE 0.55
#define FAULT_CHANCE 0.3
#define MOST_FAULTS 0.2
#define SLOW_CHANCE 0.5

bk_status bk_pool_init(bk_pool *pool, const bk_supply *supply, const bk_engine *engine,
                       const bk_dataset *targets, bk_error *error) {
    int count = supply->options->batch * ENTRIES_PER_PLACE;
    *pool = (bk_pool){supply, engine, targets, count, calloc(count, sizeof(bk_entry))};
    return pool->entries ? BK_OK : BK_FAIL_MEMORY(error);
}

void bk_entry_empty(bk_entry *entry) {
    bk_shape_free(entry->shape);
    free(entry->states);
    *entry = (bk_entry){0};
}

void bk_pool_free(bk_pool *pool) {
    for (int i = 0; pool->entries && i < pool->count; i++) {
        bk_entry_empty(&pool->entries[i]);
    }
    free(pool->entries);
}

void bk_sample_free(bk_sample *sample) {
    bk_assembly_free(&sample->assembly);
    free(sample->labels);
    free(sample->signs);
    *sample = (bk_sample){0};
}

bk_status bk_entry_start_cold(const bk_pool *pool, bk_entry *entry, bk_error *error) {
    entry->states = bk_words_allocate((size_t)entry->shape->count * pool->engine->row);
    if (!entry->states) {
        return BK_FAIL_MEMORY(error);
    }
    bk_engine_start_states(pool->engine, entry->states, entry->shape->count);
    return BK_OK;
}

bk_status bk_pool_fill(const bk_pool *pool, bk_entry *entry, uint64_t key, bk_error *error) {
    bk_entry_empty(entry);
    entry->key = key;
    BK_TRY(bk_supply_draw(pool->supply, key, &entry->shape, &entry->label, error));
    return bk_entry_start_cold(pool, entry, error);
}

static bk_status swap_shape(const bk_pool *pool, bk_entry *entry, uint64_t key, bk_error *error) {
    bk_entry earlier = *entry;
    *entry = (bk_entry){0};
    bk_status status = bk_pool_fill(pool, entry, key, error);
    if (status == BK_OK) {
        status = bk_states_inherit(entry->shape, entry->states, earlier.shape, earlier.states,
                                   pool->engine->row, NULL, error);
    }
    bk_entry_empty(&earlier);
    return status;
}

static bk_status choose_entry(const bk_pool *pool, bk_random *random, int place, bk_entry **chosen,
                              bk_error *error) {
    const bk_train_options *options = pool->supply->options;
    bool lasting = bk_uses(options, BK_PART_POOL) && (pool->targets || place % 2 == 0);
    int own = lasting ? bk_random_int(random, 0, ENTRIES_PER_PLACE - 1) : 0;
    bk_entry *entry = *chosen = &pool->entries[place * ENTRIES_PER_PLACE + own];
    if (pool->targets) {
        return bk_episode_advance(pool, entry, random, error);
    }
    uint64_t key = bk_random_next(random);
    if (!lasting || !entry->shape || bk_random_chance(random, RESTART_CHANCE)) {
        return bk_pool_fill(pool, entry, key, error);
    }
    if (bk_uses(options, BK_PART_SWAPS) && bk_random_chance(random, SWAP_CHANCE)) {
        return swap_shape(pool, entry, key, error);
    }
    return BK_OK;
}

// An entry keeps its faults for as long as it keeps its shape; its firing is new every time.
static bk_status set_conditions(const bk_train_options *options, const bk_entry *entry,
                                bk_random *random, bk_assembly *assembly, bk_error *error) {
    bk_random lasting = bk_random_stream(entry->key, 1);
    bk_run_options run = {bk_random_next(&lasting), .fire_rate = bk_is_robust(options) ? 1 : 0.5};
    if (bk_uses(options, BK_PART_FAULTS) && bk_random_chance(&lasting, FAULT_CHANCE)) {
        run.faults = bk_random_real(&lasting, 0, MOST_FAULTS);
    }
    if (bk_uses(options, BK_PART_FIRING) && bk_random_chance(random, SLOW_CHANCE)) {
        run.fire_rate = bk_random_real(random, 0.5, 1);
    }
    BK_TRY(bk_assembly_init(assembly, entry->shape, &run, error));
    assembly->fire_key = bk_random_next(random);
    return BK_OK;
}

bk_status bk_pool_sample(const bk_pool *pool, uint64_t key, int place, bk_sample *sample,
                         bk_error *error) {
    const bk_train_options *options = pool->supply->options;
    bk_random random = bk_random_stream(key, place + 1);
    bk_entry *entry;
    bk_sample_free(sample);
    BK_TRY(choose_entry(pool, &random, place, &entry, error));
    BK_TRY(set_conditions(options, entry, &random, &sample->assembly, error));
    bk_rollout *rollout = &sample->rollout;
    *rollout = (bk_rollout){&sample->assembly, entry->states, entry->label, options->steps};
    bk_steps usual = bk_recipe_steps(options);
    if (bk_is_robust(options)) {
        rollout->steps =
            rollout->steps ? rollout->steps : bk_random_int(&random, usual.least, usual.most);
        rollout->scored = bk_min(rollout->steps, SCORED_STEPS);
        rollout->weight = 1.0 / options->batch / sample->assembly.working / rollout->scored;
        rollout->agreement = bk_uses(options, BK_PART_AGREEMENT);
    } else {
        bk_random whole_batch = bk_random_stream(key, 0);
        rollout->steps =
            rollout->steps ? rollout->steps : bk_random_int(&whole_batch, usual.least, usual.most);
        rollout->scored = 1;
        rollout->weight = 1.0 / options->batch / PAPER_GRID;
    }
    return pool->targets ? bk_episode_mark(pool, entry, sample, error) : BK_OK;
}
