#include "repair/trials.h"

#include "base/numbers.h"
#include "nca/assembly.h"
#include "os/fail.h"
#include "os/team.h"
#include "repair/align.h"
#include "repair/pieces.h"
#include "shape/damage.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Keeps the lesions apart from those that training cuts with the same seed.
static const uint64_t lesion_stream = 0x6c6573696f6e;

typedef struct {
    int target, trial;
    double counts[BK_TALLY_ROOM];
    bk_status status;
    bk_error error;
} job;

typedef struct {
    const bk_model *model;
    const bk_dataset *targets;
    const bk_repair_options *options;
    bk_judge *judge;
    bk_outcomes *outcomes;
    int threads_each;
    job *jobs;
} trials;

static bk_status cut_lesion(const bk_shape *target, const bk_damage *damage, bk_random *random,
                            bk_shape **rest, bk_error *error) {
    bk_cut cut = bk_cut_draw(target, random);
    cut.cube = damage->kind == BK_DAMAGE_LESION ? cut.cube : damage->kind == BK_DAMAGE_CUBE;
    cut.centre = damage->centre ? *damage->centre : cut.centre;
    cut.radius = damage->radius ? damage->radius : cut.radius;
    bk_status status = bk_shape_cut(target, cut, rest, error);
    // A radius that was left to chance shrinks until it spares a brick.
    while (status == BK_ERROR_INPUT && !damage->radius) {
        cut.radius--;
        status = bk_shape_cut(target, cut, rest, error);
    }
    if (status == BK_OK && damage->centre && (*rest)->count == target->count) {
        return BK_FAIL(error, BK_ERROR_INPUT, "a lesion of radius %d at %d,%d,%d touches no brick",
                       cut.radius, cut.centre.at[0], cut.centre.at[1], cut.centre.at[2]);
    }
    return status;
}

static bk_status start_given(bk_trial *trial, const bk_run_options *run, bk_error *error) {
    const bk_shape *given = trial->options->damage.shape;
    bk_point offset = {0};
    BK_TRY(bk_shape_align(given, trial->target, offset.at, &(int){0}, error));
    bk_point *points = malloc(given->count * sizeof *points);
    if (!points) {
        return BK_FAIL_MEMORY(error);
    }
    for (int brick = 0; brick < given->count; brick++) {
        points[brick] = bk_point_subtract(given->points[brick], offset);
    }
    bk_status status = bk_repair_create(trial->model, trial->target, points, given->count, run,
                                        &trial->repair, error);
    free(points);
    return status;
}

static bk_status start(bk_trial *trial, bk_random *random, int threads, bk_error *error) {
    const bk_shape *target = trial->target;
    const bk_damage *damage = &trial->options->damage;
    bk_run_options run = trial->options->run;
    run.seed = bk_random_next(random);
    run.threads = threads;
    bk_shape *rest = NULL;
    bk_status status = BK_OK;
    if (damage->kind == BK_DAMAGE_GIVEN) {
        return start_given(trial, &run, error);
    }
    if (damage->kind == BK_DAMAGE_SEED) {
        status = bk_shape_seed(target, bk_shape_central_brick(target), damage->keep, &rest, error);
    } else if (damage->kind != BK_DAMAGE_NONE) {
        status = cut_lesion(target, damage, random, &rest, error);
    }
    const bk_shape *left = rest ? rest : target;
    status = status ? status
                    : bk_repair_create(trial->model, target, left->points, left->count, &run,
                                       &trial->repair, error);
    bk_shape_free(rest);
    return status;
}

static void do_job(void *context, int index, int worker) {
    (void)worker;
    const trials *all = context;
    job *work = &all->jobs[index];
    bk_trial trial = {all->model, bk_dataset_shape(all->targets, work->target), all->options,
                      .counts = work->counts};
    uint64_t key = bk_random_key(bk_random_key(all->options->run.seed, lesion_stream), work->trial);
    bk_random random = bk_random_stream(key, work->target);
    work->status = start(&trial, &random, all->threads_each, &work->error);
    work->status = work->status ? work->status : all->judge(&trial, &work->error);
    if (work->status == BK_OK && work->trial == 0 && all->options->outcomes) {
        bk_repair_view *last = &all->outcomes->views[work->target];
        *last = bk_repair_finish(trial.repair);
        memcpy(last->offset, trial.offset, sizeof last->offset);
    } else {
        bk_repair_free(trial.repair);
    }
}

static bk_status blame(const bk_dataset *targets, int target, bk_status status, bk_error *error) {
    char name[32];
    snprintf(name, sizeof name, "shape %d", target);
    status = bk_dataset_count(targets) > 1 ? bk_error_in(error, status, name) : status;
    return bk_error_in(error, status, bk_dataset_source(targets));
}

static void add_counts(bk_tally *tally, const double *counts) {
    tally->trials++;
    for (int i = 0; i < BK_TALLY_ROOM; i++) {
        tally->sums[i] += counts[i];
    }
}

// Jobs run in batches, and are added up in a fixed order.
static bk_status do_jobs(const trials *all, bk_team *team, int64_t total, bk_tally *tallies,
                         bk_error *error) {
    int shapes = bk_dataset_count(all->targets);
    for (int64_t next = 0; next < total;) {
        int64_t weights[BK_MAX_WEIGHED_JOBS];
        int count = 0;
        for (; count < BK_MAX_WEIGHED_JOBS && next < total; count++, next++) {
            all->jobs[count] = (job){(int)(next % shapes), (int)(next / shapes)};
            weights[count] = bk_dataset_shape(all->targets, (int)(next % shapes))->count;
        }
        bk_team_run_weighed(team, count, weights, do_job, (void *)all);
        for (const job *work = all->jobs; work < all->jobs + count; work++) {
            if (work->status != BK_OK) {
                bk_error_set(error, work->status, "%s", work->error.message);
                return blame(all->targets, work->target, work->status, error);
            }
            add_counts(&tallies[bk_dataset_label(all->targets, work->target)], work->counts);
            add_counts(&tallies[bk_dataset_class_count(all->targets)], work->counts);
        }
    }
    return BK_OK;
}

static bk_status check(const bk_model *model, const bk_dataset *targets,
                       const bk_repair_options *options, bk_error *error) {
    const bk_damage *damage = &options->damage;
    BK_TRY(bk_run_options_check(&options->run, error));
    if (options->steps < BK_USUAL_STEPS || options->steps > BK_MAX_STEPS || options->trials < 1 ||
        options->trials > BK_MAX_TRIALS) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT,
                       "a repair takes up to %d steps, and 1 to %d trials", BK_MAX_STEPS,
                       BK_MAX_TRIALS);
    }
    if ((unsigned)damage->kind > BK_DAMAGE_GIVEN || damage->radius < 0 ||
        !(damage->keep >= 0 && damage->keep <= 1) ||
        (damage->kind == BK_DAMAGE_GIVEN && !damage->shape)) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT,
                       "the damage needs a known kind, a radius from 0, a share from 0 to 1 and, "
                       "if it is given, a shape");
    }
    if (!bk_dataset_count(targets)) {
        return BK_FAIL(error, BK_ERROR_INPUT, "%s: there is no target", bk_dataset_source(targets));
    }
    BK_TRY(model ? bk_model_expect(model, BK_TASK_REPAIR, error) : BK_OK);
    for (int i = 0; model && i < bk_dataset_count(targets); i++) {
        bk_status known =
            bk_model_find_target(model, bk_dataset_shape(targets, i), &(int){0}, error);
        BK_TRY(blame(targets, i, known, error));
    }
    return BK_OK;
}

bk_status bk_trials_run(const bk_model *model, const bk_dataset *targets,
                        const bk_repair_options *options, bk_judge *judge, bk_tally **tallies,
                        bk_outcomes *outcomes, bk_error *error) {
    BK_TRY(check(model, targets, options, error));
    int shapes = bk_dataset_count(targets);
    int64_t total = (int64_t)shapes * options->trials;
    int batch = total < BK_MAX_WEIGHED_JOBS ? (int)total : BK_MAX_WEIGHED_JOBS;
    int threads = bk_team_threads(options->run.threads);
    int workers = bk_min(threads, batch);
    if (options->outcomes && (outcomes->views = calloc(shapes, sizeof *outcomes->views))) {
        outcomes->count = shapes;
    }
    *tallies = calloc(bk_dataset_class_count(targets) + 1U, sizeof **tallies);
    trials all = {
        model, targets, options, judge, outcomes, threads / workers, calloc(batch, sizeof(job))};
    bk_team *team = NULL;
    bk_status status = all.jobs && *tallies && (outcomes->views || !options->outcomes)
                           ? BK_OK
                           : BK_FAIL_MEMORY(error);
    status = status || workers == 1 ? status : bk_team_create(workers, &team, error);
    status = status ? status : do_jobs(&all, team, total, *tallies, error);
    bk_team_free(team);
    free(all.jobs);
    return status;
}
