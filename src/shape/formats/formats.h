// The file formats of single shapes. Errors from here do not name the file.
#ifndef BK_SHAPE_FORMATS_FORMATS_H
#define BK_SHAPE_FORMATS_FORMATS_H

#include "os/file.h"
#include <bricks/load.h>

// Readers give a shape in the file's own axes, and writers take one with z up.
typedef bk_status bk_format_reader(bk_bytes file, bk_shape **shape, bk_error *error);
typedef bk_status bk_format_writer(const bk_shape *shape, FILE *stream, bk_error *error);

typedef enum {
    BK_FORMAT_NUMPY,  // may hold many shapes
    BK_FORMAT_TYPED,  // made brick by brick, so fitted only on request
    BK_FORMAT_VOXELS, // made at any resolution
    BK_FORMAT_MESH,
} bk_format_kind;

typedef struct {
    const char *extension;
    bk_format_kind kind;
    bk_up up;
    bk_format_reader *read; // NULL for NumPy and meshes
    bk_format_writer *write;
} bk_format;

// By the path's extension. Errors list the extensions that would do.
bk_status bk_format_find(const char *path, bool to_write, const bk_format **format,
                         bk_error *error);

bk_format_writer bk_npy_write, bk_npz_write;
bk_status bk_npz_write_dataset(const bk_dataset *data, FILE *stream, bk_error *error);

#endif
