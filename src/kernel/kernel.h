// The vector kernels. Channels lie along the lanes, so every row is padded to whole vectors.
//
// Sums and states are wide: a 32-bit word each. What is multiplied is narrow: one, two or four
// values to a word. A multiplication takes one word of a row and a vector of words of weights, so
// one product kernel serves every kind of number.
#ifndef BK_KERNEL_KERNEL_H
#define BK_KERNEL_KERNEL_H

#include <bricks/error.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { BK_FP32, BK_BF16, BK_INTEGER } bk_number;

typedef uint32_t bk_word __attribute__((may_alias));

// y[to[r]] = (accumulate ? y[to[r]] : 0) + bias + x[from[r]] * w, for each row r.
// Strides are in words.
typedef struct {
    int rows, words, columns;
    const bk_word *x;
    const int32_t *from; // NULL for 0, 1, 2, ...
    size_t x_stride;     // from one row to the next
    size_t x_step;       // from one word of a row to the next
    const bk_word *w;    // [words][columns]
    const bk_word *bias; // [columns], or NULL
    bool accumulate;
    bk_word *y;
    const int32_t *to; // without repeats, or NULL
    size_t y_stride;
} bk_product;

// What follows a layer's sums, for each of its columns.
typedef struct {
    int columns;
    float gain;
    const bk_word *leak;                 // of the last layer; zero for alpha
    const bk_word *multipliers, *limits; // of an integer layer; a sum past its limit saturates
} bk_finish;

typedef struct {
    const char *name;
    bk_number number;
    int lanes;
    int per_word;
    int message_zero; // an integer message is stored with this added

    void (*product)(const bk_product *product);
    // Wide sums to narrow activations.
    void (*rectify)(const bk_finish *finish, const bk_word *sums, int rows, bk_word *activations);
    // Moves states[bricks[r]] by row r of the sums. `slopes`, if not NULL, keeps the derivatives.
    void (*advance)(const bk_finish *finish, const bk_word *sums, const int32_t *bricks, int rows,
                    bk_word *states, bk_word *slopes);
    // Wide states to narrow messages.
    void (*narrow)(const bk_word *states, size_t count, bk_word *messages);
    // Multiplies in registers alone, to find the machine's limit. Returns the multiply-adds done.
    double (*spin)(int rounds, bk_word *sink);

    // For training; NULL in integer kernels.
    // Undoes `advance`: from the states' gradient after the step to the sums' and the leak's share.
    void (*retreat)(const bk_finish *finish, const float *after, const bk_word *slopes,
                    const int32_t *bricks, int rows, float *before, bk_word *gradient);
    // Undoes `rectify`.
    void (*gate)(const bk_word *sums, const bk_word *activations, size_t count, bk_word *gradient);
    // Copies narrow rows so that each word holds one column of `per_word` rows, padding with zeros.
    void (*interleave)(const bk_word *x, size_t stride, const int32_t *from, int rows, int columns,
                       bk_word *out);
} bk_kernels;

// The best kernels for a kind of number, up to the instruction set that BRICKS_KERNELS names.
// Without bf16 instructions, BK_BF16 gets fp32 kernels.
bk_status bk_kernels_pick(bk_number number, const bk_kernels **kernels, bk_error *error);
// Every set that this processor runs, best first; NULL past the last.
const bk_kernels *bk_kernels_usable(int index);

// Zeroed and aligned for any vector. Release it with free.
void *bk_words_allocate(size_t count);

// Gradients fade into denormal numbers, which some processors take a hundred times longer over.
// Returns the thread's mode, for bk_denormals_restore.
unsigned bk_denormals_flush(void);
void bk_denormals_restore(unsigned mode);

#endif
