// The products of integer_step.c, its only user. add_input(batch, row, value) means
// units[o] += value * row[o] for every output, done by the next flush. Inputs that are not zero are
// gathered, and the outputs go a block at a time, so that the sums stay in registers.
#ifndef BK_CELL_INTEGER_SUMS_H
#define BK_CELL_INTEGER_SUMS_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __XTENSA__
#define ON_XTENSA true
#else
#define ON_XTENSA false
#endif

#define UNROLLED _Pragma("GCC unroll 8")
// Has a value finished at this point. Else GCC starts on every column at once and spills registers.
#define SETTLE(value) __asm__ volatile("" : "+r"(value))

// A block's sums fill eight of a chip's registers, or a few vectors of a computer's.
enum { BATCH = 64, BLOCK = sizeof(void *) > 4 ? 16 : 8 };

typedef struct {
    const int8_t *row;
    int16_t value;
} term;

typedef struct {
    int32_t *units;
    int outputs;
    int count;
    term terms[BATCH + 1]; // ending with a value of zero
} batch;

// Xtensa cannot load a signed byte, but multiplies signed halfwords. So there a weight is shifted
// up into one, and the sums, which a batch cannot overflow, are 256 times too large.
static inline int32_t add_product(int32_t sum, int16_t value, int8_t weight) {
    if (!ON_XTENSA) {
        return sum + value * weight;
    }
    uint32_t lifted = (uint32_t)(uint8_t)weight << 8;
    SETTLE(lifted);
    sum += value * (int16_t)lifted;
    SETTLE(sum);
    return sum;
}

// Adds the columns from `first` on to `units`, which starts there too.
static inline void add_columns(const term *next, int first, int count, int32_t *units) {
    int32_t sums[BLOCK] = {0};
    for (int16_t value = next->value; value; value = next->value) {
        const int8_t *row = next++->row + first;
        SETTLE(row);
        SETTLE(next);
        UNROLLED for (int o = 0; o < count; o++) {
            sums[o] = add_product(sums[o], value, row[o]);
        }
    }
    UNROLLED for (int o = 0; o < count; o++) {
        units[o] += sums[o] >> (ON_XTENSA ? 8 : 0);
    }
}

static __attribute__((noinline)) void add_block(const term *terms, int first, int32_t *units) {
    add_columns(terms, first, BLOCK, units);
}

// The same, and faster on Xtensa, if the rows are aligned. With 128 added to
// each weight, a word shifted down by k bytes is weight k plus 256 times the word shifted down by
// k + 1. So are their sums, and a subtraction parts them again.
static __attribute__((noinline)) void add_block_by_words(const term *next, int first, int32_t total,
                                                         int32_t *units) {
    typedef uint32_t __attribute__((may_alias)) word;
    uint32_t sums[BLOCK] = {0};
    for (int32_t value = next->value; value; value = (++next)->value) {
        const word *row = (const word *)(next->row + first);
        SETTLE(row);
        SETTLE(value);
        uint32_t raised = 0;
        UNROLLED for (int o = 0; o < BLOCK; o++) {
            if (o % 4 == 0) {
                raised = row[o / 4] ^ 0x80808080U;
                SETTLE(raised);
            }
            sums[o] += (uint32_t)value * (raised >> o % 4 * 8);
            SETTLE(sums[o]);
        }
    }
    UNROLLED for (int o = 0; o < BLOCK; o++) {
        uint32_t higher = o % 4 < 3 ? sums[o + 1] << 8 : 0;
        units[o] += (int32_t)(sums[o] - higher) - 128 * total;
    }
}

// Returns how many outputs it has done.
static int add_by_words(batch *inputs) {
    int32_t total = 0;
    uintptr_t addresses = 0;
    for (const term *next = inputs->terms; next->value; next++) {
        total += next->value;
        addresses |= (uintptr_t)next->row;
    }
    int first = 0;
    for (; addresses % 4 == 0 && first + BLOCK <= inputs->outputs; first += BLOCK) {
        add_block_by_words(inputs->terms, first, total, inputs->units + first);
    }
    return first;
}

static void flush(batch *inputs) {
    inputs->terms[inputs->count].value = 0;
    inputs->count = 0;
    int first = ON_XTENSA ? add_by_words(inputs) : 0;
    for (; first + BLOCK <= inputs->outputs; first += BLOCK) {
        add_block(inputs->terms, first, inputs->units + first);
    }
    // The last few come from a block that overlaps the one before, if there is one.
    int last = inputs->outputs - BLOCK;
    int32_t sums[BLOCK] = {0};
    if (last < 0) {
        add_columns(inputs->terms, 0, inputs->outputs, inputs->units);
    } else if (first < inputs->outputs) {
        add_block(inputs->terms, last, sums);
        for (; first < inputs->outputs; first++) {
            inputs->units[first] += sums[first - last];
        }
    }
}

static inline void start_batch(batch *inputs, int32_t *units, int outputs) {
    inputs->units = units;
    inputs->outputs = outputs;
    inputs->count = 0;
}

static inline void add_input(batch *inputs, const int8_t *row, int32_t value) {
    inputs->terms[inputs->count] = (term){row, (int16_t)value};
    if (value && ++inputs->count == BATCH) {
        flush(inputs);
    }
}

#endif
