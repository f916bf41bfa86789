#include "train/outer.h"

#include "base/numbers.h"
#include "nca/block.h"
#include <stdlib.h>
#include <string.h>

// A narrow matrix is multiplied while its rows are in the first-level cache. A wide one waits for
// more rows, because its sums come from further away.
enum { FEW_WORDS = 24, MANY_WORDS = 64, WIDE = 192 };

bool bk_outer_init(bk_outer *outer, const bk_engine *engine, int matrix) {
    int inputs = bk_rule_matrix(&engine->rule, matrix).inputs;
    *outer = (bk_outer){engine, matrix, inputs, bk_round_up(inputs, engine->kernels->lanes),
                        engine->forward[matrix].columns};
    size_t capacity = MANY_WORDS + BK_BLOCK_BRICKS;
    outer->x = bk_words_allocate(capacity * outer->input_columns);
    outer->dy = bk_words_allocate(capacity * outer->columns);
    outer->sums = bk_words_allocate((size_t)(inputs + 1) * outer->columns);
    return outer->x && outer->dy && outer->sums;
}

void bk_outer_free(bk_outer *outer) {
    free(outer->x);
    free(outer->dy);
    free(outer->sums);
}

static void flush(bk_outer *outer) {
    const bk_kernels *kernels = outer->engine->kernels;
    if (!outer->words) {
        return;
    }
    bk_product product = {.rows = outer->inputs,
                          .words = outer->words,
                          .columns = outer->columns,
                          .x = outer->x,
                          .x_stride = 1,
                          .x_step = outer->input_columns,
                          .w = outer->dy,
                          .accumulate = true,
                          .y = outer->sums,
                          .y_stride = outer->columns};
    kernels->product(&product);
    // A bias is the weight of an input that is always 1. The first layer has one already: alpha.
    if (outer->matrix > BK_SELF) {
        const bk_word ones = kernels->number == BK_BF16 ? 0x3f803f80 : 0x3f800000;
        product.rows = 1;
        product.x = &ones;
        product.x_step = 0;
        product.y += (size_t)outer->inputs * outer->columns;
        kernels->product(&product);
    }
    outer->words = 0;
}

void bk_outer_add(bk_outer *outer, bk_rows x, bk_rows dy, int rows) {
    const bk_kernels *kernels = outer->engine->kernels;
    size_t words = outer->words;
    kernels->interleave(x.words, x.stride, x.from, rows, outer->input_columns,
                        outer->x + words * outer->input_columns);
    kernels->interleave(dy.words, dy.stride, dy.from, rows, outer->columns,
                        outer->dy + words * outer->columns);
    outer->words += bk_divide_up(rows, kernels->per_word);
    if (outer->words >= (outer->engine->wide > WIDE ? MANY_WORDS : FEW_WORDS)) {
        flush(outer);
    }
}

const float *bk_outer_biases(bk_outer *outer) {
    flush(outer);
    size_t row = outer->matrix == BK_SELF ? 0 : outer->inputs;
    return (const float *)outer->sums + bk_first_column(outer->matrix) + row * outer->columns;
}

void bk_outer_collect(bk_outer *outer, float *gradient) {
    flush(outer);
    const bk_rule *rule = &outer->engine->rule;
    bk_matrix m = bk_rule_matrix(rule, outer->matrix);
    const bk_word *sums = outer->sums + bk_first_column(outer->matrix);
    size_t size = m.outputs * sizeof *gradient;
    for (size_t i = 0; i < (size_t)m.inputs; i++) {
        memcpy(gradient + m.first_weight + i * m.outputs, sums + i * outer->columns, size);
    }
    if (outer->matrix >= BK_SELF) {
        memcpy(gradient + bk_rule_weights(rule) + m.first_unit, bk_outer_biases(outer), size);
    }
    memset(outer->sums, 0, (size_t)(m.inputs + 1) * outer->columns * sizeof *outer->sums);
}
