// Reading a post, and deciding which run it belongs to.
//
// The authors' posts name no run, and the same text can be a brick's retry or its next run: a
// failed brick always posts the same zeros. So a run stays open while posts keep coming. Text that
// an open run already has is a repeat; other text from a brick that the newest run has begins a new
// run. A repeat that may belong to that new run is also `assumed` into it, until the brick says
// otherwise.
#include "fleet/collect/runs.h"

#include "os/fail.h"
#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

// SQLite's parser leaves numbers as text, which makes it many times faster here than jansson.
static const char fields[] =
    "SELECT coalesce(json_extract(?1, '$.macId.\"$numberLong\"'), json_extract(?1, '$.macId')),"
    " nullif(json_extract(?1, '$.run'), 0),"
    " coalesce(json_extract(?1, '$.fail_state.\"$numberInt\"'), json_extract(?1, '$.fail_state')),"
    " max(coalesce(json_array_length(?1, '$.state_guesses'), 0),"
    "     coalesce(json_array_length(?1, '$.cell_updates'), 0)),"
    " min(coalesce(json_extract(?1, '$.port'), 80), 65536) WHERE json_valid(?1)";

static bool is_text(const char *json, size_t size) {
    json_t *copy = strlen(json) == size ? json_stringn(json, size) : NULL;
    bool utf8 = copy;
    json_decref(copy);
    return utf8;
}

bk_status bk_posted_read(bk_runs *runs, const char *json, size_t size, bk_posted *post,
                         bk_error *error) {
    sqlite3_stmt *row = is_text(json, size) ? bk_runs_query(runs, fields, "s", json) : NULL;
    if (!row) {
        return BK_FAIL(error, BK_ERROR_INPUT, "is not JSON");
    }
    char *end;
    errno = 0;
    *post = (bk_posted){json, strtoll(bk_row_text(row, 0), &end, 10),
                        .failed = sqlite3_column_int(row, 2), .cycles = sqlite3_column_int(row, 3),
                        .port = sqlite3_column_int(row, 4)};
    if (!post->brick || *end || errno) {
        return BK_FAIL(error, BK_ERROR_INPUT, "has no macId that is a whole number");
    }
    snprintf(post->tag, sizeof post->tag, "%s", bk_row_text(row, 1));
    return BK_OK;
}

void bk_runs_end_quiet(bk_runs *runs, double time) {
    bk_runs_query(runs, "UPDATE runs SET open = 0 WHERE open AND tag = '' AND ended < ?", "d",
                  time);
}

// Returns the open run that has this very post, or 0.
static int note_repeat(bk_runs *runs, const bk_posted *post, int newest, double now) {
    sqlite3_stmt *row = bk_runs_query(
        runs,
        "SELECT run, body FROM runs CROSS JOIN posts USING (run) CROSS JOIN bodies USING (body)"
        " WHERE open AND tag = ? AND brick = ? AND json = ? ORDER BY run DESC LIMIT 1",
        "sls", post->tag, post->brick, post->json);
    int run = bk_row_int(row);
    if (run) {
        int64_t body = sqlite3_column_int64(row, 1);
        bk_runs_query(runs,
                      "INSERT INTO posts VALUES (?1, ?2, ?3, ?4, NULL, 1) ON CONFLICT DO UPDATE"
                      " SET repeated = ?4 WHERE body = ?3",
                      "illd", newest, post->brick, body, now);
    }
    return run;
}

static int begin_run(bk_runs *runs, const char *tag, const char *source, int previous, double now) {
    bk_runs_query(runs, "INSERT INTO runs VALUES (NULL, ?1, ?2, ?3, ?3, 1)", "ssd", tag, source,
                  now);
    int run = (int)sqlite3_last_insert_rowid(runs->db);
    bk_runs_query(runs,
                  "INSERT INTO posts SELECT ?, brick, body, repeated, NULL, 1"
                  " FROM posts JOIN runs USING (run) WHERE run = ? AND repeated > ended",
                  "ii", run, previous);
    return run;
}

bool bk_runs_add(bk_runs *runs, const bk_posted *post, const char *source, int *run) {
    double now = bk_runs_now(runs);
    int newest = bk_row_int(
        bk_runs_query(runs, "SELECT max(run) FROM runs WHERE open AND tag = ?", "s", post->tag));
    *run = note_repeat(runs, post, newest, now);
    if (*run) {
        return false;
    }
    bool taken =
        bk_runs_query(runs, "SELECT 1 FROM posts WHERE run = ? AND brick = ? AND NOT assumed", "il",
                      newest, post->brick);
    *run = newest && !taken ? newest : begin_run(runs, post->tag, source, newest, now);
    bk_runs_query(runs, "INSERT INTO bodies VALUES (NULL, ?, ?, ?)", "iis", post->failed,
                  post->cycles, post->json);
    bk_runs_query(runs, "REPLACE INTO posts VALUES (?, ?, ?, ?, NULL, 0)", "illd", *run,
                  post->brick, (int64_t)sqlite3_last_insert_rowid(runs->db), now);
    bk_runs_query(runs, "UPDATE runs SET ended = ? WHERE run = ?", "di", now, *run);
    return true;
}
