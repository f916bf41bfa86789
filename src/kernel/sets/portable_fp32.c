#include "kernel/sets/portable.h"

#include "kernel/sets/fp32.h"

const bk_kernels bk_portable_fp32 = REAL_KERNELS(BK_FP32);
