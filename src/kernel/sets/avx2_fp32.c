#include "kernel/sets/avx2.h"

#include "kernel/sets/fp32.h"

const bk_kernels bk_avx2_fp32 = REAL_KERNELS(BK_FP32);
