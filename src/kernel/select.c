// Finds what the processor can run.
#include "kernel/kernel.h"

#include "base/numbers.h"
#include "os/fail.h"
#include <stdlib.h>
#include <string.h>
#include <strings.h>

extern const bk_kernels bk_avx512_bf16, bk_avx512_fp32, bk_avx512_integer, bk_avx2_fp32,
    bk_avx2_integer, bk_neon_fp32, bk_neon_integer, bk_wasm_fp32, bk_wasm_integer, bk_portable_fp32,
    bk_portable_integer;

const bk_kernels *bk_kernels_usable(int index) {
#ifdef __x86_64__
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                  __builtin_cpu_supports("avx512vl");
#endif
    const bk_kernels *const sets[] = {
#ifdef __x86_64__
        avx512 && __builtin_cpu_supports("avx512bf16") ? &bk_avx512_bf16 : NULL,
        avx512 ? &bk_avx512_fp32 : NULL,
        avx512 && __builtin_cpu_supports("avx512vnni") ? &bk_avx512_integer : NULL,
        avx2 ? &bk_avx2_fp32 : NULL,
        avx2 ? &bk_avx2_integer : NULL,
#endif
#ifdef __aarch64__
        &bk_neon_fp32,
        &bk_neon_integer,
#endif
#ifdef __wasm_simd128__
        &bk_wasm_fp32,
        &bk_wasm_integer,
#endif
        &bk_portable_fp32,
        &bk_portable_integer,
    };
    for (int i = 0; i < BK_LENGTH(sets); i++) {
        if (sets[i] && index-- == 0) {
            return sets[i];
        }
    }
    return NULL;
}

bk_status bk_kernels_pick(bk_number number, const bk_kernels **kernels, bk_error *error) {
    const char *ceiling = getenv("BRICKS_KERNELS");
    bool allowed = !ceiling || !*ceiling;
    for (int i = 0; (*kernels = bk_kernels_usable(i)); i++) {
        bk_number has = (*kernels)->number;
        allowed = allowed || strcasecmp(ceiling, (*kernels)->name) == 0;
        if (allowed && (has == number || (number == BK_BF16 && has == BK_FP32))) {
            return BK_OK;
        }
    }
    return BK_FAIL(error, BK_ERROR_ARGUMENT,
                   "BRICKS_KERNELS is \"%.40s\", which is not one of avx512, avx2, neon and "
                   "portable that this processor runs",
                   ceiling);
}

void *bk_words_allocate(size_t count) {
    enum { ALIGNMENT = 64 };
    size_t size = (count * sizeof(bk_word) / ALIGNMENT + 1) * ALIGNMENT;
    void *words = aligned_alloc(ALIGNMENT, size);
    return words ? memset(words, 0, size) : NULL;
}

// Arm cores handle denormal numbers at full speed.
unsigned bk_denormals_flush(void) {
    unsigned mode = 0;
#ifdef __x86_64__
    enum { FLUSH_TO_ZERO = 0x8000, DENORMALS_ARE_ZERO = 0x40 };
    mode = __builtin_ia32_stmxcsr();
    bk_denormals_restore(mode | FLUSH_TO_ZERO | DENORMALS_ARE_ZERO);
#endif
    return mode;
}

void bk_denormals_restore(unsigned mode) {
#ifdef __x86_64__
    __builtin_ia32_ldmxcsr(mode);
#endif
    (void)mode;
}
