#include "repair/drawing.h"

#include "base/numbers.h"
#include "os/fail.h"
#include "repair/pieces.h"
#include <stdlib.h>

// By size, and then by form, so that copies of a piece come together.
static int compare_pieces(const void *left, const void *right) {
    const bk_piece *a = left, *b = right;
    int order = a->count - b->count;
    for (int i = 1; !order && i < a->count; i++) {
        for (int axis = 0; !order && axis < 3; axis++) {
            order = (a->points[i].at[axis] - a->points[0].at[axis]) -
                    (b->points[i].at[axis] - b->points[0].at[axis]);
        }
    }
    return order;
}

// Sorts the pieces and keeps one of each form. Returns how many.
static int keep_distinct(bk_piece *pieces, int count) {
    qsort(pieces, count, sizeof *pieces, compare_pieces);
    int kept = 1;
    for (int i = 1; i < count; i++) {
        if (compare_pieces(&pieces[kept - 1], &pieces[i]) != 0) {
            pieces[kept++] = pieces[i];
        }
    }
    return kept;
}

static bk_status draw_row(const bk_piece *pieces, int count, int32_t size[3], uint8_t **bits,
                          bk_error *error) {
    size[0] = size[1] = size[2] = -1;
    for (const bk_piece *piece = pieces; piece < pieces + count; piece++) {
        size[0] += piece->box.size[0] + 1;
        size[1] = bk_max(size[1], piece->box.size[1]);
        size[2] = bk_max(size[2], piece->box.size[2]);
    }
    size_t bytes = bk_blueprint_bytes(size);
    if (!bytes) {
        return BK_FAIL(error, BK_ERROR_LIMIT,
                       "a blueprint of %d x %d x %d is past the limit of %d cells", size[0],
                       size[1], size[2], BK_MAX_BLUEPRINT_CELLS);
    }
    if (!(*bits = calloc(bytes, 1))) {
        return BK_FAIL_MEMORY(error);
    }
    int32_t start = 0;
    for (const bk_piece *piece = pieces; piece < pieces + count; piece++) {
        const int32_t *low = piece->box.low;
        for (int i = 0; i < piece->count; i++) {
            const int32_t *at = piece->points[i].at;
            int32_t row = (start + at[0] - low[0]) * size[1] + at[1] - low[1];
            int32_t cell = row * size[2] + at[2] - low[2];
            (*bits)[cell / 8] |= (uint8_t)(1U << cell % 8);
        }
        start += piece->box.size[0] + 1;
    }
    return BK_OK;
}

bk_status bk_blueprint_draw(const bk_shape *target, int32_t size[3], uint8_t **bits,
                            bk_error *error) {
    bk_pieces found;
    bk_status status = bk_pieces_find(target, &found, error);
    if (status == BK_OK) {
        int count = keep_distinct(found.pieces, found.count);
        status = draw_row(found.pieces, count, size, bits, error);
    }
    bk_pieces_free(&found);
    return status;
}
