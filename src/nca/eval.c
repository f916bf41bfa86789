// A job is one shape at one heading in one trial. Jobs run in batches, and their results are added
// in a fixed order.
#include "nca/eval.h"

#include "base/numbers.h"
#include "nca/run.h"
#include "os/clock.h"
#include "os/fail.h"
#include <bricks/generate.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { HEADINGS = 4, SWAP_STEPS = 60, MAX_KEPT_SCORES = 1 << 26 };

typedef struct {
    int shape, trial;
    uint64_t key;
    int heading;
    int working;
    int64_t brick_steps;
    int *votes;   // [classes]
    int *by_step; // [steps + 1]: the bricks that are right
    bk_status status;
} job;

typedef struct {
    const bk_dataset *data;
    bk_eval_options options;
    int labels[BK_MAX_CLASSES];
    bool one_class;
    bk_engine engine;
    bk_workshop shop;
    int capacity; // jobs in a batch
    job jobs[BK_MAX_WEIGHED_JOBS];
    int *counts; // what the jobs' votes and by_step point into
} evaluation;

bk_eval_options bk_eval_defaults(void) {
    return (bk_eval_options){.run = bk_run_defaults(), .steps = 60, .trials = 1};
}

bk_status bk_classes_match(const bk_dataset *data, const bk_classes *classes, const char *owner,
                           int *labels, bk_error *error) {
    for (int label = 0; label < bk_dataset_class_count(data); label++) {
        int named = bk_classes_find(classes, bk_dataset_class_name(data, label));
        bool by_number = named < 0 && !bk_dataset_has_names(data) && label < classes->count;
        labels[label] = by_number ? label : named;
    }
    for (int shape = 0; shape < bk_dataset_count(data); shape++) {
        int label = bk_dataset_label(data, shape);
        if (labels[label] < 0) {
            char known[400] = "";
            for (int i = 0; i < classes->count; i++) {
                size_t used = strlen(known);
                snprintf(known + used, sizeof known - used, i ? ", %s" : "%s", classes->names[i]);
            }
            return BK_FAIL(
                error, BK_ERROR_INPUT, "%s: its class \"%s\" is not among those of %s: %s",
                bk_dataset_source(data), bk_dataset_class_name(data, label), owner, known);
        }
    }
    return BK_OK;
}

static int label_of(const evaluation *eval, int shape) {
    return eval->labels[bk_dataset_label(eval->data, shape)];
}

// A shape of another class: from the data if it has one, and else a generated one.
static bk_status draw_other(const evaluation *eval, const job *work, bk_shape **other) {
    bk_random random = bk_random_stream(work->key, UINT32_MAX);
    const bk_dataset *data = eval->data;
    int own = bk_dataset_label(data, work->shape);
    for (;;) {
        int pick = bk_random_int(&random, 0,
                                 (eval->one_class ? BK_PAPER_CLASSES : bk_dataset_count(data)) - 1);
        if (!eval->one_class && bk_dataset_label(data, pick) != own) {
            return bk_shape_turn(bk_dataset_shape(data, pick), work->heading, false, other, NULL);
        }
        if (eval->one_class &&
            strcasecmp(bk_paper_class_name(pick), bk_dataset_class_name(data, own)) != 0) {
            return bk_generate_shape(pick, bk_random_next(&random), other, NULL);
        }
    }
}

static bk_status swap_in(const evaluation *eval, job *work, bk_run *run) {
    bk_shape *other;
    BK_TRY(draw_other(eval, work, &other));
    bk_run_options options = eval->options.run;
    options.seed = ~work->key;
    options.faults = 0;
    bk_run earlier = {0};
    bk_status status = bk_run_init(&earlier, run->shop, other, &options, NULL);
    if (status == BK_OK) {
        bk_run_step(&earlier, SWAP_STEPS);
        work->brick_steps += (int64_t)other->count * SWAP_STEPS;
        status = bk_states_inherit(run->shape, run->states, other, earlier.states, eval->engine.row,
                                   NULL, NULL);
        bk_run_resend(run);
    }
    bk_run_release(&earlier);
    bk_shape_free(other);
    return status;
}

static void score_run(const evaluation *eval, job *work, bk_run *run) {
    int steps = eval->options.steps;
    for (int step = work->by_step ? 0 : steps; step <= steps; step++) {
        bk_run_step(run, step - (int)run->step);
        memset(work->votes, 0, eval->engine.rule.classes * sizeof *work->votes);
        bk_run_count_votes(run, work->votes);
        if (work->by_step) {
            work->by_step[step] = work->votes[label_of(eval, work->shape)];
        }
    }
    work->working = run->assembly.working;
    work->brick_steps += (int64_t)run->assembly.count * steps;
}

static void do_job(const evaluation *eval, job *work, bk_workshop shop) {
    const bk_shape *shape = bk_dataset_shape(eval->data, work->shape);
    bk_shape *turned = NULL;
    bk_run run = {0};
    bk_run_options options = eval->options.run;
    options.seed = work->key;
    bk_status status =
        work->heading ? bk_shape_turn(shape, work->heading, false, &turned, NULL) : BK_OK;
    status = status ? status : bk_run_init(&run, shop, turned ? turned : shape, &options, NULL);
    if (status == BK_OK && eval->options.swap) {
        status = swap_in(eval, work, &run);
    }
    if (status == BK_OK) {
        score_run(eval, work, &run);
    }
    work->status = status;
    bk_run_release(&run);
    bk_shape_free(turned);
}

static void do_job_alone(void *context, int index, int worker) {
    evaluation *eval = context;
    do_job(eval, &eval->jobs[index],
           (bk_workshop){&eval->engine, NULL, &eval->shop.spaces[worker]});
}

// A shape that would keep the other threads waiting is shared among them all.
static void do_batch(evaluation *eval, int count) {
    int64_t sizes[BK_MAX_WEIGHED_JOBS];
    int64_t total = 0;
    for (int i = 0; i < count; i++) {
        total += sizes[i] = bk_dataset_shape(eval->data, eval->jobs[i].shape)->count;
    }
    for (int i = 0; i < count; i++) {
        if (sizes[i] >= BK_SHARED_BRICKS && sizes[i] * 4 * bk_team_size(eval->shop.team) > total) {
            do_job(eval, &eval->jobs[i], eval->shop);
            sizes[i] = 0;
        }
    }
    bk_team_run_weighed(eval->shop.team, count, sizes, do_job_alone, eval);
}

static void add_job(const evaluation *eval, const job *work, bk_scores *scores) {
    int classes = scores->classes;
    int label = label_of(eval, work->shape);
    double accuracy = (double)work->votes[label] / work->working;
    scores->accuracy += accuracy;
    scores->unanimous += work->votes[label] == work->working;
    scores->per_class[label] += accuracy;
    scores->per_trial[work->trial] += accuracy;
    scores->per_shape[work->shape] += accuracy;
    for (int guess = 0; guess < classes; guess++) {
        scores->confusion[label * classes + guess] += (double)work->votes[guess] / work->working;
    }
    for (int step = 0; work->by_step && step <= eval->options.steps; step++) {
        double right = (double)work->by_step[step] / work->working;
        scores->step_accuracy[step] += right;
        scores->step_class[(size_t)step * classes + label] += right;
    }
    scores->brick_steps += work->brick_steps;
}

static void divide(double *values, size_t count, size_t stride, double divisor) {
    for (size_t i = 0; values && divisor && i < count; i++) {
        values[i * stride] /= divisor;
    }
}

static void take_means(const evaluation *eval, int headings, bk_scores *scores) {
    int shapes = bk_dataset_count(eval->data);
    int classes = scores->classes;
    size_t points = (size_t)eval->options.steps + 1;
    double repeats = (double)headings * eval->options.trials;
    scores->accuracy /= repeats * shapes;
    scores->unanimous /= repeats * shapes;
    divide(scores->per_trial, eval->options.trials, 1, (double)headings * shapes);
    divide(scores->per_shape, shapes, 1, repeats);
    divide(scores->step_accuracy, points, 1, repeats * shapes);
    for (int label = 0; label < classes; label++) {
        double runs = repeats * scores->class_shapes[label];
        divide(scores->per_class + label, 1, 1, runs);
        divide(scores->confusion + label * classes, classes, 1, runs);
        divide(scores->step_class ? scores->step_class + label : NULL, points, classes, runs);
    }
}

static bk_status do_jobs(evaluation *eval, bk_scores *scores, bk_error *error) {
    int shapes = bk_dataset_count(eval->data);
    int headings = eval->options.turn ? HEADINGS : 1;
    int64_t total = (int64_t)eval->options.trials * shapes * headings;
    size_t per_job = scores->classes + (eval->options.by_step ? eval->options.steps + 1 : 0);
    eval->capacity = bk_clamp((int)(MAX_KEPT_SCORES / per_job), 1, BK_MAX_WEIGHED_JOBS);
    eval->counts = calloc(eval->capacity * per_job, sizeof *eval->counts);
    if (!eval->counts) {
        return BK_FAIL_MEMORY(error);
    }
    for (int64_t next = 0; next < total;) {
        int count = 0;
        for (; count < eval->capacity && next < total; count++, next++) {
            job *work = &eval->jobs[count];
            *work = (job){.heading = (int)(next % headings),
                          .shape = (int)(next / headings % shapes),
                          .trial = (int)(next / headings / shapes),
                          .votes = eval->counts + count * per_job};
            work->by_step = eval->options.by_step ? work->votes + scores->classes : NULL;
            // The first job takes the seed itself, and so repeats a lone run with that seed.
            uint64_t index = (uint64_t)(next / headings * HEADINGS + work->heading);
            work->key =
                index ? bk_random_key(~eval->options.run.seed, index) : eval->options.run.seed;
        }
        do_batch(eval, count);
        for (int i = 0; i < count; i++) {
            if (eval->jobs[i].status != BK_OK) {
                return BK_FAIL_MEMORY(error);
            }
            add_job(eval, &eval->jobs[i], scores);
        }
    }
    take_means(eval, headings, scores);
    return BK_OK;
}

static bk_status create_scores(evaluation *eval, bk_scores *scores, bk_error *error) {
    size_t classes = scores->classes = eval->engine.rule.classes;
    size_t points = (size_t)eval->options.steps + 1;
    int shapes = bk_dataset_count(eval->data);
    if (eval->options.by_step) {
        if (points * classes > MAX_KEPT_SCORES) {
            return BK_FAIL(error, BK_ERROR_LIMIT, "steps times classes is over the limit of %d",
                           MAX_KEPT_SCORES);
        }
        scores->step_accuracy = calloc(points, sizeof(double));
        scores->step_class = calloc(points * classes, sizeof(double));
    }
    scores->class_shapes = calloc(classes, sizeof(int));
    scores->per_class = calloc(classes, sizeof(double));
    scores->confusion = calloc(classes * classes, sizeof(double));
    scores->per_trial = calloc(eval->options.trials, sizeof(double));
    scores->per_shape = calloc(shapes, sizeof(double));
    if (!scores->class_shapes || !scores->per_class || !scores->confusion || !scores->per_trial ||
        !scores->per_shape ||
        (eval->options.by_step && !(scores->step_accuracy && scores->step_class))) {
        return BK_FAIL_MEMORY(error);
    }
    for (int shape = 0; shape < shapes; shape++) {
        scores->class_shapes[label_of(eval, shape)]++;
    }
    eval->one_class = scores->class_shapes[label_of(eval, 0)] == shapes;
    return BK_OK;
}

static bk_status evaluate(evaluation *eval, const bk_model *model, bk_scores *scores,
                          bk_error *error) {
    const bk_eval_options *options = &eval->options;
    BK_TRY(bk_run_options_check(&options->run, error));
    if (options->steps < 0 || options->steps > BK_MAX_STEPS || options->trials < 1 ||
        options->trials > BK_MAX_TRIALS) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "the steps are 0 to %d, and the trials 1 to %d",
                       BK_MAX_STEPS, BK_MAX_TRIALS);
    }
    if (!bk_dataset_count(eval->data)) {
        return BK_FAIL(error, BK_ERROR_INPUT, "%s: has no shapes", bk_dataset_source(eval->data));
    }
    BK_TRY(bk_classes_match(eval->data, &model->classes, model->source, eval->labels, error));
    BK_TRY(bk_engine_init(&eval->engine, model, NULL, false, error));
    bk_workshop *shop = &eval->shop;
    shop->engine = &eval->engine;
    BK_TRY(bk_team_create(options->run.threads, &shop->team, error));
    BK_TRY(bk_workspaces_create(shop->engine, bk_team_size(shop->team), &shop->spaces, error));
    BK_TRY(create_scores(eval, scores, error));
    return do_jobs(eval, scores, error);
}

bk_status bk_eval(const bk_model *model, const bk_dataset *data, const bk_eval_options *options,
                  bk_scores *scores, bk_error *error) {
    double start = bk_clock_seconds();
    *scores = (bk_scores){0};
    evaluation *eval = calloc(1, sizeof *eval);
    if (!eval) {
        return BK_FAIL_MEMORY(error);
    }
    eval->data = data;
    eval->options = options ? *options : bk_eval_defaults();
    bk_status status = evaluate(eval, model, scores, error);
    bk_workspaces_free(eval->shop.spaces, bk_team_size(eval->shop.team));
    bk_team_free(eval->shop.team);
    bk_engine_free(&eval->engine);
    free(eval->counts);
    free(eval);
    scores->seconds = bk_clock_seconds() - start;
    if (status != BK_OK) {
        bk_scores_free(scores);
    }
    return status;
}

void bk_scores_free(bk_scores *scores) {
    free(scores->class_shapes);
    free(scores->per_class);
    free(scores->confusion);
    free(scores->per_trial);
    free(scores->per_shape);
    free(scores->step_accuracy);
    free(scores->step_class);
    *scores = (bk_scores){0};
}
