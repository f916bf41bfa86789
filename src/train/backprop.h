// One rollout forward, kept on a tape, and its gradient back through time.
#ifndef BK_TRAIN_BACKPROP_H
#define BK_TRAIN_BACKPROP_H

#include "nca/block.h"

#define BK_MAX_TAPE_BYTES ((size_t)8 << 30)

// The loss is summed over the working bricks and the last `scored` steps; see loss.h.
typedef struct {
    const bk_assembly *assembly; // which loses no messages
    bk_word *states;             // [bricks][engine's row]: the start, and afterwards the end
    int label;
    int steps, scored;
    double weight, agreement;
    // For repair; each may be NULL.
    const uint8_t *labels; // [bricks], in place of `label`
    const float *signs;    // [bricks][channels], in place of any label
    const float *shifts;   // [units], added to the biases
    float *shift_gradient; // [units], filled in
} bk_rollout;

// One thread's memory. It grows to fit the largest rollout.
typedef struct bk_tape bk_tape;

// The engine needs its backward matrices. NULL if there is no memory.
bk_tape *bk_tape_create(const bk_engine *engine);
void bk_tape_free(bk_tape *tape);

// Adds to `loss` and to the gradient that the tape holds.
bk_status bk_backprop(bk_tape *tape, const bk_rollout *rollout, double *loss, bk_error *error);
// Hands the gradient over, laid out like the parameters, and starts again from zero.
void bk_tape_collect(bk_tape *tape, float *gradient);

#endif
