// bk_backprop for a whole batch on the GPU. The loss stays on the host, between the two passes.
#ifndef BK_TRAIN_BACKPROP_GPU_H
#define BK_TRAIN_BACKPROP_GPU_H

#include "nca/cuda/gpu.h"
#include "train/trainer.h"

// All the rollouts must score the same channels. Sample i belongs to share i % share_count.
typedef struct {
    const bk_rule *rule;
    const float *parameters;
    const bk_sample *samples;
    int count;
    bk_share *shares;
    int share_count;
} bk_gpu_update;

// Moves the states, and fills in the shifts' gradients and each share's loss and norm. The shares'
// gradients stay on the GPU.
bk_status bk_backprop_on_gpu(bk_gpu *gpu, bk_team *team, const bk_gpu_update *update,
                             bk_error *error);
// Their sum, each times its share's scale.
bk_status bk_shares_add_on_gpu(bk_gpu *gpu, const bk_share *shares, int count, float *gradient,
                               bk_error *error);

#endif
