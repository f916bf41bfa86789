// What the evaluations on the CPU and on the GPU share.
#ifndef BK_NCA_JOBS_H
#define BK_NCA_JOBS_H

#include "nca/cuda/gpu.h"
#include "nca/run.h"
#include <bricks/eval.h>

enum { BK_SWAP_STEPS = 60 };

// One shape at one heading in one trial.
typedef struct {
    int shape, trial;
    uint64_t key;
    int heading;
    int working;
    int64_t brick_steps;
    int *votes;   // [classes]
    int *by_step; // [steps + 1]: the bricks that are right
    bk_status status;
} bk_job;

typedef struct {
    const bk_dataset *data;
    bk_eval_options options;
    int labels[BK_MAX_CLASSES];
    bool one_class;
    bk_engine engine;
    bk_workshop shop;
    bk_gpu *gpu; // NULL on the CPU
    const float *parameters;
    int capacity; // jobs in a batch
    bk_job jobs[BK_MAX_WEIGHED_JOBS];
    int *counts; // what the jobs' votes and by_step point into
} bk_evaluation;

static inline int bk_eval_label(const bk_evaluation *eval, int shape) {
    return eval->labels[bk_dataset_label(eval->data, shape)];
}

// What runs before a swap. The caller frees the shape.
bk_status bk_job_earlier(const bk_evaluation *eval, const bk_job *work, bk_shape **shape,
                         bk_run_options *options);

// Fills in the results of the first `count` jobs.
bk_status bk_jobs_do_on_gpu(bk_evaluation *eval, int count, bk_error *error);

#endif
