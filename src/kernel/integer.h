// The kernels of an integer rule, bit for bit as in cell/integer_step.c. The including file
// supplies `dot` and `store_narrow`.
#ifndef BK_KERNEL_INTEGER_H
#define BK_KERNEL_INTEGER_H

#include "cell/integer_step.h"

typedef vint vsum;

#include "kernel/product.h"

// Cutting the sum off at its limit first keeps the product within 32 bits.
INLINE vint rescale(vint sum, vint multiplier, vint limit, int shift, int32_t top) {
    vint scaled = min_int(sum, limit) * multiplier + (1 << (shift - 1));
    return min_int(scaled >> shift, (vint)splat(top));
}

static void rectify(const bk_finish *finish, const bk_word *sums, int rows, bk_word *activations) {
    const bk_finish f = *finish;
    for (int c = 0; c < f.columns; c += LANES) {
        vint multiplier = (vint)load(f.multipliers + c);
        vint limit = (vint)load(f.limits + c);
        for (size_t at = c; at < (size_t)rows * f.columns; at += f.columns) {
            vint sum = max_int((vint)load(sums + at), (vint){0});
            store_narrow(activations + at / PER_WORD,
                         rescale(sum, multiplier, limit, BK_ACTIVATION_SHIFT, BK_ACTIVATION_TOP));
        }
    }
}

INLINE vint squash(vint sum, vint multiplier, vint limit) {
    vint sign = sum >> 31;
    vint y = rescale((sum ^ sign) - sign, multiplier, limit, BK_TANH_SHIFT, BK_TANH_TOP);
    vint polynomial = (vint)splat(bk_tanh_terms[0]);
    UNROLLED for (int term = 1; term < BK_TANH_TERMS; term++) {
        polynomial = (polynomial * y >> BK_TANH_BITS) + bk_tanh_terms[term];
    }
    vint square = (BK_TANH_TOP - y) * (BK_TANH_TOP - y) >> BK_TANH_BITS;
    vint rest = (square * square >> BK_TANH_BITS) * polynomial >> BK_TANH_TERM_BITS;
    return (((BK_TANH_TOP - rest) * BK_STATE_ONE >> BK_TANH_BITS) ^ sign) - sign;
}

// The squashing is a long chain, so several rows go through it side by side. Rows past the end
// repeat the last one.
static void advance(const bk_finish *finish, const bk_word *sums, const int32_t *bricks, int rows,
                    bk_word *states, bk_word *slopes) {
    enum { ABREAST = 4 };
    (void)slopes;
    const bk_finish f = *finish;
    for (int c = 0; c < f.columns; c += LANES) {
        vint multiplier = (vint)load(f.multipliers + c);
        vint limit = (vint)load(f.limits + c);
        vint leak = (vint)load(f.leak + c);
        for (int first = 0; first < rows; first += ABREAST) {
            bk_word *at[ABREAST];
            vint next[ABREAST];
            UNROLLED for (int i = 0; i < ABREAST; i++) {
                int r = bk_min(first + i, rows - 1);
                at[i] = states + (size_t)bricks[r] * f.columns + c;
                vint state = (vint)load(at[i]);
                vint gap = squash((vint)load(sums + r * f.columns + c), multiplier, limit) - state;
                next[i] = state + ((gap * leak + (1 << (BK_LEAK_SHIFT - 1))) >> BK_LEAK_SHIFT);
            }
            UNROLLED for (int i = 0; i < ABREAST; i++) {
                store(at[i], (vword)next[i]);
            }
        }
    }
}

static void narrow(const bk_word *states, size_t count, bk_word *messages) {
    const int32_t lift = (MESSAGE_ZERO << BK_MESSAGE_SHIFT) + (1 << (BK_MESSAGE_SHIFT - 1));
    for (size_t at = 0; at < count; at += LANES) {
        store_narrow(messages + at / PER_WORD,
                     ((vint)load(states + at) + lift) >> BK_MESSAGE_SHIFT);
    }
}

#define INTEGER_KERNELS                                                                            \
    { SET_NAME, BK_INTEGER, LANES, PER_WORD, MESSAGE_ZERO, product, rectify, advance, narrow, spin }

#endif
