// What the table of formats offers and a browser cannot do, for want of assimp and libzip.
#include "os/fail.h"
#include "shape/formats/archive.h"
#include "shape/mesh/mesh.h"

bk_status bk_mesh_load(const char *path, const bk_format *format, bk_up up, int side,
                       bk_shape **shape, bk_error *error) {
    (void)format, (void)up, (void)side, (void)shape;
    return BK_FAIL(error, BK_ERROR_INPUT,
                   "%s: is a mesh, and the page reads only voxel files. Open it with `bricks "
                   "play`, or turn it into a .vox with `bricks shape convert`",
                   path);
}

bk_status bk_archive_write(const bk_archive_member *members, int count, FILE *stream,
                           bk_error *error) {
    (void)members, (void)count, (void)stream;
    return BK_FAIL(error, BK_ERROR_ARGUMENT, "the page writes no .npz; save it as .npy");
}
