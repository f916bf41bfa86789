#include "shape/damage.h"

#include "base/numbers.h"
#include "os/fail.h"
#include "shape/points.h"
#include <stdlib.h>

static bool cuts(bk_cut cut, bk_point point) {
    int64_t squares = 0;
    for (int axis = 0; axis < 3; axis++) {
        int64_t distance = llabs((int64_t)point.at[axis] - cut.centre.at[axis]);
        if (distance > cut.radius) {
            return false;
        }
        squares += distance * distance;
    }
    return cut.cube || squares <= (int64_t)cut.radius * cut.radius;
}

bk_cut bk_cut_draw(const bk_shape *shape, bk_random *random) {
    bk_cut cut = {shape->points[bk_random_int(random, 0, shape->count - 1)]};
    cut.radius = bk_random_int(random, 1, BK_MOST_LESION_RADIUS);
    cut.cube = bk_random_chance(random, 0.5);
    for (;; cut.radius--) {
        for (int brick = 0; brick < shape->count; brick++) {
            if (!cuts(cut, shape->points[brick])) {
                return cut;
            }
        }
    }
}

bk_status bk_shape_cut(const bk_shape *shape, bk_cut cut, bk_shape **rest, bk_error *error) {
    bk_points kept = {0};
    bk_status status = BK_OK;
    for (int brick = 0; brick < shape->count && status == BK_OK; brick++) {
        if (!cuts(cut, shape->points[brick])) {
            status = bk_points_add(&kept, shape->points[brick], error);
        }
    }
    if (status == BK_OK && !kept.count) {
        status = BK_FAIL(error, BK_ERROR_INPUT, "the lesion leaves no brick");
    }
    return bk_points_finish(&kept, status, shape->grid, rest, error);
}

// In integers, so that ties are exact: count * |p|^2 - 2 p . sum orders bricks as distance does.
int bk_shape_central_brick(const bk_shape *shape) {
    int64_t sum[3] = {0};
    for (int brick = 0; brick < shape->count; brick++) {
        for (int axis = 0; axis < 3; axis++) {
            sum[axis] += shape->points[brick].at[axis];
        }
    }
    int best = 0;
    int64_t least = INT64_MAX;
    for (int brick = 0; brick < shape->count; brick++) {
        int64_t rank = 0;
        for (int axis = 0; axis < 3; axis++) {
            int64_t whole = sum[axis] / shape->count;
            int64_t at = shape->points[brick].at[axis] - whole;
            // Far bricks of a huge shape would overflow, and cannot win.
            at = at > 1 << 18 ? 1 << 18 : at < -(1 << 18) ? -(1 << 18) : at;
            rank += shape->count * at * at - 2 * at * (sum[axis] % shape->count);
        }
        if (rank < least) {
            least = rank;
            best = brick;
        }
    }
    return best;
}

bk_status bk_shape_seed(const bk_shape *shape, int first, double keep, bk_shape **seed,
                        bk_error *error) {
    int wanted = bk_max(BK_LEAST_SEED, (int)(keep * shape->count * (1 + 1e-12)));
    int32_t *queue = calloc(shape->count, sizeof *queue);
    bool *seen = calloc(shape->count, sizeof *seen);
    bk_status status = queue && seen ? BK_OK : BK_FAIL_MEMORY(error);
    bk_points kept = {0};
    int queued = 0;
    if (status == BK_OK) {
        seen[queue[queued++] = first] = true;
    }
    for (int next = 0; next < bk_min(queued, wanted) && status == BK_OK; next++) {
        status = bk_points_add(&kept, shape->points[queue[next]], error);
        for (int face = 0; face < BK_FACES; face++) {
            int32_t other = shape->neighbours[queue[next]][face];
            if (other != BK_NO_BRICK && !seen[other]) {
                seen[queue[queued++] = other] = true;
            }
        }
    }
    free(queue);
    free(seen);
    return bk_points_finish(&kept, status, shape->grid, seed, error);
}

bk_status bk_shape_grow(const bk_shape *shape, const uint8_t *asks, bk_shape **grown,
                        int32_t offset[3], bk_error *error) {
    bk_points points = {0};
    bk_status status = BK_OK;
    for (int brick = 0; brick < shape->count && status == BK_OK; brick++) {
        status = bk_points_add(&points, shape->points[brick], error);
        for (int face = 0; face < BK_FACES && status == BK_OK; face++) {
            if (asks[brick] >> face & 1) {
                status = bk_points_add(&points, bk_point_beyond(shape->points[brick], face), error);
            }
        }
    }
    int32_t grid[3];
    for (int axis = 0; axis < 3; axis++) {
        int low = 0, end = shape->grid[axis];
        for (size_t i = 0; i < points.count; i++) {
            low = bk_min(low, points.at[i].at[axis]);
            end = bk_max(end, points.at[i].at[axis] + 1);
        }
        for (size_t i = 0; i < points.count; i++) {
            points.at[i].at[axis] -= low;
        }
        offset[axis] -= low;
        grid[axis] = end - low;
        if (grid[axis] > BK_MAX_SIDE) {
            status = BK_FAIL(error, BK_ERROR_LIMIT, "the shape grows past the limit of %d a side",
                             BK_MAX_SIDE);
        }
    }
    return bk_points_finish(&points, status, grid, grown, error);
}

int bk_shape_damaged_faces(const bk_shape *shape, const bk_shape *target, const int32_t offset[3],
                           uint8_t *faces) {
    int shared = 0;
    for (int brick = 0; brick < shape->count; brick++) {
        bk_point point = shape->points[brick];
        for (int axis = 0; axis < 3; axis++) {
            point.at[axis] -= offset[axis];
        }
        int same = bk_shape_find(target, point);
        unsigned filled = same == BK_NO_BRICK ? 0 : ~bk_empty_faces(target->neighbours[same]);
        for (int face = 0; face < BK_FACES && same == BK_NO_BRICK; face++) {
            filled |= (unsigned)(bk_shape_find(target, bk_point_beyond(point, face)) != BK_NO_BRICK)
                      << face;
        }
        faces[brick] = filled & bk_empty_faces(shape->neighbours[brick]);
        shared += same != BK_NO_BRICK;
    }
    return shared;
}
