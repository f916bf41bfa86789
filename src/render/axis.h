// A chart's axis: its range and its ticks.
#ifndef BK_RENDER_AXIS_H
#define BK_RENDER_AXIS_H

#include <stdbool.h>

enum { BK_AXIS_TICKS = 16 };

// On a logarithmic axis, `low` and `high` are powers of ten's exponents.
typedef struct {
    double low, high;
    bool log;
    int count;
    double ticks[BK_AXIS_TICKS]; // as values
} bk_axis;

// An axis with round ticks that covers the values; `low` > `high` means that there are none. With
// `widen` it also ends on ticks.
bk_axis bk_axis_fit(double low, double high, bool log, bool widen);
// From 0 at the low end to 1 at the high end.
double bk_axis_place(const bk_axis *axis, double value);

#endif
