// Finds how large each unit's output gets, so that its eight bits are spent well.
#include "base/numbers.h"
#include "model/files.h"
#include "nca/run.h"
#include "os/fail.h"
#include "shape/damage.h"
#include <bricks/generate.h>
#include <math.h>
#include <stdlib.h>

enum { SHAPES = 140, STEPS = 60, REGROWN_STEP = 40 };

// A run whose activations are looked at block by block.
static void watch_run(bk_run *run, float *activations, float *ranges) {
    const bk_engine *engine = run->shop.engine;
    bk_workspace *space = run->shop.spaces;
    size_t layer_size = (size_t)BK_BLOCK_BRICKS * engine->wide;
    int width = engine->rule.width;
    for (int step = 0; step < STEPS; step++) {
        bk_word *messages = run->messages[step & 1];
        // In a regrowth, cold bricks join settled ones.
        for (int brick = 0;
             engine->task == BK_TASK_REPAIR && step == REGROWN_STEP && brick < run->assembly.count;
             brick++) {
            if (bk_random_key(run->assembly.fire_key, brick) % 4 == 0) {
                bk_engine_start_states(engine, messages + (size_t)brick * engine->row, 1);
            }
        }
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

// A classifier meets the shapes at every heading, some with faults.
static bk_status watch_classifier(const bk_model *model, const bk_dataset *data, uint64_t seed,
                                  float *ranges, bk_error *error) {
    int64_t shapes = bk_dataset_count(data);
    bk_status status = BK_OK;
    for (int i = 0, count = bk_min((int)shapes, SHAPES); i < count && status == BK_OK; i++) {
        bk_run_options options = {bk_random_key(seed, i), .fire_rate = 1,
                                  .faults = i % 3 ? 0 : 0.15, .threads = 1};
        bk_shape *shape = NULL;
        status = bk_shape_turn(bk_dataset_shape(data, (int)(shapes * i / count)), i % 4, false,
                               &shape, error);
        status = status ? status : watch_shape(model, shape, &options, ranges, error);
        bk_shape_free(shape);
    }
    return status;
}

// A repair rule meets each of its targets with a lesion and as a seed, and few targets many times.
static bk_status watch_repairs(const bk_model *model, const bk_dataset *targets, uint64_t seed,
                               float *ranges, bk_error *error) {
    int count = bk_dataset_count(targets);
    bk_status status = BK_OK;
    for (int i = 0; i < bk_max(2 * count, SHAPES) && status == BK_OK; i++) {
        const bk_shape *target = bk_dataset_shape(targets, i / 2 % count);
        bk_random random = bk_random_stream(seed, i);
        bk_shape *shape = NULL;
        bk_model *rule = NULL;
        status = i % 2 ? bk_shape_cut(target, bk_cut_draw(target, &random), &shape, error)
                       : bk_shape_seed(target, bk_shape_central_brick(target),
                                       bk_random_real(&random, 0, 0.5), &shape, error);
        if (status == BK_OK && model->codebook.targets) {
            status = bk_model_for_target(model, i / 2 % count, &rule, error);
        }
        bk_run_options options = {bk_random_next(&random), .fire_rate = 1, .threads = 1};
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
    bk_status status = ranges ? (model->task == BK_TASK_REPAIR ? watch_repairs : watch_classifier)(
                                    model, data ? data : generated, seed, ranges, error)
                              : BK_FAIL_MEMORY(error);
    status = status ? status : bk_model_quantise_to(model, ranges, integer, error);
    free(ranges);
    bk_dataset_free(generated);
    return bk_error_in(error, status, model->source);
}
