#include "kernel/sets/avx512.h"

// VNNI multiplies unsigned bytes by signed ones, so messages are lifted above zero.
enum { PER_WORD = 4, MESSAGE_ZERO = 128 };

// In assembly, because GCC 12 copies the sum twice around the intrinsic.
INLINE vint dot(vint sum, vword x, vword w) {
    __asm__("vpdpbusd %2, %1, %0" : "+v"(sum) : "v"(x), "v"(w));
    return sum;
}

INLINE void store_narrow(bk_word *to, vint value) {
    _mm_storeu_si128((__m128i *)to, _mm512_cvtepi32_epi8((__m512i)value));
}

#include "kernel/integer.h"

const bk_kernels bk_avx512_integer = INTEGER_KERNELS;
