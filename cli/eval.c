#include "commands.h"
#include "input.h"
#include "run_options.h"

static void print_json(const bk_model *model, const bk_scores *scores, int shapes) {
    json_t *per_class = json_object();
    for (int label = 0; label < scores->classes; label++) {
        if (scores->class_shapes[label]) {
            json_object_set_new(per_class, bk_model_class_name(model, label),
                                json_real(scores->per_class[label]));
        }
    }
    cli_print_json(json_pack("{sf so sf sf si sf}", "accuracy", scores->accuracy, "per_class",
                             per_class, "unanimous", scores->unanimous, "brick_steps_per_s",
                             (double)scores->brick_steps / scores->seconds, "shapes", shapes,
                             "seconds", scores->seconds));
}

static void print_summary(const bk_model *model, const bk_scores *scores, int shapes, int steps) {
    printf("Accuracy %.4f at step %d, on %d shape%s; every brick is right in %.1f%% of runs.\n\n",
           scores->accuracy, steps, shapes, shapes == 1 ? "" : "s", 100 * scores->unanimous);
    printf("  shapes  accuracy  class\n");
    for (int label = 0; label < scores->classes; label++) {
        const double *guesses = scores->confusion + label * scores->classes;
        int rival = label == 0 ? scores->classes - 1 : 0;
        for (int guess = 0; guess < scores->classes; guess++) {
            rival = guess != label && guesses[guess] > guesses[rival] ? guess : rival;
        }
        if (!scores->class_shapes[label]) {
            continue;
        }
        printf("  %6d  %8.4f  %s", scores->class_shapes[label], scores->per_class[label],
               bk_model_class_name(model, label));
        if (rival != label && guesses[rival] >= 0.005) {
            printf(" (%.0f%% say %s)", 100 * guesses[rival], bk_model_class_name(model, rival));
        }
        putchar('\n');
    }
    printf("\n%.2f s, %.1f M brick-steps/s\n", scores->seconds,
           1e-6 * (double)scores->brick_steps / scores->seconds);
}

int cli_eval(int argc, char **argv) {
    cli_input input;
    cli_run run;
    cli_input_init(&input);
    cli_run_init(&run);
    input.load.split = BK_SPLIT_TEST;
    const cli_option options[] = {
        {.group = run.options},
        {"trials", "N", "runs of each shape, each with new faults, firing and losses (1)",
         .integer = &run.eval.trials, .low = 1, .high = BK_MAX_TRIALS},
        {"swap", NULL, "first run a shape of another class, and keep its bricks' states",
         .flag = &run.eval.swap},
        {.group = input.data_options},
        {0},
    };
    const cli_usage usage = {"eval",
                             "DATA",
                             1,
                             1,
                             "Scores a model: the share of bricks whose own guess is right.",
                             "bricks eval shapes.npz --turn --faults 0.1 --trials 5",
                             options};
    cli_call call = cli_parse(argc, argv, &usage);

    bk_error error;
    bk_model *model = NULL;
    bk_dataset *data = NULL;
    bk_scores scores = {0};
    bk_status status = cli_run_begin(&run, &call, &model, &error);
    if (status == BK_OK) {
        status = cli_load_data(&call, &input, call.arguments[0],
                               bk_model_describe(model).shape_side, &data, &error);
    }
    status = status ? status : bk_eval(model, data, &run.eval, &scores, &error);
    if (status == BK_OK && call.json) {
        print_json(model, &scores, bk_dataset_count(data));
    } else if (status == BK_OK) {
        print_summary(model, &scores, bk_dataset_count(data), run.eval.steps);
    }
    bk_scores_free(&scores);
    bk_dataset_free(data);
    bk_model_free(model);
    return cli_finish(&call, status, &error);
}
