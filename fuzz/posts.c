// What the collector reads from posts and then exports: the bytes are a run log.
#include "support/fuzz.h"

#include <bricks/collect.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const endings[] = {"csv", "npz", "json"};
    const char *log = fuzz_file(".json", data, size);
    char db[PATH_MAX], out[PATH_MAX];
    snprintf(db, sizeof db, "%s.db", log);
    snprintf(out, sizeof out, "%s.%s", log, endings[size % 3]);
    bk_error error;
    bk_runs *runs;
    bk_imported imported;
    bk_exported exported;
    if (bk_runs_open(db, true, &runs, &error) != BK_OK) {
        abort();
    }
    bk_status status = bk_runs_import(runs, log, &imported, &error);
    status = status ? status : bk_runs_export(runs, NULL, out, &exported, &error);
    fuzz_check_failure(status, &error, log); // whose name begins the others'
    bk_runs_close(runs);
    unlink(db);
    unlink(out);
    return 0;
}
