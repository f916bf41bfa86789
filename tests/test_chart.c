#include "pictures.h"

#include "base/numbers.h"
#include "base/random.h"
#include "render/axis.h"
#include <bricks/chart.h>
#include <float.h>
#include <math.h>

enum { ORANGE = 0xd05000 };

static void axes_cover_any_range_with_a_few_ticks(void **state) {
    (void)state;
    bk_random random = bk_random_stream(2, 0);
    for (int trial = 0; trial < 5000; trial++) {
        bool log = trial % 2;
        double low = pow(10, bk_random_real(&random, -12, 12)) * (trial % 4 ? 1 : -1);
        double high = low + (trial % 5 ? pow(10, bk_random_real(&random, -12, 12)) : 0);
        bk_axis axis = bk_axis_fit(low, high, log, true);
        assert_in_range(axis.count, 2, 12);
        assert_true(axis.ticks[0] <= low + 1e-8 * (fabs(low) + fabs(high)));
        assert_true(axis.ticks[axis.count - 1] >= high - 1e-8 * (fabs(low) + fabs(high)));
        assert_near(bk_axis_place(&axis, axis.ticks[0]), 0, 1e-6);
        assert_near(bk_axis_place(&axis, axis.ticks[axis.count - 1]), 1, 1e-6);
    }
}

// The highest row that has the colour, within some columns.
static int top_of(picture read, int left, int right) {
    for (int i = 0; i < read.width * read.height; i++) {
        if (read.pixels[i] == ORANGE && i % read.width >= left && i % read.width < right) {
            return i / read.width;
        }
    }
    return -1;
}

static void a_spike_among_many_points_is_kept(void **state) {
    (void)state;
    enum { POINTS = 100000 };
    static double x[POINTS], y[POINTS];
    for (int i = 0; i < POINTS; i++) {
        x[i] = i;
        y[i] = i == 80001 ? 0.9 : i % 3 ? 0.1 : NAN;
    }
    bk_chart chart = {.series = &(bk_series){NULL, POINTS, x, y, .colour = ORANGE}, 1, true};
    assert_ok(bk_chart_save(&chart, 1, scratch_path("a.png"), &test_error));
    picture read = read_png(scratch_path("a.png"));
    assert_in_range(top_of(read, 0, read.width / 2), read.height * 2 / 3, read.height);
    assert_in_range(top_of(read, read.width / 2, read.width), 0, read.height / 4);
    free(read.pixels);
    assert_ok(bk_chart_save(&chart, 1, scratch_path("a.SVG"), &test_error));
    bk_bytes svg;
    assert_ok(bk_file_read(scratch_path("a.SVG"), 200000, &svg, &test_error));
    assert_contains((const char *)svg.data, "</svg>");
    free(svg.data);
}

static void odd_data_still_draws(void **state) {
    (void)state;
    const double values[] = {-DBL_MAX, -1, 0, DBL_MIN, 1, DBL_MAX, INFINITY, NAN};
    for (int first = 0; first < 8; first++) {
        bk_series series[] = {
            {"<\xff>", bk_min(8 - first, 1 + first % 3), values + first, values + first},
            {"all", first ? 0 : 8, values, values}};
        bk_chart charts[] = {{"linear", "x", "y", series, 2}, {.series = series, 2, .log_y = true}};
        assert_ok(bk_chart_save(charts, 2, scratch_path("b.svg"), &test_error));
    }
    bk_chart empty = {0};
    assert_fails(bk_chart_save(&empty, 1, scratch_path("a.jpg"), &test_error), ".png or .svg");
    assert_fails(bk_chart_save(&empty, 0, scratch_path("a.png"), &test_error), "panels");
    assert_fails(bk_chart_save(&empty, 1, scratch_path("no/a.svg"), &test_error), "no/a.svg");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(axes_cover_any_range_with_a_few_ticks),
        cmocka_unit_test(a_spike_among_many_points_is_kept),
        cmocka_unit_test(odd_data_still_draws),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
