#ifndef BK_KERNEL_SETS_NEON_H
#define BK_KERNEL_SETS_NEON_H

#define SET_NAME "neon"
enum { LANES = 4, TILE_SUMS = 20, TILE_VECTORS = 4 };

#include "kernel/vector.h"
#include <arm_neon.h>

INLINE vfloat multiply_add(vfloat a, vfloat b, vfloat c) {
    return vfmaq_f32(c, a, b);
}

INLINE vfloat max_float(vfloat a, vfloat b) {
    return vmaxq_f32(a, b);
}

INLINE vfloat min_float(vfloat a, vfloat b) {
    return vminq_f32(a, b);
}

INLINE vint max_int(vint a, vint b) {
    return vmaxq_s32(a, b);
}

INLINE vint min_int(vint a, vint b) {
    return vminq_s32(a, b);
}

#endif
