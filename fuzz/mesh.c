// The checks that run before assimp, and the marking of triangles. assimp is not ours to fuzz.
#include "support/fuzz.h"

#include "base/numbers.h"
#include "shape/fit/cells.h"
#include "shape/formats/formats.h"
#include <stdlib.h>
#include <string.h>

static void mark_triangles(const uint8_t *data, size_t size) {
    uint8_t marks[6 * 6 * 6] = {0};
    const bk_cells cells = {{4, 4, 4}, marks};
    for (size_t first = 0; first + 9 <= size && first < 180; first += 9) {
        bk_point corners[3];
        for (int i = 0; i < 9; i++) {
            corners[i / 3].at[i % 3] = data[first + i] % 17 * BK_CELL_STEPS / 4;
        }
        bk_cells_mark_triangle(&cells, corners);
    }
    bk_shape *shape = NULL;
    bk_cells_finish(&cells, &shape, NULL);
    bk_shape_free(shape);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static bk_format_checker *const checks[] = {bk_obj_check, bk_stl_check,  bk_ply_check,
                                                bk_off_check, bk_gltf_check, bk_glb_check};
    for (int i = 0; size && i < BK_LENGTH(checks); i++) {
        uint8_t *copy = calloc(size + 1, 1);
        checks[i](&(bk_bytes){memcpy(copy, data, size), size}, &(bk_error){0});
        free(copy);
    }
    mark_triangles(data, size);
    return 0;
}
