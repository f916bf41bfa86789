// Times the main jobs, and the machine's limit in the same run.
#include "bench.h"

#include "base/numbers.h"
#include "kernel/kernel.h"
#include "os/clock.h"
#include "os/fail.h"
#include "os/team.h"
#include "shape/shape.h"
#include <bricks/eval.h>
#include <bricks/train.h>
#include <math.h>
#include <stdlib.h>

enum { PAPER_STEPS = 90, EVAL_STEPS = 120, CUBE_SIDE = 46 };

static const char *const number_names[] = {"fp32", "bf16", "int8"};

typedef struct {
    const cli_call *call;
    const bk_dataset *data;
    double seconds; // for each job
    double faces;   // that have a neighbour, for the mean brick of the data
    const bk_kernels *kernels[3];
    double peaks[3]; // multiply-adds a second, by bk_number
    json_t *jobs;
} bench;

// `usual`, or less for a run that was asked to be short.
static int scaled(const bench *b, int usual) {
    return (int)ceil(usual * fmin(1, b->seconds));
}

typedef struct {
    const bk_kernels *kernels;
    int rounds;
} spinning;

static void spin(void *context, int job, int worker) {
    (void)job, (void)worker;
    const spinning *work = context;
    work->kernels->spin(work->rounds, (bk_word[1024]){0});
}

static bk_status find_peaks(bench *b, bk_error *error) {
    for (int number = 0; number < 3; number++) {
        BK_TRY(bk_kernels_pick(number, &b->kernels[number], error));
    }
    bk_team *team;
    BK_TRY(bk_team_create(b->call->threads, &team, error));
    for (int round = 0; round < 9; round++) {
        spinning work = {b->kernels[round % 3], scaled(b, 1 << 22)};
        double each = work.rounds * work.kernels->spin(1, (bk_word[1024]){0});
        double start = bk_clock_seconds();
        bk_team_run(team, bk_team_size(team), spin, &work);
        b->peaks[round % 3] =
            fmax(b->peaks[round % 3], each * bk_team_size(team) / (bk_clock_seconds() - start));
    }
    bk_team_free(team);
    return BK_OK;
}

static double mean_faces(const bk_dataset *data) {
    double faces = 0, bricks = 0;
    for (int i = 0; i < bk_dataset_count(data); i++) {
        const bk_shape *shape = bk_dataset_shape(data, i);
        for (int at = 0; at < shape->count * BK_FACES; at++) {
            faces += shape->neighbours[at / BK_FACES][at % BK_FACES] != BK_NO_BRICK;
        }
        bricks += shape->count;
    }
    return faces / bricks;
}

// `passes` is the products of a brick-step, in updates. Empty faces and padding count as no work.
static void record(bench *b, const char *name, const bk_model *model, bk_number number,
                   double faces, double passes, double rate) {
    bk_model_info info = bk_model_describe(model);
    double needed =
        passes * ((double)info.multiply_adds - (BK_FACES - faces) * info.sent * info.width);
    double share = rate * needed / b->peaks[number];
    const char *numbers = number_names[b->kernels[number]->number];
    json_array_append_new(b->jobs, json_pack("{ss ss ss sf sf}", "job", name, "kernels",
                                             b->kernels[number]->name, "numbers", numbers,
                                             "brick_steps_per_s", rate, "share_of_peak", share));
    if (!b->call->json) {
        printf("%-38s %-5s %9.2f M %7.0f%%\n", name, numbers, 1e-6 * rate, 100 * share);
        fflush(stdout);
    }
}

static bk_status time_eval(bench *b, const char *name, const bk_model *model,
                           const bk_dataset *data, int steps, bk_error *error) {
    bk_eval_options options = bk_eval_defaults();
    options.run.threads = b->call->threads;
    options.steps = steps;
    double seconds = 0, brick_steps = 0;
    while (seconds < b->seconds) {
        bk_scores scores;
        BK_TRY(bk_eval(model, data, &options, &scores, error));
        seconds += scores.seconds;
        brick_steps += (double)scores.brick_steps;
        bk_scores_free(&scores);
    }
    record(b, name, model, bk_model_describe(model).integer ? BK_INTEGER : BK_FP32,
           mean_faces(data), 1, brick_steps / seconds);
    return BK_OK;
}

static bk_status time_one_large_shape(bench *b, const bk_model *model, bk_error *error) {
    static uint8_t cells[CUBE_SIDE * CUBE_SIDE * CUBE_SIDE];
    for (int i = 0; i < BK_LENGTH(cells); i++) {
        cells[i] = 1;
    }
    bk_dataset *data;
    bk_shape *cube;
    BK_TRY(bk_dataset_create("a cube", &data, error));
    bk_status status = bk_dataset_number_classes(data, 1, error);
    status = status ? status
                    : bk_shape_from_grid(cells, (int32_t[]){CUBE_SIDE, CUBE_SIDE, CUBE_SIDE}, &cube,
                                         error);
    status = status ? status : bk_dataset_add(data, cube, 0, error);
    status = status ? status
                    : time_eval(b, "eval, one shape of 97,336 bricks", model, data, scaled(b, 20),
                                error);
    bk_dataset_free(data);
    return status;
}

static bk_status time_running(bench *b, const bk_model *model, bk_error *error) {
    int steps = scaled(b, EVAL_STEPS);
    BK_TRY(time_eval(b, "eval, hidden 20", model, b->data, steps, error));
    BK_TRY(time_one_large_shape(b, model, error));
    bk_model *integer;
    BK_TRY(bk_model_quantise(model, b->data, b->call->seed, &integer, error));
    bk_status status = time_eval(b, "eval, hidden 20", integer, b->data, steps, error);
    bk_model_free(integer);
    return status;
}

static const struct {
    const char *name;
    bk_recipe recipe;
    int hidden;
    bk_number number;
} trainings[] = {
    {"train, paper recipe", BK_RECIPE_PAPER, 20, BK_BF16},
    {"train, paper recipe", BK_RECIPE_PAPER, 20, BK_FP32},
    {"train, paper recipe, hidden 128", BK_RECIPE_PAPER, 128, BK_BF16},
    {"train, robust recipe, hidden 20", BK_RECIPE_ROBUST, 20, BK_BF16}, // its model is run next
};

static bk_status time_training(bench *b, int index, bk_error *error) {
    bool paper = trainings[index].recipe == BK_RECIPE_PAPER;
    bk_train_options options = bk_train_defaults();
    options.recipe = (int)trainings[index].recipe;
    options.hidden = trainings[index].hidden;
    options.bf16 = trainings[index].number == BK_BF16;
    options.steps = paper ? PAPER_STEPS : BK_UNSET;
    options.without =
        paper ? 0 : 1 << BK_PART_FIRING | 1 << BK_PART_FAULTS; // so that its work is known
    options.seed = b->call->seed;
    options.threads = b->call->threads;
    bk_trainer *trainer;
    BK_TRY(bk_trainer_create(b->data, &options, &trainer, error));
    bk_status status = BK_OK;
    while (status == BK_OK && bk_trainer_progress(trainer).seconds < b->seconds) {
        status = bk_trainer_step(trainer, error);
    }
    if (status == BK_OK) {
        bk_train_progress progress = bk_trainer_progress(trainer);
        record(b, trainings[index].name, bk_trainer_model(trainer), trainings[index].number,
               b->faces, paper ? 1.5 : 3, (double)progress.brick_steps / progress.seconds);
        status = paper ? BK_OK : time_running(b, bk_trainer_model(trainer), error);
    }
    bk_trainer_free(trainer);
    return status;
}

static bk_status run_all(bench *b, bk_error *error) {
    BK_TRY(find_peaks(b, error));
    b->faces = mean_faces(b->data);
    int threads = bk_team_threads(b->call->threads);
    if (!b->call->json) {
        printf("%s kernels, %d threads. Peak G multiply-adds/s: fp32 %.0f, bf16 %.0f, int8 "
               "%.0f.\n\n%-44s %s\n",
               b->kernels[BK_FP32]->name, threads, 1e-9 * b->peaks[BK_FP32],
               1e-9 * b->peaks[BK_BF16], 1e-9 * b->peaks[BK_INTEGER], "Job",
               "Brick-steps/s  Of peak");
    }
    for (int i = 0; i < BK_LENGTH(trainings); i++) {
        BK_TRY(time_training(b, i, error));
    }
    return BK_OK;
}

bk_status bench_rates(const cli_call *call, const bk_dataset *data, double seconds, json_t *report,
                      bk_error *error) {
    bench b = {call, data, seconds, .jobs = json_array()};
    bk_status status = run_all(&b, error);
    json_object_update_new(report, json_pack("{s{sf sf sf} so}", "peak_multiply_adds_per_s", "fp32",
                                             b.peaks[BK_FP32], "bf16", b.peaks[BK_BF16], "int8",
                                             b.peaks[BK_INTEGER], "jobs", b.jobs));
    return status;
}
