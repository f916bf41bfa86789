// A tile is a few strips of rows in a block's shared memory. This file moves and multiplies them.
// As on the CPU, a word holds one float or two bf16, so that one product serves both.
#ifndef BK_NCA_CUDA_TILE_CUH
#define BK_NCA_CUDA_TILE_CUH

typedef __nv_bfloat16 bf16;

enum { WARP = 32, CHUNK = 16, EIGHT = 8, MOST_THREADS = 512 }; // a chunk is the bytes of one copy

extern __shared__ uint4 shared_memory[];

template <class Number> constexpr int PER_CHUNK = CHUNK / sizeof(Number);

// The extra chunk puts successive rows in different banks.
template <class Number> __host__ __device__ static int stride_of(int columns) {
    return columns + PER_CHUNK<Number>;
}

struct eight {
    float at[EIGHT];
};

__device__ static eight load_eight(const float *from) {
    float4 a = ((const float4 *)from)[0], b = ((const float4 *)from)[1];
    return {a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w};
}

__device__ static eight load_eight(const bf16 *from) {
    uint4 chunk = *(const uint4 *)from;
    uint32_t words[] = {chunk.x, chunk.y, chunk.z, chunk.w};
    eight values;
    for (int i = 0; i < EIGHT; i++) {
        values.at[i] = __uint_as_float(i % 2 ? words[i / 2] & 0xffff0000 : words[i / 2] << 16);
    }
    return values;
}

__device__ static void store_eight(float *to, eight v) {
    ((float4 *)to)[0] = {v.at[0], v.at[1], v.at[2], v.at[3]};
    ((float4 *)to)[1] = {v.at[4], v.at[5], v.at[6], v.at[7]};
}

__device__ static void store_eight(bf16 *to, eight v) {
    uint32_t words[EIGHT / 2];
    for (int i = 0; i < EIGHT / 2; i++) {
        asm("cvt.rn.bf16x2.f32 %0, %1, %2;"
            : "=r"(words[i])
            : "f"(v.at[2 * i + 1]), "f"(v.at[2 * i]));
    }
    *(uint4 *)to = {words[0], words[1], words[2], words[3]};
}

__device__ static uint32_t shared_address(const void *pointer) {
    return (uint32_t)__cvta_generic_to_shared(pointer);
}

// Starts copying a chunk into shared memory, or filling it with zeros.
__device__ static void fetch_chunk(void *to, const void *from, bool present) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(shared_address(to)),
                 "l"(from), "r"(present ? CHUNK : 0)
                 : "memory");
}

__device__ static void await_chunks() {
    asm volatile("cp.async.wait_all;" ::: "memory");
    __syncthreads();
}

// Four threads take each row, a chunk each at a time.
enum { ROW_THREADS = 4 };

template <class Number>
__device__ static void fetch_row(Number *to, const Number *from, int columns, bool present) {
#pragma unroll 1
    for (int at = threadIdx.x % ROW_THREADS * PER_CHUNK<Number>; at < columns;
         at += ROW_THREADS * PER_CHUNK<Number>) {
        fetch_chunk(to + at, from + at, present);
    }
}

// sums[16][8] += a[16][8 words] b[8 words][8], spread over a warp as PTX's mma lays down.
#define MMA(form, sums, a, b0, b1)                                                                 \
    asm("mma.sync.aligned." form ".f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"      \
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])                               \
        : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b0), "r"(b1))

// The matrix units read only the high part of a float. This is the rest.
__device__ static uint32_t low_part(uint32_t word) {
    return __float_as_uint(__uint_as_float(word) - __uint_as_float(word & 0xffffe000));
}

template <class Number>
__device__ static void multiply_add(float (&sums)[4], uint4 a, uint32_t b0, uint32_t b1) {
    if constexpr (sizeof(Number) == sizeof(bf16)) {
        MMA("m16n8k16.row.col.f32.bf16.bf16", sums, a, b0, b1);
    } else {
        // They also round toward zero, so long sums are kept outside them.
        float part[4] = {};
        uint4 low = {low_part(a.x), low_part(a.y), low_part(a.z), low_part(a.w)};
        MMA("m16n8k8.row.col.f32.tf32.tf32", part, low, b0, b1);
        MMA("m16n8k8.row.col.f32.tf32.tf32", part, a, low_part(b0), low_part(b1));
        MMA("m16n8k8.row.col.f32.tf32.tf32", part, a, b0, b1);
        for (int i = 0; i < 4; i++) {
            sums[i] += part[i];
        }
    }
}

// Eight words of each row of a strip.
__device__ static uint4 load_strip(uint32_t address) {
    uint4 a;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(a.x), "=r"(a.y), "=r"(a.z), "=r"(a.w)
                 : "r"(address));
    return a;
}

// Weights are packed in the order in which `product` reads them: [group of columns][8 words of
// depth][half of the group][lane][4 words]. The columns are shuffled so that each lane ends up
// with eight neighbouring ones. Gives the place in the matrix of the number at `index`.
template <class Number> __device__ static int2 packed_place(int index, int depth) {
    constexpr int PER_WORD = 4 / sizeof(Number);
    int word = index / PER_WORD;
    int lane = word / 4 % WARP, quarter = word / 128 % 2 * 2 + word / 2 % 2;
    int slice = word / 256, slices = depth / PER_WORD / 8;
    return {(slice % slices * 8 + word % 2 * 4 + lane % 4) * PER_WORD + index % PER_WORD,
            slice / slices * BK_CUDA_GROUP + lane / 8 * 8 + quarter * 2 + lane / 4 % 2};
}

// Multiplies the tile `x` by packed weights. Warps take groups of columns in turn. Sums begin as
// start(strip, column) and end in finish(row, column, sums), eight columns at a time.
template <class Number, int STRIPS, class Start, class Finish>
__device__ static void product(const Number *x, int depth, const void *packed, int columns,
                               Start start, Finish finish) {
    enum { AHEAD = 4 }; // chunks of weights that a lane has on the way: two slices
    int lane = threadIdx.x % WARP;
    int slices = depth / (2 * PER_CHUNK<Number>);
    int row_bytes = stride_of<Number>(depth) * sizeof(Number);
    for (int group = threadIdx.x / WARP; group < columns / BK_CUDA_GROUP;
         group += blockDim.x / WARP) {
        const uint4 *weights = (const uint4 *)packed + (size_t)group * slices * 2 * WARP + lane;
        uint4 w[AHEAD];
        for (int i = 0; i < AHEAD; i++) {
            w[i] = __ldg(weights + i * WARP);
        }
        int column = group * BK_CUDA_GROUP + lane % 4 * EIGHT;
        float sums[STRIPS][4][4];
#pragma unroll
        for (int s = 0; s < STRIPS; s++) {
            eight first = start(s, column);
            for (int i = 0; i < EIGHT; i++) {
                sums[s][i / 2][i % 2] = sums[s][i / 2][2 + i % 2] = first.at[i];
            }
        }
        uint32_t address = shared_address(x) + lane % 16 * row_bytes + lane / 16 * CHUNK;
#pragma unroll 1
        for (int left = slices; left > 0; left -= 2) {
            weights += left > 2 ? AHEAD * WARP : 0;
#pragma unroll
            for (int i = 0; i < AHEAD; i += 2, address += 2 * CHUNK) {
                uint4 low = w[i], high = w[i + 1];
                w[i] = __ldg(weights + i * WARP);
                w[i + 1] = __ldg(weights + (i + 1) * WARP);
#pragma unroll
                for (int s = 0; s < STRIPS; s++) {
                    uint4 a = load_strip(address + s * BK_CUDA_STRIP * row_bytes);
                    multiply_add<Number>(sums[s][0], a, low.x, low.y);
                    multiply_add<Number>(sums[s][1], a, low.z, low.w);
                    multiply_add<Number>(sums[s][2], a, high.x, high.y);
                    multiply_add<Number>(sums[s][3], a, high.z, high.w);
                }
            }
        }
#pragma unroll
        for (int half = 0; half < 2 * STRIPS; half++) {
            eight last;
            for (int i = 0; i < EIGHT; i++) {
                last.at[i] = sums[half / 2][i / 2][half % 2 * 2 + i % 2];
            }
            finish(half * 8 + lane / 4, column, last);
        }
    }
    __syncthreads();
}

#endif
