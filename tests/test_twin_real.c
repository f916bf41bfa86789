// The twin on the shapes that the paper's authors built, and against their bricks' logs.
#include "twins.h"

#include "base/numbers.h"
#include "fleet/run_log.h"
#include "fleet/survey.h"
#include "shape/shape.h"
#include "support/shapes.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bk_shape *built(const char *name) {
    char path[64];
    snprintf(path, sizeof path, "data/built/%s.npy", name);
    return load_shape(shared_path(path), 0, BK_UP_USUAL);
}

static void the_built_shapes_settle_within_a_second_and_stay_right(void **state) {
    (void)state;
    static const char *const names[] = {"guitar", "boat", "plane", "table"};
    for (int i = 0; i < BK_LENGTH(names); i++) {
        bk_shape *shape = built(names[i]);
        bk_twin *twin = run(built_in, shape, bk_twin_defaults(), 4);
        assert_all_say(twin, names[i]);
        assert_true(bk_twin_describe(twin).settled_seconds <= 1);
        bk_twin_free(twin);
        bk_twin_options options = rough();
        options.level = i ? BK_LEVEL_PULSE : BK_LEVEL_FRAME;
        twin = run(built_in, shape, options, i ? 7 : 3600);
        assert_all_say(twin, names[i]);
        assert_true(bk_twin_describe(twin).settled_seconds <= 5.5);
        bk_twin_free(twin);
        bk_shape_free(shape);
    }
}

// Walks the survey and the shape side by side. False if they differ.
static bool match_ids(const bk_survey *survey, const bk_shape *shape, int brick, int64_t id,
                      int64_t *ids) {
    if (brick == BK_NO_BRICK || !id || ids[brick]) {
        return (brick == BK_NO_BRICK) == !id && (!id || ids[brick] == id);
    }
    ids[brick] = id;
    const bk_survey_row *row =
        bsearch(&id, survey->rows, survey->count, sizeof *row, bk_compare_ids);
    bool same = true;
    for (int face = 0; same && face < BK_FACES; face++) {
        same = match_ids(survey, shape, shape->neighbours[brick][face], row->heard[face], ids);
    }
    return same;
}

static void the_papers_link_reproduces_the_real_bricks(void **state) {
    (void)state;
    static const char *const runs[][3] = {
        {"guitar", "data/hardware/guitar-0-1.json", "data/hardware/guitar-wiring.csv"},
        {"boat", "data/hardware/boat-0-1.json", "data/hardware/boat-wiring.csv"},
        {"plane", "data/hardware/plane-0-2.json", "data/hardware/plane-wiring.csv"}};
    bk_model *theirs = NULL;
    assert_ok(bk_model_load(shared_path("data/weights/classification.txt"), &theirs, &test_error));
    for (int i = 0; i < BK_LENGTH(runs); i++) {
        bk_shape *shape = built(runs[i][0]);
        bk_run_log log;
        bk_survey survey;
        assert_ok(bk_run_log_load(shared_path(runs[i][1]), &log, &test_error));
        assert_ok(bk_survey_load(shared_path(runs[i][2]), &survey, &test_error));
        int64_t ids[64] = {0};
        for (int first = 0; !match_ids(&survey, shape, 0, survey.rows[first].id, ids); first++) {
            assert_true(first + 1 < survey.count);
            memset(ids, 0, sizeof ids);
        }
        bk_twin_options options = bk_twin_defaults();
        options.link = BK_LINK_PAPER;
        options.log_bytes = LOG_BYTES;
        bk_twin *twin = run(theirs, shape, options, 268);
        float largest = 0;
        for (int brick = 0; brick < shape->count; brick++) {
            const bk_post *real =
                bsearch(&ids[brick], log.posts, log.count, sizeof *real, bk_compare_ids);
            assert_int_equal(core(twin, brick)->log.rows, real->rows);
            for (int at = 0; at < real->rows * log.channels; at++) {
                const float *own =
                    (float *)(bk_log_at(&core(twin, brick)->log, at / log.channels) + 1);
                assert_near(own[at % log.channels], real->states[at], 1e-3);
                largest = fmaxf(largest, fabsf(own[at % log.channels] - real->states[at]));
            }
        }
        print_message("%s: the largest difference is %.2g\n", runs[i][0], largest);
        bk_twin_free(twin);
        bk_run_log_free(&log);
        free(survey.rows);
        bk_shape_free(shape);
    }
    bk_model_free(theirs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_built_shapes_settle_within_a_second_and_stay_right),
        cmocka_unit_test(the_papers_link_reproduces_the_real_bricks),
    };
    must_succeed(bk_model_builtin(&built_in, NULL));
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    bk_model_free(built_in);
    return failures;
}
