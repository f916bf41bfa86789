// The rule in integers, for chips without floating point. The vector kernels give the same bits.
// Right shifts of negative numbers are arithmetic, as GCC and Clang define them.
#ifndef BK_CELL_INTEGER_STEP_H
#define BK_CELL_INTEGER_STEP_H

#include "cell/rule.h"
#include <stdint.h>

enum {
    // A state of BK_STATE_ONE stands for the float rule's bound, gain / leak. Alpha is always that.
    BK_MESSAGE_ONE = 127,
    BK_MESSAGE_SHIFT = 8,
    BK_STATE_ONE = BK_MESSAGE_ONE << BK_MESSAGE_SHIFT,
    BK_LEAK_SHIFT = 15,

    // A unit's sum is rescaled to 0..TOP as (sum * multiplier) >> SHIFT, rounded.
    BK_ACTIVATION_TOP = 255,
    BK_ACTIVATION_SHIFT = 22,
    BK_TANH_BITS = 14,
    BK_TANH_TOP = 1 << BK_TANH_BITS, // stands for BK_TANH_REACH
    BK_TANH_SHIFT = 16,
    BK_TANH_REACH = 4,

    // Within these, no sum or product leaves 32 bits.
    BK_MAX_MULTIPLIER = 1 << 29,
    BK_MAX_INTEGER_BIAS = 1 << 30,
};

// 1 - tanh(4y) is (1 - y)^4 times this polynomial in y, to within 0.003. Highest power first.
enum { BK_TANH_TERMS = 4, BK_TANH_TERM_BITS = 12 };
static const int32_t bk_tanh_terms[BK_TANH_TERMS] = {33554, -23036, -329, 4096};

typedef struct {
    int8_t *weights;
    int32_t *biases, *multipliers; // one for each unit
    int32_t leak;                  // in units of 2^-BK_LEAK_SHIFT
} bk_integer_parameters;

static inline int8_t bk_cell_message(int32_t state) {
    return (int8_t)((state + (1 << (BK_MESSAGE_SHIFT - 1))) >> BK_MESSAGE_SHIFT);
}

// As bk_cell_step, but `heard` holds messages, and the state changes in place.
void bk_cell_integer_step(const bk_rule *rule, const bk_integer_parameters *parameters,
                          int16_t *state, const int8_t *const heard[BK_FACES], int32_t *units);

#endif
