// A brick's HTTP interface, without sockets.
#include "support/application.h"
#include "support/support.h"

#include "base/numbers.h"
#include "base/random.h"
#include "brick/command_text.h"
#include "flash/emulated.h"
#include "flash/pack.h"
#include "fleet/crypto.h"
#include "fleet/serve/board.h"
#include <stdlib.h>
#include <string.h>

#define FIRST_ID 52777198118760
#define FAIL_JSON "{\"mode\": 1, \"damage_class\": 0}"
#define FORM_TYPE "multipart/form-data; boundary=\"edge\""

typedef struct {
    bk_emulated_flash flash;
    bk_store store;
    bk_brick core;
    bk_board board;
} unit;

static struct {
    unit units[2];
    uint8_t key[BK_FLEET_KEY_SIZE];
    mbedtls_md_context_t digest;
    bk_crypto crypto;
    bk_time now;
    bk_bytes models[2]; // bricks start with the first
    bk_random random;
} bench;
static unit *const one = &bench.units[0];
static unit *const other = &bench.units[1];

static void boot(unit *u) {
    bk_store_open(&u->store, bk_emulated_flash_port(&u->flash));
    bk_brick_setup setup = {FIRST_ID + (uint64_t)(u - one), &u->store, .idle = true};
    bk_brick_boot(&u->core, &setup, bench.now);
    bk_board_boot(&u->board, &u->core, &bench.crypto);
}

static int set_up(void **state) {
    (void)state;
    memset(&bench, 0, sizeof bench);
    bk_provision provision = {.network = "lab", .collector = "http://127.0.0.1:1"};
    for (int i = 0; i < BK_FLEET_KEY_SIZE; i++) {
        bench.key[i] = provision.key[i] = (uint8_t)i;
    }
    assert_true(bk_crypto_mbedtls(&bench.digest, &bench.crypto));
    for (int i = 0; i < 2; i++) {
        bk_model *model = random_model((uint64_t)i, 20, 7, false);
        assert_ok(bk_pack_model(model, &bench.models[i], NULL, &test_error));
        bk_model_free(model);
        unit *u = &bench.units[i];
        boot(u);
        assert_false(bk_store_put(&u->store, BK_ITEM_PROVISION, &provision, sizeof provision));
        assert_false(bk_store_put(&u->store, BK_ITEM_CLASSIFIER, bench.models[0].data,
                                  bench.models[0].size));
        boot(u);
    }
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        bk_emulated_flash_release(&bench.units[i].flash);
        free(bench.models[i].data);
    }
    mbedtls_md_free(&bench.digest);
    return 0;
}

typedef struct {
    bk_request_head head;
    const uint8_t *body;
    size_t arriving; // of the body's bytes
    char authorization[BK_AUTHORIZATION_ROOM];
} request;

// The body comes in pieces of random sizes.
static bk_answer deliver(unit *u, const request *r) {
    bk_request_head head = r->head;
    head.authorization = r->authorization;
    bool wanted = bk_service_begin(&u->board.service, &head, bench.now);
    for (size_t at = 0, piece; wanted && at < r->arriving; at += piece) {
        int most = bk_min((int)(r->arriving - at), at < 512 ? 9 : 1460);
        piece = (size_t)bk_random_int(&bench.random, 1, most);
        wanted = bk_service_feed(&u->board.service, r->body + at, piece);
    }
    return bk_service_finish(&u->board.service, bench.now);
}

static json_t *ask(unit *u, const char *path) {
    bk_answer answer = deliver(u, &(request){{"GET", path}});
    assert_string_equal(answer.status, "200 OK");
    assert_string_equal(answer.type, "application/json");
    json_t *object = json_loads(answer.text, JSON_REJECT_DUPLICATES, NULL);
    assert_non_null(object);
    return object;
}

static int64_t state_field(unit *u, const char *name) {
    json_t *state = ask(u, "/state_guess");
    const json_t *value = json_object_get(state, name);
    assert_true(json_is_integer(value) || json_is_boolean(value));
    int64_t number = json_is_true(value) + json_integer_value(value);
    json_decref(state);
    return number;
}

static request sign_with(const uint8_t *key, unit *u, const char *method, const char *path,
                         const void *body, size_t size) {
    request r = {{method, path, NULL, FORM_TYPE, size}, body, size};
    bk_claim claim = {u->core.id, method, path, (uint32_t)size};
    json_t *state = ask(u, "/state_guess");
    assert_non_null(bk_after_hex(json_string_value(json_object_get(state, "challenge")),
                                 claim.challenge, BK_CHALLENGE_SIZE));
    json_decref(state);
    mbedtls_md(mbedtls_md_info_from_type(MBEDTLS_MD_SHA256), body, size, claim.digest);
    assert_true(bk_claim_sign(&claim, &bench.crypto, key, r.authorization));
    return r;
}

static request sign_text(const char *method, const char *path, const char *body) {
    return sign_with(bench.key, one, method, path, body, strlen(body));
}

static int order(const char *method, const char *path, const char *body) {
    request r = sign_text(method, path, body);
    return deliver(one, &r).code;
}

static void assert_writes_nothing(unit *u, const request *r, int code) {
    int64_t writes = u->flash.writes;
    uint32_t mode = u->core.mode;
    assert_int_equal(deliver(u, r).code, code);
    assert_int_equal(u->flash.writes, writes);
    assert_int_equal(u->core.mode, mode);
    assert_int_equal(u->core.activity, BK_IDLE);
}

static void test_questions_have_the_authors_fields(void **state) {
    (void)state;
    assert_int_equal(state_field(one, "macId"), FIRST_ID);
    assert_int_equal(state_field(one, "mac0"), 0x68);
    assert_int_equal(state_field(one, "mac5"), 0x30);
    assert_int_equal(state_field(one, "state_guess"), 255);
    const char *zeros[] = {"mac7", "update_num", "fail_state", "damage_mode", "damage_class"};
    for (int i = 0; i < BK_LENGTH(zeros); i++) {
        assert_int_equal(state_field(one, zeros[i]), 0);
    }
    one->board.service.firmware = "a\"\\\n\xff";
    json_t *answer = ask(one, "/state_guess?nocache=1");
    assert_string_equal(json_string_value(json_object_get(answer, "firmware")), "a????");
    json_decref(answer);

    const char *keys[] = {"NORTH1", "SOUTH1", "WEST1", "EAST1", "FRONT1", "BACK1"};
    for (int face = 0; face < BK_FACES; face++) {
        one->core.neighbours[face] = (uint64_t)(face + 1) << 8;
    }
    answer = ask(one, "/morphology");
    assert_int_equal(json_object_size(answer), 1 + 7 * 8);
    assert_int_equal(json_integer_value(json_object_get(answer, "MyID")), FIRST_ID);
    for (int face = 0; face < BK_FACES; face++) {
        assert_int_equal(json_integer_value(json_object_get(answer, keys[face])), face + 1);
    }
    json_decref(answer);
    assert_writes_nothing(one, &(request){{"GET", "/state_guesses"}}, 404);
    assert_writes_nothing(one, &(request){{"POST", "/state_guess"}}, 405);
}

static void test_orders_change_the_mode(void **state) {
    (void)state;
    assert_int_equal(order("POST", "/mac_search", "{\"macs\": [1, 2]}"), 200);
    assert_false(state_field(one, "fail_state"));
    assert_int_equal(order("POST", "/mac_search", "{\"macs\": [1, 52777198118760]}"), 200);
    boot(one);
    assert_true(state_field(one, "fail_state"));
    assert_int_equal(order("POST", "/survey", ""), 200);
    assert_int_equal(one->core.activity, BK_SURVEYING);
    assert_int_equal(order("GET", "/clear_get_neighbors", ""), 200);
    assert_int_equal(one->core.mode, BK_MODE_FAILED);
    assert_int_equal(order("GET", "/clear_fail", ""), 200);
    assert_int_equal(one->core.mode, 0);

    const char *blueprint_mode = "{\"mode\": 12, \"damage_class\": 0}";
    assert_int_equal(order("POST", "/damage_mode", "{\"damage_class\": 0}"), 422);
    assert_int_equal(order("POST", "/mode", blueprint_mode), 422);
    bk_shape *shape = random_shape(1, 20);
    bk_bytes image;
    assert_ok(bk_pack_blueprint(shape, &image, &test_error));
    request upload = sign_with(bench.key, one, "POST", "/blueprint", image.data, image.size);
    assert_int_equal(deliver(one, &upload).code, 200);
    free(image.data);
    bk_shape_free(shape);
    assert_int_equal(order("POST", "/mode", blueprint_mode), 200);
    assert_true(state_field(one, "damage_mode"));
    assert_int_equal(order("GET", "/clear_damage", ""), 200);
    assert_int_equal(one->core.mode, 0);

    const char *bad[] = {"",
                         "[]",
                         "{\"mode\": 1}",
                         "{\"mode\": 2, \"damage_class\": 0}",
                         "{\"mode\": 1, \"damage_class\": -1}",
                         "{\"mode\": 1.5, \"damage_class\": 0}",
                         "{\"mode\": 4294967297, \"damage_class\": 0}"};
    for (int i = 0; i < BK_LENGTH(bad); i++) {
        request r = sign_text("POST", "/mode", bad[i]);
        assert_writes_nothing(one, &r, 400);
    }
}

static void test_a_run_starts_once_and_spares_an_unposted_log(void **state) {
    (void)state;
    const char *first = "{\"run\": 7, \"delay_ms\": 5, \"length_ms\": 1}";
    assert_int_equal(order("POST", "/run", first), 200);
    assert_int_equal(state_field(one, "run"), 7);
    assert_true(state_field(one, "running"));
    bench.now += 5000;
    static bk_scratch scratch;
    for (; one->core.activity != BK_IDLE; bench.now += 1000) {
        if (bk_brick_poll(&one->core, bench.now).compute) {
            bk_brick_compute(&one->core, &scratch);
            bk_brick_computed(&one->core, bench.now);
        }
    }
    assert_true(state_field(one, "unposted"));
    assert_int_equal(order("POST", "/run", first), 200);
    assert_int_equal(order("POST", "/run", "{\"run\": 8, \"delay_ms\": 5, \"length_ms\": 1}"), 422);
    assert_false(state_field(one, "running"));
    assert_int_equal(
        order("POST", "/run", "{\"run\": 8, \"delay_ms\": 5, \"length_ms\": 1, \"discard\": 1}"),
        200);
    assert_true(state_field(one, "running"));
}

// Python's hmac and hashlib gave this from the description in docs/http.md.
static void test_version_1_of_the_signature(void **state) {
    (void)state;
    request r = {{"POST", "/mode", .length = strlen(FAIL_JSON)},
                 (const uint8_t *)FAIL_JSON,
                 strlen(FAIL_JSON),
                 "Bricks-1 101112131415161718191a1b1c1d1e1f."
                 "340eb0cd7e5b6d81ed70ee0da08da629d4f7087924004a36d75ff561d0f1e536."
                 "c8efe83079f631a3c6d516ac2f969095e5d937f41496c67c0ec7cdd7c1c0e646"};
    one->board.service.guard.open = true;
    memcpy(one->board.service.guard.challenge, bench.key + 16, BK_CHALLENGE_SIZE);
    assert_int_equal(deliver(one, &r).code, 200);
    assert_int_equal(one->core.mode, BK_MODE_FAILED);
}

static void test_no_change_without_the_key(void **state) {
    (void)state;
    const char *paths[] = {"/clear_fail", "/clear_damage", "/clear_get_neighbors",
                           "/mac_search", "/damage_mode",  "/update",
                           "/mode",       "/survey",       "/run",
                           "/model",      "/repair_model", "/blueprint"};
    uint8_t wrong[BK_FLEET_KEY_SIZE];
    memcpy(wrong, bench.key, sizeof wrong);
    wrong[BK_FLEET_KEY_SIZE - 1] ^= 1;
    assert_int_equal(order("POST", "/mode", FAIL_JSON), 200);
    for (int i = 0; i < BK_LENGTH(paths); i++) {
        request r = sign_with(wrong, one, i < 3 ? "GET" : "POST", paths[i], "{}", 2);
        assert_writes_nothing(one, &r, 403);
        *r.authorization = 0;
        assert_writes_nothing(one, &r, 403);
    }
    // Nor may strangers use up the challenge of a request that is on its way.
    request good = sign_text("GET", "/clear_fail", "");
    for (size_t i = 0; good.authorization[i]; i++) {
        request changed = good;
        changed.authorization[i] = good.authorization[i] == '0' ? '1' : '0';
        assert_writes_nothing(one, &changed, 403);
        changed.authorization[i] = 0;
        assert_writes_nothing(one, &changed, 403);
    }
    assert_int_equal(deliver(one, &good).code, 200);

    // A brick that was never provisioned has no key, not a key of zeros.
    bk_emulated_flash_release(&other->flash);
    boot(other);
    request r = sign_with((uint8_t[BK_FLEET_KEY_SIZE]){0}, other, "POST", "/survey", "", 0);
    assert_writes_nothing(other, &r, 403);
}

static void test_a_request_serves_once_and_for_nothing_else(void **state) {
    (void)state;
    request r = sign_text("POST", "/mode", FAIL_JSON);
    other->board.service.guard = one->board.service.guard; // as if by the worst of luck
    assert_writes_nothing(other, &r, 403);
    request rerouted = r;
    rerouted.head.path = "/survey";
    assert_writes_nothing(one, &rerouted, 403);

    assert_int_equal(deliver(one, &r).code, 200);
    assert_writes_nothing(one, &r, 409);
    assert_int_equal(order("GET", "/clear_fail", ""), 200);
    for (int boots = 0; boots < 2; boots++) {
        assert_writes_nothing(one, &r, 409);
        json_decref(ask(one, "/state_guess"));
        assert_writes_nothing(one, &r, 409);
        boot(one);
    }

    r = sign_text("POST", "/mode", FAIL_JSON);
    boot(one);
    assert_writes_nothing(one, &r, 409);
    r = sign_text("POST", "/mode", FAIL_JSON);
    bench.now += (bk_time)(2 * BK_CHALLENGE_MS + 1) * 1000;
    assert_writes_nothing(one, &r, 409);
    r = sign_text("POST", "/mode", "{\"mode\": 0, \"damage_class\": 0}");
    r.body = (const uint8_t *)FAIL_JSON;
    assert_writes_nothing(one, &r, 403);
}

static void assert_keeps_model(const request *r, int code) {
    int64_t tag = state_field(one, "model");
    assert_int_equal(deliver(one, r).code, code);
    assert_int_equal(one->core.program.image.tag, tag);
    boot(one);
    assert_int_equal(state_field(one, "model"), tag);
}

static void test_only_a_whole_image_is_taken(void **state) {
    (void)state;
    bk_bytes image = bench.models[1];
    const size_t cuts[] = {0, 1, 40, 4064, image.size / 2, image.size - 1};
    for (int i = 0; i < BK_LENGTH(cuts); i++) {
        request r = sign_with(bench.key, one, "POST", "/model", image.data, image.size);
        r.arriving = cuts[i];
        assert_keeps_model(&r, 400);
        r = sign_with(bench.key, one, "POST", "/model", image.data, cuts[i]);
        assert_keeps_model(&r, 400);
    }
    request r = sign_with(bench.key, one, "POST", "/model", bench.models[0].data, image.size);
    r.body = image.data; // sound, but not the one that was signed
    assert_keeps_model(&r, 403);
    r = sign_with(bench.key, one, "POST", "/model", image.data, image.size - 1);
    r.arriving++;
    assert_keeps_model(&r, 413);
    r = sign_with(bench.key, one, "POST", "/blueprint", image.data, 4000);
    assert_keeps_model(&r, 400);

    int64_t old = state_field(one, "model");
    r = sign_with(bench.key, one, "POST", "/model", image.data, image.size);
    assert_int_equal(deliver(one, &r).code, 200);
    assert_int_not_equal(state_field(one, "model"), old);
    assert_int_equal(one->core.program.image.tag, state_field(one, "model"));
}

static void test_an_oversized_body_is_refused_unread(void **state) {
    (void)state;
    const char *paths[] = {"/mode", "/model", "/update"};
    size_t most[] = {BK_SERVICE_LONGEST_JSON, bk_store_capacity(BK_ITEM_CLASSIFIER),
                     BK_SERVICE_LONGEST_UPDATE};
    char *body = malloc(BK_SERVICE_LONGEST_UPDATE + 1);
    memset(body, ' ', BK_SERVICE_LONGEST_UPDATE + 1);
    memcpy(body, FAIL_JSON " ", sizeof FAIL_JSON);
    for (int i = 0; i < BK_LENGTH(paths); i++) {
        request r = sign_with(bench.key, one, "POST", paths[i], body, most[i] + 1);
        assert_writes_nothing(one, &r, 413);
    }
    request r = sign_with(bench.key, one, "POST", "/mode", body, most[0]);
    assert_int_equal(deliver(one, &r).code, 200);
    free(body);
}

static bk_answer update(const uint8_t *image, int size, const char *closing, size_t lost) {
    static char body[APPLICATION_SIZE + 256];
    int at = sprintf(body,
                     "--edge\r\nContent-Disposition: form-data; name=\"MD5\"\r\n\r\n%032d\r\n"
                     "--edge\r\nContent-Disposition: form-data; name=\"firmware\"\r\n\r\n",
                     0);
    memcpy(body + at, image, (size_t)size);
    at += size + sprintf(body + at + size, "%s", closing);
    request r = sign_with(bench.key, one, "POST", "/update", body, (size_t)at);
    r.arriving -= lost;
    bk_answer answer = deliver(one, &r);
    assert_null(one->board.update);
    assert_int_equal(answer.reboot, answer.code == 200);
    assert_string_equal(one->board.version, answer.code == 200 ? "v2" : "");
    return answer;
}

static void test_only_whole_firmware_is_taken(void **state) {
    (void)state;
    const char *closing = "\r\n--edge--\r\n";
    uint8_t image[APPLICATION_SIZE];
    make_application(image);
    for (int cut = 1; cut <= APPLICATION_SIZE; cut += 1 + cut / 4) {
        assert_int_equal(update(image, APPLICATION_SIZE - cut, closing, 0).code, 400);
        assert_int_equal(update(image, APPLICATION_SIZE, closing, (size_t)cut).code, 400);
        image[cut - 1] ^= 4;
        assert_int_equal(update(image, APPLICATION_SIZE, closing, 0).code, 400);
        image[cut - 1] ^= 4;
    }
    assert_int_equal(update(image, 0, closing, 0).code, 400);
    assert_int_equal(update(image, APPLICATION_SIZE, "\r\n--egde--\r\n", 0).code, 400);
    assert_string_equal(update(image, APPLICATION_SIZE, closing, 0).text, "OK");
}

int main(void) {
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        TEST(test_questions_have_the_authors_fields),
        TEST(test_orders_change_the_mode),
        TEST(test_a_run_starts_once_and_spares_an_unposted_log),
        TEST(test_version_1_of_the_signature),
        TEST(test_no_change_without_the_key),
        TEST(test_a_request_serves_once_and_for_nothing_else),
        TEST(test_only_a_whole_image_is_taken),
        TEST(test_an_oversized_body_is_refused_unread),
        TEST(test_only_whole_firmware_is_taken),
    };
    return cmocka_run_group_tests_name("brick_http", tests, NULL, NULL);
}
