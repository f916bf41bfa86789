// The formats of an export. Each walks the chosen posts once, by run and then by brick.
#ifndef BK_FLEET_COLLECT_EXPORT_H
#define BK_FLEET_COLLECT_EXPORT_H

#include "fleet/collect/runs.h"
#include <jansson.h>
#include <stdio.h>

typedef struct {
    bk_runs *runs;
    bk_export_options options;
    int posts, cycles; // how many are chosen, and the longest
    int channels;      // the widest state, if the format needs it
} bk_export;

// A post, parsed. An array that it lacks is NULL.
typedef struct {
    int index, run;
    int64_t brick;
    bool failed;
    bool damage_mode;
    int cycles;
    json_t *times, *guesses, *states;
} bk_record;

typedef void bk_record_visitor(void *context, const bk_record *record);
bk_status bk_export_walk(const bk_export *job, bk_record_visitor *visit, void *context,
                         bk_error *error);

// These give -1 or NAN for what the brick did not log. A failed brick has no guess.
int bk_record_guess(const bk_record *record, int cycle);
double bk_record_time(const bk_record *record, int cycle);
double bk_record_state(const bk_record *record, int cycle, int channel);

bk_status bk_export_csv(const bk_export *job, FILE *stream, bk_error *error);
bk_status bk_export_npz(const bk_export *job, FILE *stream, bk_error *error);
bk_status bk_export_plot(const bk_export *job, const char *path, bk_error *error);

#endif
