// What the host's C code and the kernels share: the plan of a batch, and the calls into CUDA.
#ifndef BK_NCA_CUDA_DRIVER_H
#define BK_NCA_CUDA_DRIVER_H

#include "base/numbers.h"
#include "cell/rule.h"
#include "nca/assembly.h"

enum {
    BK_CUDA_LAYERS = 3,
    BK_CUDA_STRIP = 16,      // rows that the matrix units take at once; all are of one run
    BK_CUDA_MOST_STRIPS = 4, // in the tile of a block of threads
    BK_CUDA_GROUP = 32,      // columns that a warp takes at once
    BK_CUDA_PATCH = 128,     // the side of the part of a matrix whose gradient a block sums
    BK_CUDA_NORM_PARTS = 32, // partial sums in the norm of a share
};

// A row for each brick. Runs are padded to whole strips with rows that are BK_NO_BRICK throughout,
// as those of silent bricks are.
typedef struct {
    int32_t from[BK_SELF + 1]; // the row that each of the first layer's matrices takes
    int32_t run;
} bk_cuda_links;

typedef struct {
    bk_assembly assembly; // without its pointers
    int first_row, steps, scored;
    int first_piece, end_piece;
    bool cold;
    int64_t first_output;
} bk_cuda_run;

// A part of a run's weight gradient: a range of step * bricks + brick.
typedef struct {
    int run, first, end;
} bk_cuda_piece;

// A "number" is a bf16 or a float. The first layer's inputs are six faces of `sent` numbers each,
// and then the brick's own `row`. The last layer has a column for alpha.
typedef struct {
    bk_rule rule;
    bool bf16, taped;
    int sent, row, wide; // padded
    int inputs[BK_CUDA_LAYERS], columns[BK_CUDA_LAYERS];
    int scored_channels;
    int rows, run_count, piece_count, share_count;
    int first_step, end_step; // of one launch

    float *parameters;
    bk_cuda_run *runs;
    bk_cuda_links *links;
    bk_cuda_piece *pieces;
    float *biases;                     // [runs][2 * wide + row]
    float *states;                     // [rows][row]
    float *outputs, *output_gradients; // for each run, [scored][bricks][scored_channels]
    float *scales;                     // [shares]
    double *squares;                   // [shares][BK_CUDA_NORM_PARTS]
    float *bias_gradients;             // [runs][units]
    float *gradient;                   // [parameters]

    void *forward[BK_CUDA_LAYERS], *backward[BK_CUDA_LAYERS]; // packed weights
    void *messages; // [steps + 1, or 2 without a tape][rows][row] numbers
    void *held;     // [rows][faces][sent] numbers, or NULL
    // By layer, [steps][rows][columns] numbers. Until the backward pass, the last layer's
    // gradients hold the slopes of its tanh.
    void *activations[BK_CUDA_LAYERS - 1], *unit_gradients[BK_CUDA_LAYERS];
    void *input_gradients;  // [2][rows][inputs of the first layer] numbers
    float *state_gradients; // [rows][row]
    float *piece_gradients; // [pieces][parameters]
    float *share_gradients; // [shares][parameters]
} bk_cuda_plan;

static inline int bk_cuda_patches(const bk_cuda_plan *plan, int layer) {
    return bk_divide_up(plan->inputs[layer], BK_CUDA_PATCH) *
           bk_divide_up(plan->columns[layer], BK_CUDA_PATCH);
}

// y = product_scale * x w + x_scale * x + diagonal * I, in fp32. `w` and `y` are dense.
typedef struct {
    const float *x, *w;
    float *y;
    int rows, depth, columns;
    int x_stride, x_step; // from row to row, and along a row
    float product_scale, x_scale, diagonal;
} bk_cuda_product;

// Pinned host memory is quick to copy, and slow to get.
typedef enum { BK_CUDA_DEVICE, BK_CUDA_PINNED, BK_CUDA_PAGED } bk_cuda_memory;

// Work is queued in order, for each thread, and `wait` reports whatever failed since the last.
typedef struct {
    void *(*allocate)(size_t bytes, bk_cuda_memory kind); // NULL if there is no room
    void (*release)(void *memory, bk_cuda_memory kind);
    void (*copy)(void *to, const void *from, size_t bytes);
    bk_status (*wait)(bk_error *error);

    bool (*fits)(const bk_cuda_plan *plan); // whether a strip of this rule fits a block's memory
    void (*start)(const bk_cuda_plan *plan);
    void (*forward)(const bk_cuda_plan *plan);
    void (*backward)(const bk_cuda_plan *plan); // as far as the shares' gradients and squares
    void (*add_shares)(const bk_cuda_plan *plan);
    void (*multiply)(const bk_cuda_product *product);
} bk_cuda_driver;

// Fails without a usable GPU, and in a build without CUDA.
bk_status bk_cuda_open(const bk_cuda_driver **driver, bk_error *error);

#endif
