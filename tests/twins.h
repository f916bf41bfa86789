// What the tests of the twin share.
#ifndef BK_TESTS_TWINS_H
#define BK_TESTS_TWINS_H

#include "support/support.h"

#include "twin/port.h"

enum { LOG_BYTES = 1 << 16 };

static bk_model *built_in;

static bk_twin *run(const bk_model *model, const bk_shape *shape, bk_twin_options options,
                    double seconds) {
    bk_twin *twin = NULL;
    assert_ok(bk_twin_create(model, shape, &options, &twin, &test_error));
    bk_twin_advance(twin, seconds);
    return twin;
}

static bk_twin_options rough(void) {
    bk_twin_options options = bk_twin_defaults();
    options.bit_errors = 0.001;
    options.drift_ppm = 500;
    options.stagger = 2;
    options.log_bytes = LOG_BYTES;
    return options;
}

static bk_brick *core(bk_twin *twin, int brick) {
    return bk_twin_core(twin, brick, &(bk_time){0});
}

static void assert_all_say(const bk_twin *twin, const char *name) {
    bk_verdict verdict = bk_twin_describe(twin).verdict;
    assert_true(verdict.agreement == 1);
    assert_string_equal(bk_model_class_name(built_in, verdict.label), name);
}

#endif
