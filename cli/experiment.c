#include "commands.h"

#include "input.h"
#include "os/fail.h"
#include "run_options.h"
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
    bk_model *models[BK_MAX_COMPARED];
    bk_dataset *data;
    json_t *results; // a name for each list of scores, in the order found
} job;

static int model_count(const job *work) {
    return work->versus ? 2 : 1;
}

static void show_progress(void *context, const char *text) {
    (void)context;
    cli_progress("%s", text);
}

static void keep_finding(void *context, const char *name, const double *scores) {
    job *work = context;
    json_object_set_new(work->results, name,
                        json_pack(work->versus ? "[ff]" : "[f]", scores[0], scores[1]));
}

static bk_experiment find_experiment(const cli_call *call) {
    for (bk_experiment which = 0; which <= BK_EXPERIMENT_ALL; which++) {
        if (strcasecmp(call->arguments[0], bk_experiment_name(which)) == 0) {
            return which;
        }
    }
    cli_misuse(call, "NAME is accuracy, faults, altered, channels or all, not '%s'",
               call->arguments[0]);
}

static bk_status experiment(job *work, bk_error *error) {
    BK_TRY(cli_run_begin(&work->run, &work->call, &work->models[0], error));
    if (work->versus) {
        bool builtin = strcasecmp(work->versus, "built-in") == 0;
        BK_TRY(cli_load_model(builtin ? NULL : work->versus, &work->models[1], error));
    }
    if (work->call.count > 1) {
        BK_TRY(cli_load_data(&work->call, &work->input, work->call.arguments[1],
                             bk_model_describe(work->models[0]).shape_side, &work->data, error));
    }
    bk_experiment_options *options = &work->options;
    work->run.eval.trials = options->eval.trials;
    *options = (bk_experiment_options){
        .models = {work->models[0], work->models[1]},
        .data = work->data,
        .generated = options->generated,
        .eval = work->run.eval,
        .progress = show_progress,
        .finding = keep_finding,
        .context = work,
    };
    return bk_experiment_run(work->which, options, work->folder, error);
}

static json_t *summarise(const job *work) {
    json_t *models = json_array();
    for (int i = 0; i < model_count(work); i++) {
        json_array_append_new(models, cli_json_text(bk_model_describe(work->models[i]).source));
    }
    char page[4200];
    snprintf(page, sizeof page, "%s/%s", work->folder, bk_experiment_page(work->which));
    return json_pack("{so so sO}", "page", cli_json_text(page), "models", models, "results",
                     work->results);
}

static void print_summary(const job *work, json_t *summary) {
    const json_t *models = json_object_get(summary, "models");
    if (work->versus && json_object_size(work->results) > 0) {
        printf("A is %s\nB is %s\n%-16s%8s%8s\n", json_string_value(json_array_get(models, 0)),
               json_string_value(json_array_get(models, 1)), "", "A", "B");
    }
    const char *name;
    json_t *scores;
    json_object_foreach(work->results, name, scores) {
        printf("%-16s", name);
        for (int i = 0; i < model_count(work); i++) {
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
        {"versus", "MODEL", "a second model to show beside the first: a file, or built-in",
         .text = &work.versus},
        {"trials", "N", "draws of faults, lost messages and firing (5)",
         .integer = &work.options.eval.trials, .low = 1, .high = BK_MAX_TRIALS},
        {"generate", "N", "without DATA, how many shapes of each class to generate (20)",
         .integer = &work.options.generated, .low = 1, .high = MOST_GENERATED},
        {.group = work.run.options},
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
            "  all        those four, and an index",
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
    bk_dataset_free(work.data);
    bk_model_free(work.models[0]);
    bk_model_free(work.models[1]);
    return cli_finish(&work.call, status, &error);
}
