// The gradient of one matrix: the sum, over rows, of each input times each output's gradient. Rows
// are collected over blocks and steps, so that the sums are read and written seldom.
#ifndef BK_TRAIN_OUTER_H
#define BK_TRAIN_OUTER_H

#include "nca/engine.h"

typedef struct {
    const bk_engine *engine;
    int matrix;
    int inputs, input_columns, columns;
    int words; // collected so far; a word holds one column of one or two rows
    bk_word *x, *dy;
    bk_word *sums; // [inputs][columns], then the bias's [columns]
} bk_outer;

// Release with bk_outer_free either way.
bool bk_outer_init(bk_outer *outer, const bk_engine *engine, int matrix);
void bk_outer_free(bk_outer *outer);

// Narrow rows; `from` is NULL for 0, 1, 2, ...
typedef struct {
    const bk_word *words;
    int stride;
    const int32_t *from;
} bk_rows;

// At most BK_BLOCK_BRICKS rows.
void bk_outer_add(bk_outer *outer, bk_rows x, bk_rows dy, int rows);
// The sums so far for the biases of a matrix that has them.
const float *bk_outer_biases(bk_outer *outer);
// Moves the sums to their place in a flat gradient, and starts again from zero.
void bk_outer_collect(bk_outer *outer, float *gradient);

#endif
