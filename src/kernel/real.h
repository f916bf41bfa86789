// The kernels of a float rule, each forward pass beside its backward one. The including file
// supplies `dot`, `load_narrow` and `store_narrow`.
#ifndef BK_KERNEL_REAL_H
#define BK_KERNEL_REAL_H

typedef vfloat vsum;

#include "kernel/product.h"

// (e - 1) / (e + 1) with e = 2^y, y = 2x / ln 2: exact at zero, and within 2e-7 elsewhere.
INLINE vfloat tanh_vector(vfloat x) {
    // Taylor's series of 2^f, for |f| <= 1/2.
    static const float terms[] = {1.5403530e-4F,
                                  1.3333558e-3F,
                                  9.6181291e-3F,
                                  5.5504109e-2F,
                                  2.4022651e-1F,
                                  6.9314718e-1F,
                                  1};
    const float rounder = 0x1.8p23F; // adding it leaves the nearest integer in the low bits
    vfloat y = min_float(splat_float(30), max_float(splat_float(-30), x * 2.88539008F));
    vfloat whole = y + rounder;
    vfloat fraction = y - (whole - rounder);
    vfloat power = splat_float(terms[0]);
    UNROLLED for (int term = 1; term < BK_LENGTH(terms); term++) {
        power = multiply_add(power, fraction, splat_float(terms[term]));
    }
    power *= (vfloat)(((vword)whole + 127) << 23);
    return (power - 1) / (power + 1);
}

static void rectify(const bk_finish *finish, const bk_word *sums, int rows, bk_word *activations) {
    const bk_word *end = sums + (size_t)rows * finish->columns;
    for (; sums < end; sums += LANES, activations += NARROW_STEP) {
        store_narrow(activations, max_float(splat_float(0), (vfloat)load(sums)));
    }
}

static void gate(const bk_word *sums, const bk_word *activations, size_t count, bk_word *gradient) {
    for (size_t at = 0; at < count; at += LANES) {
        vint open = load_narrow(activations + at / PER_WORD) > 0;
        store_narrow(gradient + at / PER_WORD, (vfloat)(load(sums + at) & (vword)open));
    }
}

static void advance(const bk_finish *finish, const bk_word *sums, const int32_t *bricks, int rows,
                    bk_word *states, bk_word *slopes) {
    const bk_finish f = *finish;
    for (int r = 0; r < rows; r++) {
        bk_word *row = states + (size_t)bricks[r] * f.columns;
        for (int c = 0; c < f.columns; c += LANES, sums += LANES) {
            vfloat squashed = tanh_vector((vfloat)load(sums));
            vfloat state = (vfloat)load(row + c);
            vfloat change = multiply_add(-(vfloat)load(f.leak + c), state, f.gain * squashed);
            store(row + c, (vword)(state + change));
            if (slopes) {
                store_narrow(slopes, f.gain * multiply_add(-squashed, squashed, splat_float(1)));
                slopes += NARROW_STEP;
            }
        }
    }
}

static void retreat(const bk_finish *finish, const float *after, const bk_word *slopes,
                    const int32_t *bricks, int rows, float *before, bk_word *gradient) {
    const bk_finish f = *finish;
    for (int r = 0; r < rows; r++) {
        size_t at = (size_t)bricks[r] * f.columns;
        for (int c = 0; c < f.columns; c += LANES, at += LANES) {
            vfloat later = (vfloat)load(after + at);
            vfloat leak = (vfloat)load(f.leak + c);
            store(before + at, (vword)multiply_add(-leak, later, (vfloat)load(before + at)));
            store_narrow(gradient, later * load_narrow(slopes));
            slopes += NARROW_STEP;
            gradient += NARROW_STEP;
        }
    }
}

static void narrow(const bk_word *states, size_t count, bk_word *messages) {
    for (size_t at = 0; at < count; at += LANES) {
        store_narrow(messages + at / PER_WORD, (vfloat)load(states + at));
    }
}

static void interleave(const bk_word *x, size_t stride, const int32_t *from, int rows, int columns,
                       bk_word *out) {
    for (int r = 0; r < rows; r += PER_WORD) {
        int next = bk_min(r + 1, rows - 1);
        const bk_word *low = x + stride * (from ? from[r] : r);
        const bk_word *high = x + stride * (from ? from[next] : next);
        vword present = splat(PER_WORD == 2 && next > r ? UINT32_MAX : 0);
        for (int at = 0; at < columns / PER_WORD; at += NARROW_STEP, out += LANES) {
            vword first = (vword)load_narrow(low + at);
            vword second = (vword)load_narrow(high + at) & present;
            store(out, (first >> (PER_WORD - 1) * 16) | second);
        }
    }
}

#define REAL_KERNELS(number)                                                                       \
    {                                                                                              \
        SET_NAME, number, LANES, PER_WORD, 0, product, rectify, advance, narrow, spin, retreat,    \
            gate, interleave                                                                       \
    }

#endif
