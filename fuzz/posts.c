// What the collector reads from posts and then exports: the bytes are a run log.
#include "support/fuzz.h"

#include "fleet/collect/runs.h"
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static bk_runs *runs;
static char db[PATH_MAX];

static void remove_database(void) {
    bk_runs_close(runs);
    unlink(db);
}

// Waiting for the disk would take nearly all the time, so nothing is flushed.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const endings[] = {"csv", "npz", "json"};
    const char *log = fuzz_file(".json", data, size);
    char out[PATH_MAX];
    snprintf(db, sizeof db, "%s.db", log);
    snprintf(out, sizeof out, "%s.%s", log, endings[size % 3]);
    bk_error error;
    if (!runs && (bk_runs_open(db, true, &runs, &error) != BK_OK || atexit(remove_database) != 0)) {
        abort();
    }
    if (sqlite3_exec(runs->db,
                     "PRAGMA synchronous = OFF; DELETE FROM posts; DELETE FROM bodies;"
                     " DELETE FROM runs",
                     NULL, NULL, NULL) != SQLITE_OK ||
        symlink("/dev/null", out) != 0) {
        abort();
    }
    bk_imported imported;
    bk_exported exported;
    bk_status status = bk_runs_import(runs, log, &imported, &error);
    status = status ? status : bk_runs_export(runs, NULL, out, &exported, &error);
    fuzz_check_failure(status, &error, log); // whose name begins the others'
    unlink(out);
    return 0;
}
