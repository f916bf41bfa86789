#include "support/support.h"

#include "model/model.h"
#include "os/file.h"
#include <bricks/eval.h>
#include <bricks/load.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Lasts until the next call.
static const char *contents(const char *name) {
    static bk_bytes file;
    free(file.data);
    assert_ok(bk_file_read(scratch_path(name), SIZE_MAX, &file, &test_error));
    return (const char *)file.data;
}

static const char *saved(bk_model *model, const char *name) {
    assert_ok(bk_model_save(model, scratch_path(name), &test_error));
    bk_model_free(model);
    return scratch_path(name);
}

// Six shapes, whose classes are named in this order.
static const char *saved_data(const char *first, const char *second, const char *name) {
    bk_dataset *data;
    assert_ok(bk_dataset_create(name, &data, &test_error));
    for (int i = 0, label; i < 6; i++) {
        assert_ok(bk_dataset_add_class(data, i % 3 ? second : first, &label, &test_error));
        assert_ok(bk_dataset_add(data, random_shape((uint64_t)i, 20 + i), label, &test_error));
    }
    assert_ok(bk_dataset_save(data, scratch_path(name), &test_error));
    bk_dataset_free(data);
    return scratch_path(name);
}

static double result_of(const command_result *result, const char *name, size_t model) {
    const json_t *score =
        json_array_get(json_object_get(json_object_get(result->json, "results"), name), model);
    assert_true(json_is_number(score));
    return json_number_value(score);
}

static double number_after(const char *text, const char *start) {
    assert_contains(text, start);
    return strtod(strstr(text, start) + strlen(start), NULL);
}

static bk_scores score(const char *model_path, const char *data_path, double faults, double drop) {
    bk_model *model;
    bk_dataset *data;
    assert_ok(bk_model_load(model_path, &model, &test_error));
    assert_ok(bk_dataset_load(data_path, NULL, &data, &test_error));
    bk_eval_options options = bk_eval_defaults();
    options.steps = 4;
    options.trials = 2;
    options.run.faults = faults;
    options.run.drop = drop;
    bk_scores scores;
    assert_ok(bk_eval(model, data, &options, &scores, &test_error));
    bk_model_free(model);
    bk_dataset_free(data);
    return scores;
}

static void the_figures_are_those_of_eval(void **state) {
    (void)state;
    const char *data = saved_data("car", "plane", "d.npz");
    const char *a = saved(random_model(1, 3, 3, false), "a.st");
    const char *b = saved(random_model(7, 4, 4, true), "b.st");
    const command_result *result =
        run_bricks("experiment", "all", data, "--model", a, "--versus", b, "--steps", "4",
                   "--trials", "2", "-o", scratch_path("deep/two"), "--json");
    bk_scores plain = score(b, data, 0, 0), silent = score(b, data, 0.15, 0);
    bk_scores lost = score(a, data, 0, 0.3);
    assert_true(plain.per_class[0] != plain.per_class[2]);
    assert_near(result_of(result, "accuracy", 1), plain.accuracy, 1e-7);
    assert_near(result_of(result, "silent_15", 1), silent.accuracy, 1e-7);
    assert_near(result_of(result, "lost_30", 0), lost.accuracy, 1e-7);
    assert_near(number_after(contents("deep/two/accuracy-by-class.csv"), "\"b.st\",\"car\",2,"),
                plain.per_class[2], 1e-7);
    assert_near(number_after(contents("deep/two/accuracy-by-step.csv"), "\"b.st\",\"plane\",4,"),
                plain.per_class[0], 1e-7);
    assert_near(
        number_after(contents("deep/two/accuracy-confusion.csv"), "b.st\",\"car\",\"plane\","),
        plain.confusion[2 * 4 + 0], 1e-7);
    assert_near(
        number_after(contents("deep/two/faults-silent-by-trial.csv"), "b.st\",\"silent\",15,1,"),
        silent.per_trial[1], 1e-7);
    assert_near(
        number_after(contents("deep/two/altered.csv"), "b.st\",\"size_200\",\"plane\",1,168,"),
        plain.per_shape[1], 1e-7);
    assert_contains(contents("deep/two/altered.html"), "has no table");
    bk_scores_free(&plain);
    bk_scores_free(&silent);
    bk_scores_free(&lost);
}

static void check_page(const char *folder, const char *name) {
    char path[128], link[64];
    snprintf(path, sizeof path, "%s/%s.html", folder, name);
    const char *page = contents(path);
    assert_null(strstr(page, "<script"));
    assert_null(strstr(page, "://"));
    for (const char *at = page; (at = strstr(at + 1, " src="));) {
        assert_memory_equal(at, " src='data:image/", 17);
    }
    assert_contains(page, "href='");
    for (const char *at = page; (at = strstr(at + 1, "href='"));) {
        assert_int_equal(sscanf(at, "href='%63[^']", link), 1);
        snprintf(path, sizeof path, "%s/%s", folder, link);
        assert_int_equal(access(scratch_path(path), R_OK), 0);
    }
}

static void check_pages(const char *folder) {
    const char *names[] = {"index", "accuracy", "faults", "altered", "channels"};
    for (int i = 0; i < 5; i++) {
        check_page(folder, names[i]);
    }
}

static void generated_shapes_are_of_the_models_classes(void **state) {
    (void)state;
    const char *model = saved(random_model(3, 2, 4, true), "four.st");
    const command_result *result =
        run_bricks("experiment", "all", "--model", model, "--steps", "2", "--trials", "1",
                   "--generate", "3", "-o", scratch_path("made"));
    assert_contains(result->out, "odd_legs");
    assert_contains(result->out, "made/index.html");
    check_pages("made");
    assert_contains(contents("made/accuracy-by-class.csv"), "\"table\",3,");
    assert_null(strstr(contents("made/accuracy-by-class.csv"), "boat"));
}

static void names_and_paths_stay_text(void **state) {
    (void)state;
    const char *names[] = {"<script>'x'&", "=1+\"2\",3"};
    bk_model *model = random_model(4, 2, 2, false);
    for (int i = 0; i < 2; i++) {
        free(model->classes.names[i]);
        model->classes.names[i] = strdup(names[i]);
    }
    const char *path = saved(model, "@<script>\xff.st");
    const command_result *result =
        run_bricks("experiment", "all", saved_data(names[0], names[1], "<script>.npz"), "--model",
                   path, "--steps", "2", "--trials", "1", "-o", scratch_path("odd"), "--json");
    assert_non_null(json_object_get(result->json, "page"));
    check_pages("odd");
    assert_contains(contents("odd/accuracy.html"), "&#60;script&#62;&#39;x&#39;&#38;");
    assert_contains(contents("odd/accuracy-by-class.csv"),
                    "\n\"'@<script>?.st\",\"'=1+\"\"2\"\",3\",4,");
    result = run_bricks("experiment", "faults", "--model", path, "-o", scratch_path("none"));
    assert_contains(result->err, "give a data set");
}

static void mistakes_are_named(void **state) {
    (void)state;
    const char *model = saved(random_model(5, 2, 2, false), "two.st");
    const char *out = scratch_path("none");
    assert_int_equal(run_bricks("experiment", "fig9", "-o", out)->exit_code, 2);
    const command_result *result = run_bricks(
        "experiment", "all", saved_data("plane", "mug", "mugs.npz"), "--model", model, "-o", out);
    assert_int_equal(result->exit_code, 1);
    assert_contains(result->err, "mug");
    assert_int_not_equal(access(out, F_OK), 0);
    result = run_bricks("experiment", "all", "--model", model, "-o", scratch_text("file", "x"));
    assert_int_equal(result->exit_code, 1);
    assert_contains(result->err, "file/accuracy.html");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_figures_are_those_of_eval),
        cmocka_unit_test(generated_shapes_are_of_the_models_classes),
        cmocka_unit_test(names_and_paths_stay_text),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
