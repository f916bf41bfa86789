// A MagicaVoxel file as it is read: models, and a graph of nodes that place them.
#ifndef BK_SHAPE_FORMATS_VOX_H
#define BK_SHAPE_FORMATS_VOX_H

#include "shape/formats/formats.h"

enum { BK_VOX_MAX_NODES = 1 << 20, BK_VOX_LAYERS = 256 };

typedef struct {
    int32_t size[3];
    uint32_t count;
    const uint8_t *voxels; // x, y, z, colour
} bk_vox_model;

// Row i of the rotation has `sign[i]` in column `axis[i]`.
typedef struct {
    int8_t axis[3], sign[3];
    int64_t shift[3];
} bk_vox_transform;

#define BK_VOX_IDENTITY ((bk_vox_transform){{0, 1, 2}, {1, 1, 1}, {0, 0, 0}})

typedef struct {
    uint32_t id, layer;
    bool hidden, is_shape;
    uint32_t model;
    uint32_t child_count;
    const uint8_t *children; // their ids, as in the file
    bk_vox_transform transform;
} bk_vox_node;

typedef struct {
    bk_vox_model *models;
    bk_vox_node *nodes;
    size_t model_count, node_count;
    bool layer_hidden[BK_VOX_LAYERS];
} bk_vox_scene;

// Every visible model in its place. Without nodes, the models are an animation's frames, and the
// first is taken.
bk_status bk_vox_flatten(bk_vox_scene *scene, bk_shape **shape, bk_error *error);

#endif
