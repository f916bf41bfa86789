#include "nca/block.h"

#include "base/numbers.h"
#include <string.h>

enum { WANTED_ROWS = 128 };

int bk_block_count(const bk_assembly *assembly) {
    int firing = (int)(assembly->count * assembly->fire >> 32);
    return bk_max(bk_divide_up(firing, WANTED_ROWS),
                  bk_divide_up(assembly->count, BK_BLOCK_BRICKS));
}

// The lists are written without branches: an entry is always stored, and kept by counting it.
void bk_block_plan(bk_block *block, const bk_assembly *assembly, int index, int64_t step,
                   bool holds) {
    const bk_assembly a = *assembly;
    int64_t blocks = bk_block_count(&a);
    int first = block->first = (int)(a.count * (int64_t)index / blocks);
    int end = block->end = (int)(a.count * (int64_t)(index + 1) / blocks);
    int rows = 0;
    for (int brick = first; brick < end; brick++) {
        block->bricks[rows] = brick;
        rows += bk_assembly_fires(&a, step, brick);
    }
    block->rows = rows;
    for (int face = 0; face < BK_FACES; face++) {
        int32_t *hearers = block->faces[face].rows;
        int32_t *senders = block->faces[face].senders;
        int count = 0;
        for (int row = 0; row < rows; row++) {
            int32_t sender = a.neighbours[block->bricks[row]][face];
            hearers[count] = row;
            senders[count] = sender;
            count += sender != BK_NO_BRICK;
        }
        if (a.drop) {
            int kept = 0;
            for (int i = 0; i < count; i++) {
                int brick = block->bricks[hearers[i]];
                hearers[kept] = hearers[i];
                senders[kept] = holds ? brick * BK_FACES + face : senders[i];
                kept += holds || !bk_assembly_loses(&a, step, brick, face);
            }
            count = kept;
        }
        block->faces[face].count = count;
    }
}

bk_word *bk_block_allocate_sums(const bk_engine *engine) {
    return bk_words_allocate((size_t)BK_BLOCK_BRICKS * bk_max(engine->row, engine->wide));
}

void bk_block_advance(const bk_engine *engine, const bk_block *block,
                      const bk_block_buffers *buffers) {
    const bk_kernels *kernels = engine->kernels;
    bk_word *sums = buffers->sums;
    bk_product product = bk_packed_product(&engine->forward[BK_SELF], block->rows,
                                           buffers->messages, engine->row_words, sums);
    product.from = block->bricks;
    kernels->product(&product);
    for (int face = 0; face < BK_FACES; face++) {
        product = bk_packed_product(&engine->forward[face], block->faces[face].count,
                                    buffers->heard, engine->row_words, sums);
        product.from = block->faces[face].senders;
        product.to = block->faces[face].rows;
        product.accumulate = true;
        kernels->product(&product);
    }
    for (int layer = 0; layer < 2; layer++) {
        kernels->rectify(&engine->finish[layer], sums, block->rows, buffers->activations[layer]);
        product = bk_packed_product(&engine->forward[BK_MIX + layer], block->rows,
                                    buffers->activations[layer], engine->wide_words, sums);
        kernels->product(&product);
    }
    size_t first = block->first;
    size_t count = (block->end - first) * engine->row;
    bk_word *states = buffers->states + first * engine->row;
    bool states_are_sent = buffers->states == buffers->next_messages;
    if (states_are_sent) {
        memcpy(states, buffers->messages + first * engine->row, count * sizeof *states);
    }
    kernels->advance(&engine->finish[2], sums, block->bricks, block->rows, buffers->states,
                     buffers->slopes);
    if (!states_are_sent) {
        kernels->narrow(states, count, buffers->next_messages + first * engine->row_words);
    }
}
