// The fleet commands against virtual bricks, on loopback.
#include "support/application.h"
#include "support/background.h"

#include "base/numbers.h"
#include "fleet/secret.h"
#include "os/file.h"
#include <bricks/fleet.h>
#include <bricks/generate.h>
#include <bricks/load.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { BRICKS = 20 };

#define KEY scratch_path("fleet.key")
#define LIST scratch_path("bricks.txt")
#define SHAPE scratch_path("shape.npy")
#define DATABASE scratch_path("runs.db")
#define serve(...)                                                                                 \
    start_bricks(LIST, "fleet", "serve", SHAPE, "-o", LIST, "--key", KEY, "--speed", "50",         \
                 __VA_ARGS__)
#define fleet(...) run_bricks("fleet", __VA_ARGS__, "-b", LIST, "--key", KEY, "--json")

static int save_inputs(void **state) {
    (void)state;
    bk_shape *shape = random_shape(4, BRICKS);
    assert_ok(bk_shape_save(shape, SHAPE, &test_error));
    bk_shape_free(shape);
    bk_model *model = random_model(5, 20, 7, false);
    assert_ok(bk_model_save(model, scratch_path("paper.txt"), &test_error));
    bk_model_free(model);
    return 0;
}

static const json_t *must(const command_result *result) {
    if (result->exit_code != 0) {
        fail_msg("exit code %d: %s%s", result->exit_code, result->out, result->err);
    }
    return result->json;
}

static int count_of(const json_t *result, const char *field, const char *value) {
    return (int)json_integer_value(json_object_get(json_object_get(result, field), value));
}

static void assert_private(const char *path) {
    struct stat facts;
    assert_int_equal(stat(path, &facts), 0);
    assert_int_equal(facts.st_mode & 0777, 0600);
}

static void run_and_replay(const char *seconds, const char *model) {
    const json_t *run = must(fleet("run", "--seconds", seconds, "--delay", "1"));
    assert_int_equal(count_of(run, "modes", "failed"), BRICKS / 10);
    const char *log = scratch_path("run.json");
    must(run_bricks("fleet", "export", DATABASE, "-o", log));
    const command_result *replay = run_bricks("replay", log, "--json", "--wiring",
                                              scratch_path("wiring.csv"), "--model", model);
    assert_true(json_is_true(json_object_get(must(replay), "matches")));
    assert_int_equal(json_field(replay, "working"), BRICKS - BRICKS / 10);
    assert_int_equal(json_field(replay, "failed"), BRICKS / 10);
    assert_true(json_field(replay, "cycles") > 10);
}

static void test_the_whole_procedure(void **state) {
    (void)state;
    const char *port = scratch_path("port");
    const char *text =
        start_bricks(port, "fleet", "collect", DATABASE, "--port", "0", "--port-file", port);
    char collector[32];
    snprintf(collector, sizeof collector, "127.0.0.1:%ld", strtol(text, NULL, 10));
    serve("--collector", collector);

    const char *wiring = scratch_path("wiring.csv");
    must(fleet("survey", "-o", wiring, "--rounds", "2", "--interval", "0.4"));
    const command_result *check = run_bricks("fleet", "check", wiring, "--shape", SHAPE, "--json");
    assert_int_equal(json_array_size(json_object_get(must(check), "faults")), 0);
    assert_int_equal(json_field(check, "bricks"), BRICKS);

    bk_model *model = random_model(6, 16, 5, true);
    bk_model *integer = NULL;
    bk_dataset *data = NULL;
    assert_ok(bk_generate_dataset(2, 0, &data, &test_error));
    assert_ok(bk_model_quantise(model, data, 0, &integer, &test_error));
    const char *pushed = scratch_path("pushed.safetensors");
    assert_ok(bk_model_save(integer, pushed, &test_error));
    bk_dataset_free(data);
    bk_model_free(integer);
    bk_model_free(model);
    must(fleet("push", "model", pushed));
    must(fleet("mode", "--faults", "0.1"));
    run_and_replay("4", pushed);

    // A float model moves the same bricks to the paper's link.
    must(fleet("push", "model", scratch_path("paper.txt")));
    run_and_replay("36", scratch_path("paper.txt"));

    const command_result *status =
        run_bricks("fleet", "status", "--checked-in", DATABASE, "-o", LIST, "--json");
    assert_int_equal(count_of(must(status), "modes", "classify"), BRICKS - BRICKS / 10);
    assert_int_equal(json_field(fleet("status"), "succeeded"), BRICKS);
}

static json_t *failing_of(const command_result *result) {
    return json_deep_copy(json_object_get(must(result), "failing"));
}

static void test_modes(void **state) {
    (void)state;
    serve("--seed", "1");
    const char *kept = scratch_path("failing.txt");
    json_t *first = failing_of(fleet("mode", "--faults", "0.29", "--seed", "3", "-o", kept));
    json_t *second = failing_of(fleet("mode", "--faults", "0.29", "--seed", "4"));
    json_t *listed = failing_of(fleet("mode", "--failing", kept));
    json_t *again = failing_of(fleet("mode", "--faults", "0.29", "--seed", "3"));
    assert_int_equal(json_array_size(first), 5);
    assert_int_equal(json_array_size(second), 5);
    assert_false(json_equal(first, second));
    assert_true(json_equal(first, listed) && json_equal(first, again));
    json_decref(json_pack("[oooo]", first, second, listed, again));
    assert_contains(fleet("mode", "--failing", scratch_text("odd.txt", "id\n1.2E+13\n"))->err,
                    "odd.txt: line 2");
    assert_contains(fleet("mode", "--failing", scratch_text("odd.txt", "12\n"))->err, "no brick");
    assert_int_equal(count_of(must(fleet("status")), "modes", "failed"), 5);

    assert_contains(fleet("mode", "blueprint")->out, "it has no blueprint");
    must(fleet("push", "blueprint", SHAPE));
    must(fleet("mode", "blueprint"));
    const json_t *run = must(fleet("run", "--seconds", "8", "--delay", "0.2"));
    assert_int_equal(count_of(run, "modes", "blueprint"), BRICKS);
    assert_true(count_of(run, "guesses", "intact") > 0);

    must(fleet("push", "repair"));
    assert_contains(fleet("mode", "damage", "--target", "4095")->out, "no such target");
    must(fleet("mode", "damage", "--target", "1"));
    const json_t *status = must(fleet("status"));
    assert_int_equal(count_of(status, "modes", "damage"), BRICKS);
    const json_t *brick = json_array_get(json_object_get(status, "states"), 0);
    assert_int_equal(json_integer_value(json_object_get(brick, "target")), 1);
}

static void test_bricks_that_hang_or_die_keep_their_model(void **state) {
    (void)state;
    const char *list = serve("--hang", "2", "--die", "3");
    const json_t *before = json_object_get(must(fleet("status")), "models");
    char old[16];
    snprintf(old, sizeof old, "%s", json_object_iter_key(json_object_iter((json_t *)before)));

    // On a busy machine a sound brick may time out too; the next push then reaches it.
    const command_result *push;
    int tries = 0;
    do {
        push =
            fleet("push", "model", scratch_path("paper.txt"), "--timeout", "1", "--retries", "0");
    } while (json_field(push, "succeeded") < BRICKS - 5 && ++tries < 20);
    assert_int_equal(push->exit_code, 1);
    const json_t *failures = json_object_get(push->json, "failures");
    int troubled = 0;
    for (size_t i = 0; i < json_array_size(failures); i++) {
        const json_t *failure = json_array_get(failures, i);
        const char *line = strstr(list, json_string_value(json_object_get(failure, "address")));
        const char *trouble = line + strcspn(line, ",\n");
        troubled += *trouble == ',';
        if (strncmp(trouble, ", hangs", 7) == 0) {
            assert_contains(json_string_value(json_object_get(failure, "problem")), "timed out");
        }
    }
    assert_int_equal(troubled, 5);
    assert_int_equal(json_array_size(failures), 5);
    assert_int_equal(count_of(must(fleet("status", "--retries", "20")), "models", old), 5);
}

static void test_a_wrong_key_changes_nothing(void **state) {
    (void)state;
    serve("--seed", "2");
    assert_private(KEY);
    const char *wrong = scratch_path("wrong.key");
    bool made;
    assert_ok(bk_fleet_make_key(wrong, &made, &test_error));
    json_t *before = json_deep_copy(json_object_get(must(fleet("status")), "states"));
    const char *const commands[][2] = {
        {"mode", "failed"}, {"push", "repair"}, {"run", "--no-wait"}};
    for (int i = 0; i < BK_LENGTH(commands); i++) {
        const command_result *result = run_bricks("fleet", commands[i][0], commands[i][1], "-b",
                                                  LIST, "--key", wrong, "--json");
        assert_int_equal(result->exit_code, 1);
        assert_int_equal(json_field(result, "succeeded"), 0);
        assert_int_equal(json_field(result, "retries"), 0);
        assert_contains(result->out, "is it the fleet's key?");
    }
    assert_true(json_equal(before, json_object_get(must(fleet("status")), "states")));
    json_decref(before);
}

static void test_firmware(void **state) {
    (void)state;
    serve("--seed", "3");
    uint8_t image[APPLICATION_SIZE];
    make_application(image);
    const char *cut = scratch_file("cut.bin", image, sizeof image - 1);
    assert_contains(fleet("push", "firmware", cut)->err, "cut.bin: the firmware is cut short");
    assert_int_equal(json_field(fleet("push", "firmware", cut, "--unchecked"), "succeeded"), 0);
    assert_int_equal(count_of(must(fleet("status")), "firmwares", "v2"), 0);
    must(fleet("push", "firmware", scratch_file("whole.bin", image, sizeof image)));
    assert_int_equal(count_of(must(fleet("status", "--retries", "20")), "firmwares", "v2"), BRICKS);
}

static const uint8_t *read_image(void *bytes, uint32_t at) {
    return (const uint8_t *)bytes + at;
}

static void test_provision(void **state) {
    (void)state;
    const char *image = scratch_path("fleet.bin");
    const char *password = scratch_text("wifi.txt", "\xef\xbb\xbfopen sesame \r\n");
#define provision(out, ...)                                                                        \
    run_bricks("fleet", "provision", "-o", out, "--key", KEY, "--network", "lab 2", __VA_ARGS__)
    const command_result *result =
        provision(image, "--password-file", password, "--collector", "http://Lab.test/");
    must(result);
    assert_null(strstr(result->out, "sesame"));
    assert_null(strstr(result->err, "--collector"));
    assert_private(image);

    bk_bytes bytes;
    assert_ok(bk_file_read(image, BK_STORE_SIZE, &bytes, &test_error));
    assert_int_equal(bytes.size, BK_STORE_SIZE);
    bk_store store;
    bk_store_open(&store, (bk_flash){bytes.data, read_image});
    const bk_provision *found = bk_store_provision(&store);
    uint8_t key[BK_FLEET_KEY_SIZE];
    assert_ok(bk_key_load(KEY, key, &test_error));
    assert_memory_equal(found->key, key, sizeof key);
    assert_string_equal(found->network, "lab 2");
    assert_string_equal(found->password, "open sesame ");
    assert_string_equal(found->collector, "http://lab.test:8000");
    bk_image model;
    assert_true(bk_store_image(&store, BK_ITEM_CLASSIFIER, 0, &model));
    assert_int_equal(model.kind, BK_IMAGE_INTEGER);
    free(bytes.data);

    assert_int_equal(provision(image, "--json")->exit_code, 2);
    assert_contains(provision(image, "--password-file", scratch_text("a.txt", "short\n"))->err,
                    "a.txt: a Wi-Fi password has 8");
    assert_contains(provision(image, "--open")->err, "neither check in nor post");
    assert_contains(provision(image, "--open", "--collector", "127.0.0.1")->err, "cannot reach");
    assert_contains(provision(KEY, "--open")->err, "would replace this key");
}

static void test_version_1_of_the_key_file(void **state) {
    (void)state;
    const char *path = scratch_text("old.key", "bricks-key-1:000102030405060708090a0b0c0d0e0f"
                                               "101112131415161718191A1B1C1D1E1F\r\n");
    uint8_t key[BK_FLEET_KEY_SIZE];
    chmod(path, 0640);
    assert_fails(bk_key_load(path, key, &test_error), "old.key: other users");
    chmod(path, 0600);
    bool made;
    assert_ok(bk_fleet_make_key(path, &made, &test_error));
    assert_false(made);
    assert_ok(bk_key_load(path, key, &test_error));
    for (int i = 0; i < BK_FLEET_KEY_SIZE; i++) {
        assert_int_equal(key[i], i);
    }
    assert_fails(bk_key_load(scratch_text("old.key", "bricks-key-1:abcdef"), key, &test_error),
                 "not a fleet's key");
    assert_null(strstr(test_error.message, "abcdef"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(test_the_whole_procedure, stop_commands),
        cmocka_unit_test_teardown(test_modes, stop_commands),
        cmocka_unit_test_teardown(test_bricks_that_hang_or_die_keep_their_model, stop_commands),
        cmocka_unit_test_teardown(test_a_wrong_key_changes_nothing, stop_commands),
        cmocka_unit_test_teardown(test_firmware, stop_commands),
        cmocka_unit_test(test_provision),
        cmocka_unit_test(test_version_1_of_the_key_file),
    };
    return cmocka_run_group_tests_name("fleet", tests, save_inputs, NULL);
}
