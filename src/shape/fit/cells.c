// From marked cells to a shape.
#include "shape/fit/cells.h"

#include "base/face.h"
#include "base/numbers.h"
#include "os/fail.h"
#include "shape/points.h"
#include "shape/shape.h"
#include <stdlib.h>

enum { CLOSED = BK_CELL_SOLID | BK_CELL_OUTSIDE, Z_WALL = 1 << 4, IN_PLANES = 0x7e };

// Notes a start in each stretch of the column beside `here` that the flood can enter.
static bk_status spill(const bk_cells *cells, bk_point here, int length, int face,
                       bk_points *starts, bk_error *error) {
    int axis = bk_face_axis(face), wall = 1 << (1 << axis);
    bk_point beside = here;
    beside.at[axis] += bk_face_sign(face);
    if (beside.at[axis] < -1 || beside.at[axis] > cells->size[axis]) {
        return BK_OK;
    }
    const uint8_t *column = bk_cells_at_point(cells, beside);
    const uint8_t *walls = bk_face_sign(face) > 0 ? column : bk_cells_at_point(cells, here);
    // Most stretches are wholly closed or wholly free, which a loop without branches finds sooner.
    uint8_t any_open = 0, any_bar = 0;
    for (int i = 0; i < length; i++) {
        uint8_t shut = (column[i] & CLOSED) | (walls[i] & (uint8_t)wall);
        any_open |= shut == 0;
        any_bar |= shut | (column[i] & Z_WALL);
    }
    if (!any_open || !any_bar) {
        return any_open ? bk_points_add(starts, beside, error) : BK_OK;
    }
    bool reached = false;
    for (int i = 0; i < length; i++, beside.at[2]++) {
        bool open = !(column[i] & CLOSED) && !(walls[i] & wall);
        if (open && (!reached || column[i] & Z_WALL)) {
            BK_TRY(bk_points_add(starts, beside, error));
        }
        reached = open;
    }
    return BK_OK;
}

static bk_status flood(const bk_cells *cells, bk_points *starts, bk_error *error) {
    BK_TRY(bk_points_add(starts, (bk_point){{-1, -1, -1}}, error));
    while (starts->count) {
        bk_point here = starts->at[--starts->count];
        uint8_t *cell = bk_cells_at_point(cells, here);
        if (*cell & CLOSED) {
            continue;
        }
        for (; here.at[2] > -1 && !(*cell & Z_WALL) && !(cell[-1] & CLOSED); cell--) {
            here.at[2]--;
        }
        int length = 0;
        do {
            cell[length++] |= BK_CELL_OUTSIDE;
        } while (here.at[2] + length <= cells->size[2] && !(cell[length] & (CLOSED | Z_WALL)));
        for (int face = 0; face < 4; face++) {
            BK_TRY(spill(cells, here, length, face, starts, error));
        }
    }
    return BK_OK;
}

// A wall or an edge with no brick beside it gets one, on the side of the grid's middle.
static void cover(const bk_cells *cells, bk_point point, int planes) {
    for (int below = 0; below < 8; below++) {
        int step = below & planes;
        if (!(*bk_cells_at(cells, point.at[0] - (step & 1), point.at[1] - (step >> 1 & 1),
                           point.at[2] - (step >> 2)) &
              BK_CELL_OUTSIDE)) {
            return;
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        point.at[axis] -= planes >> axis & 1 && 2 * point.at[axis] > cells->size[axis];
    }
    *bk_cells_at_point(cells, point) &= (uint8_t)~BK_CELL_OUTSIDE;
}

static void cover_bare_planes(const bk_cells *cells) {
    static const int walls_then_edges[] = {1, 2, 4, 3, 5, 6};
    for (int x = 0; x <= cells->size[0]; x++) {
        for (int y = 0; y <= cells->size[1]; y++) {
            const uint8_t *column = bk_cells_at(cells, x, y, 0);
            for (int z = 0, top = cells->size[2]; z <= top; z++) {
                if (!(column[z] & IN_PLANES)) {
                    continue;
                }
                for (int i = 0; i < BK_LENGTH(walls_then_edges); i++) {
                    if (column[z] >> walls_then_edges[i] & 1) {
                        cover(cells, (bk_point){{x, y, z}}, walls_then_edges[i]);
                    }
                }
            }
        }
    }
}

static bk_status collect(const bk_cells *cells, bk_shape **shape, bk_error *error) {
    const int32_t *size = cells->size;
    uint8_t *solid = malloc((size_t)size[0] * size[1] * size[2]), *next = solid;
    if (!solid) {
        return BK_FAIL_MEMORY(error);
    }
    for (int x = 0; x < size[0]; x++) {
        for (int y = 0; y < size[1]; y++) {
            const uint8_t *column = bk_cells_at(cells, x, y, 0);
            for (int z = 0, height = size[2]; z < height; z++) {
                *next++ = !(column[z] & BK_CELL_OUTSIDE);
            }
        }
    }
    bk_status status = bk_shape_from_grid(solid, size, shape, error);
    free(solid);
    return status;
}

bk_status bk_cells_finish(const bk_cells *cells, bk_shape **shape, bk_error *error) {
    bk_points starts = {0};
    bk_status status = flood(cells, &starts, error);
    free(starts.at);
    BK_TRY(status);
    cover_bare_planes(cells);
    bk_shape *loose;
    bool changed = false;
    BK_TRY(collect(cells, &loose, error));
    status = bk_cells_bridge(cells, loose, &changed, error);
    if (status == BK_OK && !changed) {
        *shape = loose;
        return BK_OK;
    }
    bk_shape_free(loose);
    return status == BK_OK ? collect(cells, shape, error) : status;
}
