#include "report/alter.h"

#include "base/numbers.h"
#include "base/random.h"
#include "os/fail.h"
#include "shape/points.h"
#include "shape/shape.h"
#include "shape/stretch.h"
#include <math.h>
#include <stdlib.h>

enum { LEGS = 5, LEG_TRIES = 200 };

// The highest layer with at least `share` of the bricks of the fullest, and the lowest layer of the
// unbroken run of such layers under it.
static bk_status find_slab(const bk_shape *shape, double share, int *bottom, int *top,
                           bk_error *error) {
    int low = shape->box.low[2], fullest = 0;
    int *counts = calloc((size_t)shape->box.size[2], sizeof *counts);
    if (!counts) {
        return BK_FAIL_MEMORY(error);
    }
    for (int brick = 0; brick < shape->count; brick++) {
        fullest = bk_max(fullest, ++counts[shape->points[brick].at[2] - low]);
    }
    int layer = shape->box.size[2] - 1;
    while (layer > 0 && counts[layer] < share * fullest) {
        layer--;
    }
    *top = low + layer;
    while (layer > 0 && counts[layer - 1] >= share * fullest) {
        layer--;
    }
    *bottom = low + layer;
    free(counts);
    return BK_OK;
}

// Makes the shape, unless the change has broken it into more pieces than it had.
static bk_status finish_whole(const bk_shape *original, bk_points *points, bk_status status,
                              bk_shape **altered, bk_error *error) {
    BK_TRY(bk_points_finish(points, status, NULL, altered, error));
    int before = 0, after = 0;
    status = bk_shape_components(original, &before, NULL, error);
    status = status ? status : bk_shape_components(*altered, &after, NULL, error);
    if (status != BK_OK || after > before) {
        bk_shape_free(*altered);
        *altered = NULL;
    }
    return status;
}

// Legs that touched would read as one thick leg.
static bool stands_apart(const bk_point *legs, int count, bk_point place) {
    for (int i = 0; i < count; i++) {
        if (abs(legs[i].at[0] - place.at[0]) < 2 && abs(legs[i].at[1] - place.at[1]) < 2) {
            return false;
        }
    }
    return true;
}

static int place_legs(const bk_points *top, int bottom, uint64_t seed, bk_point legs[LEGS]) {
    bk_random random = bk_random_stream(seed, 0);
    int count = 0;
    for (int i = 0; i < LEG_TRIES && count < LEGS && top->count > 0; i++) {
        bk_point place = top->at[bk_random_int(&random, 0, (int)top->count - 1)];
        if (place.at[2] == bottom && stands_apart(legs, count, place)) {
            legs[count++] = place;
        }
    }
    return count;
}

bk_status bk_alter_legs(const bk_shape *table, uint64_t seed, bk_shape **altered, bk_error *error) {
    *altered = NULL;
    int bottom, top;
    BK_TRY(find_slab(table, 0.6, &bottom, &top, error));
    const bk_box *box = &table->box;
    int length = (bottom - box->low[2]) * 3 / 4;
    bk_points points = {0};
    bk_status status = BK_OK;
    for (int brick = 0; brick < table->count && status == BK_OK; brick++) {
        const int32_t *at = table->points[brick].at;
        if (at[2] >= bottom && at[0] >= box->low[0] + (box->size[0] + 2) / 7 &&
            at[1] >= box->low[1] + (box->size[1] + 2) / 7) {
            status = bk_points_add(&points, table->points[brick], error);
        }
    }
    bk_point legs[LEGS];
    if (length < 1 || place_legs(&points, bottom, seed, legs) < LEGS) {
        free(points.at);
        return status;
    }
    for (int i = 0; i < LEGS * length && status == BK_OK; i++) {
        legs[i % LEGS].at[2]--;
        status = bk_points_add(&points, legs[i % LEGS], error);
    }
    return finish_whole(table, &points, status, altered, error);
}

static bk_status slide(const bk_shape *boat, int deck, int axis, int shift, bk_shape **altered,
                       bk_error *error) {
    bk_points points = {0};
    bk_status status = BK_OK;
    for (int brick = 0; brick < boat->count && status == BK_OK; brick++) {
        bk_point point = boat->points[brick];
        point.at[axis] += point.at[2] > deck ? shift : 0;
        status = bk_points_add(&points, point, error);
    }
    return finish_whole(boat, &points, status, altered, error);
}

bk_status bk_alter_bridge(const bk_shape *boat, bk_shape **altered, bk_error *error) {
    *altered = NULL;
    int keel, deck;
    BK_TRY(find_slab(boat, 0.7, &keel, &deck, error));
    const bk_box *box = &boat->box;
    int axis = box->size[1] > box->size[0];
    int behind = box->size[axis], ahead = box->size[axis]; // the free deck at each end
    for (int brick = 0; brick < boat->count; brick++) {
        int along = boat->points[brick].at[axis] - box->low[axis];
        if (boat->points[brick].at[2] > deck) {
            behind = bk_min(behind, along);
            ahead = bk_min(ahead, box->size[axis] - 1 - along);
        }
    }
    if (deck == box->low[2] + box->size[2] - 1) {
        return BK_OK;
    }
    int shift = bk_min(bk_max(behind, ahead), box->size[axis] / 3);
    for (; shift > 0 && !*altered; shift = shift * 2 / 3) {
        BK_TRY(slide(boat, deck, axis, ahead >= behind ? shift : -shift, altered, error));
    }
    return BK_OK;
}

bk_status bk_alter_size(const bk_shape *shape, double scale, bk_shape **altered, bk_error *error) {
    *altered = NULL;
    double most = ceil(scale);
    if (shape->count * most * most * most > BK_MAX_BRICKS ||
        bk_shape_longest_side(shape) * most > BK_MAX_SIDE) {
        return BK_OK;
    }
    return bk_shape_stretch(shape, (double[]){scale, scale, scale}, (double[3]){0}, altered, error);
}
