// The one matrix product. The including file supplies `dot` and the type `vsum` that it
// works in. (With a cast in the loop, GCC keeps each sum in two registers.)
#ifndef BK_KERNEL_PRODUCT_H
#define BK_KERNEL_PRODUCT_H

#include "base/numbers.h"

enum { TILE_ROWS = 8, NARROW_STEP = LANES / PER_WORD };

// Given a count, clang unrolls before it inlines, and the sums end up in memory.
#ifdef __clang__
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 32")
#endif

// `rows` and `vectors` are constants where this is inlined, so the sums stay in registers. Rows
// past the end repeat the last one, and store the same values over it.
INLINE void tile(const bk_product *p, int first, int column, int rows, int vectors) {
    const bk_word *x[TILE_ROWS];
    bk_word *y[TILE_ROWS];
    vsum sums[TILE_ROWS][TILE_VECTORS];
    UNROLLED for (int r = 0; r < rows; r++) {
        int row = bk_min(first + r, p->rows - 1);
        x[r] = p->x + p->x_stride * (p->from ? p->from[row] : row);
        y[r] = p->y + p->y_stride * (p->to ? p->to[row] : row) + column;
    }
    UNROLLED for (int v = 0; v < vectors; v++) {
        vword start = p->bias ? load(p->bias + column + v * LANES) : splat(0);
        UNROLLED for (int r = 0; r < rows; r++) {
            sums[r][v] = (vsum)start;
        }
    }
    const bk_word *w = p->w + column;
    const bk_word *end = w + (size_t)p->words * p->columns;
    size_t at = 0;
    do {
        vword weights[TILE_VECTORS];
        UNROLLED for (int v = 0; v < vectors; v++) {
            weights[v] = load(w + v * LANES);
        }
        UNROLLED for (int r = 0; r < rows; r++) {
            vword input = splat(x[r][at]);
            UNROLLED for (int v = 0; v < vectors; v++) {
                sums[r][v] = dot(sums[r][v], input, weights[v]);
            }
        }
        at += p->x_step;
        w += p->columns;
    } while (w != end);
    if (p->accumulate) {
        UNROLLED for (int r = 0; r < rows; r++) {
            UNROLLED for (int v = 0; v < vectors; v++) {
                sums[r][v] += (vsum)load(y[r] + v * LANES);
            }
        }
    }
    UNROLLED for (int r = 0; r < rows; r++) {
        UNROLLED for (int v = 0; v < vectors; v++) {
            store(y[r] + v * LANES, (vword)sums[r][v]);
        }
    }
}

INLINE void panel(const bk_product *product, int column, int vectors) {
    const bk_product p = *product; // a copy, which the stores cannot alias
    const int rows = TILE_SUMS / vectors < TILE_ROWS ? TILE_SUMS / vectors : TILE_ROWS;
    const int half = (rows + 1) / 2;
    int first = 0;
    for (; p.rows - first > half; first += rows) {
        tile(&p, first, column, rows, vectors);
    }
    if (first < p.rows) {
        tile(&p, first, column, half, vectors);
    }
}

// One function for each width, so that each gets the registers to itself.
#define PANEL(width)                                                                               \
    static void panel_##width(const bk_product *p, int column) {                                   \
        if ((width) <= TILE_VECTORS) {                                                             \
            panel(p, column, (width));                                                             \
        }                                                                                          \
    }
PANEL(1)
PANEL(2)
PANEL(3)
PANEL(4)
PANEL(5)
PANEL(6)
static void (*const panel_of_width[])(const bk_product *, int) = {panel_1, panel_2, panel_3,
                                                                  panel_4, panel_5, panel_6};

// Cuts the columns into panels of nearly equal width.
static void product(const bk_product *p) {
    int left = p->columns / LANES;
    for (int panels = bk_divide_up(left, TILE_VECTORS); panels; panels--) {
        int vectors = bk_divide_up(left, panels);
        int column = p->columns - left * LANES;
        left -= vectors;
        panel_of_width[vectors - 1](p, column);
    }
}

static double spin(int rounds, bk_word *sink) {
    vsum sums[TILE_SUMS];
    vword x = load(sink);
    UNROLLED for (int i = 0; i < TILE_SUMS; i++) {
        sums[i] = (vsum)splat(sink[i]);
    }
    for (int round = 0; round < rounds; round++) {
        UNROLLED for (int i = 0; i < TILE_SUMS; i++) {
            sums[i] = dot(sums[i], (vword)sums[i], x);
        }
    }
    UNROLLED for (int i = 0; i < TILE_SUMS; i++) {
        store(sink + i * LANES, (vword)sums[i]);
    }
    return (double)rounds * TILE_SUMS * LANES * PER_WORD;
}

#endif
