// The compiler's own vector arithmetic, for any processor.
#ifndef BK_KERNEL_SETS_PORTABLE_H
#define BK_KERNEL_SETS_PORTABLE_H

#define SET_NAME "portable"
enum { LANES = 4, TILE_SUMS = 9, TILE_VECTORS = 3 };

#include "kernel/vector.h"

INLINE vint choose(vint mask, vint yes, vint no) {
    return (yes & mask) | (no & ~mask);
}

INLINE vfloat multiply_add(vfloat a, vfloat b, vfloat c) {
    return a * b + c;
}

INLINE vfloat max_float(vfloat a, vfloat b) {
    return (vfloat)choose(a > b, (vint)a, (vint)b);
}

INLINE vfloat min_float(vfloat a, vfloat b) {
    return (vfloat)choose(a < b, (vint)a, (vint)b);
}

INLINE vint max_int(vint a, vint b) {
    return choose(a > b, a, b);
}

INLINE vint min_int(vint a, vint b) {
    return choose(a < b, a, b);
}

#endif
