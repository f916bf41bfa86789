#include "train/backprop_gpu.h"

#include "base/numbers.h"
#include "os/fail.h"
#include "train/loss.h"
#include <stdlib.h>
#include <string.h>

typedef struct {
    bk_gpu *gpu;
    const bk_gpu_update *update;
    int channels; // that are scored
    int scored;   // the most steps that are, in any rollout
    bk_gpu_run *runs;
    double *losses; // [samples][scored]
} scoring;

static void score_step(void *context, int job, int worker) {
    (void)worker;
    const scoring *all = context;
    int index = job / all->scored, position = job % all->scored;
    const bk_rollout *rollout = &all->update->samples[index].rollout;
    if (position < rollout->scored) {
        size_t first = (size_t)position * rollout->assembly->count * all->channels;
        unsigned mode = bk_denormals_flush();
        all->losses[job] =
            bk_loss(all->update->rule, rollout, bk_gpu_outputs(all->gpu, index) + first,
                    all->channels, bk_gpu_output_gradients(all->gpu, index) + first);
        bk_denormals_restore(mode);
    }
}

static void collect(const scoring *all) {
    const bk_gpu_update *update = all->update;
    for (int share = 0; share < update->share_count; share++) {
        update->shares[share].loss = 0;
        update->shares[share].norm = bk_gpu_share_norm(all->gpu, share);
    }
    for (int index = 0; index < update->count; index++) {
        for (int position = 0; position < all->scored; position++) {
            update->shares[index % update->share_count].loss +=
                all->losses[index * all->scored + position];
        }
        float *gradient = update->samples[index].rollout.shift_gradient;
        if (gradient) {
            memcpy(gradient, bk_gpu_bias_gradient(all->gpu, index),
                   bk_rule_units(update->rule) * sizeof *gradient);
        }
    }
}

static bk_status go_both_ways(scoring *all, bk_team *team, bk_error *error) {
    const bk_gpu_update *update = all->update;
    for (int index = 0; index < update->count; index++) {
        const bk_rollout *rollout = &update->samples[index].rollout;
        all->runs[index] = (bk_gpu_run){rollout->assembly, (float *)rollout->states,
                                        rollout->shifts, rollout->steps, rollout->scored};
    }
    bk_gpu_batch batch = {update->parameters, all->runs, update->count, all->channels,
                          update->share_count};
    BK_TRY(bk_gpu_load(all->gpu, &batch, error));
    BK_TRY(bk_gpu_advance(all->gpu, BK_MAX_TRAIN_STEPS, error));
    bk_team_run(team, update->count * all->scored, score_step, all);
    BK_TRY(bk_gpu_go_back(all->gpu, error));
    collect(all);
    return BK_OK;
}

bk_status bk_backprop_on_gpu(bk_gpu *gpu, bk_team *team, const bk_gpu_update *update,
                             bk_error *error) {
    scoring all = {gpu, update, bk_loss_channels(update->rule, &update->samples[0].rollout), 1};
    for (int index = 0; index < update->count; index++) {
        all.scored = bk_max(all.scored, update->samples[index].rollout.scored);
    }
    all.runs = calloc(update->count, sizeof *all.runs);
    all.losses = calloc(update->count, all.scored * sizeof *all.losses);
    bk_status status =
        all.runs && all.losses ? go_both_ways(&all, team, error) : BK_FAIL_MEMORY(error);
    free(all.runs);
    free(all.losses);
    return status;
}

bk_status bk_shares_add_on_gpu(bk_gpu *gpu, const bk_share *shares, int count, float *gradient,
                               bk_error *error) {
    float scales[BK_MAX_SHARES];
    for (int share = 0; share < count; share++) {
        scales[share] = shares[share].scale;
    }
    return bk_gpu_add_shares(gpu, scales, gradient, error);
}
