// Counter-based random numbers. A value depends only on its key and its index, so neither threads
// nor a resumed run can change it.
#ifndef BK_BASE_RANDOM_H
#define BK_BASE_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

// The key of sub-stream `index`: SplitMix64's output at that position, from a scrambled seed.
static inline uint64_t bk_random_key(uint64_t key, uint64_t index) {
    uint64_t z = (key ^ (key >> 29)) * 0xd1342543de82ef95U + (index + 1) * 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

// A chance as a threshold for bk_random_below_threshold, so that inner loops compare integers.
static inline uint64_t bk_random_threshold(double chance) {
    return (uint64_t)(chance * 4294967296.0);
}

static inline bool bk_random_below_threshold(uint64_t key, uint64_t index, uint64_t threshold) {
    return bk_random_key(key, index) >> 32 < threshold;
}

// A stream. Draw at most once in an expression: C leaves the order of operands to the compiler.
typedef struct {
    uint64_t key;
    uint64_t drawn;
} bk_random;

static inline bk_random bk_random_stream(uint64_t key, uint64_t index) {
    return (bk_random){bk_random_key(key, index), 0};
}

static inline uint64_t bk_random_next(bk_random *random) {
    return bk_random_key(random->key, random->drawn++);
}

// From low to high, both included.
static inline int bk_random_int(bk_random *random, int low, int high) {
    uint64_t span = (uint64_t)((int64_t)high - low + 1);
    return (int)(low + (int64_t)(((bk_random_next(random) >> 32) * span) >> 32));
}

static inline double bk_random_real(bk_random *random, double low, double high) {
    return low + (high - low) * (double)(bk_random_next(random) >> 11) * 0x1p-53;
}

static inline bool bk_random_chance(bk_random *random, double chance) {
    return bk_random_real(random, 0, 1) < chance;
}

#endif
