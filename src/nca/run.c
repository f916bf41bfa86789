#include "nca/run.h"

#include "base/numbers.h"
#include "cell/asks.h"
#include "cell/step.h"
#include "os/fail.h"
#include "shape/damage.h"
#include <stdlib.h>
#include <string.h>

enum { JOBS_PER_THREAD = 8 };

bk_status bk_workspaces_create(const bk_engine *engine, int count, bk_workspace **spaces,
                               bk_error *error) {
    *spaces = calloc(count, sizeof **spaces);
    bool allocated = *spaces;
    for (int i = 0; allocated && i < count; i++) {
        bk_workspace *space = &(*spaces)[i];
        space->sums = bk_block_allocate_sums(engine);
        space->activations = bk_words_allocate((size_t)BK_BLOCK_BRICKS * engine->wide_words);
        allocated = space->sums && space->activations;
    }
    return allocated ? BK_OK : BK_FAIL_MEMORY(error);
}

void bk_workspaces_free(bk_workspace *spaces, int count) {
    for (int i = 0; spaces && i < count; i++) {
        free(spaces[i].sums);
        free(spaces[i].activations);
    }
    free(spaces);
}

// In fp32 a message is the state itself. The states then take turns in the two buffers of messages,
// which spares a third of the memory.
static bool sends_states(const bk_run *run) {
    return run->shop.engine->kernels->number == BK_FP32;
}

void bk_run_resend(bk_run *run) {
    const bk_engine *engine = run->shop.engine;
    engine->kernels->narrow(run->states, (size_t)run->assembly.count * engine->row,
                            run->messages[run->step & 1]);
}

bk_status bk_run_init(bk_run *run, bk_workshop shop, const bk_shape *shape,
                      const bk_run_options *options, bk_error *error) {
    const bk_engine *engine = shop.engine;
    run->shop = shop;
    run->shape = shape;
    BK_TRY(bk_assembly_init(&run->assembly, shape, options, error));
    size_t words = (size_t)shape->count * engine->row_words;
    bool holds = engine->rule.holds && run->assembly.drop;
    run->messages[0] = bk_words_allocate(words);
    run->messages[1] = bk_words_allocate(words);
    run->own_states =
        sends_states(run) ? NULL : bk_words_allocate((size_t)shape->count * engine->row);
    run->states = sends_states(run) ? run->messages[0] : run->own_states;
    run->held = holds ? bk_words_allocate(words * BK_FACES) : NULL;
    if (!run->states || !run->messages[0] || !run->messages[1] || (holds && !run->held)) {
        return BK_FAIL_MEMORY(error);
    }
    if (holds) {
        memset(run->held, engine->kernels->message_zero, words * BK_FACES * sizeof(bk_word));
    }
    bk_engine_start_states(engine, run->states, shape->count);
    bk_run_resend(run);
    return BK_OK;
}

void bk_run_release(bk_run *run) {
    bk_assembly_free(&run->assembly);
    free(run->own_states);
    free(run->messages[0]);
    free(run->messages[1]);
    free(run->held);
}

bk_status bk_run_create(const bk_model *model, const bk_shape *shape, const bk_run_options *options,
                        bk_run **run, bk_error *error) {
    bk_run_options chosen = options ? *options : bk_run_defaults();
    BK_TRY(bk_run_options_check(&chosen, error));
    bk_run *made = calloc(1, sizeof *made);
    if (!made) {
        return BK_FAIL_MEMORY(error);
    }
    bk_workshop *shop = &made->shop;
    shop->engine = &made->own_engine;
    int threads = bk_min(bk_team_threads(chosen.threads), 2 * shape->count / BK_SHARED_BRICKS);
    bk_status status = bk_engine_init(&made->own_engine, model, NULL, false, error);
    if (status == BK_OK && threads > 1) {
        status = bk_team_create(threads, &shop->team, error);
    }
    if (status == BK_OK) {
        status = bk_workspaces_create(shop->engine, bk_team_size(shop->team), &shop->spaces, error);
    }
    status = status ? status : bk_run_init(made, *shop, shape, &chosen, error);
    if (status != BK_OK) {
        bk_run_free(made);
        return status;
    }
    *run = made;
    return BK_OK;
}

void bk_run_free(bk_run *run) {
    if (!run) {
        return;
    }
    bk_run_release(run);
    bk_workspaces_free(run->shop.spaces, bk_team_size(run->shop.team));
    bk_team_free(run->shop.team);
    bk_engine_free(&run->own_engine);
    free(run);
}

bk_status bk_states_inherit(const bk_shape *shape, bk_word *states, const bk_shape *earlier,
                            const bk_word *earlier_states, int row, const int32_t *offset,
                            bk_error *error) {
    int32_t *match = calloc(shape->count, sizeof *match);
    if (!match) {
        return BK_FAIL_MEMORY(error);
    }
    if (offset) {
        bk_shape_match(shape, earlier, offset, match);
    } else {
        bk_shape_overlay(shape, earlier, match);
    }
    for (int brick = 0; brick < shape->count; brick++) {
        if (match[brick] != BK_NO_BRICK) {
            memcpy(states + (size_t)brick * row, earlier_states + (size_t)match[brick] * row,
                   row * sizeof *states);
        }
    }
    free(match);
    return BK_OK;
}

// A brick listens whether or not it fires.
static void hold_messages(const bk_run *run, const bk_block *block, const bk_word *messages) {
    size_t words = run->shop.engine->row_words;
    for (int brick = block->first; brick < block->end; brick++) {
        for (int face = 0; face < BK_FACES; face++) {
            int32_t sender = run->assembly.neighbours[brick][face];
            if (sender != BK_NO_BRICK &&
                !bk_assembly_loses(&run->assembly, run->step, brick, face)) {
                memcpy(run->held + ((size_t)brick * BK_FACES + face) * words,
                       messages + sender * words, words * sizeof *messages);
            }
        }
    }
}

static int job_count(const bk_run *run) {
    return bk_min(bk_block_count(&run->assembly), JOBS_PER_THREAD * bk_team_size(run->shop.team));
}

static void step_blocks(void *context, int job, int worker) {
    const bk_run *run = context;
    bk_workspace *space = &run->shop.spaces[worker];
    const bk_word *messages = run->messages[run->step & 1];
    bk_block_buffers buffers = {
        .messages = messages,
        .heard = run->held ? run->held : messages,
        .states = run->states,
        .next_messages = run->messages[~run->step & 1],
        .sums = space->sums,
        .activations = {space->activations, space->activations},
    };
    int64_t blocks = bk_block_count(&run->assembly);
    int jobs = job_count(run);
    for (int index = (int)(blocks * job / jobs); index < blocks * (job + 1) / jobs; index++) {
        bk_block_plan(&space->block, &run->assembly, index, run->step, run->held);
        if (run->held) {
            hold_messages(run, &space->block, messages);
        }
        bk_block_advance(run->shop.engine, &space->block, &buffers);
    }
}

void bk_run_step(bk_run *run, int steps) {
    for (int i = 0; i < steps; i++, run->step++) {
        if (sends_states(run)) {
            run->states = run->messages[~run->step & 1];
        }
        bk_team_run(run->shop.team, job_count(run), step_blocks, run);
    }
}

static int guess_of(const bk_run *run, int brick) {
    const bk_engine *engine = run->shop.engine;
    float state[BK_MAX_CHANNELS];
    if (!bk_assembly_works(&run->assembly, brick)) {
        return BK_GUESS_SILENT;
    }
    bk_engine_read_state(engine, run->states + (size_t)brick * engine->row, state);
    return bk_cell_guess(&engine->rule, state);
}

void bk_run_guesses(const bk_run *run, int16_t *guesses) {
    for (int brick = 0; brick < run->assembly.count; brick++) {
        guesses[brick] = (int16_t)guess_of(run, brick);
    }
}

void bk_run_states(const bk_run *run, float *states) {
    const bk_engine *engine = run->shop.engine;
    for (int brick = 0; brick < run->assembly.count; brick++, states += engine->rule.channels) {
        if (bk_assembly_works(&run->assembly, brick)) {
            bk_engine_read_state(engine, run->states + (size_t)brick * engine->row, states);
        } else {
            memset(states, 0, engine->rule.channels * sizeof *states);
        }
    }
}

void bk_states_asks(const bk_engine *engine, const bk_assembly *assembly, const bk_word *states,
                    uint8_t *asks) {
    float state[BK_MAX_CHANNELS];
    for (int brick = 0; brick < assembly->count; brick++) {
        bk_engine_read_state(engine, states + (size_t)brick * engine->row, state);
        unsigned empty =
            bk_assembly_works(assembly, brick) ? bk_empty_faces(assembly->neighbours[brick]) : 0;
        asks[brick] =
            bk_cell_asks(&engine->rule, state + bk_rule_first_class(&engine->rule), empty);
    }
}

void bk_run_asks(const bk_run *run, uint8_t *asks) {
    if (run->shop.engine->task == BK_TASK_REPAIR) {
        bk_states_asks(run->shop.engine, &run->assembly, run->states, asks);
    } else {
        memset(asks, 0, run->assembly.count);
    }
}

void bk_run_count_votes(const bk_run *run, int *votes) {
    for (int brick = 0; brick < run->assembly.count; brick++) {
        int guess = guess_of(run, brick);
        if (guess >= 0) {
            votes[guess]++;
        }
    }
}

bk_verdict bk_run_verdict(const bk_run *run) {
    int votes[BK_MAX_CLASSES] = {0};
    bk_run_count_votes(run, votes);
    int best = 0;
    for (int label = 0; label < run->shop.engine->rule.classes; label++) {
        best = votes[label] > votes[best] ? label : best;
    }
    int working = run->assembly.working;
    return (bk_verdict){votes[best] ? best : BK_GUESS_NONE, working, (double)votes[best] / working};
}
