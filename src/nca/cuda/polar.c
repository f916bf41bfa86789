#include "nca/cuda/polar.h"

#include "nca/cuda/driver.h"
#include "os/fail.h"
#include <stdlib.h>
#include <string.h>

struct bk_polar {
    const bk_cuda_driver *driver;
    int rows, columns;
    float *host;   // X
    float *device; // X, the next X, G and the factor
};

bk_status bk_polar_create(int rows, int columns, bk_polar **polar, bk_error *error) {
    const bk_cuda_driver *driver;
    BK_TRY(bk_cuda_open(&driver, error));
    bk_polar *made = malloc(sizeof *made);
    if (!made) {
        return BK_FAIL_MEMORY(error);
    }
    size_t row_bytes = columns * sizeof(float);
    *made = (bk_polar){driver, rows, columns, driver->allocate(rows * row_bytes, BK_CUDA_PINNED),
                       driver->allocate(2 * row_bytes * (rows + columns), BK_CUDA_DEVICE)};
    if (!made->host || !made->device) {
        bk_polar_free(made);
        return BK_FAIL(error, BK_ERROR_MEMORY, "the GPU is out of memory");
    }
    *polar = made;
    return BK_OK;
}

void bk_polar_free(bk_polar *polar) {
    if (polar) {
        polar->driver->release(polar->host, BK_CUDA_PINNED);
        polar->driver->release(polar->device, BK_CUDA_DEVICE);
        free(polar);
    }
}

void bk_polar_iterate(const bk_polar *polar, float *matrix, float scale, const float terms[3],
                      int rounds) {
    const bk_cuda_driver *driver = polar->driver;
    int rows = polar->rows, n = polar->columns;
    size_t count = (size_t)rows * n;
    float *restrict host = polar->host;
    for (size_t i = 0; i < count; i++) {
        host[i] = scale * matrix[i];
    }
    float *gram = polar->device + 2 * count, *factor = gram + (size_t)n * n;
    driver->copy(polar->device, host, count * sizeof *host);
    for (int round = 0; round < rounds; round++) {
        float *x = polar->device + round % 2 * count;
        float *next = polar->device + (round + 1) % 2 * count;
        driver->multiply(&(bk_cuda_product){x, x, gram, n, rows, n, 1, n, 1});
        driver->multiply(
            &(bk_cuda_product){gram, gram, factor, n, n, n, n, 1, terms[2], terms[1], terms[0]});
        driver->multiply(&(bk_cuda_product){x, factor, next, rows, n, n, n, 1, 1});
    }
    driver->copy(host, polar->device + rounds % 2 * count, count * sizeof *host);
    driver->wait(NULL);
    memcpy(matrix, host, count * sizeof *host);
}
