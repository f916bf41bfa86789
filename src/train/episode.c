#include "train/episode.h"

#include "base/numbers.h"
#include "cell/asks.h"
#include "nca/run.h"
#include "os/fail.h"
#include "shape/damage.h"
#include <stdlib.h>

enum { PLACE_BITS = 8 }; // for each axis
// In rollouts. A third of the lesions go on to be mended.
enum { MOST_WAIT = 4, MOST_REGROWTH = 24, MOST_MENDING = 6, MOST_WHEN_WHOLE = 4 };

#define SEED_CHANCE 0.25
#define PLACE_WEIGHT 0.12F // beside 1 for a face
#define INTACT_CHANCE 0.1
#define SECOND_CUT_CHANCE 0.2
#define OFF_CENTRE_CHANCE 0.25
#define FREE_CHANCE 0.5
#define HELP_CHANCE 0.5
#define RETRY_CHANCE 0.5
#define WARM_CUT_CHANCE 0.5

static const bk_shape *target_of(const bk_pool *pool, const bk_entry *entry) {
    return bk_dataset_shape(pool->targets, entry->label);
}

static bk_status draw_cut(const bk_shape *shape, bk_random *random, bk_shape **rest,
                          bk_error *error) {
    return bk_shape_cut(shape, bk_cut_draw(shape, random), rest, error);
}

// Most seeds start in the middle. A small one fits its target in many places, and the rule then
// does best to take the middle.
static bk_status draw_seed(const bk_shape *target, bk_random *random, bk_shape **seed,
                           bk_error *error) {
    if (bk_random_chance(random, OFF_CENTRE_CHANCE)) {
        int first = bk_random_int(random, 0, target->count - 1);
        return bk_shape_seed(target, first, bk_random_real(random, 0.3, 0.9), seed, error);
    }
    return bk_shape_seed(target, bk_shape_central_brick(target), bk_random_real(random, 0.05, 0.3),
                         seed, error);
}

static bk_status draw_damage(const bk_shape *target, bool robust, bk_random *random,
                             bk_episode *episode, bk_shape **shape, bk_error *error) {
    if (!robust) {
        return draw_cut(target, random, shape, error);
    }
    episode->waiting = bk_random_int(random, 1, MOST_WAIT);
    episode->free = bk_random_chance(random, FREE_CHANCE);
    if (bk_random_chance(random, SEED_CHANCE)) {
        episode->left = episode->waiting + bk_random_int(random, 0, MOST_REGROWTH);
        return draw_seed(target, random, shape, error);
    }
    episode->left =
        episode->waiting + bk_max(0, bk_random_int(random, -2 * MOST_MENDING, MOST_MENDING));
    if (bk_random_chance(random, INTACT_CHANCE)) {
        return bk_shape_turn(target, 0, false, shape, error);
    }
    BK_TRY(draw_cut(target, random, shape, error));
    if (!bk_random_chance(random, SECOND_CUT_CHANCE)) {
        return BK_OK;
    }
    bk_shape *once = *shape;
    *shape = NULL;
    bk_status status = draw_cut(once, random, shape, error);
    bk_shape_free(once);
    return status;
}

static bk_status begin(const bk_pool *pool, bk_entry *entry, bool retry, bk_random *random,
                       bk_error *error) {
    int target =
        retry ? entry->label : bk_random_int(random, 0, bk_dataset_count(pool->targets) - 1);
    bk_entry_empty(entry);
    entry->label = target;
    BK_TRY(draw_damage(target_of(pool, entry), bk_is_robust(pool->supply->options), random,
                       &entry->episode, &entry->shape, error));
    return bk_entry_start_cold(pool, entry, error);
}

// Cuts a whole shape again, or grows one that is not. The bricks that stay keep their states.
static bk_status reshape(const bk_pool *pool, bk_entry *entry, const uint8_t *asks,
                         bk_random *random, bk_error *error) {
    bk_entry earlier = *entry;
    entry->shape = NULL;
    entry->states = NULL;
    int32_t moved[3] = {0};
    bk_status status = asks ? bk_shape_grow(earlier.shape, asks, &entry->shape, moved, error)
                            : draw_cut(earlier.shape, random, &entry->shape, error);
    status = status ? status : bk_entry_start_cold(pool, entry, error);
    if (status == BK_OK) {
        status = bk_states_inherit(entry->shape, entry->states, earlier.shape, earlier.states,
                                   pool->engine->row, moved, error);
    }
    for (int axis = 0; axis < 3; axis++) {
        entry->episode.offset[axis] += moved[axis];
    }
    bk_entry_empty(&earlier);
    return status;
}

static bk_status go_on(const bk_pool *pool, bk_entry *entry, uint8_t *asks, uint8_t *damaged,
                       bk_random *random, bk_error *error) {
    bk_episode *episode = &entry->episode;
    const bk_shape *shape = entry->shape, *target = target_of(pool, entry);
    bk_states_asks(pool->engine, &(bk_assembly){shape->count, shape->count, shape->neighbours},
                   entry->states, asks);
    int shared = bk_shape_damaged_faces(shape, target, episode->offset, damaged);
    bool free = episode->free && bk_uses(pool->supply->options, BK_PART_GROWTH);
    bool wrong = shared < shape->count;
    for (int brick = 0; brick < shape->count; brick++) {
        wrong |= asks[brick] != damaged[brick];
        // A brick that the rule overlooks comes a little later, so that growth never sticks.
        bool helped = damaged[brick] && bk_random_chance(random, HELP_CHANCE);
        asks[brick] =
            (asks[brick] & (free ? UINT8_MAX : damaged[brick])) | (helped ? damaged[brick] : 0);
    }
    // Little is learned from a runaway.
    bool overgrown = shape->count - shared > bk_max(4, shared / 8);
    if (episode->left-- <= 0 || overgrown) {
        return begin(pool, entry, wrong && bk_random_chance(random, RETRY_CHANCE), random, error);
    }
    if (shared < target->count) {
        return reshape(pool, entry, asks, random, error);
    }
    episode->left = bk_min(episode->left, MOST_WHEN_WHOLE);
    return bk_random_chance(random, WARM_CUT_CHANCE) ? reshape(pool, entry, NULL, random, error)
                                                     : BK_OK;
}

bk_status bk_episode_advance(const bk_pool *pool, bk_entry *entry, bk_random *random,
                             bk_error *error) {
    if (!entry->shape || !bk_uses(pool->supply->options, BK_PART_POOL)) {
        return begin(pool, entry, false, random, error);
    }
    if (entry->episode.waiting > 0) {
        entry->episode.waiting--;
        entry->episode.left--;
        return BK_OK;
    }
    uint8_t *masks = calloc(2, entry->shape->count);
    bk_status status = masks ? go_on(pool, entry, masks, masks + entry->shape->count, random, error)
                             : BK_FAIL_MEMORY(error);
    free(masks);
    return status;
}

// A Johnson counter for each axis: a step along it moves every bit on by one channel, and any
// stretch of it is the AND of two bits, so a rule soon learns both to pass it on and to use it.
static void mark_place(const bk_rule *rule, bk_point point, const int32_t offset[3], float *signs) {
    int bits = bk_min(PLACE_BITS, (bk_min(rule->sent, bk_rule_first_class(rule)) - 1) / 3);

    for (int axis = 0; axis < 3; axis++) {
        for (int bit = 0; bit < bits; bit++) {
            int turn = (point.at[axis] - offset[axis] - bit) % (2 * bits);
            signs[1 + axis * bits + bit] =
                (turn + 2 * bits) % (2 * bits) < bits ? PLACE_WEIGHT : -PLACE_WEIGHT;
        }
    }
}

bk_status bk_episode_mark(const bk_pool *pool, const bk_entry *entry, bk_sample *sample,
                          bk_error *error) {
    const bk_train_options *options = pool->supply->options;
    const bk_rule *rule = &pool->engine->rule;
    const bk_shape *shape = entry->shape;
    bool robust = bk_is_robust(options);
    uint8_t *faces = sample->labels = malloc(shape->count);
    sample->signs = robust ? calloc(shape->count, rule->channels * sizeof(float)) : NULL;
    if (!faces || (robust && !sample->signs)) {
        return BK_FAIL_MEMORY(error);
    }
    bk_shape_damaged_faces(shape, target_of(pool, entry), entry->episode.offset, faces);
    for (int brick = 0; brick < shape->count && robust; brick++) {
        float *signs = sample->signs + (size_t)brick * rule->channels;
        unsigned empty = bk_empty_faces(shape->neighbours[brick]);
        for (int face = 0; face < BK_FACES; face++) {
            signs[bk_rule_first_class(rule) + face] =
                faces[brick] >> face & 1 ? 1 : -(float)(empty >> face & 1);
        }
        if (bk_uses(options, BK_PART_PLACES)) {
            mark_place(rule, shape->points[brick], entry->episode.offset, signs);
        }
    }
    for (int brick = 0; brick < shape->count && !robust; brick++) {
        faces[brick] = bk_damage_label(faces[brick]);
    }
    sample->rollout.signs = sample->signs;
    sample->rollout.labels = robust ? NULL : sample->labels;
    return BK_OK;
}
