// The only file that nvcc compiles: the calls into CUDA, and the shapes of the launches.
#include <cooperative_groups.h>
#include <cuda_bf16.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

// The C headers' inline functions, such as the firing hash, serve the kernels too.
#define inline inline __host__ __device__
extern "C" {
#include "nca/cuda/driver.h"
#include "os/fail.h"
}
#undef inline

#include "nca/cuda/small_product.cuh"
#include "nca/cuda/weights.cuh"

enum { LEAST_MAJOR = 8, THREADS = 256 };

static int card_attribute(cudaDeviceAttr which) {
    int value = 0;
    cudaDeviceGetAttribute(&value, which, 0);
    return value;
}

static void *allocate(size_t bytes, bk_cuda_memory kind) {
    if (kind == BK_CUDA_PAGED) {
        return malloc(bytes);
    }
    void *memory = NULL;
    if ((kind == BK_CUDA_PINNED ? cudaMallocHost(&memory, bytes) : cudaMalloc(&memory, bytes)) !=
        cudaSuccess) {
        cudaGetLastError(); // the caller reports it
        return NULL;
    }
    return memory;
}

static void release(void *memory, bk_cuda_memory kind) {
    if (kind == BK_CUDA_PAGED) {
        free(memory);
    } else {
        kind == BK_CUDA_PINNED ? cudaFreeHost(memory) : cudaFree(memory);
    }
}

static void copy(void *to, const void *from, size_t bytes) {
    cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault);
}

static bk_status wait(bk_error *error) {
    cudaStreamSynchronize(cudaStreamPerThread);
    cudaError_t cause = cudaGetLastError();
    return cause ? BK_FAIL(error, BK_ERROR_IO, "the GPU failed: %s", cudaGetErrorString(cause))
                 : BK_OK;
}

static int row_bytes(const bk_cuda_plan *p, bool backward) {
    if (backward) {
        return p->bf16 ? backward_bytes<bf16>(*p) : backward_bytes<float>(*p);
    }
    return p->bf16 ? forward_bytes<bf16>(*p) : forward_bytes<float>(*p);
}

static int most_shared() {
    return card_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
}

static bool fits(const bk_cuda_plan *p) {
    return BK_CUDA_STRIP * max(row_bytes(p, false), row_bytes(p, true)) <= most_shared();
}

static unsigned blocks_for(size_t threads) {
    return (threads + THREADS - 1) / THREADS;
}

static void start(const bk_cuda_plan *p) {
    int largest = p->wide * max(p->inputs[0], p->wide);
    dim3 layers(blocks_for(largest), BK_CUDA_LAYERS, p->taped ? 2 : 1);
    (p->bf16 ? pack<bf16> : pack<float>)<<<layers, THREADS>>>(*p);
    unsigned blocks = blocks_for((size_t)p->rows * p->row / EIGHT);
    (p->bf16 ? start_rows<bf16> : start_rows<float>)<<<blocks, THREADS>>>(*p);
    if (p->held) {
        cudaMemsetAsync(p->held, 0, (size_t)p->rows * BK_FACES * p->sent * (p->bf16 ? 2 : 4));
    }
}

template <class Number, bool BACKWARD> static const void *roll_out_of(int strips) {
    return (const void *)(strips == 1   ? roll_out<Number, 1, BACKWARD>
                          : strips == 2 ? roll_out<Number, 2, BACKWARD>
                                        : roll_out<Number, 4, BACKWARD>);
}

// Tall tiles read the weights less often, and short ones spread a small batch over the whole GPU.
// The results are the same.
template <bool BACKWARD> static void launch_steps(const bk_cuda_plan *p) {
    int processors = card_attribute(cudaDevAttrMultiProcessorCount);
    int strip_bytes = BK_CUDA_STRIP * row_bytes(p, BACKWARD);
    int strips = BK_CUDA_MOST_STRIPS;
    while (strips > 1 && (strips * strip_bytes > most_shared() ||
                          p->rows / (strips / 2 * BK_CUDA_STRIP) <= processors)) {
        strips /= 2;
    }
    int groups = p->wide / BK_CUDA_GROUP;
    int threads = WARP * bk_divide_up(groups, bk_divide_up(groups, MOST_THREADS / WARP));
    const void *kernel =
        p->bf16 ? roll_out_of<bf16, BACKWARD>(strips) : roll_out_of<float, BACKWARD>(strips);
    int resident = 0;
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most_shared());
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, threads, strips * strip_bytes);
    int blocks = min(p->rows / (strips * BK_CUDA_STRIP), resident * processors);
    void *arguments[] = {(void *)p};
    cudaLaunchCooperativeKernel(kernel, blocks, threads, arguments, strips * strip_bytes);
}

static void backward(const bk_cuda_plan *p) {
    launch_steps<true>(p);
    int patches = bk_cuda_patches(p, 0) + bk_cuda_patches(p, 1) + bk_cuda_patches(p, 2);
    auto kernel = p->bf16 ? sum_patch<bf16> : sum_patch<float>;
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, PATCH_BYTES);
    kernel<<<p->piece_count * patches, MOST_THREADS, PATCH_BYTES>>>(*p, patches);
    sum_pieces<<<dim3(BK_CUDA_NORM_PARTS, p->share_count), MOST_THREADS>>>(*p);
}

static void add_shares(const bk_cuda_plan *p) {
    sum_shares<<<blocks_for(bk_rule_parameters(&p->rule)), THREADS>>>(*p);
}

static void multiply(const bk_cuda_product *m) {
    dim3 grid(bk_divide_up(m->columns, 8), bk_divide_up(m->rows, BK_CUDA_STRIP));
    multiply_small<<<grid, DEPTH_WARPS * WARP>>>(*m);
}

bk_status bk_cuda_open(const bk_cuda_driver **driver, bk_error *error) {
    static const bk_cuda_driver calls = {
        allocate, release,    copy,    wait, fits, start, launch_steps<false>,
        backward, add_shares, multiply};
    cudaError_t cause = cudaSetDevice(0);
    if (cause) {
        return BK_FAIL(error, BK_ERROR_IO, "no NVIDIA GPU can be used: %s",
                       cudaGetErrorString(cause));
    }
    int major = card_attribute(cudaDevAttrComputeCapabilityMajor);
    if (major < LEAST_MAJOR) {
        return BK_FAIL(error, BK_ERROR_LIMIT, "the GPU has compute capability %d, and needs %d",
                       major, LEAST_MAJOR);
    }
    *driver = &calls;
    return BK_OK;
}
