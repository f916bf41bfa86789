#include "kernel/sets/neon.h"

#include "kernel/sets/fp32.h"

const bk_kernels bk_neon_fp32 = REAL_KERNELS(BK_FP32);
