// The site that `bricks play` puts together. web/tests has the page itself, and the server.
#include "support/support.h"

#include "base/numbers.h"
#include "os/file.h"
#include <stdlib.h>
#include <string.h>

// Each file holds its own name.
static const char *made_up_page(const char *folder) {
    static const char *const names[] = {
        "index.html", "style.css",   "icon.svg",           "licences.txt",          "main.js",
        "worker.js",  "engine.wasm", "repair.safetensors", "classifier.safetensors"};
    assert_ok(bk_folder_make(scratch_path(folder), &test_error));
    for (int i = 0; i < BK_LENGTH(names); i++) {
        char name[128];
        snprintf(name, sizeof name, "%s/%s", folder, names[i]);
        scratch_text(name, names[i]);
    }
    return scratch_path(folder);
}

static void assert_holds(const char *name, const char *text) {
    bk_bytes file;
    assert_ok(bk_file_read(scratch_path(name), 1 << 20, &file, &test_error));
    assert_string_equal((const char *)file.data, text);
    free(file.data);
}

static void an_export_starts_with_the_shape_and_the_model_in_version_1(void **state) {
    (void)state;
    const char *model = "tests/data/model-1.safetensors";
    const char *shape = scratch_text("a \"step\".txt", "...\n.##\n\n...\n.#.\n");
    const command_result *result =
        run_bricks("play", shape, "--model", model, "--page", made_up_page("page"), "--export",
                   scratch_path("new/site"), "--json");
    assert_int_equal(json_field(result, "files"), 11);
    assert_holds("new/site/worker.js", "worker.js");
    assert_holds("new/site/start.json",
                 "{\"version\":1,\"shape\":{\"name\":\"a \\\"step\\\".txt\","
                 "\"bricks\":[[0,0,0],[0,0,1],[1,0,0]]},"
                 "\"model\":{\"name\":\"model-1.safetensors\",\"file\":\"start.model\"}}");
    const char *compare[] = {"/usr/bin/cmp", model, scratch_path("new/site/start.model"), NULL};
    assert_int_equal(run_command(compare)->exit_code, 0);
}

static void the_page_is_found_once_installed_and_missed_before(void **state) {
    (void)state;
    assert_ok(bk_folder_make(scratch_path("usr/bin"), &test_error));
    const char *copy = scratch_path("usr/bin/bricks");
    run_command((const char *[]){"/bin/cp", BRICKS_COMMAND, copy, NULL});
    const char *export[] = {copy, "play", "--export", scratch_path("site"), NULL};
    const command_result *result = run_command(export);
    assert_int_equal(result->exit_code, 1);
    assert_contains(result->err, "`make web`");
    made_up_page("usr/share/bricks/web");
    assert_int_equal(run_command(export)->exit_code, 0);
    assert_holds("site/start.json", "{\"version\":1}");
}

static void what_the_page_cannot_take_is_refused_first(void **state) {
    (void)state;
    char row[502] = {0};
    memset(row, '#', sizeof row - 1);
    const char *page = made_up_page("page"), *site = scratch_path("unwritten");
    const command_result *result =
        run_bricks("play", scratch_text("long.txt", row), "--page", page, "--export", site);
    assert_int_equal(result->exit_code, 1);
    assert_contains(result->err, "long.txt: has 501 bricks and is 501 long");
    result = run_bricks("play", "--model", scratch_text("rule.safetensors", "short"), "--page",
                        page, "--export", site);
    assert_int_equal(result->exit_code, 1);
    assert_contains(result->err, "rule.safetensors: is cut off");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_export_starts_with_the_shape_and_the_model_in_version_1),
        cmocka_unit_test(the_page_is_found_once_installed_and_missed_before),
        cmocka_unit_test(what_the_page_cannot_take_is_refused_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
