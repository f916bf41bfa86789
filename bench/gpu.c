// gpu DATA: times training and evaluation on the GPU, after a warm-up. Prints a line of JSON for
// each job, from which gpu_yardstick.py times the same in PyTorch.
#include "base/numbers.h"
#include "base/random.h"
#include "os/clock.h"
#include "os/fail.h"
#include <bricks/bricks.h>
#include <stdio.h>
#include <string.h>

#define SECONDS 0.3

typedef struct {
    const char *job; // the paper's rule as the yardstick names its jobs, or a default recipe
    int hidden, batch, steps;
} job;

// A batch of 0 is the whole data set.
static const job jobs[] = {
    {"train", 20, 10, 90},   {"train", 20, 256, 90},   {"train", 128, 10, 90},
    {"train", 128, 256, 90}, {"infer", 20, 10, 90},    {"infer", 20, 0, 60},
    {"infer", 20, 0, 600},   {"infer", 128, 10, 90},   {"infer", 128, 0, 60},
    {"robust", BK_UNSET, 8}, {"robust", BK_UNSET, 64}, {"robust", BK_UNSET, 512},
    {"repair", BK_UNSET, 8}, {"repair", BK_UNSET, 64}, {"repair", BK_UNSET, 512},
};

typedef struct {
    double calls, brick_steps, seconds;
} timing;

static bk_status time_training(bk_trainer *trainer, timing *taken, bk_error *error) {
    int64_t before = bk_trainer_progress(trainer).brick_steps;
    *taken = (timing){0};
    for (double start = bk_clock_seconds(); taken->seconds < SECONDS; taken->calls++) {
        BK_TRY(bk_trainer_step(trainer, error));
        taken->seconds = bk_clock_seconds() - start;
    }
    taken->brick_steps = (double)(bk_trainer_progress(trainer).brick_steps - before);
    return BK_OK;
}

static bk_status draw_shapes(const bk_dataset *data, int count, uint64_t key, bk_dataset **drawn,
                             bk_error *error) {
    bk_random random = bk_random_stream(key, 0);
    int label;
    BK_TRY(bk_dataset_create("the drawn shapes", drawn, error));
    BK_TRY(bk_dataset_add_class(*drawn, bk_dataset_class_name(data, 0), &label, error));
    for (int i = 0; i < count; i++) {
        bk_shape *copy;
        int pick = bk_random_int(&random, 0, bk_dataset_count(data) - 1);
        BK_TRY(bk_shape_turn(bk_dataset_shape(data, pick), 0, false, &copy, error));
        BK_TRY(bk_dataset_add(*drawn, copy, label, error));
    }
    return BK_OK;
}

// Each call is a whole bk_eval, with its threads, its memory and its votes.
static bk_status time_scoring(const bk_model *model, const bk_dataset *data, const job *work,
                              bool bf16, timing *taken, bk_error *error) {
    bk_eval_options options = bk_eval_defaults();
    options.steps = work->steps;
    options.device = BK_DEVICE_CUDA;
    options.bf16 = bf16;
    for (*taken = (timing){0}; taken->seconds < SECONDS / 2; taken->calls++) {
        bk_dataset *drawn = NULL;
        bk_scores scores;
        bk_status status = draw_shapes(data, work->batch, (uint64_t)taken->calls, &drawn, error);
        status =
            status ? status : bk_eval(model, work->batch ? drawn : data, &options, &scores, error);
        bk_dataset_free(drawn);
        BK_TRY(status);
        taken->brick_steps += (double)scores.brick_steps;
        taken->seconds += scores.seconds;
        bk_scores_free(&scores);
    }
    return BK_OK;
}

static bk_status time_job(const bk_dataset *data, const job *work, bool bf16, timing *taken,
                          bk_error *error) {
    bool scores = !strcmp(work->job, "infer");
    bk_train_options options = bk_train_defaults();
    options.task = strcmp(work->job, "repair") ? BK_TASK_CLASSIFY : BK_TASK_REPAIR;
    options.recipe = work->steps ? BK_RECIPE_PAPER : BK_RECIPE_ROBUST;
    options.hidden = work->hidden;
    options.batch = scores ? BK_UNSET : work->batch;
    options.steps = scores ? 0 : work->steps;
    options.bf16 = bf16;
    options.device = BK_DEVICE_CUDA;
    bk_trainer *trainer;
    BK_TRY(bk_trainer_create(data, &options, &trainer, error));
    bk_status status = bk_trainer_step(trainer, error); // so that the last layer is not zeros
    for (int pass = 0; pass < 2 && status == BK_OK; pass++) {
        status = scores ? time_scoring(bk_trainer_model(trainer), data, work, bf16, taken, error)
                        : time_training(trainer, taken, error);
    }
    bk_trainer_free(trainer);
    return status;
}

static bk_status time_all(const bk_dataset *data, bk_error *error) {
    for (const job *work = jobs; work < jobs + BK_LENGTH(jobs); work++) {
        timing fp32, bf16;
        BK_TRY(time_job(data, work, false, &fp32, error));
        BK_TRY(time_job(data, work, true, &bf16, error));
        printf("{\"job\": \"%s\", \"hidden\": %d, \"batch\": %d, \"steps\": %d, \"fp32\": %.4g, "
               "\"bf16\": %.4g, \"bf16_ms\": %.3f}\n",
               work->job, work->hidden, work->batch ? work->batch : bk_dataset_count(data),
               work->steps, fp32.brick_steps / fp32.seconds, bf16.brick_steps / bf16.seconds,
               1e3 * bf16.seconds / bf16.calls);
        fflush(stdout);
    }
    return BK_OK;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: gpu DATA\n", stderr);
        return 2;
    }
    bk_error error;
    bk_dataset *data = NULL;
    bk_status status = bk_dataset_load(argv[1], NULL, &data, &error);
    status = status ? status : time_all(data, &error);
    bk_dataset_free(data);
    if (status != BK_OK) {
        fprintf(stderr, "%s\n", error.message);
    }
    return status != BK_OK;
}
