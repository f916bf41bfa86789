#ifndef BK_KERNEL_SETS_AVX2_H
#define BK_KERNEL_SETS_AVX2_H

#define SET_NAME "avx2"
enum { LANES = 8, TILE_SUMS = 12, TILE_VECTORS = 3 };

#include "kernel/vector.h"
#include <immintrin.h>

INLINE vfloat multiply_add(vfloat a, vfloat b, vfloat c) {
    return _mm256_fmadd_ps(a, b, c);
}

INLINE vfloat max_float(vfloat a, vfloat b) {
    return _mm256_max_ps(a, b);
}

INLINE vfloat min_float(vfloat a, vfloat b) {
    return _mm256_min_ps(a, b);
}

INLINE vint max_int(vint a, vint b) {
    return (vint)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

INLINE vint min_int(vint a, vint b) {
    return (vint)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

#endif
