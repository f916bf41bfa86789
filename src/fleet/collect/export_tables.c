// Runs as CSV and as NumPy arrays.
#include "fleet/collect/export.h"

#include "base/numbers.h"
#include "os/fail.h"
#include "shape/formats/archive.h"
#include <math.h>
#include <stdlib.h>

enum { MAX_COLUMNS = 2048 };

typedef struct {
    FILE *stream;
    int channels;
} sheet;

static void write_cell(FILE *stream, double value) {
    if (isnan(value)) {
        fputc(',', stream);
    } else {
        fprintf(stream, ",%.9g", value);
    }
}

static void write_rows(void *context, const bk_record *record) {
    const sheet *out = context;
    for (int cycle = 0; cycle < record->cycles; cycle++) {
        fprintf(out->stream, "%d,%lld,%d,%d", record->run, (long long)record->brick, record->failed,
                cycle);
        int guess = bk_record_guess(record, cycle);
        write_cell(out->stream, bk_record_time(record, cycle));
        write_cell(out->stream, guess < 0 ? NAN : (double)guess);
        for (int channel = 0; channel < out->channels; channel++) {
            write_cell(out->stream, bk_record_state(record, cycle, channel));
        }
        fputc('\n', out->stream);
    }
}

bk_status bk_export_csv(const bk_export *job, FILE *stream, bk_error *error) {
    if (job->channels > MAX_COLUMNS) {
        return BK_FAIL(error, BK_ERROR_LIMIT, "%s: a state has %d channels; the limit is %d",
                       job->runs->path, job->channels, MAX_COLUMNS);
    }
    fputs("run,brick,failed,cycle,time_ms,guess", stream);
    for (int channel = 0; channel < job->channels; channel++) {
        fprintf(stream, ",state_%d", channel);
    }
    fputc('\n', stream);
    return bk_export_walk(job, write_rows, &(sheet){stream, job->channels}, error);
}

enum { RUNS, BRICKS, FAILED, CYCLES, TIMES, GUESSES, STATES, ARRAYS };

static const struct {
    const char *name, *type;
    int item_size, rank;
} layouts[ARRAYS] = {
    {"run.npy", "i4", 4, 1},    {"brick.npy", "i8", 8, 1},    {"failed.npy", "b1", 1, 1},
    {"cycles.npy", "i4", 4, 1}, {"times_ms.npy", "f8", 8, 2}, {"guesses.npy", "i2", 2, 2},
    {"states.npy", "f4", 4, 3},
};

typedef struct {
    const bk_export *job;
    void *items[ARRAYS];
} arrays;

static void fill_arrays(void *context, const bk_record *record) {
    const bk_export *job = ((arrays *)context)->job;
    void **items = ((arrays *)context)->items;
    ((int32_t *)items[RUNS])[record->index] = record->run;
    ((int64_t *)items[BRICKS])[record->index] = record->brick;
    ((uint8_t *)items[FAILED])[record->index] = record->failed;
    ((int32_t *)items[CYCLES])[record->index] = record->cycles;
    for (int cycle = 0; cycle < job->cycles; cycle++) {
        size_t at = (size_t)record->index * job->cycles + cycle;
        ((double *)items[TIMES])[at] = bk_record_time(record, cycle);
        ((int16_t *)items[GUESSES])[at] = (int16_t)bk_record_guess(record, cycle);
        for (int channel = 0; channel < job->channels; channel++) {
            ((float *)items[STATES])[at * job->channels + channel] =
                (float)bk_record_state(record, cycle, channel);
        }
    }
}

bk_status bk_export_npz(const bk_export *job, FILE *stream, bk_error *error) {
    double bytes = (double)job->posts * job->cycles * bk_max(job->channels, 2) * sizeof(float);
    if (bytes > (double)BK_NPY_MAX_BYTES) {
        return BK_FAIL(error, BK_ERROR_LIMIT,
                       "%s: an array of %.1f GiB is past the limit of 4; export fewer runs",
                       job->runs->path, bytes / (1 << 30));
    }
    const int64_t dimensions[] = {job->posts, job->cycles, job->channels};
    bk_archive_member members[ARRAYS] = {0};
    arrays filled = {job};
    bk_status status = BK_OK;
    for (int i = 0; status == BK_OK && i < ARRAYS; i++) {
        members[i].name = layouts[i].name;
        status = bk_archive_member_create(layouts[i].type, layouts[i].item_size, layouts[i].rank,
                                          dimensions, &members[i].file, &filled.items[i], error);
    }
    status = status ? status : bk_export_walk(job, fill_arrays, &filled, error);
    status = status ? status : bk_archive_write(members, ARRAYS, stream, error);
    for (int i = 0; i < ARRAYS; i++) {
        free(members[i].file.data);
    }
    return status;
}
