// What the library's own code sees of the database.
#ifndef BK_FLEET_COLLECT_RUNS_H
#define BK_FLEET_COLLECT_RUNS_H

#include <bricks/collect.h>
#include <sqlite3.h>
#include <stddef.h>

enum { BK_MAX_STATEMENTS = 32 };

// Like a stream, it keeps its first failure, after which queries do nothing and give no rows.
struct bk_runs {
    sqlite3 *db;
    char *path;
    bool writer;
    bk_error failure;
    double last_time;
    struct {
        const char *sql;
        sqlite3_stmt *statement;
    } prepared[BK_MAX_STATEMENTS];
};

// Runs a statement up to its first row, and returns NULL if it has none. `sql` is a literal, and
// is prepared once. `types` has a letter for each value: i int, l int64_t, d double, s a string
// that outlives the rows.
sqlite3_stmt *bk_runs_query(bk_runs *runs, const char *sql, const char *types, ...);
// The next row, or NULL.
sqlite3_stmt *bk_runs_next(bk_runs *runs, sqlite3_stmt *row);

// Begins a transaction that writes, or one that reads a single state of the database.
void bk_runs_begin(bk_runs *runs, bool writes);
// Commits, to the disk itself, unless `status` or a query failed. Returns and clears the failure.
bk_status bk_runs_end(bk_runs *runs, bk_status status, bk_error *error);

static inline int bk_row_int(sqlite3_stmt *row) {
    return row ? sqlite3_column_int(row, 0) : 0;
}

static inline const char *bk_row_text(sqlite3_stmt *row, int column) {
    const unsigned char *text = sqlite3_column_text(row, column);
    return text ? (const char *)text : "";
}

// What is read from a post or a check-in. The text itself is stored as it came.
typedef struct {
    const char *json;
    int64_t brick;
    char tag[64]; // its `run` field, or ""
    bool failed;
    int cycles, port;
} bk_posted;

// `json` ends with a zero byte. Fails with BK_ERROR_INPUT unless it is an object with a macId.
bk_status bk_posted_read(bk_runs *runs, const char *json, size_t size, bk_posted *post,
                         bk_error *error);

// Inside a transaction: puts a post in its run, and gives that. Returns false for a repeat.
bool bk_runs_add(bk_runs *runs, const bk_posted *post, const char *source, int *run);
// Ends the runs without a tag whose last post came before `time`.
void bk_runs_end_quiet(bk_runs *runs, double time);

// Seconds since 1970, and later at every call, since times also give the order of posts.
double bk_runs_now(bk_runs *runs);

#endif
