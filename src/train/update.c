// One update: the batch's samples, their gradients share by share, and the optimiser's step.
#include "train/trainer.h"

#include "os/clock.h"
#include "os/fail.h"
#include "train/ranks.h"
#include <math.h>
#include <string.h>

enum { SUM_JOBS = 16 };

// The robust recipe's limit on the gradient of one rollout's loss.
#define MOST_NORM 20.0

static void prepare_share(void *context, int index, int worker) {
    (void)worker;
    bk_trainer *trainer = context;
    bk_share *share = &trainer->shares[index];
    uint64_t key = bk_random_key(bk_random_key(trainer->options.seed, BK_UPDATE_STREAM),
                                 (uint64_t)trainer->totals.updates);
    for (int place = index; place < trainer->options.batch && !share->status;
         place += trainer->share_count) {
        bk_sample *sample = &trainer->samples[place];
        share->status = bk_pool_sample(&trainer->pool, key, place, sample, &share->error);
        if (trainer->pool.targets) {
            size_t units = bk_rule_units(&trainer->model->rule);
            float *shifts = trainer->shifts + 2 * units * place;
            bk_coder_forward(&trainer->coder, trainer->optimiser.weights, sample->rollout.label,
                             shifts);
            sample->rollout.shifts = shifts;
            sample->rollout.shift_gradient = shifts + units;
        }
    }
}

static void backprop_share(void *context, int index, int worker) {
    bk_trainer *trainer = context;
    bk_share *share = &trainer->shares[index];
    bk_tape *tape = trainer->tapes[worker];
    unsigned mode = bk_denormals_flush();
    share->loss = 0;
    for (int place = index; place < trainer->options.batch && !share->status;
         place += trainer->share_count) {
        share->status =
            bk_backprop(tape, &trainer->samples[place].rollout, &share->loss, &share->error);
    }
    bk_tape_collect(tape, share->gradient);
    share->norm = bk_norm(share->gradient, bk_rule_parameters(&trainer->model->rule));
    bk_denormals_restore(mode);
}

static void find_coder_gradient(const bk_trainer *trainer) {
    const bk_optimiser *optimiser = &trainer->optimiser;
    size_t count = optimiser->extras.parameters;
    memset(optimiser->gradient + optimiser->count - count, 0, count * sizeof(float));
    for (int place = 0; count && place < trainer->options.batch; place++) {
        const bk_rollout *rollout = &trainer->samples[place].rollout;
        bk_coder_backward(&trainer->coder, optimiser->weights, rollout->label,
                          rollout->shift_gradient,
                          trainer->shares[place % trainer->share_count].scale, optimiser->gradient);
    }
}

// The first job is the coder's, and each of the others a part of the rule's.
static void add_shares(void *context, int job, int worker) {
    (void)worker;
    const bk_trainer *trainer = context;
    if (job == 0) {
        find_coder_gradient(trainer);
        return;
    }
    size_t all = bk_rule_parameters(&trainer->model->rule);
    size_t first = all * (job - 1) / SUM_JOBS;
    size_t count = all * job / SUM_JOBS - first;
    double *restrict sum = memset(trainer->sums + first, 0, count * sizeof *sum);
    for (const bk_share *share = trainer->shares; share < trainer->shares + trainer->share_count;
         share++) {
        const float *gradient = share->gradient + first;
        float scale = share->scale;
        for (size_t i = 0; share->rank == trainer->ranks.rank && i < count; i++) {
            sum[i] += scale * gradient[i];
        }
    }
}

static void pack_matrix(void *context, int job, int worker) {
    (void)worker;
    bk_trainer *trainer = context;
    bk_engine_pack(&trainer->engine, trainer->optimiser.weights, BK_MATRICES - 1 - job);
}

void bk_trainer_repack(bk_trainer *trainer) {
    bk_team_run(trainer->team, BK_MATRICES, pack_matrix, trainer);
}

static bk_status first_failure(const bk_trainer *trainer, bk_error *error) {
    for (const bk_share *share = trainer->shares; share < trainer->shares + trainer->share_count;
         share++) {
        if (share->status != BK_OK) {
            const bk_dataset *data = trainer->supply.data;
            return BK_FAIL(error, share->status, "%s: %s",
                           data ? bk_dataset_source(data) : "generated shapes",
                           share->error.message);
        }
    }
    return BK_OK;
}

static bk_status find_gradient(bk_trainer *trainer, double *loss, bk_error *error) {
    bk_team_run(trainer->team, trainer->share_count, prepare_share, trainer);
    BK_TRY(first_failure(trainer, error));
    int64_t work[BK_MAX_SHARES] = {0};
    for (int place = 0; place < trainer->options.batch; place++) {
        const bk_sample *sample = &trainer->samples[place];
        int64_t brick_steps = (int64_t)sample->assembly.count * sample->rollout.steps;
        work[place % trainer->share_count] += brick_steps * (int64_t)(sample->assembly.fire >> 24);
        trainer->totals.brick_steps += (double)brick_steps;
    }
    bk_ranks_deal(trainer, work);
    bk_team_run_weighed(trainer->team, trainer->share_count, work, backprop_share, trainer);
    BK_TRY(bk_ranks_exchange(trainer, error));
    BK_TRY(first_failure(trainer, error));
    // One rollout that turns chaotic must not drown the rest of the batch.
    double limit = bk_is_robust(&trainer->options) ? MOST_NORM / trainer->share_count : INFINITY;
    *loss = 0;
    for (bk_share *share = trainer->shares; share < trainer->shares + trainer->share_count;
         share++) {
        if (!isfinite(share->loss + share->norm)) {
            return BK_FAIL(
                error, BK_ERROR_NUMERIC,
                "the loss or its gradient is not finite at update %.0f; try a lower learning rate",
                trainer->totals.updates + 1);
        }
        share->scale = share->norm > limit ? (float)(limit / share->norm) : 1;
        *loss += share->loss;
    }
    bk_team_run(trainer->team, 1 + SUM_JOBS, add_shares, trainer);
    bk_ranks_sum(trainer);
    for (size_t i = 0, count = bk_rule_parameters(&trainer->model->rule); i < count; i++) {
        trainer->optimiser.gradient[i] = (float)trainer->sums[i];
    }
    return BK_OK;
}

bk_status bk_trainer_step(bk_trainer *trainer, bk_error *error) {
    double start = bk_clock_seconds();
    double loss;
    BK_TRY(find_gradient(trainer, &loss, error));
    bk_totals *totals = &trainer->totals;
    trainer->model->updates = (int64_t)++totals->updates;
    if (trainer->ranks.rank == 0) {
        bk_optimiser_step(&trainer->optimiser, trainer->model->updates, trainer->team,
                          trainer->model->parameters);
    }
    bk_ranks_follow(trainer);
    if (!isfinite(bk_norm(trainer->optimiser.weights, trainer->optimiser.count))) {
        return BK_FAIL(error, BK_ERROR_NUMERIC,
                       "the weights are not finite after update %.0f; try a lower learning rate",
                       totals->updates);
    }
    bk_trainer_repack(trainer);
    totals->loss_sum += loss;
    totals->loss_count++;
    totals->seconds += bk_clock_seconds() - start;
    return BK_OK;
}
