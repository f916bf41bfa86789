// Which cells a triangle meets, by the separating-axis test in whole numbers. Being exact, it can
// tell a face that lies in a grid plane from one that enters a cell.
#include "shape/fit/cells.h"

#include "base/numbers.h"

// Holds for a cell when weight . cell + rest > 0.
typedef struct {
    int64_t weight[3], rest;
} condition;

// Adds one axis to the condition that some of a cell lies beyond a point, along a normal.
static inline void reach(condition *made, int axis, int64_t normal, int32_t point) {
    made->weight[axis] = normal * BK_CELL_STEPS;
    made->rest += normal * ((normal > 0) * BK_CELL_STEPS - point);
}

static inline int64_t normal_along(const bk_point at[3], int axis) {
    int u = (axis + 1) % 3, v = (axis + 2) % 3;
    return (int64_t)(at[1].at[u] - at[0].at[u]) * (at[2].at[v] - at[0].at[v]) -
           (int64_t)(at[1].at[v] - at[0].at[v]) * (at[2].at[u] - at[0].at[u]);
}

// The three edges as seen along an axis. An edge seen end on rules nothing out.
__attribute__((always_inline)) static inline condition *add_edges(const bk_point corners[3],
                                                                  int along, condition *list) {
    int u = (along + 1) % 3, v = (along + 2) % 3;
    int64_t turn = normal_along(corners, along) < 0 ? -1 : 1;
#pragma GCC unroll 3
    for (int edge = 0; edge < 3; edge++) {
        const int32_t *from = corners[edge].at, *to = corners[edge == 2 ? 0 : edge + 1].at;
        list[edge] = (condition){.rest = (from[u] == to[u]) & (from[v] == to[v])};
        reach(&list[edge], u, turn * (from[v] - to[v]), from[u]);
        reach(&list[edge], v, turn * (to[u] - from[u]), from[v]);
    }
    return list + 3;
}

// The two sides of the triangle's plane, if it has one.
static condition *add_plane(const bk_point corners[3], condition *list) {
    list[0] = list[1] = (condition){0};
    bool has_plane = false;
    for (int axis = 0; axis < 3; axis++) {
        int64_t normal = normal_along(corners, axis);
        has_plane |= normal != 0;
        reach(&list[0], axis, normal, corners[0].at[axis]);
        reach(&list[1], axis, -normal, corners[0].at[axis]);
    }
    return has_plane ? list + 2 : list;
}

typedef struct {
    int64_t low, high;
} range;

// The part of a range along `axis` that meets the conditions, with x and y as given.
static inline range narrow(range run, int axis, int64_t x, int64_t y, const condition *next,
                           const condition *end) {
    for (; next < end && run.low <= run.high; next++) {
        int64_t weight = next->weight[axis];
        int64_t rest = next->rest + next->weight[0] * x + next->weight[1] * y;
        bool low_holds = weight * run.low + rest > 0, high_holds = weight * run.high + rest > 0;
        if (!low_holds && !high_holds) {
            run.high = run.low - 1;
        } else if (!low_holds) {
            run.low = -rest / weight + 1;
        } else if (!high_holds) {
            run.high = (rest - 1) / -weight;
        }
    }
    return run;
}

static inline range cells_met(const bk_point corners[3], int axis, int *planes, int *long_axes) {
    int a = corners[0].at[axis], b = corners[1].at[axis], c = corners[2].at[axis];
    unsigned low = (unsigned)bk_min(a, bk_min(b, c)) / BK_CELL_STEPS;
    unsigned end = (bk_max(a, bk_max(b, c)) + BK_CELL_STEPS - 1U) / BK_CELL_STEPS;
    *planes |= (end == low) << axis;
    *long_axes |= (end > low + 1) << axis;
    return (range){low, end - (end > low)};
}

void bk_cells_mark_triangle(const bk_cells *cells, const bk_point corners[3]) {
    int planes = 0, long_axes = 0;
    const range xs = cells_met(corners, 0, &planes, &long_axes);
    const range ys = cells_met(corners, 1, &planes, &long_axes);
    const range zs = cells_met(corners, 2, &planes, &long_axes);
    const uint8_t mark = planes == 7 ? 0 : (uint8_t)(1 << planes);
    if (xs.high + ys.high + zs.high <= xs.low + ys.low + zs.low + 1) {
        // One cell or two, as for most of a fine mesh.
        *bk_cells_at(cells, (int)xs.low, (int)ys.low, (int)zs.low) |= mark;
        *bk_cells_at(cells, (int)xs.high, (int)ys.high, (int)zs.high) |= mark;
        return;
    }
    // An axis along which the triangle stays within one cell needs no test.
    condition list[11];
    condition *without_z = (long_axes & 3) == 3 ? add_edges(corners, 2, list) : list;
    condition *end = (long_axes & 5) == 5 ? add_edges(corners, 1, without_z) : without_z;
    end = (long_axes & 6) == 6 ? add_edges(corners, 0, end) : end;
    end = long_axes == 7 ? add_plane(corners, end) : end;
    for (int64_t x = xs.low; x <= xs.high; x++) {
        range rows = narrow(ys, 1, x, 0, list, without_z);
        for (int64_t y = rows.low; y <= rows.high; y++) {
            range run = narrow(zs, 2, x, y, without_z, end);
            uint8_t *column = bk_cells_at(cells, (int)x, (int)y, 0);
            for (int64_t z = run.low; z <= run.high; z++) {
                column[z] |= mark;
            }
        }
    }
}
