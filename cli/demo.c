#include "commands.h"
#include "training.h"
#include "watch.h"

#include "cli.h"
#include "os/fail.h"
#include <bricks/generate.h>

enum { UPDATES = 2500, STEPS = 60, CHAIR = 1 };

static bk_status show(const cli_call *call, const bk_model *model, const bk_shape *shape,
                      bk_verdict *verdict, bk_error *error) {
    bk_run_options options = bk_run_defaults();
    options.seed = call->seed;
    options.fire_rate = 0.7; // out of step, as real bricks are
    bk_palette *palette = NULL;
    bk_trace *trace = NULL;
    bk_status status = call->json ? BK_OK : bk_palette_for_model(model, &palette, error);
    status = status ? status : bk_trace_create(model, shape, &options, &trace, error);
    status = status ? status : cli_watch_run(&(cli_watch){STEPS, palette}, trace, error);
    if (status == BK_OK) {
        *verdict = bk_run_verdict(bk_trace_now(trace).run);
    }
    bk_trace_free(trace);
    bk_palette_free(palette);
    return status;
}

static bk_status try_out(const cli_call *call, const bk_trainer *trainer, bk_error *error) {
    const bk_model *model = bk_trainer_model(trainer);
    cli_note("Now a new chair. Each brick knows only its own state and its six neighbours'.");
    bk_shape *shape;
    BK_TRY(bk_generate_shape(CHAIR, call->seed + 1, &shape, error));
    bk_verdict verdict;
    bk_status status = show(call, model, shape, &verdict, error);
    bk_shape_free(shape);
    BK_TRY(status);
    bk_train_progress progress = bk_trainer_progress(trainer);
    double accuracy = progress.records ? progress.log[progress.records - 1].accuracy : 0;
    const char *name = bk_model_class_name(model, verdict.label);
    if (call->json) {
        cli_print_json(json_pack("{ss? sf sf sI sf}", "class", name, "agreement", verdict.agreement,
                                 "validation_accuracy", accuracy, "updates",
                                 (json_int_t)progress.updates, "seconds", progress.seconds));
    } else {
        printf("\n%.0f of its %d bricks say %s. After %.0f s of training, %.0f%% of bricks are "
               "right on new shapes.\n"
               "Next, try the built-in model on a shape of your own: bricks classify FILE\n",
               verdict.working * verdict.agreement, verdict.working, name ? name : "nothing",
               progress.seconds, 100 * accuracy);
    }
    return BK_OK;
}

int cli_demo(int argc, char **argv) {
    cli_training training = {.updates = UPDATES, .seconds = 45};
    const cli_option options[] = {
        {"seconds", "S", "train for at most this long (45)", .real = &training.seconds, .low = 0.01,
         .high = 3600},
        {0},
    };
    const cli_usage usage = {
        "demo",
        "",
        0,
        0,
        "Trains a small rule on generated shapes, and shows the bricks of a new one agreeing.",
        "bricks demo --seed 7",
        options};
    cli_call call = cli_parse(argc, argv, &usage);
    bk_train_options recipe = bk_train_defaults();
    recipe.hidden = 20;
    recipe.seed = call.seed;
    recipe.threads = call.threads;
    cli_note(
        "Training a rule to tell planes, chairs, cars, tables, houses, guitars and boats apart.");
    bk_error error;
    bk_trainer *trainer = NULL;
    bool interrupted = false;
    bk_status status = bk_trainer_create(NULL, &recipe, &trainer, &error);
    status = status ? status : cli_train_until(&training, trainer, &interrupted, &error);
    status = status ? status : try_out(&call, trainer, &error);
    bk_trainer_free(trainer);
    return cli_finish(&call, status, &error);
}
