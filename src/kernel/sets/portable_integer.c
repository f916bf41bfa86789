#include "kernel/sets/portable.h"

enum { PER_WORD = 1, MESSAGE_ZERO = 0 };

INLINE vint dot(vint sum, vword x, vword w) {
    return sum + (vint)(x * w);
}

INLINE void store_narrow(bk_word *to, vint value) {
    store(to, (vword)value);
}

#include "kernel/integer.h"

const bk_kernels bk_portable_integer = INTEGER_KERNELS;
