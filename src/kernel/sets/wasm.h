// WebAssembly's 128-bit vectors, for the playground. It has no fused multiply-add.
#ifndef BK_KERNEL_SETS_WASM_H
#define BK_KERNEL_SETS_WASM_H

#define SET_NAME "wasm"
// A browser keeps a few of x86's sixteen registers for itself.
enum { LANES = 4, TILE_SUMS = 8, TILE_VECTORS = 2 };

#include "kernel/vector.h"
#include <wasm_simd128.h>

INLINE vfloat multiply_add(vfloat a, vfloat b, vfloat c) {
    return a * b + c;
}

INLINE vfloat max_float(vfloat a, vfloat b) {
    return (vfloat)wasm_f32x4_pmax((v128_t)b, (v128_t)a);
}

INLINE vfloat min_float(vfloat a, vfloat b) {
    return (vfloat)wasm_f32x4_pmin((v128_t)b, (v128_t)a);
}

INLINE vint max_int(vint a, vint b) {
    return wasm_i32x4_max(a, b);
}

INLINE vint min_int(vint a, vint b) {
    return wasm_i32x4_min(a, b);
}

#endif
