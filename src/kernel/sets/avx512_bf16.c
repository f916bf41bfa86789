#include "kernel/sets/avx512.h"

enum { PER_WORD = 2 };

INLINE vfloat dot(vfloat sum, vword x, vword w) {
    return _mm512_dpbf16_ps(sum, (__m512bh)w, (__m512bh)x);
}

INLINE vfloat load_narrow(const bk_word *from) {
    return (vfloat)((vword)_mm512_cvtepu16_epi32(_mm256_loadu_si256((const __m256i *)from)) << 16);
}

INLINE void store_narrow(bk_word *to, vfloat value) {
    _mm256_storeu_si256((__m256i *)to, (__m256i)_mm512_cvtneps_pbh(value));
}

#include "kernel/real.h"

const bk_kernels bk_avx512_bf16 = REAL_KERNELS(BK_BF16);
