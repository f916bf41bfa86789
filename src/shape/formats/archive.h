// NumPy files: an .npz is a zip of named arrays, and an .npy counts as one array named `shapes`.
#ifndef BK_SHAPE_FORMATS_ARCHIVE_H
#define BK_SHAPE_FORMATS_ARCHIVE_H

#include "os/file.h"
#include "shape/formats/npy.h"

typedef struct {
    struct zip *zip; // NULL for an .npy
    FILE *stream;    // NULL for an .npz
    uint64_t size;   // of the file
} bk_archive;

// Close it even after a failure.
bk_status bk_archive_open(const char *path, bk_archive *archive, bk_error *error);
void bk_archive_close(bk_archive *archive);

bool bk_archive_has(const bk_archive *archive, const char *name);

typedef bk_status bk_array_reader(const bk_npy *array, void *context, bk_error *error);
// Hands one array to `reader`. An archive's only array also answers to `shapes`.
bk_status bk_archive_read(bk_archive *archive, const char *name, bk_array_reader *reader,
                          void *context, bk_error *error);

typedef struct {
    const char *name; // with .npy
    bk_bytes file;
} bk_archive_member;

// Makes a member of zeros, and gives the place of its items.
bk_status bk_archive_member_create(const char *type, size_t item_size, int rank,
                                   const int64_t *dimensions, bk_bytes *file, void **items,
                                   bk_error *error);
// Equal members give equal bytes.
bk_status bk_archive_write(const bk_archive_member *members, int count, FILE *stream,
                           bk_error *error);

#endif
