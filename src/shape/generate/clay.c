#include "shape/generate/clay.h"

#include "base/numbers.h"
#include "shape/shape.h"

enum { SIDE = BK_CLAY_SIDE, CELLS = SIDE * SIDE * SIDE };

uint16_t bk_clay_levels(int low, int high) {
    return ((1U << bk_clamp(high, 0, SIDE)) - 1) & ~((1U << bk_clamp(low, 0, SIDE)) - 1);
}

uint16_t bk_clay_column(const bk_clay *clay, int x, int y) {
    return x >= 0 && x < SIDE && y >= 0 && y < SIDE ? clay->columns[x][y] : 0;
}

uint16_t bk_clay_inside(const bk_clay *clay, int x, int y) {
    uint16_t inside = UINT16_MAX;
    for (int i = 0; i < 9; i++) {
        inside &= bk_clay_column(clay, x + i / 3 - 1, y + i % 3 - 1);
    }
    return inside;
}

int bk_clay_count(const bk_clay *clay) {
    int count = 0;
    for (int x = 0; x < SIDE; x++) {
        for (int y = 0; y < SIDE; y++) {
            count += __builtin_popcount(clay->columns[x][y]);
        }
    }
    return count;
}

static bool has_brick(const bk_clay *clay, bk_point point) {
    return point.at[2] >= 0 && (bk_clay_column(clay, point.at[0], point.at[1]) >> point.at[2] & 1);
}

static void set_brick(bk_clay *clay, bk_point point, bool present) {
    uint16_t *column = &clay->columns[point.at[0]][point.at[1]];
    *column = (*column & ~(1U << point.at[2])) | (unsigned)present << point.at[2];
}

void bk_clay_roughen(bk_clay *clay, const int size[3], int tries, bool mirrored,
                     bk_random *random) {
    // The chance in percent that a cell changes, by its number of neighbours.
    static const int fill[BK_FACES + 1] = {0, 12, 70, 90, 90, 90, 90};
    static const int chip[BK_FACES + 1] = {0, 30, 0, 70, 20, 3, 0};
    for (int i = 0; i < tries; i++) {
        bk_point point;
        for (int axis = 0; axis < 3; axis++) {
            point.at[axis] = bk_random_int(random, 0, size[axis] - 1);
        }
        int neighbours = 0;
        for (int face = 0; face < BK_FACES; face++) {
            neighbours += has_brick(clay, bk_point_beyond(point, face));
        }
        bool present = has_brick(clay, point);
        if (bk_random_int(random, 0, 99) < (present ? chip : fill)[neighbours]) {
            set_brick(clay, point, !present);
            point.at[1] = mirrored ? size[1] - 1 - point.at[1] : point.at[1];
            set_brick(clay, point, !present);
        }
    }
}

void bk_clay_swivel(bk_clay *clay, const int size[3], int percent) {
    int cosine = 10000 - percent * percent, sine = 200 * percent, one = 10000 + percent * percent;
    bk_clay turned = {0};
    // Four samples of each column, in quarters of a brick from the centre, leave no gaps.
    for (int i = 0; i < 2 * size[0]; i++) {
        for (int j = 0; j < 2 * size[1]; j++) {
            int u = 2 * (i - size[0]) + 1, v = 2 * (j - size[1]) + 1;
            int x = (u * cosine - v * sine) / one + 2 * SIDE,
                y = (u * sine + v * cosine) / one + 2 * SIDE;
            uint16_t column = clay->columns[i / 2][j / 2];
            if (bk_min(x, y) >= 0 && bk_max(x, y) < 4 * SIDE) {
                turned.columns[x / 4][y / 4] |= column;
            } else if (column) {
                return;
            }
        }
    }
    *clay = turned;
}

bool bk_clay_is_block(const bk_clay *clay) {
    unsigned xs = 0, ys = 0, zs = 0;
    for (int x = 0; x < SIDE; x++) {
        for (int y = 0; y < SIDE; y++) {
            xs |= (clay->columns[x][y] != 0) << x;
            ys |= (clay->columns[x][y] != 0) << y;
            zs |= clay->columns[x][y];
        }
    }
    return bk_clay_count(clay) ==
           __builtin_popcount(xs) * __builtin_popcount(ys) * __builtin_popcount(zs);
}

// Moves the piece that holds `start` from `rest` into `piece`, and returns its count.
static int take_piece(bk_clay *rest, bk_point start, bk_clay *piece) {
    bk_point queue[CELLS];
    int count = 0;
    queue[count++] = start;
    set_brick(rest, start, false);
    for (int i = 0; i < count; i++) {
        set_brick(piece, queue[i], true);
        for (int face = 0; face < BK_FACES; face++) {
            bk_point next = bk_point_beyond(queue[i], face);
            if (has_brick(rest, next)) {
                set_brick(rest, next, false);
                queue[count++] = next;
            }
        }
    }
    return count;
}

int bk_clay_keep_largest(bk_clay *clay) {
    bk_clay rest = *clay;
    int largest = 0;
    for (int x = 0; x < SIDE; x++) {
        for (int y = 0; y < SIDE; y++) {
            while (rest.columns[x][y]) {
                bk_clay piece = {0};
                bk_point start = {{x, y, __builtin_ctz(rest.columns[x][y])}};
                int count = take_piece(&rest, start, &piece);
                if (count > largest) {
                    largest = count;
                    *clay = piece;
                }
            }
        }
    }
    return largest;
}

bk_status bk_clay_to_shape(const bk_clay *clay, int heading, bk_shape **shape, bk_error *error) {
    bk_point points[CELLS];
    size_t count = 0;
    for (int x = 0; x < SIDE; x++) {
        for (int y = 0; y < SIDE; y++) {
            int u = heading & 1 ? SIDE - 1 - x : x;
            int v = heading & 2 ? SIDE - 1 - y : y;
            unsigned column = heading & 4 ? clay->columns[v][u] : clay->columns[u][v];
            for (; column; column &= column - 1) {
                points[count++] = (bk_point){{x, y, __builtin_ctz(column)}};
            }
        }
    }
    return bk_shape_from_points(points, count, shape, error);
}
