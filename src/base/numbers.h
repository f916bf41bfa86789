#ifndef BK_BASE_NUMBERS_H
#define BK_BASE_NUMBERS_H

#define BK_LENGTH(array) ((int)(sizeof(array) / sizeof((array)[0])))

static inline int bk_min(int a, int b) {
    return a < b ? a : b;
}

static inline int bk_max(int a, int b) {
    return a > b ? a : b;
}

static inline int bk_clamp(int value, int low, int high) {
    return bk_min(bk_max(value, low), high);
}

static inline int bk_divide_up(int value, int divisor) {
    return (value + divisor - 1) / divisor;
}

static inline int bk_round_up(int value, int multiple) {
    return bk_divide_up(value, multiple) * multiple;
}

#endif
