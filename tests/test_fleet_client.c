// The client against a stand-in for the authors' firmware, written from their interface alone, and
// against bricks that misbehave.
#include "support/application.h"
#include "support/support.h"

#include "base/numbers.h"
#include "fleet/survey.h"
#include "os/http_server.h"
#include <bricks/fleet.h>
#include <mbedtls/md.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { BRICKS = 10, FIRST_ID = 1000 };

typedef enum { SOUND, HANGS, FLAKY, REDIRECTS, BABBLES, FLOODS } manner;

typedef struct {
    int port;
    manner manner;
    int requests, signed_requests;
    bool failed, damage, surveying, updated;
    int damage_class;
} mock;

static struct {
    bk_http_server *server;
    pthread_t thread;
    atomic_bool stopping;
    mock bricks[BRICKS + 1]; // the last is a decoy, at which no request should arrive
    char location[64];
    const char *headers[3];
    bool gathers; // answers no upload until every sound brick has one
    bk_http_request *uploads[BRICKS];
    int upload_count;
    bk_fleet *fleet;
} lab;

static void reply_json(bk_http_request *request, json_t *object) {
    char *text = json_dumps(object, 0);
    bk_http_reply_text(request, 200, text);
    free(text);
    json_decref(object);
}

// A row along y: each brick has the next on its east face.
static json_t *morphology(int index) {
    const char *names[] = {"WEST", "EAST", "NORTH", "SOUTH", "FRONT", "BACK"};
    int64_t heard[6] = {index ? FIRST_ID + index - 1 : 0,
                        index + 1 < BRICKS ? FIRST_ID + index + 1 : 0};
    json_t *object = json_pack("{si}", "MyID", FIRST_ID + index);
    for (int i = 0; i < 6 * 8; i++) {
        char key[16];
        snprintf(key, sizeof key, "%s%d", names[i / 8], i % 8);
        json_object_set_new(object, key, json_integer(heard[i / 8] >> 8 * (i % 8) & 0xff));
    }
    return object;
}

static bool is_sound_form(const bk_http_request *request) {
    uint8_t image[APPLICATION_SIZE];
    uint8_t md5[16];
    make_application(image);
    mbedtls_md(mbedtls_md_info_from_type(MBEDTLS_MD_MD5), image, sizeof image, md5);
    char field[64] = "name=\"MD5\"\r\n\r\n";
    for (int i = 0; i < 16; i++) {
        sprintf(field + strlen(field), "%02x", md5[i]);
    }
    const char *text = (const char *)request->body;
    const char *sum = strstr(text, field);
    const char *file = sum ? strstr(sum, "name=\"firmware\"; filename=") : NULL;
    const char *boundary = strstr(bk_http_header(request, "Content-Type"), "boundary=") + 9;
    char closing[96];
    snprintf(closing, sizeof closing, "\r\n--%s--\r\n", boundary);
    const char *data = file ? strstr(file, "\r\n\r\n") + 4 : NULL;
    return data && data + sizeof image + strlen(closing) == text + request->size &&
           memcmp(data, image, sizeof image) == 0 && strcmp(data + sizeof image, closing) == 0;
}

static void take_upload(mock *brick, bk_http_request *request) {
    brick->updated = is_sound_form(request);
    lab.uploads[lab.upload_count++] = request;
    int sound = 0;
    for (int i = 0; i < BRICKS; i++) {
        sound += lab.bricks[i].manner == SOUND;
    }
    if (!lab.gathers || lab.upload_count == sound) {
        while (lab.upload_count) {
            bk_http_reply_text(lab.uploads[--lab.upload_count], 200, "OK");
        }
    }
}

static bool take_order(mock *brick, const char *line, const json_t *body) {
    const json_t *listed = json_array_get(json_object_get(body, "macs"), 0);
    if (strcmp(line, "POST /mac_search") == 0) {
        brick->failed |= json_integer_value(listed) == FIRST_ID + (brick - lab.bricks);
    } else if (strcmp(line, "POST /damage_mode") == 0) {
        brick->damage = true;
        brick->damage_class = (int)json_integer_value(json_object_get(body, "damage_class"));
    } else if (strcmp(line, "GET /clear_fail") == 0) {
        brick->failed = false;
    } else if (strcmp(line, "GET /clear_damage") == 0) {
        brick->damage = false;
    } else if (strcmp(line, "GET /clear_get_neighbors") == 0) {
        brick->surveying = false;
    } else {
        return false;
    }
    return true;
}

static void handle(void *context, bk_http_request *request) {
    (void)context;
    int index = 0;
    while (lab.bricks[index].port != request->port) {
        index++;
    }
    mock *brick = &lab.bricks[index];
    brick->requests++;
    brick->signed_requests += bk_http_header(request, "Authorization") != NULL;
    char line[64];
    snprintf(line, sizeof line, "%s %s", request->method, request->path);
    json_t *body = json_loads((const char *)request->body, 0, NULL);
    static const char flood[1 << 16];
    if (brick->manner == HANGS) {
        // It is answered when the server stops.
    } else if (brick->manner == FLAKY && brick->requests <= 2) {
        bk_http_drop(request);
    } else if (brick->manner == REDIRECTS || brick->manner == BABBLES) {
        bk_http_reply_text(request, brick->manner == BABBLES ? 200 : 307, "<p>\033[2Jhello");
    } else if (brick->manner == FLOODS) {
        bk_http_reply(request, 200, "text/plain", flood, sizeof flood);
    } else if (strcmp(line, "GET /state_guess") == 0) {
        reply_json(request,
                   json_pack("{si si si sb ss sb si}", "macId", FIRST_ID + index, "state_guess", 5,
                             "update_num", 90, "fail_state", brick->failed, "firmware", "4.94",
                             "damage_mode", brick->damage, "damage_class", brick->damage_class));
    } else if (strcmp(line, "GET /morphology") == 0) {
        reply_json(request, morphology(index));
    } else if (strcmp(line, "POST /update") == 0) {
        take_upload(brick, request);
    } else {
        bk_http_reply_text(request, take_order(brick, line, body) ? 200 : 404, "");
    }
    json_decref(body);
}

static void *serve(void *context) {
    while (!lab.stopping) {
        bk_http_poll(lab.server, 0.02);
    }
    return context;
}

static int open_lab(void **state) {
    (void)state;
    memset(&lab, 0, sizeof lab);
    bk_http_options options = bk_http_defaults(handle, NULL);
    options.headers = lab.headers;
    options.most_seconds = 3600;
    assert_ok(bk_http_create(&options, &lab.server, &test_error));
    for (int i = 0; i <= BRICKS; i++) {
        assert_ok(bk_http_listen(lab.server, NULL, &lab.bricks[i].port, &test_error));
    }
    snprintf(lab.location, sizeof lab.location, "http://127.0.0.1:%d/", lab.bricks[BRICKS].port);
    lab.headers[0] = "Location";
    lab.headers[1] = lab.location;
    setenv("http_proxy", lab.location, 1);
    setenv("ALL_PROXY", lab.location, 1);
    setenv("no_proxy", "", 1);
    setenv("NO_PROXY", "", 1);
    return 0;
}

static const bk_fleet_brick *begin(bk_fleet_options options) {
    bool made;
    options.key = scratch_path("fleet.key");
    assert_ok(bk_fleet_make_key(options.key, &made, &test_error));
    assert_ok(bk_fleet_create(&options, &lab.fleet, &test_error));
    for (int i = 0; i < BRICKS; i++) {
        char address[32];
        snprintf(address, sizeof address, "127.0.0.1:%d", lab.bricks[i].port);
        assert_ok(bk_fleet_add(lab.fleet, address, FIRST_ID + i, &test_error));
    }
    assert_int_equal(pthread_create(&lab.thread, NULL, serve, NULL), 0);
    return bk_fleet_bricks(lab.fleet);
}

static int close_lab(void **state) {
    (void)state;
    lab.stopping = true;
    pthread_join(lab.thread, NULL);
    bk_http_free(lab.server);
    bk_fleet_free(lab.fleet);
    int strays = lab.bricks[BRICKS].requests;
    for (int i = 0; i < BRICKS; i++) {
        strays += lab.bricks[i].signed_requests;
    }
    return strays;
}

static void test_their_modes_and_survey(void **state) {
    (void)state;
    lab.bricks[2].surveying = true;
    bk_fleet_options options = bk_fleet_defaults();
    options.parallel = 3;
    const bk_fleet_brick *bricks = begin(options);
    bool written;
    const char *path = scratch_path("wiring.csv");
    assert_ok(bk_fleet_survey(lab.fleet, 2, 0, path, &written, &test_error));
    assert_false(lab.bricks[2].surveying);
    bk_survey survey;
    assert_ok(bk_survey_load(path, &survey, &test_error));
    assert_int_equal(survey.count, BRICKS);
    assert_memory_equal(survey.rows[4].heard, ((int64_t[6]){0, 0, FIRST_ID + 3, FIRST_ID + 5}),
                        sizeof survey.rows[4].heard);
    free(survey.rows);

    assert_ok(bk_fleet_set_modes(lab.fleet, &(bk_fleet_modes){BK_FLEET_DAMAGE, 4, 0.35}, NULL));
    assert_int_equal(bk_fleet_failures(lab.fleet), 0);
    int failed = 0;
    for (int i = 0; i < BRICKS; i++) {
        failed += lab.bricks[i].failed;
        assert_int_equal(lab.bricks[i].damage_class, 4);
        assert_int_equal(bricks[i].mode, lab.bricks[i].failed ? BK_FLEET_FAILED : BK_FLEET_DAMAGE);
    }
    assert_int_equal(failed, 3);
    assert_ok(bk_fleet_set_modes(lab.fleet, &(bk_fleet_modes){0}, &test_error));
    for (int i = 0; i < BRICKS; i++) {
        assert_false(lab.bricks[i].failed || lab.bricks[i].damage);
    }
    assert_string_equal(bricks[0].firmware, "4.94");
    assert_int_equal(bricks[0].guess, 5);

    int64_t run;
    assert_ok(bk_fleet_start_run(lab.fleet, &(bk_fleet_run){1}, &run, &test_error));
    assert_contains(bricks[0].problem, "runs at power-up");
    bk_model *model = random_model(1, 20, 7, false);
    assert_ok(bk_fleet_push_model(lab.fleet, model, &test_error));
    assert_contains(bricks[0].problem, "push firmware");
    bk_model_free(model);
}

// The brick that hangs is let go only once all others are done, and those are answered only once
// all have their upload. So this ends only if nobody waits for anybody.
static void release_when_others_are_done(void *context, int done, int failed, int total) {
    (void)context, (void)failed;
    if (done == total - 1) {
        lab.stopping = true;
        pthread_join(lab.thread, NULL);
        bk_http_free(lab.server);
        lab.server = NULL;
        pthread_create(&lab.thread, NULL, serve, NULL); // for close_lab to join
    }
}

static void test_uploads_go_side_by_side(void **state) {
    (void)state;
    lab.gathers = true;
    lab.bricks[0].manner = HANGS;
    const bk_fleet_brick *bricks = begin((bk_fleet_options){
        .parallel = BRICKS, .timeout = 60, .progress = release_when_others_are_done});
    uint8_t image[APPLICATION_SIZE];
    make_application(image);
    const char *path = scratch_file("firmware.bin", image, sizeof image);
    assert_ok(bk_fleet_push_firmware(lab.fleet, path, true, &test_error));
    assert_contains(bricks[0].problem, "503");
    assert_int_equal(bk_fleet_failures(lab.fleet), 1);
    for (int i = 1; i < BRICKS; i++) {
        assert_true(lab.bricks[i].updated);
    }
}

static void test_each_failure_has_its_reason(void **state) {
    (void)state;
    for (manner m = FLAKY; m <= FLOODS; m++) {
        lab.bricks[m].manner = m;
    }
    begin(bk_fleet_defaults());
    char address[32];
    snprintf(address, sizeof address, "localhost:%d", lab.bricks[0].port);
    assert_ok(bk_fleet_add(lab.fleet, address, 77, &test_error));
    assert_ok(bk_fleet_status(lab.fleet, &test_error));
    const bk_fleet_brick *bricks = bk_fleet_bricks(lab.fleet);
    assert_string_equal(bricks[FLAKY].problem, "");
    assert_int_equal(bricks[FLAKY].retries, 2);
    assert_string_equal(bricks[REDIRECTS].problem, "/state_guess: 307 <p>?[2Jhello");
    assert_contains(bricks[BABBLES].problem, "not a brick");
    assert_contains(bricks[FLOODS].problem, "too long");
    assert_contains(bricks[BRICKS].problem, "another brick answers there, 1000");
    assert_int_equal(bk_fleet_failures(lab.fleet), 4);
}

static void test_an_id_is_not_taken_for_a_title(void **state) {
    (void)state;
    begin(bk_fleet_defaults());
    bk_fleet_modes modes = {.failing = scratch_text("ids.txt", "id 102233729754984\n1001\n")};
    assert_fails(bk_fleet_set_modes(lab.fleet, &modes, &test_error), "ids.txt: line 1: 'id 1022");
    modes.failing = scratch_text("ids.txt", "Trial 2 of 20250109\n1001\n");
    assert_ok(bk_fleet_set_modes(lab.fleet, &modes, &test_error));
    assert_true(lab.bricks[1].failed);
}

static void test_a_brick_listed_twice_counts_once(void **state) {
    (void)state;
    begin(bk_fleet_defaults());
    char address[32];
    snprintf(address, sizeof address, "localhost:%d", lab.bricks[0].port);
    assert_ok(bk_fleet_add(lab.fleet, address, 0, &test_error));
    assert_ok(bk_fleet_set_modes(lab.fleet, &(bk_fleet_modes){.faults = 0.095}, &test_error));
    assert_contains(bk_fleet_bricks(lab.fleet)[BRICKS].problem, "the same brick answers at 127.");
    assert_int_equal(bk_fleet_failures(lab.fleet), 1);
    for (int i = 0; i < BRICKS; i++) { // that share of eleven would be one
        assert_false(lab.bricks[i].failed);
    }
}

// Nothing is sent to these.
static bk_status read_list(const char *text, char *addresses) {
    bk_fleet_options options = bk_fleet_defaults();
    bk_fleet *fleet;
    assert_ok(bk_fleet_create(&options, &fleet, &test_error));
    bk_status status = bk_fleet_add_list(fleet, scratch_text("list.txt", text), &test_error);
    for (int i = 0; i < bk_fleet_count(fleet); i++) {
        addresses += sprintf(addresses, "%s ", bk_fleet_bricks(fleet)[i].address);
    }
    bk_fleet_free(fleet);
    return status;
}

static void test_lists_as_people_keep_them(void **state) {
    (void)state;
    const char *same[] = {
        "127.0.0.5\nbrick.test:81\n[::1]\n",
        "\xef\xbb\xbfIP address;\r\n\"127.0.0.5\";\r\n;\r\nBrick.TEST:81;\r\n[::1]:80",
        "Table 2:\r\r# top\rhttp://127.0.0.5/ # leg\r\tbrick.test:81\r127.0.0.5:80\r[::1]",
    };
    char addresses[256];
    for (int i = 0; i < BK_LENGTH(same); i++) {
        assert_ok(read_list(same[i], addresses));
        assert_string_equal(addresses, "127.0.0.5:80 brick.test:81 [::1]:80 ");
    }
    const char *bad[] = {
        "127.0.0.256",     "127.1",        "0x7f.1",       "127.0.0.0/24",       "127.0.0.1-9",
        "127.0.0.1:0",     "a.test:65536", "127.0.0.1,81", "https://a.test",     "a.test/x",
        "u:secret@a.test", "brick7",       "[::1",         "127.0.0.1 127.0.0.2"};
    for (int i = 0; i < BK_LENGTH(bad); i++) {
        char text[64];
        snprintf(text, sizeof text, "\r\n%s\r\n", bad[i]);
        assert_fails(read_list(text, addresses), "list.txt: line 2: '");
        assert_null(strstr(test_error.message, "secret"));
    }
    assert_fails(read_list("address\n", addresses), "lists no address");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(test_their_modes_and_survey, open_lab, close_lab),
        cmocka_unit_test_setup_teardown(test_uploads_go_side_by_side, open_lab, close_lab),
        cmocka_unit_test_setup_teardown(test_each_failure_has_its_reason, open_lab, close_lab),
        cmocka_unit_test_setup_teardown(test_a_brick_listed_twice_counts_once, open_lab, close_lab),
        cmocka_unit_test_setup_teardown(test_an_id_is_not_taken_for_a_title, open_lab, close_lab),
        cmocka_unit_test(test_lists_as_people_keep_them),
    };
    return cmocka_run_group_tests_name("fleet_client", tests, NULL, NULL);
}
