#include "kernel/sets/wasm.h"

enum { PER_WORD = 2, MESSAGE_ZERO = 0 };

INLINE vint dot(vint sum, vword x, vword w) {
    return sum + wasm_i32x4_dot_i16x8((v128_t)x, (v128_t)w);
}

INLINE void store_narrow(bk_word *to, vint value) {
    wasm_v128_store64_lane(to, wasm_i16x8_narrow_i32x4(value, value), 0);
}

#include "kernel/integer.h"

const bk_kernels bk_wasm_integer = INTEGER_KERNELS;
