#include "checks.h"

#include "base/numbers.h"
#include <stdio.h>

// Between them the widths give panels of every size, and the shapes one block and several.
static const trial trials[] = {
    {0, 2, false, 1, 3, {1, .fire_rate = 1}},
    {3, 3, false, 13, 5, {2, .fire_rate = 0.5}},
    {3, 3, true, 14, 6, {3, .fire_rate = 0.7, .faults = 0.2}},
    {9, 5, true, 230, 3, {4, .fire_rate = 1, .drop = 0.3}},
    {13, 7, false, 37, 4, {5, .fire_rate = 0.6, .faults = 0.1, .drop = 0.3}},
    {17, 7, true, 300, 2, {6, .fire_rate = 0.2, .faults = 0.1, .drop = 0.5}},
    {20, 7, false, 22, 4, {7, .fire_rate = 1}},
    {40, 7, true, 19, 4, {8, .fire_rate = 0.8}},
    {61, 9, true, 9, 3, {9, .fire_rate = 1}},
};

int main(void) {
    static const char *const numbers[] = {"fp32", "bf16", "integer"};
    int passed = 0, failed = 0;
    const bk_kernels *kernels;
    for (int set = 0; (kernels = bk_kernels_usable(set)); set++) {
        for (int gradient = 0; gradient <= (kernels->number != BK_INTEGER); gradient++) {
            double off = 0;
            for (int i = 0; i < BK_LENGTH(trials); i++) {
                off = worse(off, (gradient ? check_gradient : check_steps)(kernels, &trials[i]));
            }
            printf("%s %s %s %s: %.2f of the tolerance\n", off <= 1 ? "ok    " : "FAILED",
                   kernels->name, numbers[kernels->number], gradient ? "gradient" : "steps", off);
            passed += off <= 1;
            failed += !(off <= 1);
        }
    }
    printf("%d passed, %d failed\n", passed, failed);
    return failed != 0;
}
