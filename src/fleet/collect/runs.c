// Opening the database, its schema, and queries.
#include "fleet/collect/runs.h"

#include "os/fail.h"
#include "os/text.h"
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { APPLICATION = 0x42726b73, VERSION = 1, BUSY_MILLISECONDS = 10000 };

// Bodies stand apart so that marking a post does not rewrite its text.
static const char schema[] =
    "CREATE TABLE runs(run INTEGER PRIMARY KEY, tag TEXT NOT NULL, source TEXT NOT NULL,"
    " began REAL NOT NULL, ended REAL NOT NULL, open INTEGER NOT NULL);"
    "CREATE INDEX open_runs ON runs(tag, run) WHERE open;"
    "CREATE TABLE bodies(body INTEGER PRIMARY KEY, failed INTEGER NOT NULL,"
    " cycles INTEGER NOT NULL, json TEXT NOT NULL);"
    "CREATE TABLE posts(run INTEGER NOT NULL REFERENCES runs, brick INTEGER NOT NULL,"
    " body INTEGER NOT NULL REFERENCES bodies, received REAL NOT NULL, repeated REAL,"
    " assumed INTEGER NOT NULL, PRIMARY KEY(run, brick)) WITHOUT ROWID;"
    "CREATE TABLE check_ins(brick INTEGER PRIMARY KEY, address TEXT NOT NULL,"
    " port INTEGER NOT NULL, seen REAL NOT NULL);"
    "PRAGMA application_id = 0x42726b73;"
    "PRAGMA user_version = 1;";

double bk_runs_now(bk_runs *runs) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    runs->last_time = fmax(runs->last_time + 1e-6, (double)now.tv_sec + 1e-9 * (double)now.tv_nsec);
    return runs->last_time;
}

static bool succeeded(bk_runs *runs, int code) {
    if (code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE && !runs->failure.status) {
        int cause =
            code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno(runs->db) : 0;
        bool input = code == SQLITE_ERROR || code == SQLITE_NOTADB || code == SQLITE_CORRUPT;
        bk_error_set(&runs->failure, input ? BK_ERROR_INPUT : BK_ERROR_IO, "%s%s%s",
                     sqlite3_errmsg(runs->db), cause ? ": " : "", cause ? strerror(cause) : "");
    }
    return !runs->failure.status;
}

static void execute(bk_runs *runs, const char *sql) {
    if (!runs->failure.status) {
        succeeded(runs, sqlite3_exec(runs->db, sql, NULL, NULL, NULL));
    }
}

sqlite3_stmt *bk_runs_next(bk_runs *runs, sqlite3_stmt *row) {
    int code = sqlite3_step(row);
    return succeeded(runs, code) && code == SQLITE_ROW ? row : NULL;
}

static sqlite3_stmt *prepare(bk_runs *runs, const char *sql) {
    int at = 0;
    while (at < BK_MAX_STATEMENTS - 1 && runs->prepared[at].sql && runs->prepared[at].sql != sql) {
        at++;
    }
    sqlite3_stmt **statement = &runs->prepared[at].statement;
    if (runs->prepared[at].sql != sql) {
        sqlite3_finalize(*statement);
        bool made = succeeded(runs, sqlite3_prepare_v2(runs->db, sql, -1, statement, NULL));
        runs->prepared[at].sql = made ? sql : NULL;
    }
    sqlite3_reset(*statement);
    return *statement;
}

sqlite3_stmt *bk_runs_query(bk_runs *runs, const char *sql, const char *types, ...) {
    sqlite3_stmt *statement = runs->failure.status ? NULL : prepare(runs, sql);
    va_list values;
    va_start(values, types);
    for (int i = 1; statement && *types; i++, types++) {
        succeeded(runs, *types == 'i'   ? sqlite3_bind_int(statement, i, va_arg(values, int))
                        : *types == 'l' ? sqlite3_bind_int64(statement, i, va_arg(values, int64_t))
                        : *types == 'd'
                            ? sqlite3_bind_double(statement, i, va_arg(values, double))
                            : sqlite3_bind_text(statement, i, va_arg(values, const char *), -1,
                                                SQLITE_STATIC));
    }
    va_end(values);
    return runs->failure.status ? NULL : bk_runs_next(runs, statement);
}

void bk_runs_begin(bk_runs *runs, bool writes) {
    execute(runs, writes ? "BEGIN IMMEDIATE" : "BEGIN");
}

bk_status bk_runs_end(bk_runs *runs, bk_status status, bk_error *error) {
    for (int at = 0; at < BK_MAX_STATEMENTS; at++) {
        sqlite3_reset(runs->prepared[at].statement);
    }
    if (status == BK_OK) {
        execute(runs, "COMMIT");
    }
    if (!sqlite3_get_autocommit(runs->db)) {
        sqlite3_exec(runs->db, "ROLLBACK", NULL, NULL, NULL);
    }
    if (runs->failure.status) {
        status = runs->failure.status;
        bk_error_set(error, status, "%s: %s", runs->path, runs->failure.message);
    }
    runs->failure.status = BK_OK;
    return status;
}

static bk_status check_schema(bk_runs *runs, bool create, bk_error *error) {
    if (create && !bk_runs_query(runs, "SELECT 1 FROM sqlite_master", "") &&
        !bk_row_int(bk_runs_query(runs, "PRAGMA application_id", ""))) {
        execute(runs, schema);
    }
    if (bk_row_int(bk_runs_query(runs, "PRAGMA application_id", "")) != APPLICATION) {
        return BK_FAIL(error, BK_ERROR_INPUT, "%s: is not a database of runs", runs->path);
    }
    int version = bk_row_int(bk_runs_query(runs, "PRAGMA user_version", ""));
    if (version != VERSION) {
        return BK_FAIL(error, BK_ERROR_INPUT, "%s: has version %d, and this program reads %d",
                       runs->path, version, VERSION);
    }
    return BK_OK;
}

static bk_status set_up(bk_runs *runs, bool create, bk_error *error) {
    // To SQLite, "" and ":memory:" are databases that vanish, and "file:" begins a URI.
    char *name = sqlite3_mprintf("%s%s", *runs->path == '/' ? "" : "./", runs->path);
    int flags = SQLITE_OPEN_READWRITE | (create ? SQLITE_OPEN_CREATE : 0);
    if (name) {
        succeeded(runs, sqlite3_open_v2(name, &runs->db, flags, NULL));
    }
    sqlite3_free(name);
    if (!runs->db) {
        return BK_FAIL_MEMORY(error);
    }
    sqlite3_busy_timeout(runs->db, BUSY_MILLISECONDS);
    execute(runs, "PRAGMA trusted_schema = OFF; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"
                  "PRAGMA page_size = 8192");
    bk_runs_begin(runs, create);
    BK_TRY(bk_runs_end(runs, check_schema(runs, create, error), error));
    if (create) { // only now is the file known to be ours to change
        execute(runs, "PRAGMA journal_mode = WAL");
        runs->writer = true;
    }
    bk_runs_begin(runs, false);
    return bk_runs_end(runs, BK_OK, error);
}

bk_status bk_runs_open(const char *path, bool create, bk_runs **runs, bk_error *error) {
    bk_runs *made = calloc(1, sizeof *made);
    if (!made) {
        return BK_FAIL_MEMORY(error);
    }
    made->path = strdup(path);
    bk_status status = made->path ? set_up(made, create, error) : BK_FAIL_MEMORY(error);
    if (status != BK_OK) {
        bk_runs_close(made);
        return status;
    }
    *runs = made;
    return BK_OK;
}

void bk_runs_close(bk_runs *runs) {
    if (!runs) {
        return;
    }
    for (int at = 0; at < BK_MAX_STATEMENTS; at++) {
        sqlite3_finalize(runs->prepared[at].statement);
    }
    // A database with a log cannot be read on a full or read-only disk, so the last writer to leave
    // makes it a plain file. This fails, harmlessly, while others have it open.
    if (runs->writer) {
        sqlite3_busy_timeout(runs->db, 0);
        sqlite3_exec(runs->db, "PRAGMA journal_mode = DELETE", NULL, NULL, NULL);
    }
    sqlite3_close(runs->db);
    free(runs->path);
    free(runs);
}

bk_status bk_runs_list(bk_runs *runs, bk_stored_run **list, int *count, bk_error *error) {
    bk_runs_begin(runs, false);
    int room = bk_row_int(bk_runs_query(runs, "SELECT count(*) FROM runs", ""));
    *list = calloc((size_t)room + 1, sizeof **list);
    *count = 0;
    sqlite3_stmt *row =
        bk_runs_query(runs,
                      "SELECT run, count(*), sum(failed), max(cycles), began, source FROM runs"
                      " JOIN posts USING (run) JOIN bodies USING (body) GROUP BY run ORDER BY run",
                      "");
    for (; *list && row && *count < room; row = bk_runs_next(runs, row)) {
        bk_stored_run *run = &(*list)[(*count)++];
        *run =
            (bk_stored_run){bk_row_int(row), sqlite3_column_int(row, 1), sqlite3_column_int(row, 2),
                            sqlite3_column_int(row, 3), sqlite3_column_double(row, 4)};
        snprintf(run->source, sizeof run->source, "%s", bk_row_text(row, 5));
        bk_text_make_printable(run->source);
    }
    return bk_runs_end(runs, *list ? BK_OK : BK_FAIL_MEMORY(error), error);
}

bk_status bk_runs_check_ins(const char *path, bk_check_in **list, int *count, bk_error *error) {
    *list = NULL;
    *count = 0;
    bk_runs *runs;
    BK_TRY(bk_runs_open(path, false, &runs, error));
    bk_runs_begin(runs, false);
    int room = bk_row_int(bk_runs_query(runs, "SELECT count(*) FROM check_ins", ""));
    *list = calloc((size_t)room + 1, sizeof **list);
    sqlite3_stmt *row =
        bk_runs_query(runs, "SELECT brick, address, port, seen FROM check_ins ORDER BY brick", "");
    for (; *list && row && *count < room; row = bk_runs_next(runs, row)) {
        bk_check_in *brick = &(*list)[(*count)++];
        *brick = (bk_check_in){sqlite3_column_int64(row, 0), .port = sqlite3_column_int(row, 2),
                               .seen = sqlite3_column_double(row, 3)};
        snprintf(brick->address, sizeof brick->address, "%s", bk_row_text(row, 1));
    }
    bk_status status = bk_runs_end(runs, *list ? BK_OK : BK_FAIL_MEMORY(error), error);
    bk_runs_close(runs);
    return status;
}
