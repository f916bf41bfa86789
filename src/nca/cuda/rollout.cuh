// All the steps of a batch in one launch, forward and backward. Blocks take tiles in turn, and the
// whole grid meets between steps. Bricks that do not fire are computed, and their change dropped.
#ifndef BK_NCA_CUDA_ROLLOUT_CUH
#define BK_NCA_CUDA_ROLLOUT_CUH

#include "nca/cuda/tile.cuh"

enum { HELD = -2 }; // in place of a sender: the last good message

// What a row does in one step.
struct __align__(16) row_plan {
    bk_cuda_links links;
    int64_t output; // where its scored channels go, or -1
    bool fires;
    bool goes_on; // its run has a later step
};

// False if all the tile's runs have ended.
__device__ static bool plan_tile(const bk_cuda_plan &p, int first, int rows, int step,
                                 row_plan *plans) {
    bool running = false;
    __syncthreads();
    for (int r = threadIdx.x; r < rows; r += blockDim.x) {
        row_plan plan = {p.links[first + r], -1};
        const bk_cuda_run *run = &p.runs[plan.links.run];
        bk_assembly assembly = run->assembly;
        assembly.silent = NULL;
        int brick = first + r - run->first_row, steps = run->steps;
        int position = step - (min(steps, p.end_step) - run->scored);
        running |= step < steps;
        plan.fires = step < steps && plan.links.from[BK_SELF] != BK_NO_BRICK &&
                     bk_assembly_fires(&assembly, step, brick);
        plan.goes_on = step + 1 < steps;
        if (step < steps && position >= 0 && brick < assembly.count) {
            plan.output = run->first_output +
                          ((int64_t)position * assembly.count + brick) * p.scored_channels;
        }
        plans[r] = plan;
        for (int face = 0; assembly.drop && face < BK_FACES; face++) {
            if (bk_assembly_loses(&assembly, step, brick, face)) {
                plans[r].links.from[face] = p.held ? HELD : BK_NO_BRICK;
            }
        }
    }
    return __syncthreads_or(running);
}

template <class Number> __device__ static Number *messages_before(const bk_cuda_plan &p, int step) {
    return (Number *)p.messages + (size_t)(p.taped ? step : step % 2) * p.rows * p.row;
}

// Where a tape of this many columns keeps a row of a step.
template <class Number>
__device__ static Number *taped(const bk_cuda_plan &p, void *tape, int columns, int step, int row) {
    return (Number *)tape + ((size_t)step * p.rows + row) * columns;
}

template <class Number>
__device__ static void gather_inputs(const bk_cuda_plan &p, int first, int rows, int step,
                                     const row_plan *plans, Number *x) {
    const Number *messages = messages_before<Number>(p, step);
    Number *held = (Number *)p.held + (size_t)first * BK_FACES * p.sent;
    int stride = stride_of<Number>(p.inputs[0]);
    for (int r = threadIdx.x / ROW_THREADS; r < rows; r += blockDim.x / ROW_THREADS) {
        bk_cuda_links links = plans[r].links;
#pragma unroll
        for (int which = 0; which <= BK_SELF; which++) {
            int from = links.from[which];
            fetch_row(x + r * stride + which * p.sent,
                      from == HELD ? held + (r * BK_FACES + which) * p.sent
                                   : messages + (size_t)max(from, 0) * p.row,
                      which == BK_SELF ? p.row : p.sent, from != BK_NO_BRICK);
        }
    }
    await_chunks();
    int heard = BK_FACES * p.sent;
    for (int at = threadIdx.x * EIGHT; p.held && at < rows * heard; at += blockDim.x * EIGHT) {
        store_eight(held + at, load_eight(x + at / heard * stride + at % heard));
    }
}

template <class Number> __device__ static float squash(float x) {
    if constexpr (sizeof(Number) == sizeof(bf16)) {
        asm("tanh.approx.f32 %0, %0;" : "+f"(x)); // to 11 bits, where the products have 8
        return x;
    } else {
        return tanhf(x);
    }
}

__device__ static float leak_of(const bk_cuda_plan &p, int channel) {
    return channel ? p.rule.leak : 0;
}

// Calls act(i, index in the outputs) for the scored ones among eight channels.
template <class Act>
__device__ static void each_output(const bk_cuda_plan &p, int64_t output, int column, Act act) {
    int first = column - (p.rule.channels - p.scored_channels);
    if (output >= 0) {
        for (int i = 0; i < EIGHT; i++) {
            if (first + i >= 0 && first + i < p.scored_channels) {
                act(i, output + first + i);
            }
        }
    }
}

template <class Number>
__device__ static void advance_states(const bk_cuda_plan &p, int first, int rows, int step,
                                      const row_plan *plans, const float *sums) {
    float *states = p.states + (size_t)first * p.row;
    Number *messages = messages_before<Number>(p, step + 1) + (size_t)first * p.row;
    for (int at = threadIdx.x * EIGHT; at < rows * p.row; at += blockDim.x * EIGHT) {
        int r = at / p.row, column = at % p.row;
        eight state = load_eight(states + at), slopes = {};
        if (plans[r].fires) {
            eight change = load_eight(sums + r * stride_of<float>(p.row) + column);
            for (int i = 0; i < EIGHT; i++) {
                float squashed = squash<Number>(change.at[i]);
                state.at[i] += p.rule.gain * squashed - leak_of(p, column + i) * state.at[i];
                slopes.at[i] = p.rule.gain * (1 - squashed * squashed);
            }
            store_eight(states + at, state);
        }
        store_eight(messages + at, state);
        if (p.taped) {
            store_eight(taped<Number>(p, p.unit_gradients[2], p.row, step, first) + at, slopes);
        }
        each_output(p, plans[r].output, column,
                    [&](int i, int64_t index) { p.outputs[index] = state.at[i]; });
    }
}

// The bytes for each row of a tile. Forward, two buffers take turns.
template <class Number> __host__ __device__ static int first_buffer(const bk_cuda_plan &p) {
    return stride_of<Number>(max(p.inputs[0], p.wide)) * sizeof(Number);
}

template <class Number> static int forward_bytes(const bk_cuda_plan &p) {
    return sizeof(row_plan) + first_buffer<Number>(p) +
           max(stride_of<Number>(p.wide) * sizeof(Number), stride_of<float>(p.row) * sizeof(float));
}

template <class Number> static int backward_bytes(const bk_cuda_plan &p) {
    return sizeof(row_plan) +
           (stride_of<Number>(p.row) + 2 * stride_of<Number>(p.wide)) * sizeof(Number);
}

template <class Number, int STRIPS>
__device__ static void forward_tile(const bk_cuda_plan &p, int first, int step, row_plan *plans) {
    constexpr int ROWS = STRIPS * BK_CUDA_STRIP;
    Number *x = (Number *)(plans + ROWS);
    Number *y = x + ROWS * first_buffer<Number>(p) / sizeof(Number);
    int layer = 0;
    auto biases = [&](int strip, int column) {
        size_t run = plans[strip * BK_CUDA_STRIP].links.run;
        return load_eight(p.biases + run * (2 * p.wide + p.row) + layer * p.wide + column);
    };
    gather_inputs(p, first, ROWS, step, plans, x);
#pragma unroll
    for (; layer < 2; layer++) {
        Number *to = layer ? x : y;
        Number *tape = taped<Number>(p, p.activations[layer], p.wide, step, first);
        product<Number, STRIPS>(layer ? y : x, p.inputs[layer], p.forward[layer], p.wide, biases,
                                [&](int r, int column, eight sums) {
                                    for (int i = 0; i < EIGHT; i++) {
                                        sums.at[i] = fmaxf(sums.at[i], 0);
                                    }
                                    store_eight(to + r * stride_of<Number>(p.wide) + column, sums);
                                    if (p.taped) {
                                        store_eight(tape + r * p.wide + column, sums);
                                    }
                                });
    }
    product<Number, STRIPS>(
        x, p.wide, p.forward[2], p.row, biases, [&](int r, int column, eight sums) {
            store_eight((float *)y + r * stride_of<float>(p.row) + column, sums);
        });
    advance_states<Number>(p, first, ROWS, step, plans, (float *)y);
}

template <class Number> __device__ static Number *input_gradients(const bk_cuda_plan &p, int step) {
    return taped<Number>(p, p.input_gradients, p.inputs[0], step % 2, 0);
}

// The gradient of eight channels of a row's state after a step. What the next step's hearers owe
// it is gathered through the opposite faces, so that no two threads add to one place.
template <class Number>
__device__ static eight state_gradient(const bk_cuda_plan &p, int row, int column, int step,
                                       const row_plan &plan) {
    eight sum = {};
    if (plan.goes_on) {
        const Number *owed = input_gradients<Number>(p, step + 1) + column;
        sum = load_eight(p.state_gradients + (size_t)row * p.row + column);
#pragma unroll
        for (int which = 0; which <= BK_SELF; which++) {
            bool self = which == BK_SELF;
            int hearer = plan.links.from[self ? which : bk_face_opposite(which)];
            bool heard = hearer != BK_NO_BRICK && (self || column < p.sent);
            // Loading either way lets all seven loads be on their way at once.
            eight part =
                load_eight(owed + (heard ? (size_t)hearer * p.inputs[0] + which * p.sent : 0));
            for (int i = 0; i < EIGHT; i++) {
                sum.at[i] += heard ? part.at[i] : 0;
            }
        }
    }
    each_output(p, plan.output, column,
                [&](int i, int64_t index) { sum.at[i] += p.output_gradients[index]; });
    return sum;
}

template <class Number>
__device__ static void retreat_states(const bk_cuda_plan &p, int first, int rows, int step,
                                      const row_plan *plans, Number *dy) {
    Number *tape = taped<Number>(p, p.unit_gradients[2], p.row, step, first);
    for (int at = threadIdx.x * EIGHT; at < rows * p.row; at += blockDim.x * EIGHT) {
        int r = at / p.row, column = at % p.row;
        eight units = load_eight(tape + at);
        eight state = state_gradient<Number>(p, first + r, column, step, plans[r]);
        for (int i = 0; i < EIGHT; i++) {
            units.at[i] *= state.at[i];
            state.at[i] -= plans[r].fires ? leak_of(p, column + i) * state.at[i] : 0;
        }
        store_eight(p.state_gradients + (size_t)first * p.row + at, state);
        store_eight(tape + at, units);
        store_eight(dy + r * stride_of<Number>(p.row) + column, units);
    }
}

// Each layer's activations are fetched, and replaced by their gradients where they lie.
template <class Number, int STRIPS>
__device__ static void backward_tile(const bk_cuda_plan &p, int first, int step, row_plan *plans) {
    constexpr int ROWS = STRIPS * BK_CUDA_STRIP;
    int stride = stride_of<Number>(p.wide);
    Number *units = (Number *)(plans + ROWS); // [layer][row]
    for (int r = threadIdx.x / ROW_THREADS; r < ROWS; r += blockDim.x / ROW_THREADS) {
        for (int layer = 0; layer < 2; layer++) {
            fetch_row(units + (layer * ROWS + r) * stride,
                      taped<Number>(p, p.activations[layer], p.wide, step, first + r), p.wide,
                      true);
        }
    }
    retreat_states(p, first, ROWS, step, plans, units + 2 * ROWS * stride);
    await_chunks();
    auto zeros = [](int, int) { return eight{}; };
#pragma unroll
    for (int layer = 1; layer >= 0; layer--) {
        Number *own = units + layer * ROWS * stride;
        Number *tape = taped<Number>(p, p.unit_gradients[layer], p.wide, step, first);
        product<Number, STRIPS>(own + ROWS * stride, p.columns[layer + 1], p.backward[layer + 1],
                                p.wide, zeros, [&](int r, int column, eight sums) {
                                    eight active = load_eight(own + r * stride + column);
                                    for (int i = 0; i < EIGHT; i++) {
                                        sums.at[i] = active.at[i] > 0 ? sums.at[i] : 0;
                                    }
                                    store_eight(own + r * stride + column, sums);
                                    store_eight(tape + r * p.wide + column, sums);
                                });
    }
    Number *owed = input_gradients<Number>(p, step) + (size_t)first * p.inputs[0];
    product<Number, STRIPS>(
        units, p.wide, p.backward[0], p.inputs[0], zeros,
        [&](int r, int column, eight sums) { store_eight(owed + r * p.inputs[0] + column, sums); });
}

template <class Number, int STRIPS, bool BACKWARD>
__global__ static void __launch_bounds__(MOST_THREADS, 1)
    roll_out(const __grid_constant__ bk_cuda_plan p) {
    constexpr int ROWS = STRIPS * BK_CUDA_STRIP;
    row_plan *plans = (row_plan *)shared_memory;
    for (int done = 0; done < p.end_step - p.first_step; done++) {
        int step = BACKWARD ? p.end_step - 1 - done : p.first_step + done;
        for (int first = blockIdx.x * ROWS; first < p.rows; first += gridDim.x * ROWS) {
            if (!plan_tile(p, first, ROWS, step, plans)) {
                continue;
            }
            if constexpr (BACKWARD) {
                backward_tile<Number, STRIPS>(p, first, step, plans);
            } else {
                forward_tile<Number, STRIPS>(p, first, step, plans);
            }
        }
        cooperative_groups::this_grid().sync();
    }
}

// Gives cold runs and padding the start state, and sends the first messages.
template <class Number> __global__ static void start_rows(const __grid_constant__ bk_cuda_plan p) {
    size_t at = ((size_t)blockIdx.x * blockDim.x + threadIdx.x) * EIGHT;
    int row = at / p.row;
    if (row >= p.rows) {
        return;
    }
    const bk_cuda_run *run = &p.runs[p.links[row].run];
    if (run->cold || row - run->first_row >= run->assembly.count) {
        store_eight(p.states + at, {at % p.row ? 0.0F : 1.0F});
    }
    store_eight((Number *)p.messages + at, load_eight(p.states + at));
}

#endif
