// Checks of one kernel set. They use the C library alone, so that they run under QEMU too. Each
// returns how far off the set is, as a share of what is allowed: above 1 fails.
#ifndef BK_TESTS_KERNELS_CHECKS_H
#define BK_TESTS_KERNELS_CHECKS_H

#include "../support/random.h"
#include "nca/run.h"

typedef struct {
    int hidden, classes;
    bool leaky;
    int bricks, steps;
    bk_run_options run;
} trial;

// Against the plain one-brick step.
double check_steps(const bk_kernels *kernels, const trial *what);
// Against finite differences of a double-precision loss.
double check_gradient(const bk_kernels *kernels, const trial *what);

// Keeps a NaN, which fmax would drop.
static inline double worse(double a, double b) {
    return a > b || a != a ? a : b;
}

#endif
