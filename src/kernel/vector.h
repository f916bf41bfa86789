// Vector types of LANES words. An instruction set's header defines LANES, includes this, and adds
// what C's operators lack. Its max and min return their second argument if that is NaN.
#ifndef BK_KERNEL_VECTOR_H
#define BK_KERNEL_VECTOR_H

#include "kernel/kernel.h"
#include <string.h>

#define INLINE static inline __attribute__((always_inline))

typedef float vfloat __attribute__((vector_size(4 * LANES)));
typedef int32_t vint __attribute__((vector_size(4 * LANES)));
typedef uint32_t vword __attribute__((vector_size(4 * LANES)));
typedef uint32_t vword_anywhere __attribute__((vector_size(4 * LANES), aligned(4), may_alias));

INLINE vword load(const void *from) {
    return *(const vword_anywhere *)from;
}

INLINE void store(void *to, vword value) {
    *(vword_anywhere *)to = value;
}

INLINE vword splat(uint32_t word) {
    return (vword){0} + word;
}

INLINE vfloat splat_float(float value) {
    return value - (vfloat){0}; // unlike adding, this needs no instruction: it keeps -0
}

#endif
