// Each feature through the C API, as its command in features.c has it.
#include "bench.h"

#include "os/fail.h"
#include <bricks/bricks.h>

enum { STEPS = 60, FIT_SIDE = 64, UPDATES = 2, TWIN_SECONDS = 10 };

// What a call holds, so that it can return at any failure.
typedef struct {
    const bench_case *job;
    bk_shape *shape;
    bk_dataset *data;
    bk_model *model;
    bk_palette *palette;
    bk_trace *trace;
    bk_film *film;
    bk_trainer *trainer;
} holdings;

// Defines bench_NAME, which runs the body that follows and then frees what that holds.
#define CALL(name)                                                                                 \
    static bk_status name(holdings *held, bk_error *error);                                        \
    bk_status bench_##name(const bench_case *job, bk_error *error) {                               \
        return run_and_free(name, job, error);                                                     \
    }                                                                                              \
    static bk_status name(holdings *held, bk_error *error)

static bk_status run_and_free(bk_status (*body)(holdings *, bk_error *), const bench_case *job,
                              bk_error *error) {
    holdings held = {job};
    bk_status status = body(&held, error);
    bk_trainer_free(held.trainer);
    bk_film_free(held.film);
    bk_trace_free(held.trace);
    bk_palette_free(held.palette);
    bk_model_free(held.model);
    bk_dataset_free(held.data);
    bk_shape_free(held.shape);
    return status;
}

CALL(load_shape) {
    return bk_shape_load(held->job->input, NULL, &held->shape, error);
}

CALL(load_set) {
    bk_load_options options = bk_load_defaults();
    options.threads = held->job->threads;
    return bk_dataset_load(held->job->input, &options, &held->data, error);
}

CALL(load_model) {
    return bk_model_load(held->job->input, &held->model, error);
}

CALL(fit) {
    bk_load_options options = bk_load_defaults();
    options.fit = FIT_SIDE;
    return bk_shape_load(held->job->input, &options, &held->shape, error);
}

CALL(generate) {
    BK_TRY(bk_generate_dataset(held->job->size, 0, &held->data, error));
    return bk_dataset_save(held->data, "out.npz", error);
}

static bk_status load_classifier(holdings *held, bk_error *error) {
    BK_TRY(load_shape(held, error));
    return bk_model_builtin(&held->model, error);
}

static bk_run_options run_options(const holdings *held) {
    bk_run_options options = bk_run_defaults();
    options.threads = held->job->threads;
    return options;
}

CALL(classify) {
    BK_TRY(load_classifier(held, error));
    bk_run_options options = run_options(held);
    bk_run *run;
    BK_TRY(bk_run_create(held->model, held->shape, &options, &run, error));
    bk_run_step(run, STEPS);
    bk_run_verdict(run);
    bk_run_free(run);
    return BK_OK;
}

CALL(eval) {
    BK_TRY(load_set(held, error));
    BK_TRY(bk_model_builtin(&held->model, error));
    bk_eval_options options = bk_eval_defaults();
    options.run = run_options(held);
    bk_scores scores = {0};
    bk_status status = bk_eval(held->model, held->data, &options, &scores, error);
    bk_scores_free(&scores);
    return status;
}

static bk_status train(holdings *held, bk_task task, bk_error *error) {
    BK_TRY(load_set(held, error));
    bk_train_options options = bk_train_defaults();
    options.task = task;
    options.batch = held->job->size;
    options.threads = held->job->threads;
    BK_TRY(bk_trainer_create(held->data, &options, &held->trainer, error));
    for (int update = 0; update < UPDATES; update++) {
        BK_TRY(bk_trainer_step(held->trainer, error));
    }
    BK_TRY(bk_trainer_validate(held->trainer, error));
    return bk_model_save(bk_trainer_model(held->trainer), "out.safetensors", error);
}

CALL(train_classifier) {
    return train(held, BK_TASK_CLASSIFY, error);
}

CALL(train_repairer) {
    return train(held, BK_TASK_REPAIR, error);
}

// Without a model, the method is the blueprint.
CALL(detect_blueprint) {
    BK_TRY(load_set(held, error));
    bk_repair_options options = bk_detect_defaults();
    options.run = run_options(held);
    bk_detection found;
    bk_status status = bk_detect(held->model, held->data, &options, &found, error);
    bk_detection_free(&found);
    return status;
}

CALL(detect_learned) {
    BK_TRY(bk_model_builtin_repair(&held->model, error));
    return detect_blueprint(held, error);
}

CALL(regrow_blueprint) {
    BK_TRY(load_set(held, error));
    bk_repair_options options = bk_regrow_defaults();
    options.run = run_options(held);
    bk_regrowth grown;
    bk_status status = bk_regrow(held->model, held->data, &options, &grown, error);
    bk_regrowth_free(&grown);
    return status;
}

CALL(regrow_learned) {
    BK_TRY(bk_model_builtin_repair(&held->model, error));
    return regrow_blueprint(held, error);
}

CALL(draw_still) {
    BK_TRY(load_shape(held, error));
    return bk_render_png(&(bk_scene){held->shape}, "out.png", error);
}

CALL(draw_film) {
    BK_TRY(load_classifier(held, error));
    bk_run_options options = run_options(held);
    BK_TRY(bk_palette_for_model(held->model, &held->palette, error));
    BK_TRY(bk_trace_create(held->model, held->shape, &options, &held->trace, error));
    BK_TRY(bk_film_create(held->shape, held->palette, 0, &held->film, error));
    for (int step = 0; step <= STEPS; step++) {
        char caption[BK_CAPTION_ROOM];
        bk_trace_step(held->trace, step > 0);
        bk_moment now = bk_trace_now(held->trace);
        bk_scene scene = bk_scene_of_moment(&now, held->palette, caption);
        BK_TRY(bk_film_add(held->film, scene.guesses, scene.caption, error));
    }
    return bk_film_save(held->film, "out.gif", error);
}

CALL(twin) {
    BK_TRY(load_classifier(held, error));
    bk_twin *bricks;
    BK_TRY(bk_twin_create(held->model, held->shape, NULL, &bricks, error));
    bk_twin_advance(bricks, TWIN_SECONDS);
    bk_twin_free(bricks);
    return BK_OK;
}

CALL(replay) {
    BK_TRY(bk_model_load("paper.safetensors", &held->model, error));
    bk_replay_report report;
    bk_status status =
        bk_replay(held->model, held->job->input, "wiring.csv", held->job->threads, &report, error);
    bk_replay_free(&report);
    return status;
}
