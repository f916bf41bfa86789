// The real kernels where narrow values are as wide as the sums.
#ifndef BK_KERNEL_SETS_FP32_H
#define BK_KERNEL_SETS_FP32_H

enum { PER_WORD = 1 };

INLINE vfloat dot(vfloat sum, vword x, vword w) {
    return multiply_add((vfloat)x, (vfloat)w, sum);
}

INLINE vfloat load_narrow(const bk_word *from) {
    return (vfloat)load(from);
}

INLINE void store_narrow(bk_word *to, vfloat value) {
    store(to, (vword)value);
}

#include "kernel/real.h"

#endif
