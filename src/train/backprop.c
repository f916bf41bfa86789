#include "train/backprop.h"

#include "os/fail.h"
#include "train/loss.h"
#include "train/outer.h"
#include <stdlib.h>
#include <string.h>

struct bk_tape {
    const bk_engine *engine;
    bk_outer outers[BK_MATRICES];
    bk_block block;
    bk_word *sums;
    bk_word *biases;    // the three layers', with a rollout's shifts
    bk_word *narrow[2]; // a block's gradients, layer by layer in turn

    bk_word *memory; // for one rollout; what follows lies in it
    size_t capacity;
    bk_word *messages;     // [steps + 1][bricks][row], narrow
    float *loss_gradient;  // [scored][bricks][the loss's channels]
    float *after, *before; // [bricks][row]: the states' gradient on both sides of a step
    bk_word *top;          // of a stack of each block's activations and slopes
};

bk_tape *bk_tape_create(const bk_engine *engine) {
    bk_tape *tape = calloc(1, sizeof *tape);
    if (!tape) {
        return NULL;
    }
    tape->engine = engine;
    tape->sums = bk_block_allocate_sums(engine);
    tape->narrow[0] = bk_block_allocate_sums(engine);
    tape->narrow[1] = bk_block_allocate_sums(engine);
    tape->biases = bk_words_allocate(2 * (size_t)engine->wide + engine->row);
    bool allocated = tape->biases && tape->sums && tape->narrow[0] && tape->narrow[1];
    for (int matrix = 0; matrix < BK_MATRICES && allocated; matrix++) {
        allocated = bk_outer_init(&tape->outers[matrix], engine, matrix);
    }
    if (!allocated) {
        bk_tape_free(tape);
        return NULL;
    }
    return tape;
}

void bk_tape_free(bk_tape *tape) {
    if (!tape) {
        return;
    }
    for (int matrix = 0; matrix < BK_MATRICES; matrix++) {
        bk_outer_free(&tape->outers[matrix]);
    }
    free(tape->sums);
    free(tape->biases);
    free(tape->narrow[0]);
    free(tape->narrow[1]);
    free(tape->memory);
    free(tape);
}

void bk_tape_collect(bk_tape *tape, float *gradient) {
    for (int matrix = 0; matrix < BK_MATRICES; matrix++) {
        bk_outer_collect(&tape->outers[matrix], gradient);
    }
}

static size_t words_per_row(const bk_engine *engine) {
    return 2 * (size_t)engine->wide_words + engine->row_words;
}

// There is room for every brick to fire. Pages that stay untouched cost nothing.
static bk_status make_room(bk_tape *tape, const bk_rollout *rollout, bk_error *error) {
    enum { LINE = 16 }; // words
    const bk_engine *engine = tape->engine;
    size_t bricks = rollout->assembly->count;
    size_t sizes[] = {bricks * engine->row, bricks * engine->row,
                      bricks * (rollout->steps + 1) * engine->row_words,
                      bricks * rollout->scored * bk_loss_channels(&engine->rule, rollout),
                      bricks * rollout->steps * words_per_row(engine)};
    size_t starts[6] = {0};
    for (int i = 0; i < 5; i++) {
        starts[i + 1] = starts[i] + (sizes[i] + LINE - 1) / LINE * LINE;
    }
    size_t bytes = starts[5] * sizeof(bk_word);
    if (bytes > BK_MAX_TAPE_BYTES) {
        return BK_FAIL(error, BK_ERROR_LIMIT,
                       "%d steps of a shape of %zu bricks need more than the limit of %zu GiB; fit "
                       "the shapes to a smaller size, or take fewer steps",
                       rollout->steps, bricks, BK_MAX_TAPE_BYTES >> 30);
    }
    if (bytes > tape->capacity) {
        free(tape->memory);
        tape->memory = aligned_alloc(LINE * sizeof(bk_word), bytes);
        tape->capacity = tape->memory ? bytes : 0;
    }
    if (!tape->memory) {
        return BK_FAIL_MEMORY(error);
    }
    tape->after = (float *)tape->memory;
    tape->before = (float *)tape->memory + starts[1];
    tape->messages = tape->memory + starts[2];
    tape->loss_gradient = (float *)tape->memory + starts[3];
    tape->top = tape->memory + starts[4];
    return BK_OK;
}

// Where the planned block of a step keeps its values, from the top of the stack up.
static bk_block_buffers buffers_at_top(const bk_tape *tape, const bk_rollout *rollout, int step) {
    size_t step_words = (size_t)rollout->assembly->count * tape->engine->row_words;
    size_t layer_words = (size_t)tape->block.rows * tape->engine->wide_words;
    bk_word *messages = tape->messages + step * step_words;
    return (bk_block_buffers){.messages = messages,
                              .heard = messages,
                              .states = rollout->states,
                              .next_messages = messages + step_words,
                              .sums = tape->sums,
                              .activations = {tape->top, tape->top + layer_words},
                              .slopes = tape->top + 2 * layer_words};
}

// NULL for a step that is not scored.
static float *loss_gradient_of(const bk_tape *tape, const bk_rollout *rollout, int step) {
    size_t size = (size_t)rollout->assembly->count * bk_loss_channels(&tape->engine->rule, rollout);
    int position = step - (rollout->steps - rollout->scored);
    return position < 0 ? NULL : tape->loss_gradient + position * size;
}

// The same weights, with the tape's own biases.
static bk_engine shifted_engine(const bk_tape *tape, const float *shifts) {
    bk_engine engine = *tape->engine;
    for (int which = BK_SELF; shifts && which < BK_MATRICES; which++) {
        bk_matrix m = bk_rule_matrix(&engine.rule, which);
        bk_packed *packed = &engine.forward[which];
        packed->bias = memcpy(tape->biases + (size_t)(which - BK_SELF) * engine.wide, packed->bias,
                              packed->columns * sizeof(bk_word));
        for (int o = 0; o < m.outputs; o++) {
            ((float *)packed->bias)[bk_first_column(which) + o] += shifts[m.first_unit + o];
        }
    }
    return engine;
}

static double forward(bk_tape *tape, const bk_rollout *rollout) {
    const bk_engine shifted = shifted_engine(tape, rollout->shifts), *engine = &shifted;
    const bk_assembly *assembly = rollout->assembly;
    engine->kernels->narrow(rollout->states, (size_t)assembly->count * engine->row, tape->messages);
    const float *scored = (const float *)rollout->states + engine->rule.channels -
                          bk_loss_channels(&engine->rule, rollout);
    double loss = 0;
    for (int step = 0; step < rollout->steps; step++) {
        for (int index = 0; index < bk_block_count(assembly); index++) {
            bk_block_plan(&tape->block, assembly, index, step, false);
            bk_block_buffers buffers = buffers_at_top(tape, rollout, step);
            bk_block_advance(engine, &tape->block, &buffers);
            tape->top += tape->block.rows * words_per_row(engine);
        }
        float *gradient = loss_gradient_of(tape, rollout, step);
        loss += gradient ? bk_loss(&engine->rule, rollout, scored, engine->row, gradient) : 0;
    }
    return loss;
}

// bk_block_advance, backwards.
static void retreat_block(bk_tape *tape, const bk_block_buffers *kept) {
    const bk_engine *engine = tape->engine;
    const bk_kernels *kernels = engine->kernels;
    const bk_block *block = &tape->block;
    kernels->retreat(&engine->finish[2], tape->after, kept->slopes, block->bricks, block->rows,
                     tape->before, tape->narrow[0]);
    bk_rows dy = {tape->narrow[0], engine->row_words};
    for (int layer = 1; layer >= 0; layer--) {
        bk_rows x = {kept->activations[layer], engine->wide_words};
        bk_outer_add(&tape->outers[BK_MIX + layer], x, dy, block->rows);
        bk_product product = bk_packed_product(&engine->backward[BK_MIX + layer], block->rows,
                                               dy.words, dy.stride, tape->sums);
        kernels->product(&product);
        kernels->gate(tape->sums, x.words, (size_t)block->rows * engine->wide, tape->narrow[layer]);
        dy = (bk_rows){tape->narrow[layer], engine->wide_words};
    }
    for (int matrix = 0; matrix <= BK_SELF; matrix++) {
        bool self = matrix == BK_SELF;
        int rows = self ? block->rows : block->faces[matrix].count;
        bk_rows x = {kept->messages, engine->row_words,
                     self ? block->bricks : block->faces[matrix].senders};
        dy.from = self ? NULL : block->faces[matrix].rows;
        bk_outer_add(&tape->outers[matrix], x, dy, rows);
        bk_product product = bk_packed_product(&engine->backward[matrix], rows, dy.words, dy.stride,
                                               (bk_word *)tape->before);
        product.from = dy.from;
        product.to = x.from;
        product.y_stride = engine->row;
        product.accumulate = true;
        kernels->product(&product);
    }
}

static void backward(bk_tape *tape, const bk_rollout *rollout) {
    const bk_engine *engine = tape->engine;
    const bk_assembly *assembly = rollout->assembly;
    size_t size = (size_t)assembly->count * engine->row * sizeof(float);
    int channels = bk_loss_channels(&engine->rule, rollout);
    memset(tape->before, 0, size);
    for (int step = rollout->steps - 1; step >= 0; step--) {
        const float *gradient = loss_gradient_of(tape, rollout, step);
        for (size_t brick = 0; gradient && brick < (size_t)assembly->count; brick++) {
            float *scored = tape->before + brick * engine->row + engine->rule.channels - channels;
            for (int c = 0; c < channels; c++) {
                scored[c] += *gradient++;
            }
        }
        memcpy(tape->after, tape->before, size);
        for (int index = bk_block_count(assembly) - 1; index >= 0; index--) {
            bk_block_plan(&tape->block, assembly, index, step, false);
            tape->top -= tape->block.rows * words_per_row(engine);
            bk_block_buffers kept = buffers_at_top(tape, rollout, step);
            retreat_block(tape, &kept);
        }
    }
}

static void add_bias_gradient(bk_tape *tape, float sign, float *units) {
    for (int which = BK_SELF; units && which < BK_MATRICES; which++) {
        bk_matrix m = bk_rule_matrix(&tape->engine->rule, which);
        const float *sums = bk_outer_biases(&tape->outers[which]);
        for (int o = 0; o < m.outputs; o++) {
            units[m.first_unit + o] += sign * sums[o];
        }
    }
}

bk_status bk_backprop(bk_tape *tape, const bk_rollout *rollout, double *loss, bk_error *error) {
    BK_TRY(make_room(tape, rollout, error));
    *loss += forward(tape, rollout);
    // The shifts' gradient is what this rollout adds to the biases'.
    if (rollout->shift_gradient) {
        memset(rollout->shift_gradient, 0, bk_rule_units(&tape->engine->rule) * sizeof(float));
    }
    add_bias_gradient(tape, -1, rollout->shift_gradient);
    backward(tape, rollout);
    add_bias_gradient(tape, 1, rollout->shift_gradient);
    return BK_OK;
}
