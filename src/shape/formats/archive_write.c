#include "shape/formats/archive.h"

#include "os/fail.h"
#include <time.h>
#include <zip.h>

// libzip's default, 9, is many times slower on sparse grids.
enum { DEFLATE_LEVEL = 5 };

static bool add_member(zip_t *zip, const bk_archive_member *member) {
    zip_source_t *source = zip_source_buffer(zip, member->file.data, member->file.size, 0);
    zip_int64_t index = source ? zip_file_add(zip, member->name, source, 0) : -1;
    if (index < 0) {
        zip_source_free(source);
        return false;
    }
    // Zip dates are local, so this is the same date everywhere.
    time_t date = mktime(&(struct tm){.tm_year = 80, .tm_mday = 1, .tm_hour = 12, .tm_isdst = -1});
    return zip_set_file_compression(zip, (zip_uint64_t)index, ZIP_CM_DEFLATE, DEFLATE_LEVEL) == 0 &&
           zip_file_set_mtime(zip, (zip_uint64_t)index, date, 0) == 0;
}

static bool zip_into(zip_source_t *buffer, const bk_archive_member *members, int count) {
    zip_t *zip = zip_open_from_source(buffer, ZIP_TRUNCATE, NULL);
    if (!zip) {
        return false;
    }
    zip_source_keep(buffer);
    bool good = true;
    for (int i = 0; good && i < count; i++) {
        good = add_member(zip, &members[i]);
    }
    if (!good || zip_close(zip) != 0) {
        zip_discard(zip);
        return false;
    }
    return true;
}

bk_status bk_archive_write(const bk_archive_member *members, int count, FILE *stream,
                           bk_error *error) {
    zip_source_t *buffer = zip_source_buffer_create(NULL, 0, 0, NULL);
    bool good = buffer && zip_into(buffer, members, count) && zip_source_open(buffer) == 0;
    if (good) {
        char piece[1 << 14];
        for (zip_int64_t got; (got = zip_source_read(buffer, piece, sizeof piece)) > 0;) {
            fwrite(piece, 1, (size_t)got, stream);
        }
        zip_source_close(buffer);
    }
    zip_source_free(buffer);
    return good ? BK_OK : BK_FAIL_MEMORY(error);
}
