// The file formats of single shapes. Errors from here do not name the file.
#ifndef BK_SHAPE_FORMATS_FORMATS_H
#define BK_SHAPE_FORMATS_FORMATS_H

#include "os/file.h"
#include <bricks/load.h>

enum { BK_MAX_TEXT_FILE = 1 << 25, BK_MAX_VOXEL_FILE = 1 << 27, BK_MAX_MESH_FILE = 1 << 29 };

// Readers may change the bytes. They give a shape in the file's own axes, and writers take one with
// z up.
typedef bk_status bk_format_reader(bk_bytes file, bk_shape **shape, bk_error *error);
typedef bk_status bk_format_writer(const bk_shape *shape, FILE *stream, bk_error *error);
// Refuses a mesh file that lacks what it declares, and tidies the bytes for assimp.
typedef bk_status bk_format_checker(bk_bytes *file, bk_error *error);
#define BK_NO_FACES "has no faces; a point cloud or lines cannot be fitted"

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
    bk_format_checker *check; // for meshes
} bk_format;

// By the path's extension. Errors list the extensions that would do.
bk_status bk_format_find(const char *path, bool to_write, const bk_format **format,
                         bk_error *error);

bk_format_reader bk_binvox_read, bk_vox_read, bk_layers_read;
bk_format_writer bk_npy_write, bk_npz_write, bk_binvox_write, bk_vox_write, bk_layers_write,
    bk_stl_write;
bk_format_checker bk_obj_check, bk_stl_check, bk_ply_check, bk_off_check, bk_gltf_check,
    bk_glb_check;
// `outcomes` may be NULL.
bk_status bk_npz_write_dataset(const bk_dataset *data, const bk_outcomes *outcomes, FILE *stream,
                               bk_error *error);

#endif
