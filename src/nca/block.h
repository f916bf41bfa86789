// One step of a run of neighbouring bricks, few enough for their sums to stay in the cache.
// Running and training both go through here.
#ifndef BK_NCA_BLOCK_H
#define BK_NCA_BLOCK_H

#include "nca/assembly.h"
#include "nca/engine.h"

enum { BK_BLOCK_BRICKS = 256 };

// The bricks that fire are the block's rows. Each face lists only the rows that hear something on
// it, so empty faces cost no arithmetic.
typedef struct {
    int first, end; // bricks
    int rows;
    int32_t bricks[BK_BLOCK_BRICKS + 1];
    struct {
        int count;
        int32_t rows[BK_BLOCK_BRICKS + 1], senders[BK_BLOCK_BRICKS + 1];
    } faces[BK_FACES];
} bk_block;

int bk_block_count(const bk_assembly *assembly);
// With `holds`, a face always hears: its sender is the row brick * BK_FACES + face of what is held.
void bk_block_plan(bk_block *block, const bk_assembly *assembly, int index, int64_t step,
                   bool holds);

typedef struct {
    const bk_word *messages; // every brick's narrow state before the step
    const bk_word *heard;    // what the senders index: the messages, or what is held
    bk_word *states;         // changed in place; in fp32 they may be `next_messages`
    bk_word *next_messages;
    bk_word *sums;           // [BK_BLOCK_BRICKS][the larger of row and wide]
    bk_word *activations[2]; // narrow, [rows][wide]
    bk_word *slopes;         // narrow, [rows][row], or NULL
} bk_block_buffers;

bk_word *bk_block_allocate_sums(const bk_engine *engine);
void bk_block_advance(const bk_engine *engine, const bk_block *block,
                      const bk_block_buffers *buffers);

// A product of `rows` rows of `x` with a packed matrix, into rows of sums.
static inline bk_product bk_packed_product(const bk_packed *matrix, int rows, const bk_word *x,
                                           int x_stride, bk_word *sums) {
    return (bk_product){.rows = rows,
                        .words = matrix->words,
                        .columns = matrix->columns,
                        .x = x,
                        .x_stride = x_stride,
                        .x_step = 1,
                        .w = matrix->weights,
                        .bias = matrix->bias,
                        .y = sums,
                        .y_stride = matrix->columns};
}

#endif
