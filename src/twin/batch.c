#include "twin/batch.h"

#include "nca/block.h"
#include "os/fail.h"
#include <stdlib.h>

// Few enough rows for the first-level cache. The kernels are laid out for one rule at a time: the
// first that comes, and then any that is asked for this often in a row.
enum { ROWS = 64, MISSES_TO_SWITCH = 16, MOST_WORDS = BK_IMAGE_MAX_CHANNELS, DONE = 0 };

struct bk_batch {
    bk_engine engine; // without storage while there is none
    uint32_t tag;
    int misses;
    uint64_t ticket;
    bk_block block;
    bk_brick *bricks[ROWS];
    int heard_rows;
    bk_word *memory, *states, *messages, *heard, *wide, *sums, *activations;
    bk_scratch scratch;
};

bk_status bk_batch_create(bk_batch **batch, bk_error *error) {
    const bk_kernels *kernels;
    BK_TRY(bk_kernels_pick(BK_INTEGER, &kernels, error));
    const size_t rows = (size_t)ROWS * MOST_WORDS, layer = (size_t)ROWS * BK_IMAGE_MAX_WIDTH;
    bk_batch *made = calloc(1, sizeof *made);
    bk_word *memory = bk_words_allocate((2 + BK_FACES) * rows + MOST_WORDS + 2 * layer);
    if (!made || !memory) {
        free(made);
        free(memory);
        return BK_FAIL_MEMORY(error);
    }
    made->memory = made->states = memory;
    made->messages = made->states + rows;
    made->heard = made->messages + rows;
    made->wide = made->heard + BK_FACES * rows;
    made->sums = made->wide + MOST_WORDS;
    made->activations = made->sums + layer;
    made->misses = MISSES_TO_SWITCH;
    made->ticket = DONE + 1;
    *batch = made;
    return BK_OK;
}

void bk_batch_free(bk_batch *batch) {
    if (batch) {
        bk_engine_free(&batch->engine);
        free(batch->memory);
        free(batch);
    }
}

void bk_batch_flush(bk_batch *batch) {
    bk_block *block = &batch->block;
    if (!block->rows) {
        return;
    }
    // The block spans no bricks, so no messages are made.
    bk_block_buffers buffers = {batch->messages, batch->heard,
                                batch->states,   batch->messages,
                                batch->sums,     {batch->activations, batch->activations}};
    bk_block_advance(&batch->engine, block, &buffers);
    for (int row = 0, channels = batch->engine.rule.channels; row < block->rows; row++) {
        const bk_word *state = batch->states + row * batch->engine.row;
        int16_t *kept = batch->bricks[row]->state.integers;
        for (int c = 0; c < channels; c++) {
            kept[c] = (int16_t)state[c];
        }
    }
    block->rows = batch->heard_rows = 0;
    for (int face = 0; face < BK_FACES; face++) {
        block->faces[face].count = 0;
    }
    batch->ticket++;
}

void bk_batch_await(bk_batch *batch, uint64_t ticket) {
    if (ticket == batch->ticket) {
        bk_batch_flush(batch);
    }
}

static bool is_laid_out_for(bk_batch *batch, const bk_image *image) {
    if (batch->engine.storage && batch->tag == image->tag) {
        batch->misses = 0;
        return true;
    }
    if (++batch->misses < MISSES_TO_SWITCH) {
        return false;
    }
    bk_batch_flush(batch);
    bk_engine_free(&batch->engine);
    batch->tag = image->tag;
    batch->misses = 0;
    bk_model model = {.rule = image->rule, .integer = image->integer};
    return bk_engine_init(&batch->engine, &model, NULL, false, NULL) == BK_OK;
}

static void add_heard(bk_batch *batch, int face, const int8_t *message) {
    const bk_engine *engine = &batch->engine;
    bk_word *wide = batch->wide;
    for (int c = 0, sent = engine->rule.sent; c < sent; c++) {
        wide[c] = (uint32_t)(message[c] * (1 << BK_MESSAGE_SHIFT));
    }
    engine->kernels->narrow(wide, engine->row,
                            batch->heard + batch->heard_rows * engine->row_words);
    int at = batch->block.faces[face].count++;
    batch->block.faces[face].rows[at] = batch->block.rows;
    batch->block.faces[face].senders[at] = batch->heard_rows++;
}

uint64_t bk_batch_add(bk_batch *batch, bk_brick *brick) {
    const bk_image *image = &brick->program.image;
    if (!image->integer.weights || !is_laid_out_for(batch, image)) {
        bk_brick_compute(brick, &batch->scratch);
        return DONE;
    }
    if (batch->block.rows == ROWS) {
        bk_batch_flush(batch);
    }
    const bk_engine *engine = &batch->engine;
    int row = batch->block.rows;
    bk_word *state = batch->states + row * engine->row;
    for (int c = 0, channels = engine->rule.channels; c < channels; c++) {
        state[c] = (uint32_t)brick->state.integers[c];
    }
    engine->kernels->narrow(state, engine->row, batch->messages + row * engine->row_words);
    const bk_message *heard[BK_FACES];
    bk_brick_inputs(brick, heard);
    for (int face = 0; face < BK_FACES; face++) {
        if (heard[face]) {
            add_heard(batch, face, heard[face]->integers);
        }
    }
    batch->bricks[row] = brick;
    batch->block.bricks[row] = row;
    batch->block.rows++;
    return batch->ticket;
}
