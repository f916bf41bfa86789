#include "commands.h"

#include "os/fail.h"
#include "run_options.h"
#include "targets.h"
#include <bricks/experiment.h>
#include <strings.h>

enum { MOST_GENERATED = 10000 };

typedef struct {
    cli_call call;
    cli_input input;
    cli_run run;
    const char *folder, *versus;
    bk_experiment which;
    bk_experiment_options options;
    int count;
    const char *paths[BK_MAX_REPAIR_MODELS]; // NULL for the built-in model
    bk_model *models[BK_MAX_REPAIR_MODELS];
    cli_targets shapes;
    json_t *results; // a name for each list of scores, in the order found
} job;

static bool is_repair(const job *work) {
    return work->which > BK_EXPERIMENT_ALL;
}

static int column_count(const job *work) {
    return work->count + is_repair(work);
}

static void show_progress(void *context, const char *text) {
    (void)context;
    cli_progress("%s", text);
}

static void keep_finding(void *context, const char *name, const double *scores) {
    job *work = context;
    json_t *list = json_array();
    for (int i = 0; i < column_count(work); i++) {
        json_array_append_new(list, json_real(scores[i]));
    }
    json_object_set_new(work->results, name, list);
}

static bk_experiment find_experiment(const cli_call *call) {
    for (bk_experiment which = 0; which <= BK_EXPERIMENT_RECOVERY; which++) {
        if (strcasecmp(call->arguments[0], bk_experiment_name(which)) == 0) {
            return which;
        }
    }
    cli_misuse(call,
               "NAME is accuracy, faults, altered, channels, all, damage or recovery, not '%s'",
               call->arguments[0]);
}

static bk_status load_models(job *work, bk_error *error) {
    bool repairs = is_repair(work);
    int most = repairs ? BK_MAX_REPAIR_MODELS : BK_MAX_COMPARED;
    // The built-in repair model knows only its own targets.
    work->count += !work->count && !(repairs && work->call.count > 1);
    if (work->count + (work->versus != NULL) > most) {
        cli_misuse(&work->call, "this experiment compares at most %d models", most);
    }
    if (work->versus) {
        work->paths[work->count++] = work->versus;
    }
    for (int i = 0; i < work->count; i++) {
        const char *path = work->paths[i];
        path = path && strcasecmp(path, "built-in") == 0 ? NULL : path;
        BK_TRY((repairs ? cli_load_repair_model : cli_load_model)(path, &work->models[i], error));
        (repairs ? work->options.repair_models : work->options.models)[i] = work->models[i];
    }
    return BK_OK;
}

static bk_status load_shapes(job *work, bk_error *error) {
    const char *path = work->call.count > 1 ? work->call.arguments[1] : NULL;
    cli_targets *shapes = &work->shapes;
    if (is_repair(work) && (path || work->input.load.class_name)) {
        return cli_targets_load(shapes, &work->call, work->input, path, work->models[0],
                                CLI_EVERY_TARGET, error);
    }
    if (path) {
        int side = bk_model_describe(work->models[0]).shape_side;
        BK_TRY(cli_load_data(&work->call, &work->input, path, side, &shapes->loaded, error));
        shapes->data = shapes->loaded;
    }
    return BK_OK;
}

static void refuse_idle_options(const job *work) {
    bk_experiment_options usual = bk_experiment_defaults();
    if (is_repair(work) && work->options.generated != usual.generated) {
        cli_misuse(&work->call,
                   "a repair experiment takes DATA or a model's targets, not --generate");
    }
    if (work->which == BK_EXPERIMENT_RECOVERY && work->run.eval.steps != usual.eval.steps) {
        cli_misuse(&work->call, "recovery takes no --steps: the bricks decide when it ends");
    }
}

static bk_status experiment(job *work, bk_error *error) {
    cli_run_take(&work->run, &work->call);
    refuse_idle_options(work);
    BK_TRY(load_models(work, error));
    BK_TRY(load_shapes(work, error));
    bk_experiment_options *options = &work->options;
    work->run.eval.trials = options->eval.trials;
    options->data = work->shapes.data;
    options->eval = work->run.eval;
    options->progress = show_progress;
    options->finding = keep_finding;
    options->context = work;
    return bk_experiment_run(work->which, options, work->folder, error);
}

static json_t *summarise(const job *work) {
    json_t *models = json_array();
    for (int i = 0; i < column_count(work); i++) {
        const char *name =
            i < work->count ? bk_model_describe(work->models[i]).source : "blueprint";
        json_array_append_new(models, cli_json_text(name));
    }
    char page[4200];
    snprintf(page, sizeof page, "%s/%s", work->folder, bk_experiment_page(work->which));
    return json_pack("{so so sO}", "page", cli_json_text(page), "models", models, "results",
                     work->results);
}

static void print_summary(const job *work, json_t *summary) {
    const json_t *models = json_object_get(summary, "models");
    int columns = column_count(work);
    if ((columns > 1 || is_repair(work)) && json_object_size(work->results) > 0) {
        for (int i = 0; i < columns; i++) {
            printf("%c is %s\n", 'A' + i, json_string_value(json_array_get(models, (size_t)i)));
        }
        for (int i = 0; i < columns; i++) {
            printf("%*c%s", i ? 8 : 24, 'A' + i, i + 1 < columns ? "" : "\n");
        }
    }
    const char *name;
    json_t *scores;
    json_object_foreach(work->results, name, scores) {
        printf("%-16s", name);
        for (int i = 0; i < column_count(work); i++) {
            printf("%8.3f", json_real_value(json_array_get(scores, (size_t)i)));
        }
        putchar('\n');
    }
    printf("Open %s\n", json_string_value(json_object_get(summary, "page")));
    json_decref(summary);
}

int cli_experiment(int argc, char **argv) {
    job work = {.options = bk_experiment_defaults()};
    cli_input_init(&work.input);
    work.input.load.split = BK_SPLIT_TEST;
    cli_run_init(&work.run);
    const cli_option options[] = {
        {"out", "DIR", "the folder for the pages and their CSV files", 'o', .required = true,
         .text = &work.folder},
        {"model", "MODEL", "a file, or built-in; repeat it to compare models (built-in)",
         .text = work.paths, .count = &work.count, .high = BK_MAX_REPAIR_MODELS},
        {"versus", "MODEL", "a second model to show beside the first: a file, or built-in",
         .text = &work.versus},
        {"trials", "N", "draws of lesions, faults, lost messages and firing (5)",
         .integer = &work.options.eval.trials, .low = 1, .high = BK_MAX_TRIALS},
        {"generate", "N", "without DATA, how many shapes of each class to generate (20)",
         .integer = &work.options.generated, .low = 1, .high = MOST_GENERATED},
        {.group = work.run.options + 1}, // all but its --model,
        {.group = work.input.data_options},
        {0},
    };
    const cli_usage usage = {
        .name = "experiment",
        .arguments = "NAME [DATA]",
        .least = 1,
        .most = 2,
        .about =
            "Repeats one of the paper's experiments, on DATA or on generated shapes, and writes\n"
            "an HTML page with its data as CSV. NAME is one of:\n"
            "  accuracy   by step and class, with a confusion matrix\n"
            "  faults     silent bricks and lost messages\n"
            "  altered    odd legs, a shifted bridge, smaller and larger copies\n"
            "  channels   hidden channels over time\n"
            "  all        those four, and an index\n"
            "  damage     finding lesions, by each repair model and by the blueprint method\n"
            "  recovery   regrowing from a seed, likewise\n"
            "Without DATA, the last two take the first model's targets. With DATA and no model,\n"
            "they show the blueprint method alone. For them, --class keeps one class.",
        .example = "bricks experiment all shapes.npz --versus mine.safetensors -o report",
        .options = options,
    };
    work.call = cli_parse(argc, argv, &usage);
    work.which = find_experiment(&work.call);
    work.results = json_object();
    bk_error error;
    bk_status status = experiment(&work, &error);
    cli_progress_end();
    if (status == BK_OK && work.call.json) {
        cli_print_json(summarise(&work));
    } else if (status == BK_OK) {
        print_summary(&work, summarise(&work));
    }
    json_decref(work.results);
    cli_targets_free(&work.shapes);
    for (int i = 0; i < work.count; i++) {
        bk_model_free(work.models[i]);
    }
    return cli_finish(&work.call, status, &error);
}
