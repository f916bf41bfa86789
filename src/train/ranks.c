#include "train/ranks.h"

#include "os/fail.h"
#include <stdlib.h>
#include <string.h>

static uint64_t fingerprint_of(const bk_trainer *trainer) {
    const bk_train_options *o = &trainer->options;
    const uint64_t parts[] = {trainer->supply.fingerprint,
                              trainer->optimiser.count,
                              o->seed,
                              o->batch,
                              o->steps,
                              o->without,
                              o->recipe,
                              (uint64_t)(o->generated * 1e9),
                              (uint64_t)trainer->supply.count,
                              (uint64_t)trainer->totals.updates};
    uint64_t print = 0;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        print = bk_random_key(print, parts[i]);
    }
    return print;
}

bk_status bk_trainer_join(bk_trainer *trainer, const bk_ranks *ranks, bk_error *error) {
    if (ranks->rank < 0 || ranks->rank >= ranks->count) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "there is no rank %d of %d", ranks->rank,
                       ranks->count);
    }
    if (ranks->count > trainer->share_count) {
        return BK_FAIL(
            error, BK_ERROR_ARGUMENT,
            "%d ranks need a batch of at least as many, not %d, and the limit is %d ranks",
            ranks->count, trainer->options.batch, BK_MAX_SHARES);
    }
    bool same = true;
    for (int rank = 0; rank < ranks->count; rank++) {
        uint64_t print = fingerprint_of(trainer);
        ranks->broadcast(&print, sizeof print, rank);
        same &= print == fingerprint_of(trainer);
    }
    if (!same) {
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "the ranks differ in their shapes, settings or checkpoint");
    }
    trainer->ranks = *ranks;
    return BK_OK;
}

// The heaviest share first, each to the rank with least so far.
void bk_ranks_deal(bk_trainer *trainer, int64_t *work) {
    int64_t loads[BK_MAX_SHARES] = {0};
    bool dealt[BK_MAX_SHARES] = {false};
    for (int turn = 0; trainer->ranks.count > 1 && turn < trainer->share_count; turn++) {
        int share = -1, rank = 0;
        for (int i = 0; i < trainer->share_count; i++) {
            share = !dealt[i] && (share < 0 || work[i] > work[share]) ? i : share;
        }
        for (int i = 1; i < trainer->ranks.count; i++) {
            rank = loads[i] < loads[rank] ? i : rank;
        }
        dealt[share] = true;
        loads[rank] += work[share];
        trainer->shares[share].rank = rank;
        work[share] = rank == trainer->ranks.rank ? work[share] : 0;
    }
}

// One walk over a rank's results measures, packs or unpacks them.
typedef struct {
    uint8_t *bytes; // NULL to measure
    size_t size;
    bool unpack;
} parcel;

static void carry(parcel *in, void *value, size_t size) {
    if (in->bytes) {
        memcpy(in->unpack ? value : in->bytes + in->size, in->unpack ? in->bytes + in->size : value,
               size);
    }
    in->size += size;
}

// States travel without their padding, which differs between instruction sets.
static void carry_results(bk_trainer *trainer, int rank, parcel *in) {
    const bk_engine *engine = &trainer->engine;
    bool lasting = bk_uses(&trainer->options, BK_PART_POOL);
    for (int place = 0; place < trainer->options.batch; place++) {
        bk_share *share = &trainer->shares[place % trainer->share_count];
        const bk_rollout *rollout = &trainer->samples[place].rollout;
        if (share->rank != rank) {
            continue;
        }
        if (place < trainer->share_count) {
            carry(in, &share->loss, sizeof share->loss);
            carry(in, &share->norm, sizeof share->norm);
            carry(in, &share->status, sizeof share->status);
            carry(in, &share->error, sizeof share->error);
        }
        if (rollout->shift_gradient) {
            carry(in, rollout->shift_gradient, bk_rule_units(&engine->rule) * sizeof(float));
        }
        for (size_t brick = 0; lasting && brick < (size_t)rollout->assembly->count; brick++) {
            carry(in, rollout->states + brick * engine->row, engine->rule.channels * sizeof(float));
        }
    }
}

bk_status bk_ranks_exchange(bk_trainer *trainer, bk_error *error) {
    const bk_ranks *ranks = &trainer->ranks;
    for (int rank = 0; ranks->count > 1 && rank < ranks->count; rank++) {
        parcel measure = {0};
        carry_results(trainer, rank, &measure);
        uint8_t *bytes = malloc(measure.size + 1);
        if (!bytes) {
            return BK_FAIL_MEMORY(error);
        }
        if (rank == ranks->rank) {
            carry_results(trainer, rank, &(parcel){bytes});
        }
        ranks->broadcast(bytes, measure.size, rank);
        if (rank != ranks->rank) {
            carry_results(trainer, rank, &(parcel){bytes, .unpack = true});
        }
        free(bytes);
    }
    return BK_OK;
}

void bk_ranks_sum(const bk_trainer *trainer) {
    if (trainer->ranks.count > 1) {
        trainer->ranks.sum(trainer->sums, bk_rule_parameters(&trainer->engine.rule));
    }
}

void bk_ranks_follow(const bk_trainer *trainer) {
    if (trainer->ranks.count > 1) {
        trainer->ranks.broadcast(trainer->optimiser.weights,
                                 trainer->optimiser.count * sizeof(float), 0);
    }
}
