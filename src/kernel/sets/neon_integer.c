#include "kernel/sets/neon.h"

enum { PER_WORD = 2, MESSAGE_ZERO = 0 };

// The halves of `x` and `w` are taken apart once for a whole tile.
INLINE vint dot(vint sum, vword x, vword w) {
    vint low = vmlal_s16(sum, vmovn_s32((vint)x), vmovn_s32((vint)w));
    return vmlal_s16(low, vshrn_n_s32((vint)x, 16), vshrn_n_s32((vint)w, 16));
}

INLINE void store_narrow(bk_word *to, vint value) {
    int16x4_t halves = vmovn_s32(value);
    memcpy(to, &halves, sizeof halves);
}

#include "kernel/integer.h"

const bk_kernels bk_neon_integer = INTEGER_KERNELS;
