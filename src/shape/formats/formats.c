#include "shape/formats/formats.h"

#include "base/numbers.h"
#include "os/fail.h"
#include "os/text.h"
#include <string.h>

static const bk_format formats[] = {
    {".npy", BK_FORMAT_NUMPY, BK_UP_Z, NULL, bk_npy_write},
    {".npz", BK_FORMAT_NUMPY, BK_UP_Z, NULL, bk_npz_write},
    {".binvox", BK_FORMAT_VOXELS, BK_UP_Y, bk_binvox_read, bk_binvox_write},
    {".vox", BK_FORMAT_VOXELS, BK_UP_Z, bk_vox_read, bk_vox_write},
    {".txt", BK_FORMAT_TYPED, BK_UP_Z, bk_layers_read, bk_layers_write},
    {".obj", BK_FORMAT_MESH, BK_UP_Y, .check = bk_obj_check},
    {".stl", BK_FORMAT_MESH, BK_UP_Z, .write = bk_stl_write, .check = bk_stl_check},
    {".ply", BK_FORMAT_MESH, BK_UP_Y, .check = bk_ply_check},
    {".off", BK_FORMAT_MESH, BK_UP_Z, .check = bk_off_check},
    {".gltf", BK_FORMAT_MESH, BK_UP_Y, .check = bk_gltf_check},
    {".glb", BK_FORMAT_MESH, BK_UP_Y, .check = bk_glb_check},
};

bk_status bk_format_find(const char *path, bool to_write, const bk_format **format,
                         bk_error *error) {
    char known[128] = "", *end = known;
    for (int i = 0; i < BK_LENGTH(formats); i++) {
        if (to_write && !formats[i].write) {
            continue;
        }
        if (bk_text_ends_with(path, formats[i].extension)) {
            *format = &formats[i];
            return BK_OK;
        }
        end = stpcpy(stpcpy(end, " "), formats[i].extension);
    }
    return BK_FAIL(error, BK_ERROR_INPUT, "not a kind of shape file that can be %s:%s",
                   to_write ? "written" : "read", known);
}
