#include "train/muon.h"

#include "base/numbers.h"
#include <math.h>

// X becomes X (a + b G + c G^2) with G = X'X, five times over. The published coefficients.
enum { ROUNDS = 5 };
static const float a = 3.4445F, b = -4.7750F, c = 2.0315F;

bk_word *bk_muon_allocate(const bk_kernels *fp32, int rows, int columns) {
    return bk_words_allocate(2 * (size_t)(rows + columns) * bk_round_up(columns, fp32->lanes));
}

void bk_muon_orthogonalise(const bk_kernels *fp32, float *matrix, int rows, int columns,
                           bk_word *room) {
    size_t stride = bk_round_up(columns, fp32->lanes);
    float *x = (float *)room;
    float *next = x + rows * stride;
    float *gram = next + rows * stride;
    float *factor = gram + columns * stride;
    double squares = 1e-30;
    for (size_t i = 0; i < (size_t)rows * columns; i++) {
        squares += (double)matrix[i] * matrix[i];
    }
    float scale = (float)(1 / sqrt(squares));
    for (size_t r = 0; r < (size_t)rows; r++) {
        for (int o = 0; o < columns; o++) {
            x[r * stride + o] = matrix[r * columns + o] * scale;
        }
    }
    for (int round = 0; round < ROUNDS; round++) {
        bk_product p = {columns,           rows,
                        (int)stride,       (bk_word *)x,
                        .x_stride = 1,     .x_step = stride,
                        .w = (bk_word *)x, .y = (bk_word *)gram,
                        .y_stride = stride};
        fp32->product(&p);
        p = (bk_product){columns,
                         columns,
                         (int)stride,
                         p.y,
                         .x_stride = stride,
                         .x_step = 1,
                         .w = p.y,
                         .y = (bk_word *)factor,
                         .y_stride = stride};
        fp32->product(&p);
        for (size_t i = 0; i < columns * stride; i++) {
            factor[i] = b * gram[i] + c * factor[i];
        }
        for (int i = 0; i < columns; i++) {
            factor[i * stride + i] += a;
        }
        p.rows = rows;
        p.x = (bk_word *)x;
        p.w = (bk_word *)factor;
        p.y = (bk_word *)next;
        fp32->product(&p);
        next = x;
        x = (float *)p.y;
    }
    for (size_t r = 0; r < (size_t)rows; r++) {
        for (int o = 0; o < columns; o++) {
            matrix[r * columns + o] = x[r * stride + o];
        }
    }
}
