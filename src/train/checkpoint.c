// A checkpoint is a safetensors file with all that the next update depends on. docs/training.md
// gives the format.
#include "train/trainer.h"

#include "base/numbers.h"
#include "model/safetensors.h"
#include "os/fail.h"
#include "os/file.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FORMAT_VERSION = 1, RECORD_FIELDS = sizeof(bk_train_record) / sizeof(double) };
enum { KEYS, FINGERPRINT, TOTALS, LOG, WEIGHTS, MODEL, MEAN, SQUARE, STATES, CLASSIFIER_TENSORS };
enum { TARGETS = CLASSIFIER_TENSORS, EPISODES, POINTS, TENSORS };

static const size_t max_bytes = (size_t)16 << 30;

// The pool without its padding, which differs between instruction sets.
typedef struct {
    uint64_t (*keys)[2]; // an entry's key, and its number of bricks; 0 if it is empty
    size_t bricks;
    float *states;
    // A repair episode cannot be made again from a key.
    int32_t *targets;
    bk_episode *episodes;
    bk_point *points;
} flat_pool;

static void free_flat(flat_pool *flat) {
    free(flat->keys);
    free(flat->states);
    free(flat->targets);
    free(flat->episodes);
    free(flat->points);
}

static int list_tensors(bk_trainer *trainer, const flat_pool *pool, bk_tensor list[TENSORS]) {
    const bk_optimiser *optimiser = &trainer->optimiser;
    const bk_tensor tensors[TENSORS] = {
        [KEYS] = {"pool.keys", BK_I64, 2, {trainer->pool.count, 2}, pool->keys},
        [FINGERPRINT] = {"data.fingerprint", BK_I64, 1, {1}, &trainer->supply.fingerprint},
        [TOTALS] = {"totals", BK_F64, 1, {sizeof(bk_totals) / sizeof(double)}, &trainer->totals},
        [LOG] = {"log", BK_F64, 2, {trainer->records, RECORD_FIELDS}, trainer->log},
        [WEIGHTS] = {"weights", BK_F32, 1, {optimiser->count}, optimiser->weights},
        [MODEL] = {"model", BK_F32, 1, {optimiser->count}, trainer->model->parameters},
        [MEAN] = {"gradient.mean", BK_F32, 1, {optimiser->count}, optimiser->mean},
        [SQUARE] = {"gradient.square", BK_F32, 1, {optimiser->count}, optimiser->square},
        [STATES] =
            {"pool.states", BK_F32, 2, {pool->bricks, optimiser->rule.channels}, pool->states},
        [TARGETS] = {"pool.targets", BK_I32, 1, {trainer->pool.count}, pool->targets},
        [EPISODES] = {"pool.episodes",
                      BK_I32,
                      2,
                      {trainer->pool.count, sizeof(bk_episode) / sizeof(int32_t)},
                      pool->episodes},
        [POINTS] = {"pool.points", BK_I32, 2, {pool->bricks, 3}, pool->points},
    };
    memcpy(list, tensors, sizeof tensors);
    return trainer->pool.targets ? TENSORS : CLASSIFIER_TENSORS;
}

static bk_status allocate_states(const bk_pool *pool, flat_pool *flat, bk_error *error) {
    for (int i = 0; i < pool->count; i++) {
        flat->bricks += flat->keys[i][1];
    }
    flat->states = calloc(flat->bricks + 1, pool->engine->rule.channels * sizeof(float));
    flat->targets = calloc(pool->count, sizeof *flat->targets);
    flat->episodes = calloc(pool->count, sizeof *flat->episodes);
    flat->points = calloc(flat->bricks + 1, sizeof *flat->points);
    return flat->states && flat->targets && flat->episodes && flat->points ? BK_OK
                                                                           : BK_FAIL_MEMORY(error);
}

static void copy_states(const bk_pool *pool, const flat_pool *flat, bool into_pool) {
    size_t channels = pool->engine->rule.channels;
    float *kept = flat->states;
    for (int i = 0; i < pool->count; i++) {
        for (size_t brick = 0; brick < flat->keys[i][1]; brick++, kept += channels) {
            float *live = (float *)pool->entries[i].states + brick * pool->engine->row;
            memcpy(into_pool ? live : kept, into_pool ? kept : live, channels * sizeof(float));
        }
    }
}

static void keep_episodes(const bk_pool *pool, const flat_pool *flat) {
    bk_point *points = flat->points;
    for (int i = 0; i < pool->count; points += flat->keys[i++][1]) {
        if (pool->entries[i].shape) {
            flat->targets[i] = pool->entries[i].label;
            flat->episodes[i] = pool->entries[i].episode;
            memcpy(points, pool->entries[i].shape->points, flat->keys[i][1] * sizeof *points);
        }
    }
}

static bk_status restore_episode(const bk_pool *pool, const flat_pool *flat, int index,
                                 const bk_point *points, bk_error *error) {
    bk_entry *entry = &pool->entries[index];
    *entry = (bk_entry){.label = flat->targets[index], .episode = flat->episodes[index]};
    size_t count = flat->keys[index][1];
    bool sound = entry->label >= 0 && entry->label < bk_dataset_count(pool->targets) &&
                 entry->episode.left >= entry->episode.waiting && entry->episode.waiting >= 0;
    int32_t grid[3] = {0};
    for (int axis = 0; axis < 3; axis++) {
        sound = sound && (uint32_t)entry->episode.offset[axis] < BK_MAX_SIDE;
        for (size_t i = 0; sound && i < count; i++) {
            sound = (uint32_t)points[i].at[axis] < BK_MAX_SIDE;
            grid[axis] = sound ? bk_max(grid[axis], points[i].at[axis] + 1) : 0;
        }
    }
    if (!sound) {
        return BK_FAIL(error, BK_ERROR_INPUT, "its pool is damaged");
    }
    BK_TRY(bk_shape_in_grid(points, count, grid, &entry->shape, error));
    return bk_entry_start_cold(pool, entry, error);
}

bk_status bk_trainer_save(const bk_trainer *trainer, const char *checkpoint, bk_error *error) {
    const bk_pool *pool = &trainer->pool;
    flat_pool flat = {calloc(pool->count, sizeof *flat.keys)};
    for (int i = 0; flat.keys && bk_uses(&trainer->options, BK_PART_POOL) && i < pool->count; i++) {
        flat.keys[i][0] = pool->entries[i].key;
        flat.keys[i][1] = pool->entries[i].shape ? pool->entries[i].shape->count : 0;
    }
    bk_status status = flat.keys ? allocate_states(pool, &flat, error) : BK_FAIL_MEMORY(error);
    if (status == BK_OK) {
        copy_states(pool, &flat, false);
        keep_episodes(pool, &flat);
        bk_tensor tensors[TENSORS];
        int count = list_tensors((bk_trainer *)trainer, &flat, tensors);
        json_t *metadata = json_pack(
            "{ss si so si}", "bricks", "checkpoint", "format_version", FORMAT_VERSION, "settings",
            bk_recipe_to_json(&trainer->options), "records", trainer->records);
        status = bk_safetensors_write(checkpoint, metadata, tensors, count, error);
        json_decref(metadata);
    }
    free_flat(&flat);
    return status;
}

// If the keys now give other shapes, as after a change to the generator, the pool starts cold.
static bk_status refill_pool(const bk_pool *pool, const flat_pool *flat, bk_error *error) {
    bool same = true;
    const bk_point *points = flat->points;
    for (int i = 0; i < pool->count; points += flat->keys[i++][1]) {
        if (flat->keys[i][1]) {
            BK_TRY(pool->targets ? restore_episode(pool, flat, i, points, error)
                                 : bk_pool_fill(pool, &pool->entries[i], flat->keys[i][0], error));
            same = same && flat->keys[i][1] == (uint64_t)pool->entries[i].shape->count;
        }
    }
    if (same) {
        copy_states(pool, flat, true);
    }
    return BK_OK;
}

static bk_status read_state(const bk_safetensors *file, bk_trainer *trainer, flat_pool *flat,
                            bk_error *error) {
    size_t most_records = file->size / sizeof(bk_train_record);
    double records;
    BK_TRY(bk_safetensors_number(file, "records", 0, (double)most_records, &records, error));
    trainer->records = (int)records;
    trainer->log = calloc(trainer->records + 1, sizeof *trainer->log);
    flat->keys = calloc(trainer->pool.count, sizeof *flat->keys);
    if (!trainer->log || !flat->keys) {
        return BK_FAIL_MEMORY(error);
    }
    uint64_t fingerprint = trainer->supply.fingerprint;
    bk_tensor tensors[TENSORS];
    list_tensors(trainer, flat, tensors);
    BK_TRY(bk_safetensors_read(file, &tensors[FINGERPRINT], 1, error));
    if (fingerprint != trainer->supply.fingerprint) {
        return BK_FAIL(error, BK_ERROR_INPUT, "was trained on other shapes than these");
    }
    BK_TRY(bk_safetensors_read(file, tensors, STATES, error));
    const bk_totals *totals = &trainer->totals;
    bool sound = totals->updates >= 0 && totals->updates < 1e15 && totals->brick_steps >= 0 &&
                 totals->brick_steps < 9e18 &&
                 isfinite(totals->seconds + totals->loss_sum + totals->loss_count);
    size_t room = file->size / sizeof(float) / trainer->model->rule.channels;
    for (int i = 0; sound && i < trainer->pool.count; i++) {
        sound = flat->keys[i][1] <= room;
        room -= flat->keys[i][1];
    }
    if (!sound) {
        return BK_FAIL(error, BK_ERROR_INPUT, "is cut off, or its counts are damaged");
    }
    BK_TRY(bk_model_check(trainer->model, error));
    trainer->model->updates = (int64_t)totals->updates;
    bk_trainer_repack(trainer);
    BK_TRY(allocate_states(&trainer->pool, flat, error));
    int count = list_tensors(trainer, flat, tensors);
    BK_TRY(bk_safetensors_read(file, &tensors[STATES], count - STATES, error));
    return refill_pool(&trainer->pool, flat, error);
}

static bk_status resume_from(const bk_safetensors *file, const bk_dataset *data,
                             bk_train_options options, bk_trainer **trainer, bk_error *error) {
    BK_TRY(bk_safetensors_expect(file, "checkpoint", FORMAT_VERSION, error));
    json_t *settings = bk_safetensors_json(file, "settings");
    bk_status status = bk_recipe_adopt(&options, settings, error);
    json_decref(settings);
    BK_TRY(status);
    // Settings that the file is too small for must not cost memory before they are refused.
    if ((size_t)options.width * (options.width + options.hidden) * sizeof(float) > file->size) {
        return BK_FAIL(error, BK_ERROR_INPUT, "is cut off");
    }
    BK_TRY(bk_trainer_create(data, &options, trainer, error));
    flat_pool flat = {0};
    status = read_state(file, *trainer, &flat, error);
    free_flat(&flat);
    return status;
}

bk_status bk_trainer_resume(const bk_dataset *data, const bk_train_options *options,
                            const char *checkpoint, bk_trainer **trainer, bk_error *error) {
    bk_bytes bytes;
    BK_TRY(bk_file_read(checkpoint, max_bytes, &bytes, error));
    bk_safetensors file;
    bk_trainer *made = NULL;
    bk_status status = bk_safetensors_open(bytes.data, bytes.size, &file, error);
    if (status == BK_OK) {
        status = resume_from(&file, data, options ? *options : bk_train_defaults(), &made, error);
    }
    bk_safetensors_close(&file);
    free(bytes.data);
    if (status != BK_OK) {
        bk_trainer_free(made);
        return bk_error_in(error, status, checkpoint);
    }
    *trainer = made;
    return BK_OK;
}
