// Jobs go to the GPU in groups. The host's threads prepare the shapes and count the votes.
#include "nca/jobs.h"

#include "cell/step.h"
#include "os/fail.h"
#include <stdlib.h>
#include <string.h>

enum { GROUP_BRICKS = 1 << 19 }; // enough to fill a GPU

typedef struct {
    bk_shape *own; // NULL if the shape is the data's
    const bk_shape *shape;
    bk_assembly assembly;
} placed_shape;

typedef struct {
    bk_evaluation *eval;
    bk_job *jobs;
    int count, step;
    // By whether it is the run before a swap.
    placed_shape shapes[2][BK_MAX_WEIGHED_JOBS];
    bk_gpu_run runs[2][BK_MAX_WEIGHED_JOBS];
} group;

static bk_status prepare_run(group *all, int index, bool earlier) {
    const bk_evaluation *eval = all->eval;
    bk_job *work = &all->jobs[index];
    placed_shape *placed = &all->shapes[earlier][index];
    const bk_shape *shape = bk_dataset_shape(eval->data, work->shape);
    bk_run_options options = eval->options.run;
    options.seed = work->key;
    if (earlier) {
        BK_TRY(bk_job_earlier(eval, work, &placed->own, &options));
    } else if (work->heading) {
        BK_TRY(bk_shape_turn(shape, work->heading, false, &placed->own, NULL));
    }
    shape = placed->shape = placed->own ? placed->own : shape;
    BK_TRY(bk_assembly_init(&placed->assembly, shape, &options, NULL));
    bk_gpu_run *run = &all->runs[earlier][index];
    *run = (bk_gpu_run){&placed->assembly, .steps = earlier ? BK_SWAP_STEPS : eval->options.steps,
                        .scored = !earlier};
    work->brick_steps += (int64_t)shape->count * run->steps;
    if (eval->options.swap) {
        run->states = bk_words_allocate((size_t)shape->count * eval->engine.row);
        if (!run->states) {
            return BK_ERROR_MEMORY;
        }
        bk_engine_start_states(&eval->engine, (bk_word *)run->states, shape->count);
    }
    return BK_OK;
}

static void prepare_job(void *context, int index, int worker) {
    (void)worker;
    group *all = context;
    bk_job *work = &all->jobs[index];
    for (int earlier = 0; earlier <= all->eval->options.swap && !work->status; earlier++) {
        work->status = prepare_run(all, index, earlier);
    }
    work->working = all->shapes[0][index].assembly.working;
}

static void inherit_states(void *context, int index, int worker) {
    (void)worker;
    group *all = context;
    all->jobs[index].status =
        bk_states_inherit(all->shapes[0][index].shape, (bk_word *)all->runs[0][index].states,
                          all->shapes[1][index].shape, (bk_word *)all->runs[1][index].states,
                          all->eval->engine.row, NULL, NULL);
}

static void count_votes(void *context, int index, int worker) {
    (void)worker;
    const group *all = context;
    const bk_engine *engine = &all->eval->engine;
    const bk_job *work = &all->jobs[index];
    const bk_gpu_run *run = &all->runs[0][index];
    // Before the first step only inherited states have a guess.
    const float *states = all->step ? bk_gpu_outputs(all->eval->gpu, index) : run->states;
    bk_rule rule = engine->rule;
    rule.channels = all->step ? rule.classes : rule.channels;
    size_t stride = all->step ? rule.classes : engine->row;
    int votes[BK_MAX_CLASSES]; // here, since neighbouring jobs' votes share cache lines
    memset(votes, 0, rule.classes * sizeof *votes);
    for (int brick = 0; states && brick < run->assembly->count; brick++) {
        int guess = bk_cell_guess(&rule, states + brick * stride);
        if (guess >= 0 && bk_assembly_works(run->assembly, brick)) {
            votes[guess]++;
        }
    }
    memcpy(work->votes, votes, rule.classes * sizeof *votes);
    if (work->by_step) {
        work->by_step[all->step] = votes[bk_eval_label(all->eval, work->shape)];
    }
}

static bk_status for_each_job(group *all, bk_team_job *act, bk_error *error) {
    bk_team_run(all->eval->shop.team, all->count, act, all);
    for (int index = 0; index < all->count; index++) {
        if (all->jobs[index].status != BK_OK) {
            return BK_FAIL_MEMORY(error);
        }
    }
    return BK_OK;
}

static bk_status do_group(group *all, bk_error *error) {
    const bk_evaluation *eval = all->eval;
    bk_gpu_batch batch = {eval->parameters, all->runs[1], all->count, eval->engine.rule.classes};
    BK_TRY(for_each_job(all, prepare_job, error));
    if (eval->options.swap) {
        BK_TRY(bk_gpu_load(eval->gpu, &batch, error));
        BK_TRY(bk_gpu_advance(eval->gpu, BK_SWAP_STEPS, error));
        BK_TRY(for_each_job(all, inherit_states, error));
    }
    batch.runs = all->runs[0];
    BK_TRY(bk_gpu_load(eval->gpu, &batch, error));
    int steps = eval->options.steps;
    for (all->step = eval->options.by_step ? 0 : steps; all->step <= steps; all->step++) {
        BK_TRY(bk_gpu_advance(eval->gpu, all->step, error));
        BK_TRY(for_each_job(all, count_votes, error));
    }
    return BK_OK;
}

static void free_group(group *all) {
    for (int earlier = 0; earlier < 2; earlier++) {
        for (int index = 0; index < all->count; index++) {
            bk_assembly_free(&all->shapes[earlier][index].assembly);
            bk_shape_free(all->shapes[earlier][index].own);
            free(all->runs[earlier][index].states);
        }
    }
    free(all);
}

bk_status bk_jobs_do_on_gpu(bk_evaluation *eval, int count, bk_error *error) {
    for (int next = 0; next < count;) {
        group *all = calloc(1, sizeof *all);
        if (!all) {
            return BK_FAIL_MEMORY(error);
        }
        all->eval = eval;
        all->jobs = eval->jobs + next;
        for (int bricks = 0; next < count && bricks < GROUP_BRICKS; next++, all->count++) {
            bricks += bk_dataset_shape(eval->data, eval->jobs[next].shape)->count;
        }
        bk_status status = do_group(all, error);
        free_group(all);
        BK_TRY(status);
    }
    return BK_OK;
}
