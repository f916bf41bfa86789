// Importing the authors' run logs.
#include "fleet/collect/runs.h"

#include "os/fail.h"
#include "os/file.h"
#include "os/text.h"
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { MAX_LOG_BYTES = 900 << 20 }; // SQLite takes no text past 10^9 bytes

// MongoDB's wrapping is taken off the id, as the brick posted it.
static const char each_post[] =
    "SELECT CASE WHEN type <> 'object' THEN 'null'"
    " WHEN json_type(value, '$.macId.\"$numberLong\"') = 'text' THEN json_set(value, '$.macId',"
    " CAST(json_extract(value, '$.macId.\"$numberLong\"') AS INTEGER)) ELSE value END"
    " FROM json_each(?)";

// SQLite says only that the text is malformed.
static bk_status explain(const char *text, bk_error *error) {
    json_error_t cause;
    json_t *whole = json_loads(text, JSON_DISABLE_EOF_CHECK, &cause);
    if (!whole) {
        return BK_FAIL(error, BK_ERROR_INPUT, "is cut off or is not JSON: %s, on line %d",
                       cause.text, cause.line);
    }
    json_decref(whole);
    return BK_FAIL(
        error, BK_ERROR_INPUT,
        "is not a run log: one JSON array of the bricks' posts, as from mongoexport --jsonArray");
}

static bk_status add_posts(bk_runs *runs, const char *text, const char *tag, const char *source,
                           bk_imported *imported, bk_error *error) {
    if (!bk_runs_query(runs, "SELECT 1 WHERE iif(json_valid(?1), json_array_length(?1), 0)", "s",
                       text)) {
        return explain(text, error);
    }
    int number = 1;
    for (sqlite3_stmt *row = bk_runs_query(runs, each_post, "s", text); row;
         row = bk_runs_next(runs, row), number++) {
        const char *json = bk_row_text(row, 0);
        bk_posted post;
        if (bk_posted_read(runs, json, strlen(json), &post, NULL) != BK_OK || !post.cycles) {
            return BK_FAIL(error, BK_ERROR_INPUT, "post %d lacks a macId or cell_updates", number);
        }
        snprintf(post.tag, sizeof post.tag, "%s", tag);
        int run;
        imported->posts += bk_runs_add(runs, &post, source, &run);
    }
    return BK_OK;
}

static bk_status import_text(bk_runs *runs, const char *text, size_t size, const char *source,
                             bk_imported *imported, bk_error *error) {
    BK_TRY(bk_text_begin(&text, &size, error));
    char tag[64];
    snprintf(tag, sizeof tag, "log %zu %08lx%08lx", size, crc32_z(0, (const Bytef *)text, size),
             adler32_z(1, (const Bytef *)text, size));
    static const char span[] = "SELECT min(run), max(run) FROM runs WHERE open AND tag = ?";
    if (!bk_row_int(bk_runs_query(runs, span, "s", tag))) {
        BK_TRY(add_posts(runs, text, tag, source, imported, error));
    }
    sqlite3_stmt *row = bk_runs_query(runs, span, "s", tag);
    imported->first_run = bk_row_int(row);
    imported->last_run = row ? sqlite3_column_int(row, 1) : 0;
    return BK_OK;
}

bk_status bk_runs_import(bk_runs *runs, const char *log, bk_imported *imported, bk_error *error) {
    *imported = (bk_imported){0};
    bk_bytes bytes;
    BK_TRY(bk_file_read(log, MAX_LOG_BYTES, &bytes, error));
    bk_runs_begin(runs, true);
    bk_status status =
        import_text(runs, (const char *)bytes.data, bytes.size, basename(log), imported, error);
    status = bk_runs_end(runs, bk_error_in(error, status, log), error);
    free(bytes.data);
    return status;
}
