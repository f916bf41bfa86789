#include "shape/shape.h"

#include "base/numbers.h"
#include "os/fail.h"
#include "os/memory.h"
#include <inttypes.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

// Orders as C order does, with room for one step past either end of a side.
static int64_t point_key(bk_point point) {
    return ((int64_t)point.at[0] * (1 << 21) + point.at[1]) * (1 << 21) + point.at[2];
}

static int compare_points(const void *a, const void *b) {
    int64_t left = point_key(*(const bk_point *)a);
    int64_t right = point_key(*(const bk_point *)b);
    return (left > right) - (left < right);
}

static bk_status bounding_box(const bk_point *points, size_t count, bk_box *box, bk_error *error) {
    bk_point low = points[0], high = points[0];
    for (size_t i = 1; i < count; i++) {
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            low.at[axis] = bk_min(low.at[axis], points[i].at[axis]);
            high.at[axis] = bk_max(high.at[axis], points[i].at[axis]);
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        if ((int64_t)high.at[axis] - low.at[axis] >= BK_MAX_SIDE) {
            return BK_FAIL(error, BK_ERROR_LIMIT, "the shape is longer than the limit of %d bricks",
                           BK_MAX_SIDE);
        }
        box->low[axis] = low.at[axis];
        box->size[axis] = high.at[axis] - low.at[axis] + 1;
    }
    return BK_OK;
}

// The sorted list is merged with itself, shifted by one along each axis. A brick's own key stops
// each search.
static void link_neighbours(bk_shape *shape) {
    const bk_point *points = shape->points;
    int32_t(*neighbours)[BK_FACES] = shape->neighbours;
    int behind[3] = {0};
    int64_t keys[3] = {point_key(points[0]), point_key(points[0]), point_key(points[0])};
    for (int brick = 0, count = shape->count; brick < count; brick++) {
        int64_t own = point_key(points[brick]);
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            int64_t wanted = own - ((int64_t)1 << 21 * (2 - axis));
            while (keys[axis] < wanted) {
                keys[axis] = point_key(points[++behind[axis]]);
            }
            neighbours[brick][2 * axis] = neighbours[brick][2 * axis + 1] = BK_NO_BRICK;
            if (keys[axis] == wanted) {
                neighbours[brick][2 * axis] = behind[axis];
                neighbours[behind[axis]][2 * axis + 1] = brick;
            }
        }
    }
}

bk_status bk_shape_check_count(size_t count, bk_error *error) {
    if (count == 0) {
        return BK_FAIL(error, BK_ERROR_INPUT, "the shape has no bricks");
    }
    if (count > BK_MAX_BRICKS) {
        return BK_FAIL(error, BK_ERROR_LIMIT, "the shape has %zu bricks; the limit is %d", count,
                       BK_MAX_BRICKS);
    }
    return BK_OK;
}

// Takes over `points`, which are sorted, distinct and inside the grid.
static bk_status adopt(bk_point *points, size_t count, const int32_t grid[3], bk_shape **shape,
                       bk_error *error) {
    bk_shape *made = calloc(1, sizeof *made);
    int32_t(*neighbours)[BK_FACES] = bk_allocate_to_fill(count * sizeof *neighbours);
    if (!made || !neighbours) {
        free(points);
        free(made);
        free(neighbours);
        return BK_FAIL_MEMORY(error);
    }
    *made = (bk_shape){.count = (int)count, .points = points, .neighbours = neighbours};
    memcpy(made->grid, grid, sizeof made->grid);
    bounding_box(points, count, &made->box, NULL);
    link_neighbours(made);
    *shape = made;
    return BK_OK;
}

// A counting sort along each axis in turn. It may move the points to other memory.
static bool sort_points(bk_point **points, size_t count, const int32_t size[3]) {
    bk_point *spare = calloc(count, sizeof *spare);
    uint32_t *next = malloc((bk_max(size[0], bk_max(size[1], size[2])) + 1U) * sizeof *next);
    bool good = spare && next;
    for (int axis = 2; good && axis >= 0; axis--) {
        bk_point *from = *points;
        memset(next, 0, (size[axis] + 1U) * sizeof *next);
        for (size_t i = 0; i < count; i++) {
            next[from[i].at[axis] + 1]++;
        }
        for (int32_t at = 1; at < size[axis]; at++) {
            next[at] += next[at - 1];
        }
        for (size_t i = 0; i < count; i++) {
            spare[next[from[i].at[axis]]++] = from[i];
        }
        *points = spare;
        spare = from;
    }
    free(spare);
    free(next);
    return good;
}

static bk_status from_points_in(const bk_point *points, size_t count, const bk_box *frame,
                                bk_shape **shape, bk_error *error) {
    bk_point *sorted = bk_allocate_to_fill(count * sizeof *sorted);
    if (!sorted) {
        return BK_FAIL_MEMORY(error);
    }
    bool in_order = true;
    for (size_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            sorted[i].at[axis] = points[i].at[axis] - frame->low[axis];
        }
        in_order = in_order && (i == 0 || compare_points(&sorted[i - 1], &sorted[i]) <= 0);
    }
    if (!in_order && !sort_points(&sorted, count, frame->size)) {
        free(sorted);
        return BK_FAIL_MEMORY(error);
    }
    size_t distinct = 1;
    for (size_t i = 1; i < count; i++) {
        if (compare_points(&sorted[distinct - 1], &sorted[i]) != 0) {
            sorted[distinct++] = sorted[i];
        }
    }
    return adopt(sorted, distinct, frame->size, shape, error);
}

bk_status bk_shape_from_points(const bk_point *points, size_t count, bk_shape **shape,
                               bk_error *error) {
    bk_box box;
    BK_TRY(bk_shape_check_count(count, error));
    BK_TRY(bounding_box(points, count, &box, error));
    return from_points_in(points, count, &box, shape, error);
}

bk_status bk_shape_in_grid(const bk_point *points, size_t count, const int32_t grid[3],
                           bk_shape **shape, bk_error *error) {
    BK_TRY(bk_shape_check_count(count, error));
    return from_points_in(points, count, &(bk_box){.size = {grid[0], grid[1], grid[2]}}, shape,
                          error);
}

bk_status bk_grid_check(const int64_t size[3], bk_error *error) {
    bool empty = false;
    bool too_long = false;
    for (int axis = 0; axis < 3; axis++) {
        empty |= size[axis] < 1;
        too_long |= size[axis] > BK_MAX_SIDE;
    }
    if (empty) {
        return BK_FAIL(error, BK_ERROR_INPUT, "the grid has a side of no length");
    }
    if (too_long || size[0] * size[1] * size[2] > BK_MAX_GRID_CELLS) {
        return BK_FAIL(error, BK_ERROR_LIMIT,
                       "a grid of %" PRId64 " x %" PRId64 " x %" PRId64
                       " is past the limit of %d cells, or %d a side",
                       size[0], size[1], size[2], BK_MAX_GRID_CELLS, BK_MAX_SIDE);
    }
    return BK_OK;
}

bk_status bk_shape_from_grid(const uint8_t *cells, const int32_t size[3], bk_shape **shape,
                             bk_error *error) {
    BK_TRY(bk_grid_check((int64_t[]){size[0], size[1], size[2]}, error));
    size_t count = 0;
    for (size_t i = 0, volume = (size_t)size[0] * size[1] * size[2]; i < volume; i++) {
        count += cells[i] != 0;
    }
    BK_TRY(bk_shape_check_count(count, error));
    bk_point *points = bk_allocate_to_fill(count * sizeof *points);
    if (!points) {
        return BK_FAIL_MEMORY(error);
    }
    bk_point *next = points;
    for (int32_t x = 0; x < size[0]; x++) {
        for (int32_t y = 0; y < size[1]; y++) {
            for (int32_t z = 0; z < size[2]; z++) {
                if (*cells++) {
                    *next++ = (bk_point){{x, y, z}};
                }
            }
        }
    }
    return adopt(points, count, size, shape, error);
}

bk_status bk_shape_turn(const bk_shape *shape, int quarter_turns, bool mirror, bk_shape **turned,
                        bk_error *error) {
    bk_point *points = malloc((size_t)shape->count * sizeof *points);
    if (!points) {
        return BK_FAIL_MEMORY(error);
    }
    for (int i = 0; i < shape->count; i++) {
        const int32_t *at = shape->points[i].at;
        bk_point point = {{mirror ? -at[0] : at[0], at[1], at[2]}};
        for (int turn = 0; turn < (quarter_turns & 3); turn++) {
            point = (bk_point){{-point.at[1], point.at[0], point.at[2]}};
        }
        points[i] = point;
    }
    bk_status status = bk_shape_from_points(points, (size_t)shape->count, turned, error);
    free(points);
    return status;
}

void bk_shape_free(bk_shape *shape) {
    if (shape) {
        free(shape->points);
        free(shape->neighbours);
        free(shape);
    }
}

int bk_shape_count(const bk_shape *shape) {
    return shape->count;
}

const bk_point *bk_shape_points(const bk_shape *shape) {
    return shape->points;
}

const int32_t *bk_shape_grid(const bk_shape *shape) {
    return shape->grid;
}

bk_box bk_shape_box(const bk_shape *shape) {
    return shape->box;
}

int bk_shape_find(const bk_shape *shape, bk_point point) {
    for (int axis = 0; axis < 3; axis++) {
        if (point.at[axis] < 0 || point.at[axis] >= shape->grid[axis]) {
            return BK_NO_BRICK;
        }
    }
    const bk_point *found =
        bsearch(&point, shape->points, (size_t)shape->count, sizeof point, compare_points);
    return found ? (int)(found - shape->points) : BK_NO_BRICK;
}

// A shift keeps the order, so the two lists are merged.
void bk_shape_match(const bk_shape *shape, const bk_shape *other, const int32_t offset[3],
                    int32_t *match) {
    for (int i = 0, ahead = 0; i < shape->count; i++) {
        bk_point point = shape->points[i];
        bool inside = true;
        for (int axis = 0; axis < 3; axis++) {
            point.at[axis] -= offset[axis];
            inside = inside && point.at[axis] >= 0 && point.at[axis] < other->grid[axis];
        }
        while (inside && ahead < other->count - 1 &&
               point_key(other->points[ahead]) < point_key(point)) {
            ahead++;
        }
        match[i] =
            inside && point_key(other->points[ahead]) == point_key(point) ? ahead : BK_NO_BRICK;
    }
}

void bk_shape_overlay(const bk_shape *shape, const bk_shape *other, int32_t *match) {
    int32_t offset[3];
    for (int axis = 0; axis < 3; axis++) {
        offset[axis] = shape->box.low[axis] + shape->box.size[axis] / 2 - other->box.low[axis] -
                       other->box.size[axis] / 2;
    }
    bk_shape_match(shape, other, offset, match);
}

// Each brick points to an earlier one of its piece, and the first to itself.
static int32_t first_of_piece(int32_t *earlier, int32_t brick) {
    while (earlier[brick] != brick) {
        earlier[brick] = earlier[earlier[brick]];
        brick = earlier[brick];
    }
    return brick;
}

// One sweep in the bricks' order, which is far kinder to the cache than a flood.
bk_status bk_shape_components(const bk_shape *shape, int *count, int32_t *piece_of,
                              bk_error *error) {
    int32_t *earlier =
        piece_of ? piece_of : bk_allocate_to_fill((size_t)shape->count * sizeof *earlier);
    if (!earlier) {
        return BK_FAIL_MEMORY(error);
    }
    for (int brick = 0; brick < shape->count; brick++) {
        int32_t below = shape->neighbours[brick][4];
        int32_t first = below == BK_NO_BRICK ? brick : first_of_piece(earlier, below);
        earlier[brick] = first;
        for (int face = 0; face <= 2; face += 2) {
            int32_t neighbour = shape->neighbours[brick][face];
            if (neighbour != BK_NO_BRICK && earlier[neighbour] != first) {
                int32_t other = first_of_piece(earlier, neighbour);
                earlier[bk_max(first, other)] = bk_min(first, other);
                first = bk_min(first, other);
            }
        }
    }
    *count = 0;
    for (int brick = 0; brick < shape->count; brick++) {
        earlier[brick] = earlier[brick] == brick ? (*count)++ : earlier[earlier[brick]];
    }
    if (!piece_of) {
        free(earlier);
    }
    return BK_OK;
}
