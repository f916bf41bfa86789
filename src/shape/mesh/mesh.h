// Mesh files, which assimp reads.
#ifndef BK_SHAPE_MESH_MESH_H
#define BK_SHAPE_MESH_MESH_H

#include "shape/fit/cells.h"
#include "shape/formats/formats.h"

enum { BK_MAX_TRIANGLES = 1 << 25 };

// A mesh as a shape whose longest side is `side`. Errors name the path.
bk_status bk_mesh_load(const char *path, const bk_format *format, bk_up up, int side,
                       bk_shape **shape, bk_error *error);

// Sets the size of `cells`, which have room for a cube of `side`, and marks the scene in them.
struct aiScene;
bk_status bk_mesh_mark(const struct aiScene *scene, bk_up up, int side, bk_cells *cells,
                       bk_error *error);

#endif
