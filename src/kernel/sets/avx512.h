#ifndef BK_KERNEL_SETS_AVX512_H
#define BK_KERNEL_SETS_AVX512_H

#define SET_NAME "avx512"
enum { LANES = 16, TILE_SUMS = 25, TILE_VECTORS = 6 };

#include "kernel/vector.h"
#include <immintrin.h>

INLINE vfloat multiply_add(vfloat a, vfloat b, vfloat c) {
    return _mm512_fmadd_ps(a, b, c);
}

INLINE vfloat max_float(vfloat a, vfloat b) {
    return _mm512_max_ps(a, b);
}

INLINE vfloat min_float(vfloat a, vfloat b) {
    return _mm512_min_ps(a, b);
}

INLINE vint max_int(vint a, vint b) {
    return (vint)_mm512_max_epi32((__m512i)a, (__m512i)b);
}

INLINE vint min_int(vint a, vint b) {
    return (vint)_mm512_min_epi32((__m512i)a, (__m512i)b);
}

#endif
