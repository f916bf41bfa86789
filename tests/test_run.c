#include "support/support.h"

#include "base/numbers.h"
#include "nca/run.h"
#include <bricks/eval.h>
#include <bricks/generate.h>
#include <bricks/load.h>
#include <stdlib.h>
#include <string.h>

static float *states_after(const bk_model *model, const bk_shape *shape, bk_run_options options,
                           int steps) {
    bk_run *run;
    assert_ok(bk_run_create(model, shape, &options, &run, &test_error));
    bk_run_step(run, steps);
    float *states = calloc(shape->count, model->rule.channels * sizeof *states);
    bk_run_states(run, states);
    bk_run_free(run);
    return states;
}

static bk_scores score(const bk_model *model, const bk_dataset *data, bk_eval_options options) {
    bk_scores scores;
    assert_ok(bk_eval(model, data, &options, &scores, &test_error));
    return scores;
}

static bk_dataset *set_of(bk_shape *shape, const char *class_name) {
    bk_dataset *data;
    int label;
    assert_ok(bk_dataset_create("one shape", &data, &test_error));
    assert_ok(bk_dataset_add_class(data, class_name, &label, &test_error));
    assert_ok(bk_dataset_add(data, shape, label, &test_error));
    return data;
}

static void threads_share_a_shape_without_changing_it(void **state) {
    (void)state;
    bk_model *model = random_model(1, 3, 3, true);
    bk_shape *shape = random_shape(1, 2500);
    bk_run_options options = {5, .fire_rate = 0.6, .faults = 0.1, .drop = 0.2, .threads = 1};
    float *alone = states_after(model, shape, options, 5);
    options.threads = 3;
    float *shared = states_after(model, shape, options, 5);
    options.seed++;
    float *reseeded = states_after(model, shape, options, 5);
    size_t size = (size_t)shape->count * model->rule.channels * sizeof(float);
    assert_memory_equal(alone, shared, size);
    assert_memory_not_equal(alone, reseeded, size);
    free(alone);
    free(shared);
    free(reseeded);
    bk_shape_free(shape);
    bk_model_free(model);
}

static void news_travels_one_brick_a_step(void **state) {
    (void)state;
    enum { STEPS = 4 };
    bk_model *model = random_model(2, 5, 3, false);
    const uint8_t cells[STEPS + 2] = {1, 1, 1, 1, 1, 1};
    float *rods[3];
    for (int i = 0; i < 3; i++) {
        bk_shape *rod;
        assert_ok(bk_shape_from_grid(cells, (int32_t[]){STEPS + i, 1, 1}, &rod, &test_error));
        rods[i] = states_after(model, rod, bk_run_defaults(), STEPS);
        bk_shape_free(rod);
    }
    assert_memory_not_equal(rods[0], rods[1], model->rule.channels * sizeof(float));
    assert_memory_equal(rods[1], rods[2], model->rule.channels * sizeof(float));
    for (int i = 0; i < 3; i++) {
        free(rods[i]);
    }
    bk_model_free(model);
}

static void chances_come_out_as_asked(void **state) {
    (void)state;
    bk_shape *shape = random_shape(3, 100);
    for (int percent = 0; percent < 100; percent++) {
        bk_run_options options = {percent, .fire_rate = 0.3, .faults = percent / 100.0,
                                  .drop = 0.8};
        bk_assembly assembly;
        assert_ok(bk_assembly_init(&assembly, shape, &options, &test_error));
        int working = 0, fired = 0, lost = 0;
        for (int brick = 0; brick < 100; brick++) {
            working += bk_assembly_works(&assembly, brick);
            for (int step = 0; step < 60; step++) {
                int other = assembly.neighbours[brick][step % BK_FACES];
                assert_true(other == BK_NO_BRICK || bk_assembly_works(&assembly, other));
                fired += bk_assembly_fires(&assembly, step, brick);
                lost += bk_assembly_loses(&assembly, step, brick, step % BK_FACES);
            }
        }
        assert_int_equal(working, 100 - percent);
        assert_near(fired, 0.3 * 60 * working, 150);
        assert_near(lost, 0.8 * 6000, 150);
        bk_assembly_free(&assembly);
    }
    bk_shape_free(shape);
}

static void eval_counts_what_a_run_shows(void **state) {
    (void)state;
    bk_model *model = random_model(4, 4, 7, false);
    bk_shape *shape = random_shape(4, 60);
    bk_eval_options options = {{9, .fire_rate = 0.5, .faults = 0.2}, .steps = 7, .trials = 1};
    bk_run *run;
    assert_ok(bk_run_create(model, shape, &options.run, &run, &test_error));
    assert_int_equal(bk_run_verdict(run).label, BK_GUESS_NONE);
    bk_run_step(run, options.steps);
    bk_verdict verdict = bk_run_verdict(run);
    bk_run_free(run);
    assert_int_equal(verdict.working, 48);
    bk_dataset *data = set_of(shape, bk_model_class_name(model, verdict.label));
    bk_scores scores = score(model, data, options);
    assert_near(scores.accuracy, verdict.agreement, 1e-12);
    assert_near(scores.per_class[verdict.label], verdict.agreement, 1e-12);
    assert_int_equal(scores.brick_steps, 60 * 7);
    bk_scores_free(&scores);
    bk_dataset_free(data);
    bk_model_free(model);
}

static void scores_depend_on_the_swap_and_not_on_the_threads(void **state) {
    (void)state;
    bk_model *model = random_model(5, 2, 7, false);
    bk_dataset *data;
    assert_ok(bk_generate_dataset(7, 5, &data, &test_error));
    bk_eval_options options = {{1, 0.7, 0.1, 0.1, .threads = 1},
                               .steps = 4,
                               .trials = 2,
                               .turn = true,
                               .swap = true,
                               .by_step = true};
    bk_scores alone = score(model, data, options);
    options.run.threads = 4;
    bk_scores shared = score(model, data, options);
    options.swap = false;
    bk_scores cold = score(model, data, options);
    assert_memory_equal(alone.confusion, shared.confusion, 49 * sizeof(double));
    assert_memory_not_equal(alone.confusion, cold.confusion, 49 * sizeof(double));
    assert_near(cold.step_accuracy[0], 0, 0);
    assert_near(alone.step_accuracy[4], alone.accuracy, 1e-12);
    assert_near(alone.per_trial[0] + alone.per_trial[1], 2 * alone.accuracy, 1e-12);
    bk_scores_free(&alone);
    bk_scores_free(&shared);
    bk_scores_free(&cold);
    bk_dataset_free(data);
    bk_model_free(model);
}

static void an_unknown_class_or_kernel_is_refused(void **state) {
    (void)state;
    bk_model *model = random_model(6, 1, 2, false);
    bk_dataset *data = set_of(random_shape(6, 5), "lamp");
    bk_scores scores;
    assert_fails(bk_eval(model, data, NULL, &scores, &test_error),
                 "one shape: its class \"lamp\" is not among");
    const bk_kernels *kernels;
    setenv("BRICKS_KERNELS", "Portable", 1);
    assert_ok(bk_kernels_pick(BK_BF16, &kernels, &test_error));
    assert_true(strcmp(kernels->name, "portable") == 0 && kernels->number == BK_FP32);
    setenv("BRICKS_KERNELS", "mmx", 1);
    assert_fails(bk_kernels_pick(BK_FP32, &kernels, &test_error), "mmx");
    unsetenv("BRICKS_KERNELS");
    bk_dataset_free(data);
    bk_model_free(model);
}

static void the_authors_model_scores_as_published(void **state) {
    (void)state;
    static const struct {
        const char *name, *file;
        double faulty; // with 15% silent
    } built[] = {{"guitar", "data/built/guitar.npy", 0.57}, {"boat", "data/built/boat.npy", 0.84}};
    const char *weights = shared_path("data/weights/classification.txt");
    for (int i = 0; i < BK_LENGTH(built); i++) {
        const char *path = shared_path(built[i].file);
        const command_result *run =
            run_bricks("eval", path, "--class", built[i].name, "--model", weights, "--json");
        assert_near(json_field(run, "accuracy"), 1, 0);
        assert_near(json_field(run, "unanimous"), 1, 0);
        run = run_bricks("eval", path, "--class", built[i].name, "--model", weights, "--json",
                         "--faults", "0.15", "--trials", "100");
        assert_near(json_field(run, "accuracy"), built[i].faulty, 0.1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_share_a_shape_without_changing_it),
        cmocka_unit_test(news_travels_one_brick_a_step),
        cmocka_unit_test(chances_come_out_as_asked),
        cmocka_unit_test(eval_counts_what_a_run_shows),
        cmocka_unit_test(scores_depend_on_the_swap_and_not_on_the_threads),
        cmocka_unit_test(an_unknown_class_or_kernel_is_refused),
        cmocka_unit_test(the_authors_model_scores_as_published),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
