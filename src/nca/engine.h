// A model's parameters, laid out for one set of kernels.
#ifndef BK_NCA_ENGINE_H
#define BK_NCA_ENGINE_H

#include "kernel/kernel.h"
#include "model/model.h"

typedef struct {
    int words, columns;
    bk_word *weights; // [words][columns]
    bk_word *bias;    // [columns], or NULL
} bk_packed;

typedef struct {
    const bk_kernels *kernels;
    bk_rule rule;
    bk_task task;
    int row, wide;             // the channels and the width, in whole vectors
    int row_words, wide_words; // the same as narrow values, in words
    bk_packed forward[BK_MATRICES];
    bk_packed backward[BK_MATRICES]; // transposed; only for training
    bk_finish finish[3];             // by layer
    bk_word *storage;
} bk_engine;

// NULL `kernels` picks the best for running the model. Release with bk_engine_free either way.
bk_status bk_engine_init(bk_engine *engine, const bk_model *model, const bk_kernels *kernels,
                         bool backward, bk_error *error);
void bk_engine_free(bk_engine *engine);

// Takes in new values of one float matrix and its bias.
void bk_engine_pack(bk_engine *engine, const float *parameters, int which);

// The engine gives the last layer a column for alpha, so that its sums line up with the state.
static inline int bk_first_column(int matrix) {
    return matrix == BK_OUT;
}

// Rows of wide states.
void bk_engine_start_states(const bk_engine *engine, bk_word *states, int count);
// One row as floats, in the float rule's units.
void bk_engine_read_state(const bk_engine *engine, const bk_word *state, float *values);

#endif
