// From the flat parameters to packed weights, and from the tape to the flat gradient. Every sum has
// a fixed order.
#ifndef BK_NCA_CUDA_WEIGHTS_CUH
#define BK_NCA_CUDA_WEIGHTS_CUH

#include "nca/cuda/rollout.cuh"

enum { BIAS = -1 }; // in place of an input

// The parameter at a place in a padded layer, or -1 for padding.
__device__ static int parameter_at(const bk_cuda_plan &p, int layer, int input, int column) {
    int which = BK_SELF + layer;
    if (layer == 0 && input != BIAS) {
        which = min(input / p.sent, BK_SELF);
        input -= which * p.sent;
    }
    bk_matrix m = bk_rule_matrix(&p.rule, which);
    int output = column - (which == BK_OUT);
    if (input >= m.inputs || output < 0 || output >= m.outputs) {
        return -1;
    }
    return output + (input == BIAS ? bk_rule_weights(&p.rule) + m.first_unit
                                   : m.first_weight + input * m.outputs);
}

// The grid's y is the layer, and its z whether to transpose.
template <class Number> __global__ static void pack(const __grid_constant__ bk_cuda_plan p) {
    int index = blockIdx.x * blockDim.x + threadIdx.x, layer = blockIdx.y;
    bool backward = blockIdx.z;
    if (index < p.inputs[layer] * p.columns[layer]) {
        int2 at = packed_place<Number>(index, backward ? p.columns[layer] : p.inputs[layer]);
        int from = parameter_at(p, layer, backward ? at.y : at.x, backward ? at.x : at.y);
        Number *packed = (Number *)(backward ? p.backward[layer] : p.forward[layer]);
        packed[index] = from < 0 ? 0.0F : p.parameters[from];
    }
}

enum { PATCH_STRIDE = BK_CUDA_PATCH + 8, STAGE_SLICES = 4 };
template <class Number> constexpr int SLICE_ROWS = 2 * PER_CHUNK<Number>;
template <class Number> constexpr int STAGE_ROWS = STAGE_SLICES *SLICE_ROWS<Number>;
// Two stages, each of inputs and of their units' gradients.
enum { PATCH_BYTES = 4 * STAGE_ROWS<float> * PATCH_STRIDE * sizeof(float) };

struct patch {
    int layer, input, column;
};

// As load_strip, but of sixteen columns of a slice of rows.
__device__ static uint4 load_transposed(const bf16 *from) {
    int lane = threadIdx.x % WARP;
    uint4 a;
    asm volatile(
        "ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0,%1,%2,%3}, [%4];"
        : "=r"(a.x), "=r"(a.y), "=r"(a.z), "=r"(a.w)
        : "r"(shared_address(from + (lane % 8 + lane / 16 * 8) * PATCH_STRIDE + (lane & 8))));
    return a;
}

__device__ static uint4 load_transposed(const float *from) {
    int lane = threadIdx.x % WARP;
    const uint32_t *at = (const uint32_t *)from + lane % 4 * PATCH_STRIDE + lane / 4;
    return {at[0], at[8], at[4 * PATCH_STRIDE], at[4 * PATCH_STRIDE + 8]};
}

template <class Number>
__device__ static void fetch_stage(const bk_cuda_plan &p, patch own, int first_row, int bricks,
                                   int first, int end, Number *to) {
    constexpr int ACROSS = BK_CUDA_PATCH / PER_CHUNK<Number>;
    int offset = threadIdx.x % ACROSS * PER_CHUNK<Number>;
    int input = own.input + offset, column = own.column + offset, columns = p.columns[own.layer];
    int which = min(input / p.sent, BK_SELF);
#pragma unroll
    for (int done = 0; done < STAGE_ROWS<Number>; done += MOST_THREADS / ACROSS) {
        int r = done + threadIdx.x / ACROSS;
        int item = min(first + r, end - 1);
        int step = item / bricks, row = first_row + item % bricks;
        Number *x = to + r * PATCH_STRIDE + offset;
        if (column < columns) {
            fetch_chunk(x + STAGE_ROWS<Number> * PATCH_STRIDE,
                        taped<Number>(p, p.unit_gradients[own.layer], columns, step, row) + column,
                        first + r < end);
        }
        if (input < p.inputs[own.layer] && own.layer) {
            fetch_chunk(
                x, taped<Number>(p, p.activations[own.layer - 1], p.wide, step, row) + input, true);
        } else if (input < p.inputs[own.layer]) {
            int from = __ldg(&p.links[row].from[which]);
            fetch_chunk(
                x, taped<Number>(p, p.messages, p.row, step, max(from, 0)) + input - which * p.sent,
                from != BK_NO_BRICK);
        }
    }
}

// A block sums one patch over one piece; each of its warps has 32 inputs by 32 columns. The biases
// are weights whose input is 1.
template <class Number>
__global__ static void __launch_bounds__(MOST_THREADS, 1)
    sum_patch(const __grid_constant__ bk_cuda_plan p, int patches) {
    constexpr int STAGE = 2 * STAGE_ROWS<Number> * PATCH_STRIDE;
    constexpr uint32_t ONES = sizeof(Number) == sizeof(bf16) ? 0x3f803f80 : 0x3f800000;
    int index = blockIdx.x % patches, layer = 0;
    for (; index >= bk_cuda_patches(&p, layer); layer++) {
        index -= bk_cuda_patches(&p, layer);
    }
    int across = bk_divide_up(p.columns[layer], BK_CUDA_PATCH);
    patch own = {layer, index / across * BK_CUDA_PATCH, index % across * BK_CUDA_PATCH};
    int warp = threadIdx.x / WARP, lane = threadIdx.x % WARP;
    int input = warp / 4 * BK_CUDA_GROUP, column = (warp + warp / 4) % 4 * BK_CUDA_GROUP;
    bool inside = own.input + input < p.inputs[layer] && own.column + column < p.columns[layer];
    bool has_biases = own.input + input == 0;
    bk_cuda_piece piece = p.pieces[blockIdx.x / patches];
    int first_row = p.runs[piece.run].first_row, bricks = p.runs[piece.run].assembly.count;

    float sums[3][4][4] = {};
    Number *stages = (Number *)shared_memory;
    fetch_stage(p, own, first_row, bricks, piece.first, piece.end, stages);
    for (int first = piece.first, turn = 0; first < piece.end; turn ^= 1) {
        await_chunks();
        first += STAGE_ROWS<Number>;
        if (first < piece.end) {
            fetch_stage(p, own, first_row, bricks, first, piece.end, stages + !turn * STAGE);
        }
#pragma unroll
        for (int slice = 0; slice < STAGE_SLICES && inside; slice++) {
            const Number *x = stages + turn * STAGE + slice * SLICE_ROWS<Number> * PATCH_STRIDE;
            const Number *dy = x + STAGE / 2 + column;
            uint4 low = load_transposed(dy), high = load_transposed(dy + 16);
#pragma unroll
            for (int s = 0; s < 3; s++) {
                if (s < 2 || has_biases) {
                    uint4 a =
                        s < 2 ? load_transposed(x + input + 16 * s) : uint4{ONES, ONES, ONES, ONES};
                    multiply_add<Number>(sums[s][0], a, low.x, low.z);
                    multiply_add<Number>(sums[s][1], a, low.y, low.w);
                    multiply_add<Number>(sums[s][2], a, high.x, high.z);
                    multiply_add<Number>(sums[s][3], a, high.y, high.w);
                }
            }
        }
    }
    float *gradient = p.piece_gradients + blockIdx.x / patches * bk_rule_parameters(&p.rule);
#pragma unroll
    for (int half = 0; half < 5; half++) {
        bool bias = half == 4;
#pragma unroll
        for (int i = 0; i < EIGHT; i++) {
            int to = parameter_at(p, layer, bias ? BIAS : own.input + input + half * 8 + lane / 4,
                                  own.column + column + i / 2 * 8 + lane % 4 * 2 + i % 2);
            if (inside && to >= 0 && (!bias || (has_biases && lane < 4))) {
                gradient[to] = sums[half / 2][i / 2][half % 2 * 2 + i % 2];
            }
        }
    }
}

// The grid is BK_CUDA_NORM_PARTS by the shares, which the runs are dealt to in turn.
__global__ static void sum_pieces(const __grid_constant__ bk_cuda_plan p) {
    __shared__ double squares[MOST_THREADS];
    size_t count = bk_rule_parameters(&p.rule), weights = bk_rule_weights(&p.rule);
    int share = blockIdx.y;
    double square = 0;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
        float total = 0;
        for (int run = share; run < p.run_count; run += p.share_count) {
            float sum = 0;
            for (int piece = p.runs[run].first_piece; piece < p.runs[run].end_piece; piece++) {
                sum += p.piece_gradients[piece * count + i];
            }
            if (i >= weights) {
                p.bias_gradients[run * (count - weights) + i - weights] = sum;
            }
            total += sum;
        }
        p.share_gradients[share * count + i] = total;
        square += (double)total * total;
    }
    squares[threadIdx.x] = square;
    for (int half = MOST_THREADS / 2; half; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) {
            squares[threadIdx.x] += squares[threadIdx.x + half];
        }
    }
    if (threadIdx.x == 0) {
        p.squares[share * BK_CUDA_NORM_PARTS + blockIdx.x] = squares[0];
    }
}

__global__ static void sum_shares(const __grid_constant__ bk_cuda_plan p) {
    size_t count = bk_rule_parameters(&p.rule), i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        float sum = 0;
        for (int share = 0; share < p.share_count; share++) {
            sum += p.scales[share] * p.share_gradients[share * count + i];
        }
        p.gradient[i] = sum;
    }
}

#endif
