// A batch of runs of one float rule on the GPU: load it, advance it, and for training go back.
#ifndef BK_NCA_CUDA_GPU_H
#define BK_NCA_CUDA_GPU_H

#include "cell/rule.h"
#include "nca/assembly.h"
#include "os/team.h"
#include <bricks/device.h>

typedef struct bk_gpu bk_gpu;

typedef struct {
    int device; // must be BK_DEVICE_CUDA
    bk_rule rule;
    int stride; // between the rows of the caller's states
    bool bf16;
    bk_team *team; // for the host's share
} bk_gpu_setup;

bk_status bk_gpu_create(const bk_gpu_setup *setup, bk_gpu **gpu, bk_error *error);
void bk_gpu_free(bk_gpu *gpu);

typedef struct {
    const bk_assembly *assembly;
    float *states;       // the start, and after the last step the end; NULL starts cold
    const float *shifts; // [units], added to the biases, or NULL
    int steps, scored;
} bk_gpu_run;

typedef struct {
    const float *parameters;
    const bk_gpu_run *runs; // they must last while the batch is in use
    int count;
    int scored_channels; // the last ones
    int shares;          // 0 keeps no tape. The runs are dealt to the shares in turn.
} bk_gpu_batch;

// Takes the place of the batch before. With a tape, no messages may be lost.
bk_status bk_gpu_load(bk_gpu *gpu, const bk_gpu_batch *batch, bk_error *error);
// Advances every run to this step or its own last, in one launch. With a tape, call it once.
bk_status bk_gpu_advance(bk_gpu *gpu, int step, bk_error *error);

// A run's scored channels after each of its latest `scored` steps, [scored][bricks][channels], and
// the place for their gradient.
float *bk_gpu_outputs(const bk_gpu *gpu, int run);
float *bk_gpu_output_gradients(const bk_gpu *gpu, int run);

// Finds the gradient of each share, and of each run's biases.
bk_status bk_gpu_go_back(bk_gpu *gpu, bk_error *error);
double bk_gpu_share_norm(const bk_gpu *gpu, int share);
const float *bk_gpu_bias_gradient(const bk_gpu *gpu, int run);
// The sum of the shares' gradients, each times its scale, laid out like the parameters.
bk_status bk_gpu_add_shares(bk_gpu *gpu, const float *scales, float *gradient, bk_error *error);

#endif
