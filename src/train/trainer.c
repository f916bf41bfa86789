#include "train/trainer.h"

#include "base/numbers.h"
#include "os/clock.h"
#include "os/fail.h"
#include <bricks/generate.h>
#include <bricks/repair.h>
#include <stdlib.h>
#include <string.h>

// The most that one validation may cost, beside all the training before it.
#define VALIDATION_SHARE 0.03

static bk_status create_workers(bk_trainer *trainer, bk_error *error) {
    int batch = trainer->options.batch;
    trainer->share_count = bk_min(batch, BK_MAX_SHARES);
    int threads = bk_min(bk_team_threads(trainer->options.threads), trainer->share_count);
    BK_TRY(bk_team_create(threads, &trainer->team, error));
    trainer->tapes = calloc(threads, sizeof(bk_tape *));
    trainer->samples = calloc(batch, sizeof *trainer->samples);
    trainer->shifts =
        calloc(2 * (size_t)batch, bk_rule_units(&trainer->model->rule) * sizeof(float));
    trainer->sums = calloc(bk_rule_parameters(&trainer->model->rule), sizeof(double));
    bool allocated = trainer->tapes && trainer->samples && trainer->shifts && trainer->sums;
    for (int i = 0; i < threads && allocated; i++) {
        trainer->tapes[i] = bk_tape_create(&trainer->engine);
        allocated = trainer->tapes[i];
    }
    for (int i = 0; i < trainer->share_count && allocated; i++) {
        trainer->shares[i].gradient =
            calloc(bk_rule_parameters(&trainer->model->rule), sizeof(float));
        allocated = trainer->shares[i].gradient;
    }
    return allocated ? BK_OK : BK_FAIL_MEMORY(error);
}

static bk_status create_model(bk_trainer *trainer, const bk_rule *rule, bk_error *error) {
    const bk_train_options *options = &trainer->options;
    const bk_supply *supply = &trainer->supply;
    bk_classes outputs = {0};
    bk_status status = bk_repairs(options) ? bk_classes_add_damage(&outputs, rule->classes, error)
                                           : bk_classes_copy(&supply->classes, &outputs, error);
    status = status ? status
                    : bk_model_create(rule, &outputs, false, "the trained model", &trainer->model,
                                      error);
    bk_classes_free(&outputs);
    BK_TRY(status);
    bk_model *model = trainer->model;
    model->recipe = options->recipe;
    model->task = options->task;
    model->shape_side = supply->side;
    model->round = bk_recipe_steps(options).round;
    model->first_round = bk_recipe_steps(options).first_round;
    const bk_dataset *shapes = supply->data ? supply->data : supply->validation;
    if (bk_repairs(options)) {
        status = bk_model_set_targets(model, shapes,
                                      options->code ? options->code : options->hidden, error);
    }
    status = status ? status : bk_coder_init(&trainer->coder, model, error);
    return bk_error_in(error, status, bk_dataset_source(shapes));
}

static bk_status set_up(bk_trainer *trainer, const bk_dataset *data, bk_error *error) {
    bk_train_options *options = &trainer->options;
    int classes = data ? bk_dataset_class_count(data) : BK_PAPER_CLASSES;
    BK_TRY(bk_recipe_complete(options, classes, data, error));
    BK_TRY(bk_supply_init(&trainer->supply, data, options,
                          bk_random_key(options->seed, BK_SPLIT_STREAM), error));
    bk_rule rule = bk_recipe_rule(options, classes);
    BK_TRY(create_model(trainer, &rule, error));
    bk_optimiser *optimiser = &trainer->optimiser;
    BK_TRY(bk_optimiser_init(optimiser, options, &rule, &trainer->coder.tensors,
                             bk_random_key(options->seed, BK_WEIGHT_STREAM), error));
    float *parameters = realloc(trainer->model->parameters, optimiser->count * sizeof(float));
    if (!parameters) {
        return BK_FAIL_MEMORY(error);
    }
    trainer->model->parameters =
        memcpy(parameters, optimiser->weights, optimiser->count * sizeof(float));
    const bk_kernels *kernels;
    BK_TRY(bk_kernels_pick(options->bf16 ? BK_BF16 : BK_FP32, &kernels, error));
    BK_TRY(bk_engine_init(&trainer->engine, trainer->model, kernels, true, error));
    BK_TRY(bk_pool_init(&trainer->pool, &trainer->supply, &trainer->engine,
                        bk_model_targets(trainer->model), error));
    return create_workers(trainer, error);
}

bk_status bk_trainer_create(const bk_dataset *data, const bk_train_options *options,
                            bk_trainer **trainer, bk_error *error) {
    bk_trainer *made = calloc(1, sizeof *made);
    if (!made) {
        return BK_FAIL_MEMORY(error);
    }
    made->options = options ? *options : bk_train_defaults();
    bk_status status = set_up(made, data, error);
    if (status != BK_OK) {
        bk_trainer_free(made);
        return status;
    }
    *trainer = made;
    return BK_OK;
}

void bk_trainer_free(bk_trainer *trainer) {
    if (!trainer) {
        return;
    }
    for (int i = 0; i < trainer->share_count; i++) {
        free(trainer->shares[i].gradient);
    }
    for (int i = 0; trainer->samples && i < trainer->options.batch; i++) {
        bk_sample_free(&trainer->samples[i]);
    }
    for (int i = 0; trainer->tapes && i < bk_team_size(trainer->team); i++) {
        bk_tape_free(trainer->tapes[i]);
    }
    free(trainer->samples);
    free(trainer->shifts);
    free(trainer->sums);
    free(trainer->tapes);
    free(trainer->log);
    bk_team_free(trainer->team);
    bk_pool_free(&trainer->pool);
    bk_engine_free(&trainer->engine);
    bk_optimiser_free(&trainer->optimiser);
    bk_model_free(trainer->model);
    bk_supply_free(&trainer->supply);
    free(trainer);
}

const bk_model *bk_trainer_model(const bk_trainer *trainer) {
    bk_coder_publish(&trainer->coder, trainer->model->parameters);
    return trainer->model;
}

static bk_status score(const bk_trainer *trainer, const bk_dataset *part, double *accuracy,
                       bk_error *error) {
    if (bk_repairs(&trainer->options)) {
        bk_repair_options options = bk_detect_defaults();
        options.run.threads = trainer->options.threads;
        options.trials = 1;
        bk_detection found;
        bk_status status = bk_detect(bk_trainer_model(trainer), part, &options, &found, error);
        *accuracy = found.all.f1;
        bk_detection_free(&found);
        return status;
    }
    bk_eval_options options = bk_eval_defaults();
    options.run.threads = trainer->options.threads;
    bk_scores scores;
    BK_TRY(bk_eval(trainer->model, part, &options, &scores, error));
    *accuracy = scores.accuracy;
    bk_scores_free(&scores);
    return BK_OK;
}

bk_status bk_trainer_validate(bk_trainer *trainer, bk_error *error) {
    bk_totals *totals = &trainer->totals;
    if (!totals->loss_count) {
        return BK_OK;
    }
    bk_train_record *log = realloc(trainer->log, (size_t)(trainer->records + 1) * sizeof *log);
    if (!log) {
        return BK_FAIL_MEMORY(error);
    }
    trainer->log = log;
    double start = bk_clock_seconds(), accuracy = 0;
    bk_dataset *part = NULL;
    bk_status status = bk_supply_validation(
        &trainer->supply, VALIDATION_SHARE * totals->brick_steps / bk_eval_defaults().steps, &part,
        error);
    status = status ? status : score(trainer, part, &accuracy, error);
    int shapes = part ? bk_dataset_count(part) : 0;
    bk_dataset_free(part);
    BK_TRY(status);
    totals->seconds += bk_clock_seconds() - start;
    log[trainer->records++] = (bk_train_record){
        totals->updates, totals->seconds, totals->loss_sum / totals->loss_count, accuracy, shapes};
    totals->loss_sum = totals->loss_count = 0;
    return BK_OK;
}

bk_train_progress bk_trainer_progress(const bk_trainer *trainer) {
    const bk_totals *totals = &trainer->totals;
    double last_loss = trainer->records ? trainer->log[trainer->records - 1].loss : 0;
    return (bk_train_progress){
        .options = trainer->options,
        .kernels = trainer->engine.kernels->name,
        .bf16 = trainer->engine.kernels->number == BK_BF16,
        .training_shapes = trainer->supply.count,
        .validation_shapes = bk_dataset_count(trainer->supply.validation),
        .held_out = trainer->supply.held_out,
        .updates = (int64_t)totals->updates,
        .brick_steps = (int64_t)totals->brick_steps,
        .seconds = totals->seconds,
        .loss = totals->loss_count ? totals->loss_sum / totals->loss_count : last_loss,
        .log = trainer->log,
        .records = trainer->records,
    };
}
