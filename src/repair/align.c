// Unless the whole shape fits somewhere, every shift is scored. Two runs of bricks along z overlap
// by a trapezoid in the shift, which is four entries in a table of second differences.
#include "repair/align.h"

#include "os/fail.h"
#include "repair/pieces.h"
#include <stdlib.h>
#include <string.h>

enum { BELOW = 4, MOST_SHIFTS = 1 << 26 };
static const int64_t most_work = (int64_t)1 << 35;

typedef struct {
    int32_t y, bottom, end;
} run;

// From the corner of the shape's box.
typedef struct {
    const int32_t *size;
    run *runs;
    int32_t *first; // the first run of each x, and one past the last
} run_list;

static bool list_runs(const bk_shape *shape, run_list *list) {
    const int32_t *low = shape->box.low;
    *list = (run_list){shape->box.size, calloc(shape->count, sizeof *list->runs),
                       calloc(shape->box.size[0] + 1U, sizeof *list->first)};
    if (!list->runs || !list->first) {
        return false;
    }
    for (int brick = 0, count = 0, x = 0; brick < shape->count; brick++) {
        const int32_t *at = shape->points[brick].at;
        while (x < at[0] - low[0]) {
            list->first[++x] = count;
        }
        if (!count || shape->neighbours[brick][BELOW] == BK_NO_BRICK) {
            list->runs[count++] = (run){at[1] - low[1], at[2] - low[2]};
        }
        list->runs[count - 1].end = at[2] - low[2] + 1;
        list->first[x + 1] = count;
    }
    return true;
}

// The table's first entry is for the least shift of `b` at which the boxes touch.
static void add_overlaps(const run_list *a, const run_list *b, int shift_x, int32_t *table,
                         int row_length) {
    for (int x = shift_x > 0 ? shift_x : 0; x < a->size[0] && x - shift_x < b->size[0]; x++) {
        for (int i = a->first[x]; i < a->first[x + 1]; i++) {
            for (int j = b->first[x - shift_x]; j < b->first[x - shift_x + 1]; j++) {
                run own = a->runs[i], other = b->runs[j];
                int32_t *row = table + (own.y - other.y + b->size[1] - 1) * row_length + b->size[2];
                row[own.bottom - other.end]++;
                row[own.bottom - other.bottom]--;
                row[own.end - other.end]--;
                row[own.end - other.bottom]++;
            }
        }
    }
}

// Gives the shift between the boxes' corners, if one shares more than `shared`.
static bk_status search(const run_list *a, const run_list *b, bk_point *best, int *shared,
                        bk_error *error) {
    int rows = a->size[1] + b->size[1] - 1, row_length = a->size[2] + b->size[2] + 1;
    int64_t entries = (int64_t)rows * row_length;
    int64_t pairs = (int64_t)a->first[a->size[0]] * b->first[b->size[0]];
    if (entries > MOST_SHIFTS || pairs + (a->size[0] + b->size[0]) * entries > most_work) {
        return BK_FAIL(error, BK_ERROR_LIMIT,
                       "the shape fits nowhere in its target, and they are too large to try "
                       "every shift");
    }
    int32_t *table = malloc(entries * sizeof *table);
    if (!table) {
        return BK_FAIL_MEMORY(error);
    }
    for (int x = 1 - b->size[0]; x < a->size[0]; x++) {
        memset(table, 0, entries * sizeof *table);
        add_overlaps(a, b, x, table, row_length);
        for (int y = 0; y < rows; y++) {
            for (int z = 0, slope = 0, overlap = 0; z < row_length; z++) {
                slope += table[y * row_length + z];
                overlap += slope;
                if (overlap > *shared) {
                    *shared = overlap;
                    *best = (bk_point){{x, y + 1 - b->size[1], z + 1 - b->size[2]}};
                }
            }
        }
    }
    free(table);
    return BK_OK;
}

int bk_shape_shared(const bk_shape *shape, const bk_shape *target, const int32_t offset[3]) {
    int shared = 0;
    bk_point shift = {{offset[0], offset[1], offset[2]}};
    for (int brick = 0; brick < shape->count; brick++) {
        shared +=
            bk_shape_find(target, bk_point_subtract(shape->points[brick], shift)) != BK_NO_BRICK;
    }
    return shared;
}

bk_status bk_shape_align(const bk_shape *shape, const bk_shape *target, int32_t offset[3],
                         int *shared, bk_error *error) {
    int in_place = *shared = bk_shape_shared(shape, target, offset);
    if (in_place == shape->count || in_place == target->count) {
        return BK_OK;
    }
    bk_point shift = {0};
    if (bk_piece_placements(&(bk_piece){shape->count, shape->points, shape->box}, target, 1,
                            &shift)) {
        *shared = shape->count;
        for (int axis = 0; axis < 3; axis++) {
            offset[axis] = -shift.at[axis];
        }
        return BK_OK;
    }
    run_list a = {0}, b = {0};
    bk_status status = list_runs(shape, &a) && list_runs(target, &b)
                           ? search(&a, &b, &shift, shared, error)
                           : BK_FAIL_MEMORY(error);
    for (int axis = 0; *shared > in_place && axis < 3; axis++) {
        offset[axis] = shift.at[axis] + shape->box.low[axis] - target->box.low[axis];
    }
    free(a.runs);
    free(a.first);
    free(b.runs);
    free(b.first);
    return status;
}
