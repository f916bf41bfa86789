#include "kernel/sets/avx2.h"

// 16-bit pairs, because AVX2's multiplication of bytes saturates.
enum { PER_WORD = 2, MESSAGE_ZERO = 0 };

INLINE vint dot(vint sum, vword x, vword w) {
    return sum + (vint)_mm256_madd_epi16((__m256i)x, (__m256i)w);
}

INLINE void store_narrow(bk_word *to, vint value) {
    __m128i low = _mm256_castsi256_si128((__m256i)value);
    __m128i high = _mm256_extracti128_si256((__m256i)value, 1);
    _mm_storeu_si128((__m128i *)to, _mm_packs_epi32(low, high));
}

#include "kernel/integer.h"

const bk_kernels bk_avx2_integer = INTEGER_KERNELS;
