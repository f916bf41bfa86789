// The database of runs that bricks posted, and the server that fills it.
#ifndef BRICKS_COLLECT_H
#define BRICKS_COLLECT_H

#include <bricks/error.h>
#include <stdbool.h>
#include <stdint.h>

enum { BK_MAX_POST_BYTES = 4 << 20, BK_ADDRESS_ROOM = 64 };

// An SQLite file. Several processes may have it open; each handle is for one thread at a time.
typedef struct bk_runs bk_runs;

bk_status bk_runs_open(const char *path, bool create, bk_runs **runs, bk_error *error);
void bk_runs_close(bk_runs *runs);

typedef struct {
    int run; // from 1
    int bricks, failed, cycles;
    double began;     // when its first post was stored, in seconds since 1970
    char source[256]; // the log that it was imported from, or ""
} bk_stored_run;

// Oldest first. The caller frees the list, whatever the status.
bk_status bk_runs_list(bk_runs *runs, bk_stored_run **list, int *count, bk_error *error);

typedef struct {
    int first_run, last_run;
    int posts; // 0 if the same log was imported before
} bk_imported;

// Stores a JSON array of posts, all or nothing. A brick's second, different post begins a new run.
bk_status bk_runs_import(bk_runs *runs, const char *log, bk_imported *imported, bk_error *error);

typedef struct {
    int first_run, last_run; // 0 and 0 for the newest
    // For a plot: the right guess and its name. With -1 it is what most bricks guess at the end.
    int label;
    const char *class_name;
} bk_export_options;

typedef struct {
    int first_run, last_run, posts;
} bk_exported;

bk_export_options bk_export_defaults(void);

// The path ends in .json, .csv, .npz, .png or .svg. `options` may be NULL.
bk_status bk_runs_export(bk_runs *runs, const bk_export_options *options, const char *path,
                         bk_exported *exported, bk_error *error);

typedef struct {
    int64_t brick;
    char address[BK_ADDRESS_ROOM]; // numeric
    int port;
    double seen; // seconds since 1970
} bk_check_in;

// Where each brick last called from, by id. The caller frees the list, whatever the status.
bk_status bk_runs_check_ins(const char *path, bk_check_in **list, int *count, bk_error *error);

typedef struct bk_collector bk_collector;

typedef struct {
    const char *host; // NULL for loopback
    int port;         // 0 for a free one
    double gap;       // seconds without a post that end a run whose posts do not name it
} bk_collector_options;

// Since the collector was made.
typedef struct {
    int port;
    int run; // of the last post
    int64_t stored, repeats, check_ins;
    int64_t refused;  // requests that were not a post or a check-in
    int64_t deferred; // those that could not be stored, and were told to try again
    int64_t commits;
} bk_collector_tally;

bk_collector_options bk_collector_defaults(void);

// Creates the database if need be, and listens. `options` may be NULL.
bk_status bk_collector_create(const char *path, const bk_collector_options *options,
                              bk_collector **collector, bk_error *error);
void bk_collector_free(bk_collector *collector);

// Waits at most `seconds` for requests, stores all that are complete in one transaction, and then
// answers them. After a failure, such as a full disk, the collector can go on.
bk_status bk_collector_step(bk_collector *collector, double seconds, bk_error *error);
bk_collector_tally bk_collector_count(const bk_collector *collector);

#endif
