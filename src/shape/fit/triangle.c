// Which cells a triangle meets, by the separating-axis test in whole numbers. Being exact, it can
// tell a face that lies in a grid plane from one that enters a cell.
#include "shape/fit/cells.h"

#include "base/numbers.h"

// Holds for a cell when weight . cell + rest > 0.
typedef struct {
    int64_t weight[3], rest;
} condition;

// Some point inside the cell lies beyond `point` along `normal`. A zero normal rules out nothing.
static condition reaches(const int64_t normal[3], bk_point point) {
    condition made = {.rest = !normal[0] && !normal[1] && !normal[2]};
    for (int axis = 0; axis < 3; axis++) {
        made.weight[axis] = normal[axis] * BK_CELL_STEPS;
        made.rest += normal[axis] * ((normal[axis] > 0) * BK_CELL_STEPS - point.at[axis]);
    }
    return made;
}

// The three edges as seen along z, then along x and y, then the two sides of the plane.
static void list_conditions(const bk_point corners[3], condition list[11]) {
    int64_t edges[3][3], normal[3];
    for (int edge = 0; edge < 3; edge++) {
        for (int axis = 0; axis < 3; axis++) {
            edges[edge][axis] = corners[(edge + 1) % 3].at[axis] - corners[edge].at[axis];
        }
    }
    for (int u = 0; u < 3; u++) {
        int v = (u + 1) % 3, along = (u + 2) % 3;
        normal[along] = edges[0][u] * edges[1][v] - edges[0][v] * edges[1][u];
        int turn = normal[along] < 0 ? -1 : 1;
        for (int edge = 0; edge < 3; edge++) {
            int64_t inward[3] = {0};
            inward[u] = -turn * edges[edge][v];
            inward[v] = turn * edges[edge][u];
            list[3 * u + edge] = reaches(inward, corners[edge]);
        }
    }
    list[9] = reaches(normal, corners[0]);
    list[10] = reaches((int64_t[]){-normal[0], -normal[1], -normal[2]}, corners[0]);
}

typedef struct {
    int64_t low, high;
} range;

// The part of a range along `axis` that meets the conditions, with x and y as given.
static range narrow(range run, int axis, int64_t x, int64_t y, const condition *list, int count) {
    for (const condition *next = list; next < list + count && run.low <= run.high; next++) {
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

void bk_cells_mark_triangle(const bk_cells *cells, const bk_point corners[3]) {
    range box[3];
    int planes = 0, long_sides = 0;
    for (int axis = 0; axis < 3; axis++) {
        int a = corners[0].at[axis], b = corners[1].at[axis], c = corners[2].at[axis];
        unsigned low = (unsigned)bk_min(a, bk_min(b, c)) / BK_CELL_STEPS;
        unsigned end = (bk_max(a, bk_max(b, c)) + BK_CELL_STEPS - 1U) / BK_CELL_STEPS;
        planes |= (end == low) << axis;
        long_sides += end > low + 1;
        box[axis] = (range){low, end - (end > low)};
    }
    if (planes == 7) {
        return;
    }
    // A triangle within one line of cells, as most of a fine mesh are, meets them all.
    condition list[11];
    bool tested = long_sides > 1;
    if (tested) {
        bk_point lifted[3] = {corners[0], corners[1], corners[2]};
        for (int i = 0; i < 9; i++) {
            lifted[i / 3].at[i % 3] += planes >> i % 3 & 1;
        }
        list_conditions(lifted, list);
    }
    for (int64_t x = box[0].low; x <= box[0].high; x++) {
        range rows = tested ? narrow(box[1], 1, x, 0, list, 3) : box[1];
        for (int64_t y = rows.low; y <= rows.high; y++) {
            range run = tested ? narrow(box[2], 2, x, y, list + 3, 8) : box[2];
            uint8_t *column = bk_cells_at(cells, (int)x, (int)y, 0);
            for (int64_t z = run.low; z <= run.high; z++) {
                column[z] |= (uint8_t)(1 << planes);
            }
        }
    }
}
