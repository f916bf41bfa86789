// Reading whole files, and writing them so that a reader sees the old file or the whole new one.
#ifndef BK_OS_FILE_H
#define BK_OS_FILE_H

#include <bricks/error.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
    uint8_t *data; // followed by a zero byte; the caller frees it
    size_t size;
} bk_bytes;

// Refuses what is empty, not a plain file or over `limit` bytes. Errors name the path.
bk_status bk_file_read(const char *path, size_t limit, bk_bytes *bytes, bk_error *error);

typedef struct {
    FILE *stream;
    char *path;
    char *temporary; // beside `path`; NULL when `path` is a device or a pipe, which is written to
} bk_output;

bk_status bk_output_open(const char *path, bk_output *output, bk_error *error);
// Puts the file in place if `status` and every write were good, and else removes it. Returns the
// first failure.
bk_status bk_output_close(bk_output *output, bk_status status, bk_error *error);

bk_status bk_file_write(const char *path, const void *data, size_t size, bk_error *error);
// Lets a long job fail at its start if it could not save at its end.
bk_status bk_file_check_writable(const char *path, bk_error *error);

// With its parents. It may be there already.
bk_status bk_folder_make(const char *folder, bk_error *error);

#endif
