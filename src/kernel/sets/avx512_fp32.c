#include "kernel/sets/avx512.h"

#include "kernel/sets/fp32.h"

const bk_kernels bk_avx512_fp32 = REAL_KERNELS(BK_FP32);
