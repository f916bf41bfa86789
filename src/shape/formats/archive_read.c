#include "shape/formats/archive.h"

#include "os/fail.h"
#include "os/text.h"
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <zip.h>

// Deflate reaches 1032 to 1 only on one repeated value; stacks of real shapes stay far below.
enum { BOMB_BYTES = 1 << 28, BOMB_RATIO = 900 };

bk_status bk_archive_open(const char *path, bk_archive *archive, bk_error *error) {
    *archive = (bk_archive){0};
    struct stat facts;
    if (stat(path, &facts) != 0) {
        return BK_FAIL(error, BK_ERROR_IO, "%s", strerror(errno));
    }
    if (!S_ISREG(facts.st_mode) || facts.st_size == 0) {
        return BK_FAIL(error, BK_ERROR_INPUT, "%s",
                       S_ISREG(facts.st_mode) ? "the file is empty" : "is not a plain file");
    }
    archive->size = (uint64_t)facts.st_size;
    if (!bk_text_ends_with(path, ".npz")) {
        archive->stream = fopen(path, "rbe");
        return archive->stream ? BK_OK : BK_FAIL(error, BK_ERROR_IO, "%s", strerror(errno));
    }
    int code;
    archive->zip = zip_open(path, ZIP_RDONLY, &code);
    if (!archive->zip) {
        zip_error_t cause;
        zip_error_init_with_code(&cause, code);
        bk_error_set(error, BK_ERROR_INPUT, "is cut off, or is not an .npz file (%s)",
                     zip_error_strerror(&cause));
        zip_error_fini(&cause);
        return BK_ERROR_INPUT;
    }
    return BK_OK;
}

void bk_archive_close(bk_archive *archive) {
    if (archive->zip) {
        zip_discard(archive->zip);
    }
    if (archive->stream) {
        fclose(archive->stream);
    }
    *archive = (bk_archive){0};
}

static zip_int64_t locate(zip_t *zip, const char *name) {
    char file[64];
    snprintf(file, sizeof file, "%s.npy", name);
    bool alone = zip_get_num_entries(zip, 0) == 1;
    return alone && strcmp(name, "shapes") == 0 ? 0 : zip_name_locate(zip, file, ZIP_FL_NOCASE);
}

bool bk_archive_has(const bk_archive *archive, const char *name) {
    return archive->zip ? locate(archive->zip, name) >= 0 : strcmp(name, "shapes") == 0;
}

static bk_status read_stream(FILE *stream, uint64_t size, bk_array_reader *reader, void *context,
                             bk_error *error) {
    bk_npy array;
    BK_TRY(bk_npy_begin(stream, size, &array, error));
    return reader(&array, context, error);
}

static ssize_t read_member(void *member, char *bytes, size_t size) {
    return (ssize_t)zip_fread(member, bytes, size);
}

static bk_status read_zipped(zip_t *zip, zip_uint64_t index, bk_array_reader *reader, void *context,
                             bk_error *error) {
    zip_stat_t facts;
    zip_file_t *member =
        zip_stat_index(zip, index, 0, &facts) == 0 ? zip_fopen_index(zip, index, 0) : NULL;
    if (!member) {
        return BK_FAIL(error, BK_ERROR_INPUT, "cannot be unzipped: %s", zip_strerror(zip));
    }
    if (facts.size > BOMB_BYTES && facts.size / BOMB_RATIO > facts.comp_size) {
        zip_fclose(member);
        return BK_FAIL(error, BK_ERROR_LIMIT,
                       "would unzip to %.0f MiB, nearly all one value; crop the grid first",
                       (double)facts.size / (1 << 20));
    }
    FILE *stream = fopencookie(member, "r", (cookie_io_functions_t){.read = read_member});
    bk_status status =
        stream ? read_stream(stream, facts.size, reader, context, error) : BK_FAIL_MEMORY(error);
    // The checksum is tested only by a read at the end.
    if (status == BK_OK && (fgetc(stream) != EOF || ferror(stream))) {
        status = BK_FAIL(error, BK_ERROR_INPUT, "is damaged: its checksum or its length is wrong");
    }
    if (stream) {
        fclose(stream);
    }
    zip_fclose(member);
    return status;
}

bk_status bk_archive_read(bk_archive *archive, const char *name, bk_array_reader *reader,
                          void *context, bk_error *error) {
    if (!bk_archive_has(archive, name)) {
        return BK_FAIL(error, BK_ERROR_INPUT, "has no array named `%s`", name);
    }
    if (!archive->zip) {
        return read_stream(archive->stream, archive->size, reader, context, error);
    }
    zip_uint64_t index = (zip_uint64_t)locate(archive->zip, name);
    return bk_error_in(error, read_zipped(archive->zip, index, reader, context, error), name);
}
