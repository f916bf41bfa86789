#include "support/shapes.h"
#include "support/training.h"

#include "shape/damage.h"
#include <bricks/repair.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bk_dataset *lopsided_targets(int count, int bricks) {
    bk_dataset *data;
    assert_ok(bk_dataset_create("lopsided shapes", &data, &test_error));
    assert_ok(bk_dataset_number_classes(data, 1, &test_error));
    for (int i = 0; i < count; i++) {
        assert_ok(bk_dataset_add(data, random_shape(i + 1, bricks), 0, &test_error));
    }
    return data;
}

static bk_train_options small_repair(bk_recipe recipe) {
    bk_train_options options = small(recipe);
    options.task = BK_TASK_REPAIR;
    options.code = recipe == BK_RECIPE_ROBUST ? 5 : BK_UNSET;
    return options;
}

// The loss of the trainer's first sample from cold, with the coder's weights as they stand.
static double loss_now(bk_trainer *trainer) {
    bk_rollout *rollout = &trainer->samples[0].rollout;
    bk_engine_start_states(&trainer->engine, rollout->states, rollout->assembly->count);
    bk_coder_forward(&trainer->coder, trainer->optimiser.weights, rollout->label, trainer->shifts);
    double loss = 0;
    assert_ok(bk_backprop(trainer->tapes[0], rollout, &loss, &test_error));
    return loss;
}

static double slope_along(bk_trainer *trainer, bk_extra tensor, const float *direction) {
    const float nudge = 2e-4F;
    float *weights = trainer->optimiser.weights + tensor.first;
    double difference = 0;
    for (int move = 0; move < 3; move++) { // up, down, and back
        for (int i = 0; i < tensor.rows * tensor.columns; i++) {
            weights[i] += (move == 1 ? -2 : 1) * nudge * direction[i];
        }
        difference += move == 2 ? 0 : (1 - 2 * move) * loss_now(trainer);
    }
    return difference / (2 * nudge);
}

static void the_code_and_the_encoder_have_true_gradients(void **state) {
    (void)state;
    bk_dataset *data = lopsided_targets(3, 60);
    for (int recipe = 0; recipe < 2; recipe++) {
        bk_train_options options = small_repair(recipe);
        options.bf16 = 0;
        options.learning_rate = recipe == BK_RECIPE_PAPER ? 0.01 : 0.2;
        bk_trainer *trainer = trained(data, options, 5); // so that the last layer is not zeros
        const bk_rollout *rollout = &trainer->samples[0].rollout;
        float *gradient = calloc(2 * trainer->optimiser.count, sizeof *gradient);
        float *direction = gradient + trainer->optimiser.count;
        loss_now(trainer);
        loss_now(trainer); // the first leaves sums on the tape, which must not count
        bk_coder_backward(&trainer->coder, trainer->optimiser.weights, rollout->label,
                          rollout->shift_gradient, 1, gradient);
        assert_int_equal(trainer->coder.tensors.count, recipe == BK_RECIPE_PAPER ? 4 : 2);
        for (int index = 0; index < trainer->coder.tensors.count; index++) {
            bk_extra tensor = trainer->coder.tensors.at[index];
            double claimed = 0,
                   size = bk_norm(gradient + tensor.first, (size_t)tensor.rows * tensor.columns);
            for (int i = 0; i < tensor.rows * tensor.columns; i++) {
                direction[i] = bk_random_key(index, i) & 1 ? 1 : -1;
                claimed += direction[i] * gradient[tensor.first + i];
            }
            assert_true(size > 0);
            assert_near(slope_along(trainer, tensor, direction), claimed, 0.02 * size);
        }
        free(gradient);
        bk_trainer_free(trainer);
    }
    bk_dataset_free(data);
}

// What the trainer ran is what its model gives for that target.
static void a_model_holds_the_codes_that_were_trained(void **state) {
    (void)state;
    bk_dataset *data = lopsided_targets(3, 30);
    for (int recipe = 0; recipe < 2; recipe++) {
        bk_trainer *trainer = trained(data, small_repair(recipe), 3);
        bk_model *model, *rule;
        int target;
        assert_ok(bk_model_save(bk_trainer_model(trainer), scratch_path("model"), &test_error));
        assert_ok(bk_model_load(scratch_path("model"), &model, &test_error));
        assert_ok(bk_model_find_target(model, bk_dataset_shape(data, 2), &target, &test_error));
        assert_int_equal(target, 2);
        assert_ok(bk_model_for_target(model, target, &rule, &test_error));
        bk_coder_forward(&trainer->coder, trainer->model->parameters, target, trainer->shifts);
        size_t biases = bk_rule_weights(&rule->rule);
        assert_true(bk_norm(trainer->shifts, bk_rule_units(&rule->rule)) > 0);
        for (int unit = 0; unit < bk_rule_units(&rule->rule); unit++) {
            assert_near(rule->parameters[biases + unit],
                        trainer->model->parameters[biases + unit] + trainer->shifts[unit], 1e-6);
        }
        assert_fails(bk_model_save(rule, scratch_path("rule"), &test_error), "has no file");
        bk_model_free(rule);
        bk_model_free(model);
        bk_trainer_free(trainer);
    }
    bk_dataset_free(data);
}

static double regrown(const bk_model *model, const bk_dataset *data) {
    bk_regrowth result;
    assert_ok(bk_regrow(model, data, NULL, &result, &test_error));
    double iou = result.all.iou;
    bk_regrowth_free(&result);
    return iou;
}

static void a_rule_learns_to_regrow_its_targets_in_floats_and_integers(void **state) {
    (void)state;
    bk_dataset *data = lopsided_targets(2, 14);
    bk_train_options options = small_repair(BK_RECIPE_ROBUST);
    options.hidden = 25;
    options.width = 48;
    options.batch = 8;
    options.seed = 3;
    options.learning_rate = 0.008;
    bk_trainer *trainer = trained(data, options, 0);
    assert_true(regrown(bk_trainer_model(trainer), data) < 0.5);
    bk_model *integer;
    assert_ok(bk_model_quantise(bk_trainer_model(advanced(trainer, 600)), NULL, 0, &integer,
                                &test_error));
    assert_true(regrown(bk_trainer_model(trainer), data) > 0.9);
    assert_true(regrown(integer, data) > 0.9);
    bk_model_free(integer);
    bk_trainer_free(trainer);
    bk_dataset_free(data);
}

static void neither_threads_nor_breaks_change_the_weights(void **state) {
    (void)state;
    bk_dataset *data = lopsided_targets(3, 25);
    bk_train_options options = small_repair(BK_RECIPE_ROBUST);
    options.learning_rate = 0.1; // so that some bricks are asked for wrongly
    assert_repeatable(data, options, 70);
    assert_parts_matter(data, options, 70);
    options.batch = BK_MAX_SHARES + 3;
    assert_repeatable(data, options, 7);
    assert_repeatable(data, small_repair(BK_RECIPE_PAPER), 10);
    bk_dataset_free(data);
}

static void each_task_refuses_what_is_the_others(void **state) {
    (void)state;
    const char *rod = scratch_text("rod.txt", "####################\n");
    const char *model = scratch_path("repairer"), *gallery = scratch_path("gallery.npz");
    assert_int_equal(
        run_bricks("train", "--task", "repair", rod, "-o", model, "--updates", "1", "--hidden", "4")
            ->exit_code,
        0);
    assert_near(
        json_field(run_bricks("train", rod, "-o", model, "--resume", "--updates", "2", "--json"),
                   "updates"),
        2, 0);
    assert_contains(run_bricks("classify", rod, "--model", model)->err, "to repair with");
    assert_contains(run_bricks("model", "convert", model, scratch_path("w.txt"))->err,
                    "to repair with");
    assert_contains(
        run_bricks("train", rod, "--class", "rod", "-o", model, "--resume", "--task", "classify")
            ->err,
        "was trained to repair");
    assert_contains(
        run_bricks("train", "--task", "repair", rod, "-o", model, "--holdout", "0.1")->err,
        "none are held out");
    assert_contains(
        run_bricks("train", "--task", "repair", rod, "-o", model, "--recipe", "paper", "--fit", "0")
            ->err,
        "is 20 long");
    assert_contains(
        run_bricks("model", "targets", "models/classifier.safetensors", "-o", gallery)->err,
        "to classify with");
    assert_near(
        json_field(run_bricks("model", "targets", model, "-o", gallery, "--json"), "targets"), 1,
        0);
    assert_int_equal(run_bricks("regrow", gallery, "--model", model)->exit_code, 0);
}

static void files_of_format_version_1_still_open(void **state) {
    (void)state;
    const char *hook = scratch_text("hook.txt", "###\n#..\n\n#..\n...\n");
    const char *paths[] = {"tests/data/repair-model-1.safetensors",
                           "tests/data/integer-repair-model-1.safetensors"};
    bk_model *model = NULL;
    for (int i = 0; i < 2; i++) {
        assert_near(json_field(run_bricks("detect", hook, "--model", paths[i], "--json"), "f1_all"),
                    0.75, 1e-6);
    }
    bk_load_options unlabelled = bk_load_defaults();
    unlabelled.unlabelled = "shape";
    bk_dataset *data;
    bk_trainer *trainer;
    assert_ok(bk_dataset_load(hook, &unlabelled, &data, &test_error));
    assert_ok(bk_trainer_resume(data, NULL, "tests/data/repair-checkpoint-1.safetensors", &trainer,
                                &test_error));
    assert_ok(bk_model_load(paths[0], &model, &test_error));
    assert_int_equal(bk_trainer_progress(trainer).updates, 1500);
    assert_near(bk_model_bias_shift(bk_trainer_model(trainer), 0, 5),
                bk_model_bias_shift(model, 0, 5), 0);
    bk_trainer_free(advanced(trainer, 8));
    bk_dataset_free(data);
    bk_model_free(model);
}

static void the_built_in_integer_forms_are_those_of_the_floats(void **state) {
    (void)state;
    for (int task = 0; task < 2; task++) {
        bk_model *model, *stored;
        assert_ok((task ? bk_model_builtin_repair : bk_model_builtin)(&model, &test_error));
        assert_ok(bk_model_quantise(model, NULL, 0, &stored, &test_error));
        assert_true(stored->updates == model->updates && stored->task == model->task);
        for (size_t i = 0; i < bk_rule_weights(&model->rule); i++) {
            assert_true(stored->integer.weights[i] * model->parameters[i] >= 0);
        }
        bk_model_free(stored);
        bk_model_free(model);
    }
}

static void damage_is_what_its_definition_says(void **state) {
    (void)state;
    uint8_t cells[7 * 7 * 7], asks[7 * 7 * 7];
    memset(cells, 1, sizeof cells);
    bk_shape *block, *part, *grown;
    int32_t offset[3] = {0};
    assert_ok(bk_shape_from_grid(cells, (int32_t[]){7, 7, 7}, &block, &test_error));
    for (int cube = 0; cube < 2; cube++) {
        assert_ok(bk_shape_cut(block, (bk_cut){{{3, 3, 3}}, 2, cube}, &part, &test_error));
        assert_int_equal(block->count - part->count, cube ? 125 : 33);
        bk_shape_free(part);
    }
    assert_fails(bk_shape_cut(block, (bk_cut){{{3, 3, 3}}, 3, true}, &part, &test_error),
                 "leaves no brick");
    assert_ok(bk_shape_seed(block, bk_shape_central_brick(block), 0, &part, &test_error));
    assert_bricks(part, {{3, 3, 3}}, {{2, 3, 3}}, {{4, 3, 3}}, {{3, 2, 3}}, {{3, 4, 3}},
                  {{3, 3, 2}}, {{3, 3, 4}}, {{1, 3, 3}});
    memset(asks, 1, sizeof asks);
    assert_ok(bk_shape_grow(block, asks, &grown, offset, &test_error));
    assert_true(grown->count == 8 * 7 * 7 && offset[0] == 1 && offset[1] == 0);
    bk_shape_free(grown);
    bk_shape_free(block);
}

// From any part of it, growing at the damaged faces gives a shape back.
static void growing_at_damaged_faces_restores_a_shape(void **state) {
    (void)state;
    for (int seed = 0; seed < 30; seed++) {
        bk_shape *target = random_shape(seed, 1 + 3 * seed), *shape, *grown;
        bk_random random = bk_random_stream(seed, 0);
        int32_t offset[3] = {0};
        uint8_t faces[100];
        assert_ok(bk_shape_cut(target, bk_cut_draw(target, &random), &shape, &test_error));
        for (int round = 0; round < target->count; round++, shape = grown) {
            assert_int_equal(bk_shape_damaged_faces(shape, target, offset, faces), shape->count);
            assert_ok(bk_shape_grow(shape, faces, &grown, offset, &test_error));
            bk_shape_free(shape);
        }
        assert_same_bricks(shape, target);
        bk_shape_free(target);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_code_and_the_encoder_have_true_gradients),
        cmocka_unit_test(a_model_holds_the_codes_that_were_trained),
        cmocka_unit_test(a_rule_learns_to_regrow_its_targets_in_floats_and_integers),
        cmocka_unit_test(neither_threads_nor_breaks_change_the_weights),
        cmocka_unit_test(each_task_refuses_what_is_the_others),
        cmocka_unit_test(files_of_format_version_1_still_open),
        cmocka_unit_test(the_built_in_integer_forms_are_those_of_the_floats),
        cmocka_unit_test(damage_is_what_its_definition_says),
        cmocka_unit_test(growing_at_damaged_faces_restores_a_shape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
