#include "nca/engine.h"

#include "base/numbers.h"
#include "os/fail.h"
#include <stdlib.h>
#include <string.h>

static uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

// Value [i][o] is values[i * input_step + o * output_step], and goes to [i + first_input][o +
// first_output] of the packed matrix.
typedef struct {
    const float *values;
    int inputs, outputs;
    size_t input_step, output_step;
    int first_input, first_output;
} source_matrix;

static void pack_real(const bk_kernels *kernels, source_matrix from, bk_packed *packed) {
    for (int i = 0; i < from.inputs; i++) {
        int input = i + from.first_input;
        const float *values = from.values + i * from.input_step;
        bk_word *words = packed->weights + (size_t)(input / kernels->per_word) * packed->columns +
                         from.first_output;
        int shift = input % 2 * 16;
        for (int o = 0; o < from.outputs; o++) {
            uint32_t bits = bits_of(values[o * from.output_step]);
            if (kernels->number == BK_BF16) {
                uint32_t nearest = (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
                bits = (words[o] & ~(0xffffU << shift)) | nearest << shift;
            }
            words[o] = bits;
        }
    }
}

void bk_engine_pack(bk_engine *engine, const float *parameters, int which) {
    bk_matrix m = bk_rule_matrix(&engine->rule, which);
    const float *values = parameters + m.first_weight;
    int first = bk_first_column(which);
    bk_packed *packed = &engine->forward[which];
    pack_real(engine->kernels, (source_matrix){values, m.inputs, m.outputs, m.outputs, 1, 0, first},
              packed);
    if (engine->backward[which].weights) {
        pack_real(engine->kernels,
                  (source_matrix){values, m.outputs, m.inputs, 1, m.outputs, first, 0},
                  &engine->backward[which]);
    }
    if (packed->bias) {
        memcpy(packed->bias + first, parameters + bk_rule_weights(&engine->rule) + m.first_unit,
               m.outputs * sizeof(float));
    }
}

static void pack_integer(bk_engine *engine, const bk_integer_parameters *integer, int which) {
    bk_matrix m = bk_rule_matrix(&engine->rule, which);
    const bk_packed *packed = &engine->forward[which];
    int per_word = engine->kernels->per_word;
    int bits = 32 / per_word;
    int32_t lift = which <= BK_SELF ? engine->kernels->message_zero : 0;
    for (int o = 0, column = bk_first_column(which); o < m.outputs; o++, column++) {
        int32_t bias = which >= BK_SELF ? integer->biases[m.first_unit + o] : 0;
        for (int i = 0; i < m.inputs; i++) {
            int32_t weight = (int32_t)integer->weights[m.first_weight + (size_t)i * m.outputs + o];
            packed->weights[(size_t)(i / per_word) * packed->columns + column] |=
                ((uint32_t)weight & UINT32_MAX >> (32 - bits)) << i % per_word * bits;
            bias -= lift * weight;
        }
        if (packed->bias) {
            packed->bias[column] = (uint32_t)bias;
        }
    }
}

// Hands out the engine's storage. The first pass, without storage, only counts.
typedef struct {
    bk_word *storage;
    size_t used;
} arena;

static bk_word *take(arena *from, size_t count) {
    from->used += count;
    return from->storage ? from->storage + from->used - count : NULL;
}

static bk_packed take_matrix(arena *from, const bk_kernels *kernels, int inputs, int outputs,
                             bool bias) {
    bk_packed packed = {bk_divide_up(inputs, kernels->per_word),
                        bk_round_up(outputs, kernels->lanes)};
    packed.weights = take(from, (size_t)packed.words * packed.columns);
    packed.bias = bias ? take(from, packed.columns) : NULL;
    return packed;
}

static void take_finish(bk_engine *engine, const bk_model *model, int which, arena *from) {
    bk_matrix m = bk_rule_matrix(&engine->rule, which);
    int columns = engine->forward[which].columns;
    bk_word *leak = take(from, columns);
    bk_word *multipliers = take(from, columns);
    bk_word *limits = take(from, columns);
    engine->finish[which - BK_SELF] =
        (bk_finish){columns, engine->rule.gain, leak, multipliers, limits};
    int32_t top =
        which == BK_OUT ? BK_TANH_TOP << BK_TANH_SHIFT : BK_ACTIVATION_TOP << BK_ACTIVATION_SHIFT;
    for (int o = 0, column = bk_first_column(which); leak && o < m.outputs; o++, column++) {
        if (model->parameters) {
            leak[column] = bits_of(engine->rule.leak);
        } else {
            leak[column] = model->integer.leak;
            multipliers[column] = model->integer.multipliers[m.first_unit + o];
            limits[column] = bk_divide_up(top, (int32_t)multipliers[column]);
        }
    }
}

static size_t lay_out(bk_engine *engine, const bk_model *model, bool backward) {
    arena from = {engine->storage};
    const bk_kernels *kernels = engine->kernels;
    for (int which = 0; which < BK_MATRICES; which++) {
        bk_matrix m = bk_rule_matrix(&engine->rule, which);
        int outputs = m.outputs + bk_first_column(which);
        engine->forward[which] = take_matrix(&from, kernels, m.inputs, outputs,
                                             which >= BK_SELF || kernels->message_zero);
        if (backward) {
            engine->backward[which] = take_matrix(&from, kernels, outputs, m.inputs, false);
        }
        if (which >= BK_SELF) {
            take_finish(engine, model, which, &from);
        }
    }
    return from.used;
}

bk_status bk_engine_init(bk_engine *engine, const bk_model *model, const bk_kernels *kernels,
                         bool backward, bk_error *error) {
    *engine = (bk_engine){.rule = model->rule, .task = model->task};
    if (!kernels) {
        // Without a target's code, a repair rule means nothing.
        BK_TRY(model->codebook.targets ? bk_model_expect(model, BK_TASK_CLASSIFY, error) : BK_OK);
        BK_TRY(bk_kernels_pick(model->parameters ? BK_FP32 : BK_INTEGER, &kernels, error));
    }
    engine->kernels = kernels;
    engine->row = bk_round_up(model->rule.channels, kernels->lanes);
    engine->wide = bk_round_up(model->rule.width, kernels->lanes);
    engine->row_words = engine->row / kernels->per_word;
    engine->wide_words = engine->wide / kernels->per_word;
    engine->storage = bk_words_allocate(lay_out(engine, model, backward));
    if (!engine->storage) {
        return BK_FAIL_MEMORY(error);
    }
    lay_out(engine, model, backward);
    for (int which = 0; which < BK_MATRICES; which++) {
        if (model->parameters) {
            bk_engine_pack(engine, model->parameters, which);
        } else {
            pack_integer(engine, &model->integer, which);
        }
    }
    return BK_OK;
}

void bk_engine_free(bk_engine *engine) {
    free(engine->storage);
    engine->storage = NULL;
}

void bk_engine_start_states(const bk_engine *engine, bk_word *states, int count) {
    memset(states, 0, (size_t)count * engine->row * sizeof *states);
    bk_word alpha = engine->kernels->number == BK_INTEGER ? BK_STATE_ONE : bits_of(1);
    for (int brick = 0; brick < count; brick++) {
        states[(size_t)brick * engine->row] = alpha;
    }
}

void bk_engine_read_state(const bk_engine *engine, const bk_word *state, float *values) {
    if (engine->kernels->number != BK_INTEGER) {
        memcpy(values, state, engine->rule.channels * sizeof *values);
        return;
    }
    float step = bk_rule_bound(&engine->rule) / BK_STATE_ONE;
    values[0] = 1;
    for (int c = 1; c < engine->rule.channels; c++) {
        values[c] = (float)(int32_t)state[c] * step;
    }
}
