// Finds how large each unit's output gets, so that its eight bits are spent well.
#include "base/numbers.h"
#include "model/files.h"
#include "nca/run.h"
#include "os/fail.h"
#include "shape/damage.h"
#include <bricks/generate.h>
#include <math.h>
#include <stdlib.h>

enum { SHAPES = 140, STEPS = 60 };

// A run whose activations are looked at block by block.
static void watch_run(bk_run *run, float *activations, float *ranges) {
    const bk_engine *engine = run->shop.engine;
    bk_workspace *space = run->shop.spaces;
    size_t layer_size = (size_t)BK_BLOCK_BRICKS * engine->wide;
    int width = engine->rule.width;
    for (int step = 0; step < STEPS; step++) {
        const bk_word *messages = run->messages[step & 1];
        bk_word *next = run->messages[~step & 1]; // in fp32, the states too
        bk_block_buffers buffers = {
            messages, messages,    next,
            next,     space->sums, {(bk_word *)activations, (bk_word *)activations + layer_size}};
        for (int index = 0; index < bk_block_count(&run->assembly); index++) {
            bk_block_plan(&space->block, &run->assembly, index, step, false);
            bk_block_advance(engine, &space->block, &buffers);
            for (int layer = 0; layer < 2; layer++) {
                float *range = ranges + layer * width;
                for (int row = 0; row < space->block.rows; row++) {
                    const float *values = activations + layer * layer_size + row * engine->wide;
                    for (int unit = 0; unit < width; unit++) {
                        range[unit] = values[unit] > range[unit] ? values[unit] : range[unit];
                    }
                }
            }
        }
    }
}

static bk_status watch_shape(const bk_model *model, const bk_shape *shape,
                             const bk_run_options *options, float *ranges, bk_error *error) {
    bk_run *run;
    BK_TRY(bk_run_create(model, shape, options, &run, error));
    float *activations = bk_words_allocate((size_t)2 * BK_BLOCK_BRICKS * run->shop.engine->wide);
    bk_status status = activations ? BK_OK : BK_FAIL_MEMORY(error);
    if (status == BK_OK) {
        watch_run(run, activations, ranges);
    }
    free(activations);
    bk_run_free(run);
    return status;
}

// A classifier meets the shapes at every heading, some with faults. A repair rule meets its targets
// with lesions.
static bk_status find_ranges(const bk_model *model, const bk_dataset *data, uint64_t seed,
                             float *ranges, bk_error *error) {
    bool repair = model->task == BK_TASK_REPAIR;
    int64_t shapes = bk_dataset_count(data);
    bk_status status = BK_OK;
    for (int i = 0, count = repair ? (int)shapes : bk_min((int)shapes, SHAPES);
         i < count && status == BK_OK; i++) {
        bk_run_options options = {bk_random_key(seed, i), .fire_rate = 1,
                                  .faults = repair || i % 3 ? 0 : 0.15, .threads = 1};
        const bk_shape *whole = bk_dataset_shape(data, (int)(shapes * i / count));
        bk_random random = bk_random_stream(seed, i);
        bk_shape *shape = NULL;
        bk_model *rule = NULL;
        status = repair ? bk_shape_cut(whole, bk_cut_draw(whole, &random), &shape, error)
                        : bk_shape_turn(whole, i % 4, false, &shape, error);
        if (status == BK_OK && model->codebook.targets) {
            status = bk_model_for_target(model, i, &rule, error);
        }
        status = status ? status : watch_shape(rule ? rule : model, shape, &options, ranges, error);
        bk_model_free(rule);
        bk_shape_free(shape);
    }
    return status;
}

bk_status bk_model_quantise(const bk_model *model, const bk_dataset *data, uint64_t seed,
                            bk_model **integer, bk_error *error) {
    if (!model->parameters) {
        return BK_FAIL(error, BK_ERROR_INPUT, "%s: is in integers already", model->source);
    }
    if (model->integer_file.data && !data && !seed) {
        return bk_model_parse(model->integer_file.data, model->integer_file.size, model->source,
                              integer, error);
    }
    data = model->codebook.targets ? model->codebook.targets : data;
    bk_dataset *generated = NULL;
    if (!data) {
        BK_TRY(bk_generate_dataset(SHAPES, seed, &generated, error));
    }
    float *ranges = calloc(2 * (size_t)model->rule.width, sizeof *ranges);
    bk_status status = ranges ? find_ranges(model, data ? data : generated, seed, ranges, error)
                              : BK_FAIL_MEMORY(error);
    status = status ? status : bk_model_quantise_to(model, ranges, integer, error);
    free(ranges);
    bk_dataset_free(generated);
    return bk_error_in(error, status, model->source);
}
