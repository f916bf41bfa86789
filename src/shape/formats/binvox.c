// Patrick Min's binvox: a text header, then (value, length) runs with y fastest, then z, then x.
#include "shape/formats/formats.h"

#include "base/numbers.h"
#include "os/fail.h"
#include "shape/points.h"
#include "shape/shape.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_HEADER = 1 << 16, LONGEST_RUN = 255 };

static bool is_word(const char *line, const char *word) {
    size_t length = strlen(word);
    return strncasecmp(line, word, length) == 0 && strchr(" \t\r\n", line[length]);
}

// `sides` are in the order of storage: x, z, y. Steps `file` on to the runs.
static bk_status read_header(bk_bytes *file, int64_t sides[3], bk_error *error) {
    const char *start = (const char *)file->data;
    if (strncasecmp(start, "#binvox", 7) != 0) {
        return BK_FAIL(error, BK_ERROR_INPUT, "does not start with #binvox");
    }
    bool sized = false;
    size_t room = file->size < MAX_HEADER ? file->size : MAX_HEADER;
    for (const char *line = start, *end; (end = memchr(line, '\n', room - (size_t)(line - start)));
         line = end + 1) {
        line += strspn(line, " \t");
        if (is_word(line, "dim")) {
            char *number = (char *)line + 3;
            for (int axis = 0; axis < 3; axis++) {
                sides[axis] = strtoll(number, &number, 10);
            }
            sized = number <= end;
        } else if (is_word(line, "data")) {
            *file = (bk_bytes){(uint8_t *)end + 1, file->size - (size_t)(end + 1 - start)};
            return sized ? bk_grid_check(sides, error)
                         : BK_FAIL(error, BK_ERROR_INPUT, "has no `dim` line with three numbers");
        }
    }
    return BK_FAIL(error, BK_ERROR_INPUT, "is cut off in its header: there is no `data` line");
}

// Cuts `runs` down to those that fill the grid: some writers add a newline.
static bk_status check_runs(bk_bytes *runs, int64_t volume, bk_error *error) {
    int64_t cells = 0, bricks = 0;
    size_t used = 0;
    for (; cells < volume && used + 1 < runs->size; used += 2) {
        cells += runs->data[used + 1];
        bricks += runs->data[used] ? runs->data[used + 1] : 0;
    }
    if (cells < volume) {
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "is cut off: it has %" PRId64 " of the %" PRId64 " voxels that it declares",
                       cells, volume);
    }
    if (cells > volume || runs->size - used > 2) {
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "has more than the %" PRId64 " voxels that it declares", volume);
    }
    runs->size = used;
    return bk_shape_check_count((size_t)bricks, error);
}

bk_status bk_binvox_read(bk_bytes file, bk_shape **shape, bk_error *error) {
    int64_t sides[3] = {0};
    BK_TRY(read_header(&file, sides, error));
    BK_TRY(check_runs(&file, sides[0] * sides[1] * sides[2], error));
    const int32_t grid[3] = {(int32_t)sides[0], (int32_t)sides[2], (int32_t)sides[1]};
    bk_points points = {0};
    bk_status status = BK_OK;
    int32_t first = 0;
    for (const uint8_t *run = file.data; run < file.data + file.size; first += run[1], run += 2) {
        for (int32_t cell = first; run[0] && status == BK_OK && cell < first + run[1]; cell++) {
            int32_t column = cell / grid[1];
            bk_point point = {{column / grid[2], cell % grid[1], column % grid[2]}};
            status = bk_points_add(&points, point, error);
        }
    }
    return bk_points_finish(&points, status, grid, shape, error);
}

static void put_runs(FILE *stream, int value, int length) {
    for (; length > 0; length -= LONGEST_RUN) {
        putc_unlocked(value, stream);
        putc_unlocked(bk_min(length, LONGEST_RUN), stream);
    }
}

// The grid is a cube, since readers disagree about any other. With y up, the file's z runs against
// the shape's y.
bk_status bk_binvox_write(const bk_shape *shape, FILE *stream, bk_error *error) {
    int side = bk_max(shape->grid[0], bk_max(shape->grid[1], shape->grid[2]));
    BK_TRY(bk_grid_check((int64_t[]){side, side, side}, error));
    bk_shape *stored;
    BK_TRY(bk_shape_turn(shape, 2, true, &stored, error));
    const bk_box box = shape->box;
    const int32_t low[3] = {box.low[0], side - box.low[1] - box.size[1], box.low[2]};
    fprintf(stream, "#binvox 1\ndim %d %d %d\ntranslate 0 0 0\nscale %d\ndata\n", side, side, side,
            side);
    int run_start = 0, run_end = 0;
    for (int i = 0; i < stored->count; i++) {
        const int32_t *at = stored->points[i].at;
        int cell = ((low[0] + at[0]) * side + low[1] + at[1]) * side + low[2] + at[2];
        if (cell != run_end) {
            put_runs(stream, 1, run_end - run_start);
            put_runs(stream, 0, cell - run_end);
            run_start = cell;
        }
        run_end = cell + 1;
    }
    put_runs(stream, 1, run_end - run_start);
    put_runs(stream, 0, side * side * side - run_end);
    bk_shape_free(stored);
    return BK_OK;
}
