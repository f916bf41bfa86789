#include "kernel/sets/wasm.h"

#include "kernel/sets/fp32.h"

const bk_kernels bk_wasm_fp32 = REAL_KERNELS(BK_FP32);
