#include "repair/pieces.h"

#include "base/numbers.h"
#include "os/fail.h"
#include <stdlib.h>

static void widen(bk_box *box, bk_point point, bool is_first) {
    for (int axis = 0; axis < 3; axis++) {
        int at = point.at[axis];
        int end = is_first ? at + 1 : bk_max(box->low[axis] + box->size[axis], at + 1);
        box->low[axis] = is_first ? at : bk_min(box->low[axis], at);
        box->size[axis] = end - box->low[axis];
    }
}

bk_status bk_pieces_find(const bk_shape *shape, bk_pieces *pieces, bk_error *error) {
    *pieces = (bk_pieces){.piece_of = calloc(shape->count, sizeof *pieces->piece_of),
                          .points = calloc(shape->count, sizeof *pieces->points)};
    if (!pieces->piece_of || !pieces->points) {
        return BK_FAIL_MEMORY(error);
    }
    BK_TRY(bk_shape_components(shape, &pieces->count, pieces->piece_of, error));
    bk_piece *all = pieces->pieces = calloc(pieces->count, sizeof *all);
    if (!all) {
        return BK_FAIL_MEMORY(error);
    }
    for (int brick = 0; brick < shape->count; brick++) {
        all[pieces->piece_of[brick]].count++;
    }
    for (int i = 0, first = 0; i < pieces->count; i++) {
        int count = all[i].count;
        all[i] = (bk_piece){0, pieces->points + first};
        first += count;
    }
    for (int brick = 0; brick < shape->count; brick++) {
        bk_piece *own = &all[pieces->piece_of[brick]];
        widen(&own->box, shape->points[brick], own->count == 0);
        pieces->points[own->points - pieces->points + own->count++] = shape->points[brick];
    }
    return BK_OK;
}

void bk_pieces_free(bk_pieces *pieces) {
    free(pieces->pieces);
    free(pieces->piece_of);
    free(pieces->points);
}

static bool box_holds(const bk_box *outer, const bk_box *inner, bk_point shift) {
    for (int axis = 0; axis < 3; axis++) {
        int gap = inner->low[axis] + shift.at[axis] - outer->low[axis];
        if (gap < 0 || gap + inner->size[axis] > outer->size[axis]) {
            return false;
        }
    }
    return true;
}

int bk_piece_placements(const bk_piece *piece, const bk_shape *target, int most, bk_point *shift) {
    int found = 0;
    int brick = 0; // each try starts at the brick that ruled out the last
    for (int anchor = 0; anchor <= target->count - piece->count && found < most; anchor++) {
        bk_point tried = bk_point_subtract(target->points[anchor], piece->points[0]);
        if (!box_holds(&target->box, &piece->box, tried)) {
            continue;
        }
        int left = piece->count;
        while (left &&
               bk_shape_find(target, bk_point_add(piece->points[brick], tried)) != BK_NO_BRICK) {
            brick = brick + 1 == piece->count ? 0 : brick + 1;
            left--;
        }
        if (!left) {
            *shift = tried;
            found++;
        }
    }
    return found;
}
