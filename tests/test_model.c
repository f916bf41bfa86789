#include "support/support.h"

#include "model/files.h"
#include "os/file.h"
#include <bricks/eval.h>
#include <bricks/generate.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bk_model *load(const char *path) {
    bk_model *model = NULL;
    assert_ok(bk_model_load(path, &model, &test_error));
    return model;
}

static bk_bytes saved(const bk_model *model, const char *name) {
    bk_bytes bytes;
    assert_ok(bk_model_save(model, scratch_path(name), &test_error));
    assert_ok(bk_file_read(scratch_path(name), SIZE_MAX, &bytes, &test_error));
    return bytes;
}

// Frees `found`. A safetensors file holds all of a model, so equal files mean equal models.
static void assert_same(const bk_model *model, bk_model *found) {
    bk_bytes first = saved(model, "first"), second = saved(found, "second");
    assert_int_equal(first.size, second.size);
    assert_memory_equal(first.data, second.data, first.size);
    free(first.data);
    free(second.data);
    bk_model_free(found);
}

static void assert_refused(const bk_bytes *bytes, const char *from, const char *to,
                           const char *words) {
    const uint8_t *at = memmem(bytes->data, bytes->size, from, strlen(from));
    assert_non_null(at);
    uint8_t *copy = memcpy(malloc(bytes->size), bytes->data, bytes->size);
    for (size_t i = 0; to[i]; i++) {
        copy[at - bytes->data + i] = to[i];
    }
    bk_model *model;
    assert_fails(bk_model_load(scratch_file("edited", copy, bytes->size), &model, &test_error),
                 words);
    assert_contains(test_error.message, "edited");
    free(copy);
}

static void files_keep_every_bit(void **state) {
    (void)state;
    for (int seed = 0; seed < 8; seed++) {
        bool leaky = seed % 2;
        bk_model *model = random_model(seed, seed * 3, 2 + seed, leaky);
        const char *path = scratch_path(leaky || seed == 0 ? "model.safetensors" : "model.TXT");
        assert_ok(bk_model_save(model, path, &test_error));
        bk_model *found = load(path);
        assert_memory_equal(model->parameters, found->parameters,
                            bk_rule_parameters(&model->rule) * sizeof(float));
        assert_true(found->rule.leak == model->rule.leak && found->rule.holds == leaky);
        assert_string_equal(found->classes.names[seed + 1], model->classes.names[seed + 1]);
        assert_same(model, found);
        bk_model_free(model);
    }
}

static void halves_round_to_the_nearest(void **state) {
    (void)state;
    bk_model *model = random_model(1, 4, 3, true);
    const float given[] = {0,        -1,           65504,        0x1p-24F,
                           0x1p-26F, 1 + 0x1p-11F, 2 - 0x1p-12F, 0x1.ffep-15F};
    const float expected[] = {0, -1, 65504, 0x1p-24F, 0, 1, 2, 0x1p-14F};
    memcpy(model->parameters, given, sizeof given);
    assert_ok(bk_model_save_half(model, scratch_path("half"), &test_error));
    bk_model *found = load(scratch_path("half"));
    assert_memory_equal(found->parameters, expected, sizeof expected);
    for (size_t i = 8; i < bk_rule_parameters(&model->rule); i++) {
        assert_near(found->parameters[i], model->parameters[i],
                    fabsf(model->parameters[i]) / 2048 + 3e-8);
    }
    model->parameters[0] = 7e4F;
    assert_fails(bk_model_save_half(model, scratch_path("half"), &test_error), "does not fit");
    bk_model_free(found);
    bk_model_free(model);
}

static void every_cut_is_refused(void **state) {
    (void)state;
    bk_model *model = random_model(2, 1, 2, false);
    for (int text = 0; text < 2; text++) {
        bk_bytes bytes = saved(model, text ? "whole.txt" : "whole");
        size_t needed =
            text ? (size_t)(strrchr((char *)bytes.data, ';') - (char *)bytes.data) + 1 : bytes.size;
        for (size_t size = needed - 1; size<needed; size -= size> 60 ? 41 : 1) {
            bk_model *cut;
            assert_fails(bk_model_load(scratch_file("cut", bytes.data, size), &cut, &test_error),
                         size ? "cut off" : "empty");
        }
        free(bytes.data);
    }
    bk_model_free(model);
}

static void mismatches_are_named(void **state) {
    (void)state;
    bk_model *model = random_model(3, 4, 7, false);
    bk_bytes file = saved(model, "model"), text = saved(model, "model.txt");
    assert_refused(&file, "version\":\"1", "version\":\"2", "format version 2");
    assert_refused(&file, "\"model\"", "\"other\"", "not a Bricks model");
    assert_refused(&file, "hidden\":\"4", "hidden\":\"5", "is not the 12 by 1");
    assert_refused(&file, "chair", "PLANE", "distinct names");
    assert_refused(&file, "mix.bias", "max.bias", "lacks the tensor mix.bias");
    assert_refused(&text, "dmodel_bias1[36]", "dmodel_bias1[35]", "dmodel_bias1: is not 1 by 36");
    assert_refused(&text, "kernel_west", "kernel_east", "twice");
    assert_refused(&text, "{\n{", "{\n?", "where a number should be");
    model->parameters[5] = NAN;
    assert_ok(bk_model_save(model, scratch_path("nan"), &test_error));
    bk_model *bad;
    assert_fails(bk_model_load(scratch_path("nan"), &bad, &test_error), "not finite");
    free(file.data);
    free(text.data);
    bk_model_free(model);
}

static void weight_text_may_be_retyped(void **state) {
    (void)state;
    bk_model *model = random_model(4, 2, 7, false);
    bk_bytes text = saved(model, "model.h");
    FILE *retyped = fopen(scratch_path("retyped.h"), "w");
    fputs("\xef\xbb\xbfMy weights\r\n/* old: dmodel_bias1[2] = {1, 2}; */\r\n", retyped);
    for (const uint8_t *at = text.data; *at; at++) {
        fputs(*at == '\n'                   ? " // note\r\n\r\n"
              : *at == ',' && at[-1] != '}' ? "f,\t"
                                            : (char[]){(char)*at, 0},
              retyped);
    }
    fclose(retyped);
    assert_same(model, load(scratch_path("retyped.h")));
    free(text.data);
    bk_model_free(model);
}

static void rules_go_only_into_forms_that_hold_them(void **state) {
    (void)state;
    bk_model *paper = random_model(5, 1, 2, false), *leaky = random_model(5, 1, 2, true), *integer;
    assert_fails(bk_model_save(leaky, scratch_path("leaky.txt"), &test_error),
                 "only the paper's rule");
    assert_fails(bk_model_quantise(paper, NULL, 0, &integer, &test_error), "without bound");
    bk_model_free(paper);
    bk_model_free(leaky);
}

static void integers_follow_the_floats(void **state) {
    (void)state;
    enum { BRICKS = 40, CHANNELS = 12 };
    bk_model *models[2] = {random_model(6, 4, 7, true)};
    assert_ok(bk_model_quantise(models[0], NULL, 0, &models[1], &test_error));
    assert_ok(bk_model_save(models[1], scratch_path("integer"), &test_error));
    assert_same(models[1], load(scratch_path("integer")));
    bk_shape *shape = random_shape(6, BRICKS);
    float states[2][BRICKS * CHANNELS];
    for (int i = 0; i < 2; i++) {
        bk_run *run;
        assert_ok(bk_run_create(models[i], shape, NULL, &run, &test_error));
        bk_run_step(run, 20);
        bk_run_states(run, states[i]);
        bk_run_free(run);
        bk_model_free(models[i]);
    }
    double size = 0;
    for (int i = 0; i < BRICKS * CHANNELS; i++) {
        assert_near(states[1][i], states[0][i], 0.03);
        size += fabsf(states[0][i]) / (BRICKS * CHANNELS);
    }
    assert_true(size > 0.2);
    bk_shape_free(shape);
}

static void the_built_in_model_fits_the_chip_and_knows_its_classes(void **state) {
    (void)state;
    bk_model *model;
    bk_dataset *data;
    assert_ok(bk_model_builtin(&model, &test_error));
    bk_model_info info = bk_model_describe(model);
    assert_true(info.multiply_adds <= 100000 && info.sent <= 32 && info.holds);
    assert_ok(bk_generate_dataset(14, 99, &data, &test_error));
    bk_eval_options options = bk_eval_defaults();
    options.steps = 24;
    bk_scores scores;
    assert_ok(bk_eval(model, data, &options, &scores, &test_error));
    assert_true(scores.accuracy > 0.85);
    bk_scores_free(&scores);
    bk_dataset_free(data);
    bk_model_free(model);
}

static void the_commands_convert_and_describe(void **state) {
    (void)state;
    bk_model *model = random_model(7, 2, 3, true);
    const char *in = scratch_path("in"), *out = scratch_path("out");
    assert_ok(bk_model_save(model, in, &test_error));
    assert_int_equal(run_bricks("model", "convert", in, out, "--int8")->exit_code, 0);
    const command_result *info = run_bricks("model", "info", out, "--json");
    assert_true(json_is_true(json_object_get(info->json, "integer")));
    assert_near(json_field(info, "hidden"), 2, 0);
    // With OUT forgotten, the user's model must stay as it is.
    assert_int_equal(run_bricks("model", "convert", in, "--int8")->exit_code, 2);
    assert_same(model, load(in));
    bk_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_keep_every_bit),
        cmocka_unit_test(halves_round_to_the_nearest),
        cmocka_unit_test(every_cut_is_refused),
        cmocka_unit_test(mismatches_are_named),
        cmocka_unit_test(weight_text_may_be_retyped),
        cmocka_unit_test(rules_go_only_into_forms_that_hold_them),
        cmocka_unit_test(integers_follow_the_floats),
        cmocka_unit_test(the_built_in_model_fits_the_chip_and_knows_its_classes),
        cmocka_unit_test(the_commands_convert_and_describe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
