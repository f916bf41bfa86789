// `make CUDA=1` compiles driver.cu in place of this file.
#include "nca/cuda/driver.h"

#include "os/fail.h"

bk_status bk_cuda_open(const bk_cuda_driver **driver, bk_error *error) {
    *driver = NULL;
    return BK_FAIL(error, BK_ERROR_ARGUMENT,
                   "this build has no CUDA; build it with `make CUDA=1`, or use the cpu device");
}
