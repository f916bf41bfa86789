#include "support/training.h"

#include "os/file.h"
#include "shape/shape.h"
#include "shape/stretch.h"
#include "train/muon.h"
#include <bricks/generate.h>
#include <bricks/load.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void both_recipes_learn(void **state) {
    (void)state;
    bk_dataset *data = rods_and_plates(80);
    for (int recipe = 0; recipe < 2; recipe++) {
        bk_train_options options = small(recipe);
        options.learning_rate = recipe == BK_RECIPE_PAPER ? 0.003 : 0.02;
        bk_trainer *trainer = trained(data, options, 150);
        assert_ok(bk_trainer_validate(trainer, &test_error));
        bk_train_progress progress = bk_trainer_progress(trainer);
        assert_true(progress.held_out && progress.validation_shapes == 4 &&
                    progress.training_shapes == 76);
        assert_true(progress.log[0].accuracy > 0.9);
        bk_trainer_free(trainer);
    }
    bk_dataset_free(data);
}

static void neither_threads_nor_breaks_change_the_weights(void **state) {
    (void)state;
    bk_dataset *rods = rods_and_plates(10);
    for (int trial = 0; trial < 4; trial++) {
        const bk_dataset *data = trial == 2 ? NULL : rods;
        bk_train_options options = small(trial % 2);
        options.batch = trial == 3 ? BK_MAX_SHARES + 3 : 4;
        assert_repeatable(data, options, 16);
    }
    bk_dataset_free(rods);
}

static void a_checkpoint_refuses_another_run(void **state) {
    (void)state;
    bk_dataset *data = rods_and_plates(10), *other = rods_and_plates(11);
    bk_train_options options = small(BK_RECIPE_ROBUST);
    bk_trainer *trainer = trained(data, options, 2);
    const char *path = scratch_path("checkpoint");
    assert_ok(bk_trainer_save(trainer, path, &test_error));
    bk_trainer_free(trainer);
    assert_fails(bk_trainer_resume(other, NULL, path, &trainer, &test_error), "other shapes");
    options.learning_rate = 1e-5;
    assert_ok(bk_trainer_resume(data, &options, path, &trainer, &test_error));
    assert_near(bk_trainer_progress(trainer).options.learning_rate, 1e-5, 0);
    bk_trainer_free(trainer);
    options.batch++;
    assert_fails(bk_trainer_resume(data, &options, path, &trainer, &test_error), "batch 4, not 5");
    bk_model *model;
    assert_fails(bk_model_load(path, &model, &test_error), "is a checkpoint file");
    bk_bytes bytes;
    assert_ok(bk_file_read(path, SIZE_MAX, &bytes, &test_error));
    for (size_t size = bytes.size - 1; size; size /= 2) {
        assert_fails(bk_trainer_resume(data, NULL, scratch_file("cut", bytes.data, size), &trainer,
                                       &test_error),
                     "cut off");
    }
    free(bytes.data);
    bk_dataset_free(data);
    bk_dataset_free(other);
}

static void every_part_of_the_recipe_does_something(void **state) {
    (void)state;
    bk_dataset *data = rods_and_plates(7);
    assert_parts_matter(data, small(BK_RECIPE_ROBUST), 12);
    bk_dataset_free(data);
}

static void a_robust_rule_fits_the_chip_at_any_size(void **state) {
    (void)state;
    for (int classes = 2; classes <= BK_MAX_CLASSES; classes *= 2) {
        bk_train_options options = bk_train_defaults();
        options.hidden = classes == 8 ? BK_MAX_HIDDEN : BK_UNSET;
        assert_ok(bk_recipe_complete(&options, classes, true, &test_error));
        bk_rule rule = bk_recipe_rule(&options, classes);
        assert_true(rule.sent <= 32 && rule.width >= 32 && bk_rule_weights(&rule) <= 100000);
    }
}

// The sum over bricks of a class channel, which does not depend on their order.
static double summed_score(const bk_model *model, const bk_shape *shape, int view) {
    bk_shape *turned;
    bk_run *run;
    assert_ok(bk_shape_turn(shape, view % 4, view >= 4, &turned, &test_error));
    assert_ok(bk_run_create(model, turned, NULL, &run, &test_error));
    bk_run_step(run, 6);
    size_t channels = model->rule.channels;
    float *states = calloc(shape->count, channels * sizeof *states);
    bk_run_states(run, states);
    double sum = 0;
    for (int brick = 1; brick <= shape->count; brick++) {
        sum += states[brick * channels - 1];
    }
    free(states);
    bk_run_free(run);
    bk_shape_free(turned);
    return sum;
}

static void a_symmetric_rule_cannot_tell_headings_apart(void **state) {
    (void)state;
    bk_dataset *data = rods_and_plates(6);
    bk_shape *shape = random_shape(1, 30);
    for (int symmetric = 0; symmetric < 2; symmetric++) {
        bk_train_options options = small(BK_RECIPE_ROBUST);
        options.hidden = 45;
        options.learning_rate = 0.3;
        options.without = symmetric ? 0 : 1 << BK_PART_SYMMETRY;
        bk_trainer *trainer = trained(data, options, 5);
        double first = summed_score(trainer->model, shape, 0), spread = 0;
        for (int view = 1; view < 8; view++) {
            spread = fmax(spread, fabs(summed_score(trainer->model, shape, view) - first));
        }
        assert_true(symmetric ? spread < 1e-4 : spread > 1e-2);
        bk_trainer_free(trainer);
    }
    bk_shape_free(shape);
    bk_dataset_free(data);
}

static void muon_evens_out_singular_values(void **state) {
    (void)state;
    const bk_kernels *fp32;
    assert_ok(bk_kernels_pick(BK_FP32, &fp32, &test_error));
    // Three orthogonal columns, of lengths 50, 5 and 1.
    float matrix[4][3] = {{30, -4, 0}, {40, 3, 0}, {0, 0, 0}, {0, 0, -1}};
    const float unit[4][3] = {{0.6F, -0.8F, 0}, {0.8F, 0.6F, 0}, {0, 0, 0}, {0, 0, -1}};
    bk_word *room = bk_muon_allocate(fp32, 4, 3);
    bk_muon_orthogonalise(fp32, &matrix[0][0], 4, 3, room);
    for (int i = 0; i < 12; i++) {
        assert_near(matrix[i / 3][i % 3], unit[i / 3][i % 3],
                    1e-4 + 0.35 * fabsf(unit[i / 3][i % 3]));
    }
    free(room);
}

static void stretching_keeps_a_shape_in_one_piece(void **state) {
    (void)state;
    for (int seed = 0; seed < 100; seed++) {
        bk_random random = bk_random_stream(seed, 0);
        bk_shape *shape = random_shape(seed, 40), *stretched;
        double scale[3], phase[3];
        for (int axis = 0; axis < 3; axis++) {
            scale[axis] = bk_random_real(&random, 0.3, 2.5);
            phase[axis] = bk_random_real(&random, 0, 1);
        }
        assert_ok(bk_shape_stretch(shape, scale, phase, &stretched, &test_error));
        int pieces;
        assert_ok(bk_shape_components(stretched, &pieces, NULL, &test_error));
        assert_int_equal(pieces, 1);
        for (int axis = 0; axis < 3; axis++) {
            assert_near(stretched->box.size[axis], scale[axis] * shape->box.size[axis], 1.71);
        }
        bk_shape_free(shape);
        bk_shape_free(stretched);
    }
}

static const char *saved_rods(void) {
    bk_dataset *data = rods_and_plates(8);
    assert_ok(bk_dataset_save(data, scratch_path("rods.npz"), &test_error));
    bk_dataset_free(data);
    return scratch_path("rods.npz");
}

// These files are never rewritten: whatever a release stored must open in every later one.
static void files_of_format_version_1_still_open(void **state) {
    (void)state;
    bk_dataset *data = rods_and_plates(8);
    bk_trainer *trainer;
    assert_ok(bk_trainer_resume(data, NULL, "tests/data/checkpoint-1.safetensors", &trainer,
                                &test_error));
    bk_train_progress progress = bk_trainer_progress(trainer);
    assert_true(progress.updates == 300 && progress.records == 3 && progress.options.width == 8);
    const char *paths[] = {"tests/data/model-1.safetensors",
                           "tests/data/integer-model-1.safetensors"};
    for (int i = 0; i < 2; i++) {
        bk_model *model;
        assert_ok(bk_model_load(paths[i], &model, &test_error));
        assert_string_equal(bk_model_class_name(model, 1), "plate");
        assert_near(summed_score(model, bk_dataset_shape(data, 1), 0), i ? 18.6674 : 18.7005, 1e-3);
        bk_model_free(model);
    }
    assert_near(summed_score(trainer->model, bk_dataset_shape(data, 1), 0), 18.7005, 1e-3);
    bk_trainer_free(advanced(trainer, 1));
    bk_dataset_free(data);
}

#define SMALL_RUN(data, model)                                                                     \
    "train", data, "-o", model, "--hidden", "3", "--batch", "2", "--steps", "4", "--json"

static void ctrl_c_saves_and_resume_ends_where_an_unbroken_run_does(void **state) {
    (void)state;
    const char *data = saved_rods(), *broken = scratch_path("broken"),
               *unbroken = scratch_path("unbroken");
    const char *argv[] = {
        BRICKS_COMMAND, SMALL_RUN(data, broken), "--minutes", "5", "--save-every", "0", NULL};
    pid_t child;
    assert_int_equal(posix_spawn(&child, argv[0], NULL, NULL, (char **)argv, environ), 0);
    int ending;
    while (access(broken, F_OK) != 0) {
        assert_int_equal(waitpid(child, &ending, WNOHANG), 0);
        usleep(1000);
    }
    kill(child, SIGINT);
    waitpid(child, &ending, 0);
    assert_true(WIFEXITED(ending) && WEXITSTATUS(ending) == 0);

    char updates[32];
    snprintf(updates, sizeof updates, "%.0f",
             json_field(run_bricks("model", "info", broken, "--json"), "updates") + 20);
    assert_int_equal(
        run_bricks("train", data, "-o", broken, "--resume", "--updates", updates)->exit_code, 0);
    const command_result *run = run_bricks(SMALL_RUN(data, unbroken), "--updates", updates,
                                           "--curves", scratch_path("curves.svg"));
    assert_true(json_field(run, "loss") > 0 && json_field(run, "brick_steps_per_s") > 0);
    assert_int_equal(
        run_command((const char *[]){"/usr/bin/cmp", broken, unbroken, NULL})->exit_code, 0);
    assert_contains(
        run_command((const char *[]){"/bin/cat", scratch_path("broken.log.csv"), NULL})->out,
        updates);
    assert_int_equal(access(scratch_path("curves.svg"), F_OK), 0);
}

static void a_loss_that_is_not_finite_keeps_the_checkpoint(void **state) {
    (void)state;
    const char *data = saved_rods(), *model = scratch_path("wild");
    const command_result *run = run_bricks(SMALL_RUN(data, model), "--recipe", "paper",
                                           "--learning-rate", "1e38", "--save-every", "0");
    assert_int_equal(run->exit_code, 1);
    assert_contains(run->err, "not finite");
    assert_contains(run->err, "last good checkpoint");
    assert_int_equal(run_bricks("model", "info", model)->exit_code, 0);
    assert_int_equal(
        run_bricks("train", data, "-o", model, "--resume", "--updates", "0")->exit_code, 0);
    assert_contains(run_bricks(SMALL_RUN(data, model), "--updates", "1")->err,
                    "wild.checkpoint.old");
}

static void outputs_harm_no_other_file(void **state) {
    (void)state;
    assert_contains(run_bricks(SMALL_RUN(saved_rods(), scratch_path("./rods.npz")))->err,
                    "both an input and an output");
    assert_int_equal(symlink("/dev/null", scratch_path("null")), 0);
    assert_int_equal(
        run_bricks(SMALL_RUN(saved_rods(), scratch_path("null")), "--updates", "1")->exit_code, 0);
    assert_int_not_equal(access(scratch_path("null.checkpoint"), F_OK), 0);
}

static void the_demo_and_the_bench_run(void **state) {
    (void)state;
    const command_result *demo = run_bricks("demo", "--seconds", "0.01", "--json");
    assert_true(json_field(demo, "updates") >= 1);
    assert_contains(demo->err, "\nNow a new chair");
    const command_result *bench = run_bricks("bench", saved_rods(), "--seconds", "0.001", "--json");
    assert_int_equal(json_array_size(json_object_get(bench->json, "jobs")), 7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_recipes_learn),
        cmocka_unit_test(neither_threads_nor_breaks_change_the_weights),
        cmocka_unit_test(a_checkpoint_refuses_another_run),
        cmocka_unit_test(every_part_of_the_recipe_does_something),
        cmocka_unit_test(a_symmetric_rule_cannot_tell_headings_apart),
        cmocka_unit_test(a_robust_rule_fits_the_chip_at_any_size),
        cmocka_unit_test(muon_evens_out_singular_values),
        cmocka_unit_test(stretching_keeps_a_shape_in_one_piece),
        cmocka_unit_test(ctrl_c_saves_and_resume_ends_where_an_unbroken_run_does),
        cmocka_unit_test(a_loss_that_is_not_finite_keeps_the_checkpoint),
        cmocka_unit_test(outputs_harm_no_other_file),
        cmocka_unit_test(files_of_format_version_1_still_open),
        cmocka_unit_test(the_demo_and_the_bench_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
