// The chunks of a MagicaVoxel file.
#include "shape/formats/vox.h"

#include "os/fail.h"
#include "shape/formats/bytes.h"
#include <stdlib.h>
#include <string.h>

// Reading past the end gives zeros and sets `damaged`.
typedef struct {
    const uint8_t *at;
    size_t left;
    bool damaged;
} cursor;

static cursor take(cursor *from, uint64_t size) {
    if (size > from->left) {
        *from = (cursor){from->at, 0, true};
        return *from;
    }
    cursor part = {from->at, (size_t)size, false};
    from->at += size;
    from->left -= size;
    return part;
}

static uint32_t take_u32(cursor *from) {
    cursor part = take(from, 4);
    return part.damaged ? 0 : bk_bytes_u32(part.at);
}

static bool equals(cursor text, const char *word) {
    return text.left == strlen(word) && memcmp(text.at, word, text.left) == 0;
}

// What matters here of a dictionary.
typedef struct {
    bool hidden;
    long frame;
    bk_vox_transform transform;
} attributes;

static bool unpack_rotation(long bits, bk_vox_transform *transform) {
    int first = (int)(bits & 3), second = (int)(bits >> 2 & 3);
    const int axes[3] = {first, second, 3 - first - second};
    for (int row = 0; row < 3; row++) {
        transform->axis[row] = (int8_t)axes[row];
        transform->sign[row] = bits >> (4 + row) & 1 ? -1 : 1;
    }
    return first != second && first != 3 && second != 3;
}

static attributes take_attributes(cursor *from) {
    attributes found = {.transform = BK_VOX_IDENTITY};
    for (uint32_t pairs = take_u32(from); pairs && !from->damaged; pairs--) {
        cursor key = take(from, take_u32(from));
        cursor value = take(from, take_u32(from));
        char text[64] = "", *next = text;
        memcpy(text, value.at, value.left < sizeof text ? value.left : sizeof text - 1);
        if (equals(key, "_hidden")) {
            found.hidden = text[0] == '1';
        } else if (equals(key, "_f")) {
            found.frame = strtol(text, NULL, 10);
        } else if (equals(key, "_r")) {
            from->damaged |= !unpack_rotation(strtol(text, NULL, 10), &found.transform);
        } else if (equals(key, "_t")) {
            for (int axis = 0; axis < 3; axis++) {
                long long shift = strtoll(next, &next, 10);
                from->damaged |= shift < INT32_MIN || shift > INT32_MAX;
                found.transform.shift[axis] = shift;
            }
        }
    }
    return found;
}

// Keeps the earliest of a transform's frames or of a shape's models.
static void take_first_frame(cursor *chunk, bk_vox_node *node) {
    long earliest = 0;
    for (uint32_t i = 0, count = take_u32(chunk); i < count && !chunk->damaged; i++) {
        uint32_t model = node->is_shape ? take_u32(chunk) : 0;
        attributes frame = take_attributes(chunk);
        if (i == 0 || frame.frame < earliest) {
            earliest = frame.frame;
            node->model = model;
            node->transform = frame.transform;
        }
    }
}

static bk_vox_node take_node(cursor name, cursor *chunk) {
    bk_vox_node node = {.layer = UINT32_MAX, .model = UINT32_MAX, .transform = BK_VOX_IDENTITY};
    node.id = take_u32(chunk);
    node.hidden = take_attributes(chunk).hidden;
    node.is_shape = equals(name, "nSHP");
    if (equals(name, "nGRP")) {
        node.child_count = take_u32(chunk);
        node.children = take(chunk, (uint64_t)4 * node.child_count).at;
        return node;
    }
    if (!node.is_shape) {
        node.child_count = 1;
        node.children = take(chunk, 8).at; // the child, and a reserved id
        node.layer = take_u32(chunk);
    }
    take_first_frame(chunk, &node);
    return node;
}

// Until the scene has arrays, this only counts what would go in them.
static void take_chunk(cursor name, cursor *chunk, int32_t size[3], bk_vox_scene *scene) {
    if (equals(name, "SIZE")) {
        for (int axis = 0; axis < 3; axis++) {
            size[axis] = (int32_t)take_u32(chunk);
            chunk->damaged |= size[axis] < 0 || size[axis] > BK_MAX_SIDE;
        }
    } else if (equals(name, "XYZI")) {
        bk_vox_model model = {{size[0], size[1], size[2]}, take_u32(chunk)};
        model.voxels = take(chunk, (uint64_t)4 * model.count).at;
        if (scene->models) {
            scene->models[scene->model_count] = model;
        }
        scene->model_count++;
    } else if (equals(name, "nTRN") || equals(name, "nGRP") || equals(name, "nSHP")) {
        bk_vox_node node = take_node(name, chunk);
        if (scene->nodes) {
            scene->nodes[scene->node_count] = node;
        }
        scene->node_count++;
    } else if (equals(name, "LAYR")) {
        uint32_t layer = take_u32(chunk);
        if (layer < BK_VOX_LAYERS) {
            scene->layer_hidden[layer] = take_attributes(chunk).hidden;
        }
    }
}

static bk_status take_chunks(cursor chunks, bk_vox_scene *scene, bk_error *error) {
    int32_t size[3] = {0};
    scene->model_count = scene->node_count = 0;
    while (chunks.left) {
        cursor name = take(&chunks, 4);
        uint32_t content = take_u32(&chunks);
        uint32_t children = take_u32(&chunks);
        cursor chunk = take(&chunks, content);
        take(&chunks, children);
        if (chunks.damaged) {
            return BK_FAIL(error, BK_ERROR_INPUT, "is cut off in the middle of a chunk");
        }
        take_chunk(name, &chunk, size, scene);
        if (chunk.damaged) {
            return BK_FAIL(error, BK_ERROR_INPUT, "has a damaged %.4s chunk", name.at);
        }
        if (scene->model_count + scene->node_count > BK_VOX_MAX_NODES) {
            return BK_FAIL(error, BK_ERROR_LIMIT, "more models and nodes than the limit of %d",
                           BK_VOX_MAX_NODES);
        }
    }
    return scene->model_count ? BK_OK : BK_FAIL(error, BK_ERROR_INPUT, "holds no model");
}

static bk_status find_chunks(bk_bytes bytes, cursor *chunks, bk_error *error) {
    cursor file = {bytes.data, bytes.size, false};
    if (!equals(take(&file, 4), "VOX ")) {
        return BK_FAIL(error, BK_ERROR_INPUT, "does not start as a MagicaVoxel file does");
    }
    take_u32(&file); // versions 150 and 200 read alike
    bool has_main = equals(take(&file, 4), "MAIN");
    uint32_t content = take_u32(&file);
    uint32_t children = take_u32(&file);
    take(&file, content);
    *chunks = take(&file, children);
    if (file.damaged) {
        return BK_FAIL(error, BK_ERROR_INPUT, "is cut off: it is shorter than its header declares");
    }
    return has_main ? BK_OK : BK_FAIL(error, BK_ERROR_INPUT, "has no MAIN chunk");
}

bk_status bk_vox_read(bk_bytes file, bk_shape **shape, bk_error *error) {
    cursor chunks;
    bk_vox_scene scene = {0};
    BK_TRY(find_chunks(file, &chunks, error));
    BK_TRY(take_chunks(chunks, &scene, error));
    scene.models = calloc(scene.model_count + 1, sizeof *scene.models);
    scene.nodes = calloc(scene.node_count + 1, sizeof *scene.nodes);
    bk_status status =
        scene.models && scene.nodes ? take_chunks(chunks, &scene, error) : BK_FAIL_MEMORY(error);
    if (status == BK_OK) {
        status = bk_vox_flatten(&scene, shape, error);
    }
    free(scene.models);
    free(scene.nodes);
    return status;
}
