#include "render/axis.h"

#include <math.h>

static const double slack = 1e-9;

// 1, 2 or 5 times a power of ten, giving three to seven intervals.
static double round_step(double span) {
    double power = pow(10, floor(log10(span / 7)));
    double least = span / 7 / power - slack;
    return power * (least <= 1 ? 1 : least <= 2 ? 2 : least <= 5 ? 5 : 10);
}

static void add_even_ticks(bk_axis *axis, double step, bool widen) {
    if (widen) {
        axis->low = floor(axis->low / step + slack) * step;
        axis->high = ceil(axis->high / step - slack) * step;
    }
    double first = ceil(axis->low / step - slack);
    while (axis->count < BK_AXIS_TICKS && first + axis->count <= axis->high / step + slack) {
        double tick = (first + axis->count) * step;
        axis->ticks[axis->count++] = axis->log ? pow(10, tick) : tick;
    }
}

// For a span of a few powers of ten: 1, 2, 5, 10, 20 and so on.
static void add_log_ticks(bk_axis *axis) {
    static const double leads[] = {1, 2, 5};
    double power = pow(10, floor(axis->low));
    for (int i = 0; axis->count < BK_AXIS_TICKS; i++) {
        double tick = leads[i % 3] * power;
        power *= i % 3 == 2 ? 10 : 1;
        axis->count = log10(tick) <= axis->low + slack ? 0 : axis->count;
        axis->ticks[axis->count++] = tick;
        if (log10(tick) >= axis->high - slack) {
            break;
        }
    }
    axis->low = log10(axis->ticks[0]);
    axis->high = log10(axis->ticks[axis->count - 1]);
}

bk_axis bk_axis_fit(double low, double high, bool log, bool widen) {
    bk_axis axis = {0, 1, log};
    if (low <= high) {
        // The bounds keep spans and ticks finite.
        axis.low = fmin(fmax(log ? log10(low) : low, log ? -300 : -1e300), log ? 299 : 1e300);
        axis.high = fmax(fmin(log ? log10(high) : high, log ? 300 : 1e300), axis.low);
    }
    if (axis.high - axis.low <= fmax(1e-5 * fabs(axis.high), 1e-300)) {
        double pad = log ? 0.1 : fabs(axis.high) > 1e-290 ? fabs(axis.high) / 10 : 1;
        axis.low -= pad;
        axis.high += pad;
    }
    double span = axis.high - axis.low;
    if (log && span <= 3) {
        add_log_ticks(&axis);
    } else {
        add_even_ticks(&axis, log ? ceil(round_step(span)) : round_step(span), widen);
    }
    return axis;
}

double bk_axis_place(const bk_axis *axis, double value) {
    double place = ((axis->log ? log10(value) : value) - axis->low) / (axis->high - axis->low);
    return fmin(fmax(place, 0), 1);
}
