#include "bridge.h"

bk_error web_error;

static void *result;
static size_t size_of_result;

void *web_result(size_t size) {
    free(result);
    result = calloc(size + 1, 1);
    size_of_result = result ? size : 0;
    if (!result) {
        (void)BK_FAIL_MEMORY(&web_error);
    }
    return result;
}

bk_status web_give(const void *data, size_t size) {
    void *copy = web_result(size);
    if (!copy) {
        return BK_ERROR_MEMORY;
    }
    memcpy(copy, data, size);
    return BK_OK;
}

bk_status web_give_points(const bk_shape *shape, const int32_t offset[3]) {
    BK_TRY(web_give(bk_shape_points(shape), bk_shape_count(shape) * sizeof(bk_point)));
    for (int i = 0; i < 3 * bk_shape_count(shape); i++) {
        ((int32_t *)result)[i] -= offset[i % 3];
    }
    return BK_OK;
}

const char *EXPORT(last_error)(void) {
    return web_error.message;
}

const void *EXPORT(result_address)(void) {
    return result;
}

size_t EXPORT(result_size)(void) {
    return size_of_result;
}

void *EXPORT(allocate)(size_t size) {
    return malloc(size + 1);
}

void EXPORT(release)(void *memory) {
    free(memory);
}
