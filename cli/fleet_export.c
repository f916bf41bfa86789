// fleet import and fleet export
#include "fleet.h"
#include "run_options.h"

#include "os/fail.h"
#include <bricks/collect.h>
#include <limits.h>
#include <stdlib.h>
#include <strings.h>
#include <time.h>

static void print_span(int first, int last) {
    if (first == last) {
        printf("run %d", first);
    } else {
        printf("runs %d to %d", first, last);
    }
}

int cli_fleet_import(int argc, char **argv) {
    const cli_usage usage = {
        "fleet import",
        "DB LOG...",
        2,
        INT_MAX,
        "Adds run logs, each a JSON array of posts, to the database DB, which is created if\n"
        "need be. A log that is there already is left alone.",
        "bricks fleet import runs.db guitar-*.json"};
    cli_call call = cli_parse(argc, argv, &usage);
    bk_error error;
    bk_runs *runs = NULL;
    json_t *logs = json_array();
    bk_status status = bk_runs_open(call.arguments[0], true, &runs, &error);
    for (int i = 1; status == BK_OK && i < call.count; i++) {
        bk_imported log;
        status = bk_runs_import(runs, call.arguments[i], &log, &error);
        json_t *name = cli_json_text(call.arguments[i]);
        if (status == BK_OK && !call.json) {
            printf(log.posts ? "%s: %d posts, as " : "%s: already there, as ",
                   json_string_value(name), log.posts);
            print_span(log.first_run, log.last_run);
            putchar('\n');
        }
        json_array_append_new(logs,
                              json_pack("{so si si si}", "file", name, "posts", log.posts,
                                        "first_run", log.first_run, "last_run", log.last_run));
    }
    if (status == BK_OK && call.json) {
        cli_print_json(json_pack("{sO}", "logs", logs));
    }
    json_decref(logs);
    bk_runs_close(runs);
    return cli_finish(&call, status, &error);
}

static bk_status list_runs(const cli_call *call, bk_runs *runs, bk_error *error) {
    bk_stored_run *list;
    int count;
    bk_status status = bk_runs_list(runs, &list, &count, error);
    json_t *rows = json_array();
    if (status == BK_OK && !call->json) {
        puts(count ? "  run  bricks  failed  cycles  stored            from" : "No runs yet.");
    }
    for (const bk_stored_run *run = list; status == BK_OK && run < list + count; run++) {
        struct tm parts = {0};
        char date[32];
        localtime_r(&(time_t){(time_t)run->began}, &parts);
        strftime(date, sizeof date, "%F %R", &parts);
        json_array_append_new(rows,
                              json_pack("{si si si si sI ss}", "run", run->run, "bricks",
                                        run->bricks, "failed", run->failed, "cycles", run->cycles,
                                        "stored", (json_int_t)run->began, "source", run->source));
        if (!call->json) {
            printf("%5d  %6d  %6d  %6d  %s  %s\n", run->run, run->bricks, run->failed, run->cycles,
                   date, *run->source ? run->source : "the bricks");
        }
    }
    if (status == BK_OK && call->json) {
        cli_print_json(json_pack("{sO}", "runs", rows));
    }
    json_decref(rows);
    free(list);
    return status;
}

static void read_span(const cli_call *call, const char *text, bk_export_options *options) {
    char *end;
    long first = strtol(text, &end, 10);
    long last = *end == '-' ? strtol(end + 1, &end, 10) : first;
    if (strcasecmp(text, "all") == 0) {
        first = 1;
        last = INT_MAX;
    } else if (*end || first < 1 || last < first || last > INT_MAX) {
        cli_misuse(call, "--run takes a number, a range such as 3-7, or all, not '%s'", text);
    }
    options->first_run = (int)first;
    options->last_run = (int)last;
}

static bk_status find_class(const char *model_path, bk_export_options *options, bk_error *error) {
    bk_model *model;
    BK_TRY(cli_load_model(model_path, &model, error));
    for (int label = 0; label < bk_model_describe(model).classes; label++) {
        if (strcasecmp(bk_model_class_name(model, label), options->class_name) == 0) {
            options->label = label;
        }
    }
    bk_status status = options->label >= 0
                           ? BK_OK
                           : BK_FAIL(error, BK_ERROR_INPUT, "%s has no class '%s'",
                                     bk_model_describe(model).source, options->class_name);
    bk_model_free(model);
    return status;
}

static bk_status export_runs(const cli_call *call, bk_runs *runs, const bk_export_options *options,
                             const char *path, bk_error *error) {
    bk_exported done;
    BK_TRY(bk_runs_export(runs, options, path, &done, error));
    if (call->json) {
        cli_print_json(json_pack("{si si si}", "posts", done.posts, "first_run", done.first_run,
                                 "last_run", done.last_run));
    } else {
        printf("Wrote %d posts of ", done.posts);
        print_span(done.first_run, done.last_run);
        puts(".");
    }
    return BK_OK;
}

int cli_fleet_export(int argc, char **argv) {
    bk_export_options settings = bk_export_defaults();
    const char *out = NULL, *span = NULL, *model = NULL;
    const cli_option options[] = {
        {"out", "FILE", ".json (the authors' log), .csv, .npz, or a plot as .png or .svg", 'o',
         .text = &out},
        {"run", "N|A-B|all", "which runs (the newest)", .text = &span},
        {"class", "NAME", "for a plot: the right answer (what most bricks say at the end)",
         .text = &settings.class_name},
        {"model", "MODEL", "the model that names the classes (the built-in one)", .text = &model},
        {0},
    };
    const cli_usage usage = {"fleet export",
                             "DB",
                             1,
                             1,
                             "Writes collected runs to a file. Without --out, it lists them.",
                             "bricks fleet export runs.db --run all --class guitar -o accuracy.png",
                             options};
    cli_call call = cli_parse(argc, argv, &usage);
    if (!out && (span || settings.class_name)) {
        cli_misuse(&call, "--out FILE is needed");
    }
    if (span) {
        read_span(&call, span, &settings);
    }
    bk_error error;
    bk_runs *runs = NULL;
    bk_status status = settings.class_name ? find_class(model, &settings, &error) : BK_OK;
    status = status ? status : bk_runs_open(call.arguments[0], false, &runs, &error);
    if (status == BK_OK) {
        status =
            out ? export_runs(&call, runs, &settings, out, &error) : list_runs(&call, runs, &error);
    }
    bk_runs_close(runs);
    return cli_finish(&call, status, &error);
}
