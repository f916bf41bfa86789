// Placing the models of a MagicaVoxel scene.
#include "shape/formats/vox.h"

#include "os/fail.h"
#include "shape/formats/bytes.h"
#include "shape/points.h"
#include "shape/shape.h"
#include <stdlib.h>

enum { MAX_DEPTH = 256 };

typedef struct {
    const bk_vox_scene *scene;
    bk_points *points; // NULL on a first walk, which only counts
    size_t visits, voxels;
} walk;

static int compare_ids(const void *a, const void *b) {
    uint32_t left = ((const bk_vox_node *)a)->id, right = ((const bk_vox_node *)b)->id;
    return (left > right) - (left < right);
}

static bk_vox_transform compose(const bk_vox_transform *outer, const bk_vox_transform *inner) {
    bk_vox_transform both;
    for (int row = 0; row < 3; row++) {
        int from = (uint8_t)outer->axis[row];
        both.axis[row] = inner->axis[from];
        both.sign[row] = (int8_t)(outer->sign[row] * inner->sign[from]);
        both.shift[row] = outer->shift[row] + outer->sign[row] * inner->shift[from];
    }
    return both;
}

// A model turns about the grid corner at half its size, rounded down.
static bk_status place(const bk_vox_model *model, const bk_vox_transform *transform,
                       bk_points *points, bk_error *error) {
    for (const uint8_t *voxel = model->voxels; voxel < model->voxels + (size_t)4 * model->count;
         voxel += 4) {
        bk_point point;
        for (int row = 0; row < 3; row++) {
            int from = (uint8_t)transform->axis[row];
            if (voxel[from] >= model->size[from]) {
                return BK_FAIL(error, BK_ERROR_INPUT, "a voxel lies outside its model's size");
            }
            int offset = voxel[from] - model->size[from] / 2;
            int64_t at = transform->shift[row] + (transform->sign[row] > 0 ? offset : -1 - offset);
            if (at < INT32_MIN || at > INT32_MAX) {
                return BK_FAIL(error, BK_ERROR_LIMIT, "a model lies too far from the origin");
            }
            point.at[row] = (int32_t)at;
        }
        BK_TRY(bk_points_add(points, point, error));
    }
    return BK_OK;
}

static bk_status visit(walk *state, uint32_t id, const bk_vox_transform *outer, int depth,
                       bk_error *error) {
    const bk_vox_scene *scene = state->scene;
    const bk_vox_node *node = bsearch(&(bk_vox_node){.id = id}, scene->nodes, scene->node_count,
                                      sizeof *node, compare_ids);
    if (!node || (node->is_shape && node->model >= scene->model_count)) {
        return BK_FAIL(error, BK_ERROR_INPUT, "the scene's node %u, or its model, is missing", id);
    }
    if (depth > MAX_DEPTH) {
        return BK_FAIL(error, BK_ERROR_LIMIT,
                       "the scene contains itself, or nests deeper than the limit of %d",
                       MAX_DEPTH);
    }
    if (++state->visits > BK_VOX_MAX_NODES) {
        return BK_FAIL(error, BK_ERROR_LIMIT,
                       "the scene unfolds to more nodes than the limit of %d", BK_VOX_MAX_NODES);
    }
    if (node->hidden || (node->layer < BK_VOX_LAYERS && scene->layer_hidden[node->layer])) {
        return BK_OK;
    }
    if (node->is_shape) {
        const bk_vox_model *model = &scene->models[node->model];
        state->voxels += model->count;
        return state->points ? place(model, outer, state->points, error) : BK_OK;
    }
    bk_vox_transform transform = compose(outer, &node->transform);
    for (size_t i = 0; i < node->child_count; i++) {
        BK_TRY(visit(state, bk_bytes_u32(node->children + 4 * i), &transform, depth + 1, error));
    }
    return BK_OK;
}

static bk_status first_model(const bk_vox_model *model, bk_shape **shape, bk_error *error) {
    BK_TRY(bk_shape_check_count(model->count, error));
    bk_vox_transform in_place = BK_VOX_IDENTITY;
    for (int axis = 0; axis < 3; axis++) {
        in_place.shift[axis] = model->size[axis] / 2;
    }
    bk_points points = {0};
    bk_status status = place(model, &in_place, &points, error);
    return bk_points_finish(&points, status, model->size, shape, error);
}

bk_status bk_vox_flatten(bk_vox_scene *scene, bk_shape **shape, bk_error *error) {
    if (scene->node_count == 0) {
        return first_model(scene->models, shape, error);
    }
    uint32_t root = scene->nodes[0].id;
    qsort(scene->nodes, scene->node_count, sizeof *scene->nodes, compare_ids);
    root = scene->nodes[0].id == 0 ? 0 : root;
    walk count = {scene};
    BK_TRY(visit(&count, root, &BK_VOX_IDENTITY, 0, error));
    BK_TRY(bk_shape_check_count(count.voxels, error));
    bk_points points = {0};
    bk_status status = visit(&(walk){scene, &points}, root, &BK_VOX_IDENTITY, 0, error);
    return bk_points_finish(&points, status, NULL, shape, error);
}
