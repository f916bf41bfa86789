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

// x, y, z and a spare lane.
typedef float vector __attribute__((vector_size(16)));
typedef int32_t whole_vector __attribute__((vector_size(16)));

typedef struct {
    vector x, y, z, shift;
} transform;

typedef struct walk walk;
struct walk {
    const struct aiScene *scene;
    bk_status (*visit)(walk *state, const struct aiMesh *mesh, transform place, bk_error *error);
    size_t faces;
    bool has_polygons;
    vector low, high;
    vector margin; // in steps, below `low`
    float scale;   // steps to a unit
    bk_cells *cells;
};

static inline vector turn(transform place, float x, float y, float z) {
    return place.x * x + place.y * y + place.z * z;
}

static inline vector locate(transform place, struct aiVector3D vertex) {
    return turn(place, vertex.x, vertex.y, vertex.z) + place.shift;
}

static inline vector choose(whole_vector first, vector a, vector b) {
    return (vector)((first & (whole_vector)a) | (~first & (whole_vector)b));
}

static bk_status walk_node(walk *state, const struct aiNode *node, transform outer, int depth,
                           bk_error *error) {
    if (depth > MAX_DEPTH) {
        return BK_FAIL(error, BK_ERROR_LIMIT, "nests deeper than the limit of %d", MAX_DEPTH);
    }
    const struct aiMatrix4x4 *own = &node->mTransformation;
    const transform place = {turn(outer, own->a1, own->b1, own->c1),
                             turn(outer, own->a2, own->b2, own->c2),
                             turn(outer, own->a3, own->b3, own->c3),
                             turn(outer, own->a4, own->b4, own->c4) + outer.shift};
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        if (node->mMeshes[i] < state->scene->mNumMeshes) {
            BK_TRY(state->visit(state, state->scene->mMeshes[node->mMeshes[i]], place, error));
        }
    }
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        BK_TRY(walk_node(state, node->mChildren[i], place, depth + 1, error));
    }
    return BK_OK;
}

static bk_status count_faces(walk *state, const struct aiMesh *mesh, transform place,
                             bk_error *error) {
    (void)place;
    state->faces += mesh->mNumFaces;
    if (state->faces > BK_MAX_TRIANGLES) {
        return BK_FAIL(error, BK_ERROR_LIMIT, "more faces than the limit of %d", BK_MAX_TRIANGLES);
    }
    return BK_OK;
}

// Only corners of faces count: files often keep stray vertices.
static bk_status measure(walk *state, const struct aiMesh *mesh, transform place, bk_error *error) {
    vector low = state->low, high = state->high, zero_if_finite = {0};
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        const struct aiFace face = mesh->mFaces[i];
        state->has_polygons |= face.mNumIndices > 3;
        for (unsigned corner = 0; face.mNumIndices >= 3 && corner < face.mNumIndices; corner++) {
            unsigned vertex = face.mIndices[corner];
            if (vertex >= mesh->mNumVertices || !mesh->mVertices) {
                return BK_FAIL(error, BK_ERROR_INPUT, "a face uses vertex %u, but there are %u",
                               vertex, mesh->mNumVertices);
            }
            vector at = locate(place, mesh->mVertices[vertex]);
            low = choose(at < low, at, low);
            high = choose(at > high, at, high);
            zero_if_finite += at * 0;
        }
    }
    state->low = low;
    state->high = high;
    return zero_if_finite[0] + zero_if_finite[1] + zero_if_finite[2] == 0
               ? BK_OK
               : BK_FAIL(error, BK_ERROR_INPUT, "a vertex is NaN or infinite");
}

static bk_status draw(walk *state, const struct aiMesh *mesh, transform place, bk_error *error) {
    (void)error;
    const bk_cells cells = *state->cells;
    const vector low = state->low, margin = state->margin + 0.5F;
    const float scale = state->scale;
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        const struct aiFace face = mesh->mFaces[i];
        if (face.mNumIndices != 3) {
            continue;
        }
        bk_point corners[3];
#pragma GCC unroll 3
        for (int corner = 0; corner < 3; corner++) {
            vector at = locate(place, mesh->mVertices[face.mIndices[corner]]);
            whole_vector steps = __builtin_convertvector((at - low) * scale + margin, whole_vector);
            whole_vector past_plane = steps - ((steps + SNAP) & -BK_CELL_STEPS);
            steps -= past_plane & (past_plane <= SNAP);
            corners[corner] = (bk_point){{steps[0], steps[1], steps[2]}};
        }
        bk_cells_mark_triangle(&cells, corners);
    }
    return BK_OK;
}

// Puts the mesh in the middle of the fewest cells. What sticks out is snapped back.
static bk_status frame(walk *state, int side, bk_error *error) {
    vector length = state->high - state->low;
    float longest = fmaxf(length[0], fmaxf(length[1], length[2]));
    state->scale = (float)(side * BK_CELL_STEPS) / longest;
    if (!(state->scale > 0 && isfinite(state->scale))) {
        return BK_FAIL(error, BK_ERROR_INPUT, "%s",
                       longest < 0 ? BK_NO_FACES : "the mesh has no size, or too great a size");
    }
    for (int axis = 0; axis < 3; axis++) {
        float steps = length[axis] * state->scale;
        int cells = bk_max((int)ceilf((steps - SNAP) / BK_CELL_STEPS), 1);
        state->cells->size[axis] = cells;
        state->margin[axis] = ((float)(cells * BK_CELL_STEPS) - steps) / 2;
    }
    return BK_OK;
}

bk_status bk_mesh_mark(const struct aiScene *scene, bk_up up, int side, bk_cells *cells,
                       bk_error *error) {
    // The same turns as bk_shape_stand_up's.
    const transform root = (const transform[]){
        [BK_UP_X] = {{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}},
        [BK_UP_Y] = {{1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
        [BK_UP_Z] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
    }[up];
    walk state = {scene, count_faces, .low = {INFINITY, INFINITY, INFINITY},
                  .high = {-INFINITY, -INFINITY, -INFINITY}, .cells = cells};
    BK_TRY(walk_node(&state, scene->mRootNode, root, 0, error));
    state.visit = measure;
    BK_TRY(walk_node(&state, scene->mRootNode, root, 0, error));
    BK_TRY(frame(&state, side, error));
    if (state.has_polygons && !aiApplyPostProcessing(scene, aiProcess_Triangulate)) {
        return BK_FAIL(error, BK_ERROR_INPUT, "its polygons cannot be cut into triangles");
    }
    state.visit = draw;
    return walk_node(&state, scene->mRootNode, root, 0, error);
}
