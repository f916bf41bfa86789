// Choosing the posts and the format of an export; the authors' JSON.
#include "fleet/collect/export.h"

#include "fleet/run_log.h"
#include "os/fail.h"
#include "os/file.h"
#include "os/text.h"

enum { NO_GUESS = 255 };

bk_export_options bk_export_defaults(void) {
    return (bk_export_options){.label = -1};
}

static double number_at(json_t *array, int index) {
    return bk_post_number(json_array_get(array, (size_t)index));
}

int bk_record_guess(const bk_record *record, int cycle) {
    double guess = number_at(record->guesses, cycle);
    return !record->failed && guess >= 0 && guess < NO_GUESS ? (int)guess : -1;
}

double bk_record_time(const bk_record *record, int cycle) {
    return number_at(record->times, cycle);
}

double bk_record_state(const bk_record *record, int cycle, int channel) {
    return number_at(json_array_get(record->states, (size_t)cycle), channel);
}

static sqlite3_stmt *first_post(const bk_export *job) {
    return bk_runs_query(job->runs,
                         "SELECT run, brick, failed, cycles, json FROM posts JOIN bodies"
                         " USING (body) WHERE run BETWEEN ? AND ? ORDER BY run, brick",
                         "ii", job->options.first_run, job->options.last_run);
}

bk_status bk_export_walk(const bk_export *job, bk_record_visitor *visit, void *context,
                         bk_error *error) {
    int index = 0;
    for (sqlite3_stmt *row = first_post(job); row; row = bk_runs_next(job->runs, row)) {
        json_error_t cause;
        json_t *post =
            json_loads(bk_row_text(row, 4), JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &cause);
        bk_record record = {index++,
                            bk_row_int(row),
                            sqlite3_column_int64(row, 1),
                            sqlite3_column_int(row, 2),
                            json_is_true(json_object_get(post, "damage_mode")),
                            sqlite3_column_int(row, 3),
                            json_object_get(post, "update_times"),
                            json_object_get(post, "state_guesses"),
                            json_object_get(post, "cell_updates")};
        if (!post) {
            return BK_FAIL(error, BK_ERROR_INPUT,
                           "%s: run %d, brick %lld: %s; only an export as .json keeps that",
                           job->runs->path, record.run, (long long)record.brick, cause.text);
        }
        visit(context, &record);
        json_decref(post);
    }
    return BK_OK;
}

static bk_status write_json(const bk_export *job, FILE *stream, bk_error *error) {
    (void)error;
    const char *before = "[\n";
    for (sqlite3_stmt *row = first_post(job); row; row = bk_runs_next(job->runs, row)) {
        fputs(before, stream);
        fputs(bk_row_text(row, 4), stream);
        before = ",\n";
    }
    fputs("\n]\n", stream);
    return BK_OK;
}

static bk_status choose_posts(bk_export *job, bk_error *error) {
    bk_export_options *options = &job->options;
    int newest = bk_row_int(bk_runs_query(job->runs, "SELECT max(run) FROM runs", ""));
    if (!options->first_run && !options->last_run) {
        options->first_run = options->last_run = newest;
    }
    sqlite3_stmt *row = bk_runs_query(job->runs,
                                      "SELECT count(*), max(cycles), min(run), max(run) FROM posts"
                                      " JOIN bodies USING (body) WHERE run BETWEEN ? AND ?",
                                      "ii", options->first_run, options->last_run);
    job->posts = bk_row_int(row);
    if (!job->posts) {
        return newest ? BK_FAIL(error, BK_ERROR_INPUT, "%s: has no run %d; its runs are 1 to %d",
                                job->runs->path, options->first_run, newest)
                      : BK_FAIL(error, BK_ERROR_INPUT, "%s: has no runs yet", job->runs->path);
    }
    job->cycles = sqlite3_column_int(row, 1);
    options->first_run = sqlite3_column_int(row, 2);
    options->last_run = sqlite3_column_int(row, 3);
    return BK_OK;
}

static bk_status write_file(bk_export *job, const char *path, bk_error *error) {
    bool json = bk_text_ends_with(path, ".json"), csv = bk_text_ends_with(path, ".csv");
    bool plot = bk_text_ends_with(path, ".png") || bk_text_ends_with(path, ".svg");
    if (!json && !csv && !plot && !bk_text_ends_with(path, ".npz")) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT,
                       "%s: an export's name ends in .json, .csv, .npz, .png or .svg", path);
    }
    BK_TRY(choose_posts(job, error));
    if (plot) {
        return bk_export_plot(job, path, error);
    }
    if (!json) {
        job->channels = bk_row_int(
            bk_runs_query(job->runs,
                          "SELECT max(json_array_length(json, '$.cell_updates[0]')) FROM posts"
                          " JOIN bodies USING (body) WHERE run BETWEEN ? AND ?",
                          "ii", job->options.first_run, job->options.last_run));
    }
    bk_output output;
    BK_TRY(bk_output_open(path, &output, error));
    bk_status status = (json  ? write_json
                        : csv ? bk_export_csv
                              : bk_export_npz)(job, output.stream, error);
    return bk_output_close(&output, status ? status : job->runs->failure.status, error);
}

bk_status bk_runs_export(bk_runs *runs, const bk_export_options *options, const char *path,
                         bk_exported *exported, bk_error *error) {
    bk_export job = {runs, options ? *options : bk_export_defaults()};
    bk_runs_begin(runs, false);
    bk_status status = bk_runs_end(runs, write_file(&job, path, error), error);
    *exported = (bk_exported){job.options.first_run, job.options.last_run, job.posts};
    return status;
}
