// The optimiser's products, which are too small to fill the GPU and so are cut as finely as can be.
#ifndef BK_NCA_CUDA_SMALL_PRODUCT_CUH
#define BK_NCA_CUDA_SMALL_PRODUCT_CUH

#include "nca/cuda/tile.cuh"

enum { DEPTH_WARPS = 4 };

// A block takes a strip by eight columns, straight from the cache, and its warps share the depth.
__global__ static void multiply_small(const __grid_constant__ bk_cuda_product m) {
    __shared__ float parts[DEPTH_WARPS][4][WARP];
    int warp = threadIdx.x / WARP, lane = threadIdx.x % WARP;
    int row = blockIdx.y * BK_CUDA_STRIP + lane / 4, column = blockIdx.x * 8;
    auto x = [&](int r, int k) {
        return __float_as_uint(r < m.rows && k < m.depth ? m.x[r * m.x_stride + k * m.x_step] : 0);
    };
    auto w = [&](int k, int c) {
        return __float_as_uint(k < m.depth && c < m.columns ? m.w[k * m.columns + c] : 0);
    };
    float sums[4] = {};
#pragma unroll 4
    for (int done = warp * 8; done < m.depth; done += DEPTH_WARPS * 8) {
        int k = done + lane % 4;
        multiply_add<float>(sums, {x(row, k), x(row + 8, k), x(row, k + 4), x(row + 8, k + 4)},
                            w(k, column + lane / 4), w(k + 4, column + lane / 4));
    }
    for (int i = 0; i < 4; i++) {
        parts[warp][i][lane] = sums[i];
    }
    __syncthreads();
    // Each warp finishes one of a lane's four sums.
    int r = row + warp / 2 * 8, c = column + lane % 4 * 2 + warp % 2;
    float sum = 0;
    for (int part = 0; part < DEPTH_WARPS; part++) {
        sum += parts[part][warp][lane];
    }
    if (r < m.rows && c < m.columns) {
        m.y[r * m.columns + c] =
            m.product_scale * sum + m.x_scale * __uint_as_float(x(r, c)) + (r == c) * m.diagonal;
    }
}

#endif
