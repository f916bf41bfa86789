#include "commands.h"
#include "input.h"
#include "ranks.h"
#include "training.h"

#include "base/numbers.h"
#include "os/clock.h"
#include "os/fail.h"
#include "os/file.h"
#include "os/text.h"
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { USUAL_UPDATES = 20000 };

typedef struct {
    cli_input input;
    bk_train_options options;
    cli_training training;
    bool resume, half;
    char checkpoint[PATH_MAX + 16], log[PATH_MAX + 16];
} request;

static int read_parts(const cli_call *call, const char *list) {
    int parts = 0;
    while (*(list += strspn(list, ", "))) {
        size_t length = strcspn(list, ", ");
        int part = 0;
        while (part < BK_PARTS && (strlen(bk_part_names[part]) != length ||
                                   strncasecmp(list, bk_part_names[part], length) != 0)) {
            part++;
        }
        if (part == BK_PARTS) {
            cli_misuse(call, "the recipe has no part '%.*s'", (int)length, list);
        }
        parts |= 1 << part;
        list += length;
    }
    return parts;
}

static bk_status load_all(const cli_call *call, const cli_input *input, bk_dataset **data,
                          bk_error *error) {
    for (int i = 0; i < call->count; i++) {
        bk_dataset *more;
        BK_TRY(cli_load_data(call, input, call->arguments[i], BK_MESH_SIDE, &more, error));
        if (*data) {
            BK_TRY(bk_dataset_merge(*data, more, error));
        } else {
            *data = more;
        }
    }
    return BK_OK;
}

static bool are_one_file(const char *path, const char *other) {
    struct stat a, b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

// What would fail at the first save fails now.
static bk_status check_outputs(const cli_call *call, const cli_training *training,
                               bk_error *error) {
    const char *paths[] = {training->model, training->checkpoint, training->log, training->curves};
    for (int i = 0; i < BK_LENGTH(paths); i++) {
        BK_TRY(paths[i] ? bk_file_check_writable(paths[i], error) : BK_OK);
        for (int j = 0; paths[i] && j < call->count; j++) {
            if (are_one_file(paths[i], call->arguments[j])) {
                return BK_FAIL(error, BK_ERROR_ARGUMENT, "%s: is both an input and an output",
                               paths[i]);
            }
        }
    }
    return BK_OK;
}

static void announce(const bk_trainer *trainer, const request *asked) {
    bk_train_progress progress = bk_trainer_progress(trainer);
    bk_model_info info = bk_model_describe(bk_trainer_model(trainer));
    cli_note("The %s recipe: %d %s, hidden %d, %lld multiply-adds an update, %s in %s.",
             info.recipe, info.targets ? info.targets : info.classes,
             info.targets ? "targets" : "classes", info.hidden, (long long)info.multiply_adds,
             progress.kernels, progress.bf16 ? "bf16" : "fp32");
    if (!progress.training_shapes) {
        cli_note("No data was given, so the shapes are generated.");
    } else if (info.targets) {
        cli_note("Validation is the F1 on new lesions.");
    } else {
        cli_note("%d shapes train, and %d %s validate.", progress.training_shapes,
                 progress.validation_shapes, progress.held_out ? "others" : "of the same");
    }
    if (asked->training.ranks.count > 1) {
        cli_note("%d ranks share each batch of %d.", asked->training.ranks.count,
                 progress.options.batch);
    }
    if (asked->resume) {
        cli_note("Going on from update %lld.", (long long)progress.updates);
    }
}

// A forgotten --resume must not cost the earlier run.
static void set_checkpoint_aside(const char *checkpoint) {
    char aside[PATH_MAX + 32];
    snprintf(aside, sizeof aside, "%s.old", checkpoint);
    if (rename(checkpoint, aside) == 0) {
        cli_note("Starting afresh, as --resume was not given. The earlier checkpoint is now %s.",
                 aside);
    }
}

static void report(const cli_call *call, const request *asked, const bk_train_progress *now,
                   double seconds, double rate, bool interrupted) {
    double accuracy = now->records ? now->log[now->records - 1].accuracy : 0;
    if (call->json) {
        cli_print_json(json_pack("{sI sf sf sf so sb so}", "updates", (json_int_t)now->updates,
                                 "seconds", seconds, "loss", now->loss, "brick_steps_per_s", rate,
                                 "validation_accuracy",
                                 now->records ? json_real(accuracy) : json_null(), "interrupted",
                                 interrupted, "model", cli_json_text(asked->training.model)));
        return;
    }
    printf("%s update %lld after %.1f s: loss %.4g, validation %s %.3f, %.2f M brick-steps/s.\n",
           interrupted ? "Stopped at" : "Reached", (long long)now->updates, seconds, now->loss,
           now->options.task == BK_TASK_REPAIR ? "F1" : "accuracy", accuracy, 1e-6 * rate);
    if (asked->training.checkpoint) {
        printf("The model is %s, and the log %s. --resume goes on from here.\n",
               asked->training.model, asked->training.log);
    }
}

static bk_status train(const cli_call *call, const request *asked, const bk_dataset *data,
                       bk_trainer **trainer, bk_error *error) {
    double start = bk_clock_seconds();
    BK_TRY(asked->resume
               ? bk_trainer_resume(data, &asked->options, asked->checkpoint, trainer, error)
               : bk_trainer_create(data, &asked->options, trainer, error));
    bk_train_progress first = bk_trainer_progress(*trainer);
    const char *path = asked->training.model;
    if (bk_model_is_text_path(path) && (first.options.recipe != BK_RECIPE_PAPER ||
                                        first.options.task == BK_TASK_REPAIR || asked->half)) {
        cli_misuse(
            call,
            "the authors' weight text needs a classifier with --recipe paper, and has no --half");
    }
    const bk_ranks *ranks = &asked->training.ranks;
    BK_TRY(ranks->count > 1 ? bk_trainer_join(*trainer, ranks, error) : BK_OK);
    bool interrupted;
    if (ranks->rank) { // only rank 0 speaks and writes
        return cli_train_until(&asked->training, *trainer, &interrupted, error);
    }
    announce(*trainer, asked);
    if (!asked->resume) {
        set_checkpoint_aside(asked->checkpoint);
    }
    bk_status status = cli_train_until(&asked->training, *trainer, &interrupted, error);
    if (status != BK_OK && access(asked->checkpoint, F_OK) == 0) {
        cli_note("The last good checkpoint is %s.", asked->checkpoint);
    }
    BK_TRY(status);
    BK_TRY(asked->half ? bk_model_save_half(bk_trainer_model(*trainer), path, error) : BK_OK);
    bk_train_progress now = bk_trainer_progress(*trainer);
    double seconds = bk_clock_seconds() - start;
    report(call, asked, &now, seconds, (double)(now.brick_steps - first.brick_steps) / seconds,
           interrupted);
    return BK_OK;
}

static cli_call read_request(int argc, char **argv, request *asked) {

    static const char *const precisions[] = {"fp32", "bf16", NULL};
    bk_train_options *o = &asked->options;
    cli_training *training = &asked->training;
    int updates = BK_UNSET;
    double minutes = 0;
    const char *without = NULL;
    const cli_option options[] = {
        {"output", "MODEL", "the model to write; MODEL.checkpoint goes beside it", 'o', true,
         .text = &training->model},
        {"task", "NAME", "classify, or repair with the shapes as targets (classify)",
         .integer = &o->task, .choices = bk_task_names},
        {"recipe", "NAME", "robust or paper (robust)", .integer = &o->recipe,
         .choices = bk_recipe_names},
        {"updates", "N", "stop at this update (20000, unless --minutes is given)",
         .integer = &updates, .high = INT_MAX},
        {"minutes", "M", "stop after this long", .real = &minutes, .low = 1e-4, .high = 1e7},
        {"resume", NULL, "go on from the checkpoint, with its settings", .flag = &asked->resume},
        {"hidden", "N", "hidden channels (40; repair: 57; paper: 20)", .integer = &o->hidden,
         .high = BK_MAX_HIDDEN},
        {"width", "N",
         "units in each inner layer (three a channel, as far as a brick's chip allows)",
         .integer = &o->width, .low = 1, .high = BK_MAX_WIDTH},
        {"code", "N", "numbers in a repair target's code (64)", .integer = &o->code, .low = 1,
         .high = BK_MAX_HIDDEN},
        {"batch", "N", "shapes in an update (8; repair: 32; paper: 10, or 12 to repair)",
         .integer = &o->batch, .low = 1, .high = BK_MAX_BATCH},
        {"steps", "N", "steps of every rollout (20 to 30; repair: 9 to 13; paper: from 60)",
         .integer = &o->steps, .low = 1, .high = BK_MAX_TRAIN_STEPS},
        {"learning-rate", "R", "(0.003; paper: 0.0001)", .real = &o->learning_rate, .high = 1e38},
        {"generated", "P", "mix in this share of generated shapes (0)", .real = &o->generated,
         .high = 1},
        {"holdout", "P", "the share of each class kept back for validation (0.05)",
         .real = &o->holdout, .high = 0.5},
        {"without", "PART,...",
         "leave out pool, swaps, headings, symmetry, stretches, faults, firing, balance, "
         "agreement, muon or averaging; for repair, pool, places, growth, firing, muon or "
         "averaging",
         .text = &without},
        {"precision", "NAME", "of the products: fp32, or bf16 where the processor has it (bf16)",
         .integer = &o->bf16, .choices = precisions},
        {"half", NULL, "store the final model as 16-bit floats", .flag = &asked->half},
        {"log", "CSV", "the training log (MODEL.log.csv)", .text = &training->log},
        {"curves", "PICTURE", "draw the log as a .png or .svg", .text = &training->curves},
        {"save-every", "S", "seconds between checkpoints (30)", .real = &training->save_every,
         .high = 1e7},
        {.group = asked->input.data_options},
        {0},
    };
    static cli_usage usage = {
        "train",
        "[DATA...]",
        0,
        INT_MAX,
        "Trains a rule on shapes, or without DATA on generated ones. Ctrl-C saves and stops.",
        "bricks train shapes.npz -o rule.safetensors --minutes 10 --curves curves.png"};
    usage.options = options;
    cli_call call = cli_parse(argc, argv, &usage);
    usage.options = NULL;
    if (training->curves && !bk_text_ends_with(training->curves, ".png") &&
        !bk_text_ends_with(training->curves, ".svg")) {
        cli_misuse(&call, "--curves takes a .png or .svg file");
    }
    o->without = without ? read_parts(&call, without) : BK_UNSET;
    o->seed = call.seed;
    o->threads = call.threads;
    training->updates = updates == BK_UNSET && !minutes ? USUAL_UPDATES : updates;
    training->seconds = 60 * minutes;
    snprintf(asked->checkpoint, sizeof asked->checkpoint, "%s.checkpoint", training->model);
    snprintf(asked->log, sizeof asked->log, "%s.log.csv", training->model);
    // Nothing goes beside a device such as /dev/null.
    struct stat output;
    if (asked->resume || stat(training->model, &output) != 0 || S_ISREG(output.st_mode)) {
        training->checkpoint = asked->checkpoint;
        training->log = training->log ? training->log : asked->log;
    }
    return call;
}

int cli_train(int argc, char **argv) {
    request asked = {.options = bk_train_defaults(), .training.save_every = 30};
    cli_input_init(&asked.input);
    cli_call call = read_request(argc, argv, &asked);
    bk_error error;
    bk_dataset *data = NULL;
    bk_trainer *trainer = NULL;
    bk_status status = cli_ranks_begin(&asked.training.ranks, &error);
    bool follows = asked.training.ranks.rank;
    call.json &= !follows;
    status = status || follows ? status : check_outputs(&call, &asked.training, &error);
    bool may_repair =
        asked.options.task == BK_TASK_REPAIR || (asked.resume && asked.options.task == BK_UNSET);
    asked.input.load.unlabelled = may_repair ? "shape" : NULL;
    status = status ? status : load_all(&call, &asked.input, &data, &error);
    status = status ? status : train(&call, &asked, data, &trainer, &error);
    bk_trainer_free(trainer);
    bk_dataset_free(data);
    if (status == BK_OK) {
        cli_ranks_end();
    }
    return cli_finish(&call, status, &error);
}
