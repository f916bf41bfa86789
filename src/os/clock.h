#ifndef BK_OS_CLOCK_H
#define BK_OS_CLOCK_H

#include <time.h>

// From an arbitrary start; it never runs backwards.
static inline double bk_clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// Seconds since 1970.
static inline double bk_clock_date(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
