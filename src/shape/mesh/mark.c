// From assimp's scene to marked cells: one walk finds the bounds, and a second draws.
#include "shape/mesh/mesh.h"

#include "base/numbers.h"
#include "os/fail.h"
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <math.h>

// A corner within SNAP steps of a grid plane was meant to lie in it: files round their numbers.
enum { SNAP = 8, MAX_DEPTH = 1024 };

typedef struct {
    double at[3][4];
} transform;

typedef struct walk walk;
struct walk {
    const struct aiScene *scene;
    bk_status (*visit)(walk *state, const struct aiMesh *mesh, const transform *place,
                       bk_error *error);
    size_t faces;
    bool has_polygons;
    double low[3], high[3];
    bk_cells *cells;
};

static double coordinate(const transform *place, int axis, struct aiVector3D vertex) {
    const double *row = place->at[axis];
    return row[0] * vertex.x + row[1] * vertex.y + (row[2] * vertex.z + row[3]);
}

static bk_status walk_node(walk *state, const struct aiNode *node, const transform *outer,
                           int depth, bk_error *error) {
    if (depth > MAX_DEPTH) {
        return BK_FAIL(error, BK_ERROR_LIMIT, "nests deeper than the limit of %d", MAX_DEPTH);
    }
    const struct aiMatrix4x4 *own = &node->mTransformation;
    const double columns[4][3] = {{own->a1, own->b1, own->c1},
                                  {own->a2, own->b2, own->c2},
                                  {own->a3, own->b3, own->c3},
                                  {own->a4, own->b4, own->c4}};
    transform place;
    for (int axis = 0; axis < 3; axis++) {
        const double *row = outer->at[axis];
        for (int i = 0; i < 4; i++) {
            place.at[axis][i] = row[0] * columns[i][0] + row[1] * columns[i][1] +
                                row[2] * columns[i][2] + (i == 3 ? row[3] : 0);
        }
    }
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        if (node->mMeshes[i] < state->scene->mNumMeshes) {
            BK_TRY(state->visit(state, state->scene->mMeshes[node->mMeshes[i]], &place, error));
        }
    }
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        BK_TRY(walk_node(state, node->mChildren[i], &place, depth + 1, error));
    }
    return BK_OK;
}

static bk_status count_faces(walk *state, const struct aiMesh *mesh, const transform *place,
                             bk_error *error) {
    (void)place;
    state->faces += mesh->mNumFaces;
    if (state->faces > BK_MAX_TRIANGLES) {
        return BK_FAIL(error, BK_ERROR_LIMIT, "more faces than the limit of %d", BK_MAX_TRIANGLES);
    }
    return BK_OK;
}

// Only corners of faces count: files often keep stray vertices.
static bk_status measure(walk *state, const struct aiMesh *mesh, const transform *place,
                         bk_error *error) {
    walk seen = *state;
    double sum = 0;
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        seen.has_polygons |= face->mNumIndices > 3;
        for (unsigned corner = 0; face->mNumIndices >= 3 && corner < face->mNumIndices; corner++) {
            unsigned vertex = face->mIndices[corner];
            if (vertex >= mesh->mNumVertices || !mesh->mVertices) {
                return BK_FAIL(error, BK_ERROR_INPUT, "a face uses vertex %u, but there are %u",
                               vertex, mesh->mNumVertices);
            }
            double x = coordinate(place, 0, mesh->mVertices[vertex]);
            double y = coordinate(place, 1, mesh->mVertices[vertex]);
            double z = coordinate(place, 2, mesh->mVertices[vertex]);
            const double at[3] = {x, y, z};
            for (int axis = 0; axis < 3; axis++) {
                seen.low[axis] = at[axis] < seen.low[axis] ? at[axis] : seen.low[axis];
                seen.high[axis] = at[axis] > seen.high[axis] ? at[axis] : seen.high[axis];
            }
            sum += x + y + z;
        }
    }
    *state = seen;
    return isfinite(sum) ? BK_OK : BK_FAIL(error, BK_ERROR_INPUT, "a vertex is NaN or infinite");
}

static int32_t snap(double steps, int32_t cells) {
    int32_t at = bk_clamp((int32_t)(steps + 0.5), 0, cells * BK_CELL_STEPS);
    int32_t plane = (at + SNAP) & -BK_CELL_STEPS;
    return at - plane <= SNAP ? plane : at;
}

static bk_status draw(walk *state, const struct aiMesh *mesh, const transform *place,
                      bk_error *error) {
    (void)error;
    const bk_cells cells = *state->cells;
    const transform to_steps = *place;
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        if (face->mNumIndices != 3) {
            continue;
        }
        bk_point corners[3];
        for (int corner = 0; corner < 3; corner++) {
            struct aiVector3D vertex = mesh->mVertices[face->mIndices[corner]];
            for (int axis = 0; axis < 3; axis++) {
                corners[corner].at[axis] =
                    snap(coordinate(&to_steps, axis, vertex), cells.size[axis]);
            }
        }
        bk_cells_mark_triangle(&cells, corners);
    }
    return BK_OK;
}

// Scales `root` so that it gives steps, with the mesh in the middle of the fewest cells.
static bk_status frame(const walk *state, int side, transform *root, bk_error *error) {
    double longest = -1;
    for (int axis = 0; axis < 3; axis++) {
        longest = fmax(longest, state->high[axis] - state->low[axis]);
    }
    double scale = (double)side * BK_CELL_STEPS / longest;
    if (!(scale > 0 && isfinite(scale))) {
        return BK_FAIL(error, BK_ERROR_INPUT, "%s",
                       longest < 0 ? BK_NO_FACES : "the mesh has no size");
    }
    for (int axis = 0; axis < 3; axis++) {
        double length = (state->high[axis] - state->low[axis]) * scale;
        int cells = bk_clamp((int)ceil((length - SNAP) / BK_CELL_STEPS), 1, side);
        state->cells->size[axis] = cells;
        for (int i = 0; i < 3; i++) {
            root->at[axis][i] *= scale;
        }
        root->at[axis][3] = (cells * BK_CELL_STEPS - length) / 2 - state->low[axis] * scale;
    }
    return BK_OK;
}

bk_status bk_mesh_mark(const struct aiScene *scene, bk_up up, int side, bk_cells *cells,
                       bk_error *error) {
    // The same turn as bk_shape_stand_up's.
    transform root = {{{1}, {0, 1}, {0}}};
    root.at[up][up] = 0;
    root.at[up][2] = -1;
    root.at[2][up] = 1;
    walk state = {scene, count_faces, .low = {INFINITY, INFINITY, INFINITY},
                  .high = {-INFINITY, -INFINITY, -INFINITY}, .cells = cells};
    BK_TRY(walk_node(&state, scene->mRootNode, &root, 0, error));
    state.visit = measure;
    BK_TRY(walk_node(&state, scene->mRootNode, &root, 0, error));
    BK_TRY(frame(&state, side, &root, error));
    if (state.has_polygons && !aiApplyPostProcessing(scene, aiProcess_Triangulate)) {
        return BK_FAIL(error, BK_ERROR_INPUT, "its polygons cannot be cut into triangles");
    }
    state.visit = draw;
    return walk_node(&state, scene->mRootNode, &root, 0, error);
}
