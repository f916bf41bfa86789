// Made-up shapes, sets, models and logs of a given size.
#include "bench.h"

#include "base/numbers.h"
#include "os/fail.h"
#include <bricks/bricks.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

// A ball of exactly this many bricks, whose top is cut off.
static bk_status make_ball(int bricks, bk_shape **ball, bk_error *error) {
    bk_point *points = calloc(bricks, sizeof *points);
    if (!points) {
        return BK_FAIL_MEMORY(error);
    }
    int radius = (int)cbrt(bricks / 4.0) + 1, count = 0;
    for (int z = -radius; z <= radius; z++) {
        for (int y = -radius; y <= radius; y++) {
            for (int x = -radius; x <= radius && count < bricks; x++) {
                points[count] = (bk_point){{x, y, z}};
                count += x * x + y * y + z * z <= radius * radius;
            }
        }
    }
    bk_status status = bk_shape_from_points(points, count, ball, error);
    free(points);
    return status;
}

bk_status bench_make_ball(const bench_case *job, bk_error *error) {
    bk_shape *ball;
    BK_TRY(make_ball(job->size, &ball, error));
    bk_status status = bk_shape_save(ball, job->input, error);
    bk_shape_free(ball);
    return status;
}

bk_status bench_make_set(const bench_case *job, bk_error *error) {
    bk_dataset *data;
    BK_TRY(bk_generate_dataset(job->size, 0, &data, error));
    bk_status status = bk_dataset_save(data, job->input, error);
    bk_dataset_free(data);
    return status;
}

bk_status bench_make_folder(const bench_case *job, bk_error *error) {
    bk_dataset *data;
    BK_TRY(bk_generate_dataset(job->size, 0, &data, error));
    bk_status status = BK_OK;
    mkdir(job->input, 0700);
    for (int i = 0; i < job->size && status == BK_OK; i++) {
        char path[PATH_MAX];
        int end = snprintf(path, sizeof path, "%s/%s", job->input,
                           bk_dataset_class_name(data, bk_dataset_label(data, i)));
        mkdir(path, 0700);
        snprintf(path + end, sizeof path - end, "/%d.binvox", i);
        status = bk_shape_save(bk_dataset_shape(data, i), path, error);
    }
    bk_dataset_free(data);
    return status;
}

bk_status bench_make_model(const bench_case *job, bk_error *error) {
    bk_train_options options = bk_train_defaults();
    options.recipe = BK_RECIPE_PAPER;
    options.hidden = job->size;
    bk_trainer *trainer;
    BK_TRY(bk_trainer_create(NULL, &options, &trainer, error));
    bk_status status = bk_model_save(bk_trainer_model(trainer), job->input, error);
    bk_trainer_free(trainer);
    return status;
}

static bk_status save_some(const bk_dataset *all, const bench_case *job, bk_dataset *some,
                           bk_error *error) {
    BK_TRY(bk_dataset_number_classes(some, 1, error));
    for (int i = 0; i < job->size; i++) {
        bk_shape *copy;
        BK_TRY(bk_shape_turn(bk_dataset_shape(all, i % bk_dataset_count(all)), 0, false, &copy,
                             error));
        BK_TRY(bk_dataset_add(some, copy, 0, error));
    }
    return bk_dataset_save(some, job->input, error);
}

// Shapes that the built-in repair model knows.
bk_status bench_make_targets(const bench_case *job, bk_error *error) {
    bk_model *model;
    bk_dataset *some = NULL;
    BK_TRY(bk_model_builtin_repair(&model, error));
    bk_status status = bk_dataset_create(job->input, &some, error);
    status = status ? status : save_some(bk_model_targets(model), job, some, error);
    bk_dataset_free(some);
    bk_model_free(model);
    return status;
}

// A run of the paper's length and rule, with "wiring.csv" and "paper.safetensors" beside it.
bk_status bench_make_log(const bench_case *job, bk_error *error) {
    enum { SECONDS = 270, LOG_BYTES = 1 << 14 };
    bk_twin_options options = bk_twin_defaults();
    options.link = BK_LINK_PAPER;
    options.log_bytes = LOG_BYTES;
    options.level = BK_LEVEL_FRAME;
    bk_train_options training = bk_train_defaults();
    training.recipe = BK_RECIPE_PAPER;
    training.threads = job->threads;
    bk_trainer *trainer;
    bk_shape *ball = NULL;
    bk_twin *twin = NULL;
    BK_TRY(bk_trainer_create(NULL, &training, &trainer, error));
    bk_status status = bk_trainer_step(trainer, error); // so that states leave zero
    const bk_model *model = bk_trainer_model(trainer);
    status = status ? status : bk_model_save(model, "paper.safetensors", error);
    status = status ? status : make_ball(job->size, &ball, error);
    status = status ? status : bk_twin_create(model, ball, &options, &twin, error);
    if (status == BK_OK) {
        bk_twin_advance(twin, SECONDS);
        status = bk_twin_save_log(twin, job->input, error);
        bk_twin_survey(twin);
    }
    status = status ? status : bk_twin_save_survey(twin, "wiring.csv", error);
    bk_twin_free(twin);
    bk_shape_free(ball);
    bk_trainer_free(trainer);
    return status;
}
