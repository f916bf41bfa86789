// One core, driven by hand.
#include "support/support.h"

#include "base/random.h"
#include "brick/brick.h"
#include "flash/emulated.h"
#include "flash/pack.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ID = 77, WEST = 2, MS = 1000, SECOND = 1000 * MS, LOG_BYTES = 16384 };

static bk_bytes images[2]; // by link

static struct {
    bk_emulated_flash flash;
    bk_store store;
    bk_brick brick;
    bk_time now;
    bk_actions todo;
    int sent;
    bk_frame out; // the last
    uint32_t log[LOG_BYTES / 4];
} rig;

static void boot(bool idle) {
    bk_store_open(&rig.store, bk_emulated_flash_port(&rig.flash));
    bk_brick_setup setup = {ID, &rig.store, rig.log, sizeof rig.log, idle};
    bk_brick_boot(&rig.brick, &setup, rig.now);
}

static void unpack(bk_wire_link link, bool idle) {
    bk_emulated_flash_release(&rig.flash);
    memset(&rig, 0, sizeof rig);
    bk_store_open(&rig.store, bk_emulated_flash_port(&rig.flash));
    assert_int_equal(
        bk_store_put(&rig.store, BK_ITEM_CLASSIFIER, images[link].data, images[link].size), 0);
    boot(idle);
}

// A port's loop, in which an update takes a millisecond.
static void run_until(bk_time end) {
    static bk_scratch scratch;
    for (;;) {
        rig.todo = bk_brick_poll(&rig.brick, rig.now);
        if (rig.todo.send) {
            rig.out = *rig.todo.send;
            rig.sent++;
        }
        if (rig.todo.compute) {
            bk_brick_compute(&rig.brick, &scratch);
            bk_brick_computed(&rig.brick, rig.now += MS);
        } else if (rig.now >= end) {
            return;
        } else {
            assert_true(rig.todo.deadline > rig.now);
            rig.now = rig.todo.deadline < end ? rig.todo.deadline : end;
        }
    }
}

// Returns the number of the frame that it used on the west face.
static int update(void) {
    run_until(rig.now);
    for (uint32_t before = rig.brick.updates; rig.brick.updates == before;) {
        run_until(rig.todo.deadline);
    }
    return rig.brick.row.used[WEST];
}

static void hear(const bk_frame *frame) {
    bk_brick_hear(&rig.brick, WEST, frame, rig.now);
}

static void hear_packet(uint32_t other_tag, uint16_t sequence) {
    bk_packet packet = bk_frame_packet(&rig.out);
    packet.tag ^= other_tag;
    packet.sequence = sequence;
    bk_frame frame;
    bk_frame_of_packet(packet, &frame);
    hear(&frame);
}

static void hear_survey(uint64_t id) {
    bk_frame frame;
    bk_frame_of_survey(rig.brick.link, id, &frame);
    hear(&frame);
    run_until(rig.now + 100 * MS);
}

static void put_in_file(void *stream, const char *text, size_t size) {
    assert_true(size <= 64);
    fwrite(text, 1, size, stream);
}

static json_t *post(void) {
    FILE *file = fopen(scratch_path("post.json"), "w");
    bk_brick_write_post(&rig.brick, put_in_file, file);
    fclose(file);
    json_t *object = json_load_file(scratch_path("post.json"), JSON_REJECT_DUPLICATES, NULL);
    assert_non_null(object);
    return object;
}

static void the_core_fits_in_16_kb(void **state) {
    (void)state;
    assert_in_range(sizeof(bk_brick) + sizeof(bk_store) + sizeof(bk_scratch) +
                        BK_FACES * sizeof(bk_receiver) + sizeof(bk_train) + sizeof(bk_frame),
                    0, 12 * 1024); // the rest is for the stack
}

static void a_lost_frame_is_held_and_a_silent_face_empties(void **state) {
    (void)state;
    unpack(BK_WIRE_FAST, false);
    assert_int_equal(update(), BK_NO_FRAME);
    hear_packet(0, 7);
    hear_packet(0, 8);
    for (int i = 0; i < 4; i++) {
        assert_int_equal(update(), 8);
    }
    assert_int_equal(update(), BK_NO_FRAME);
    hear_packet(0, 9);
    for (int i = 0; i < 48; i++) {
        assert_int_equal(update(), 9);
        hear(&(bk_frame){0});
    }
    for (int i = 0; i < 300; i++) {
        assert_int_equal(update(), BK_NO_FRAME);
        hear(&(bk_frame){0});
    }
    assert_int_equal(bk_frame_packet(&rig.out).sequence, rig.brick.updates);
}

static void another_models_frames_are_never_used(void **state) {
    (void)state;
    unpack(BK_WIRE_FAST, false);
    update();
    hear_packet(0, 1);
    hear_packet(1U << 31, 2);
    assert_int_equal(update(), BK_NO_FRAME);
    rig.out.size--;
    hear_packet(0, 3);
    assert_int_equal(update(), BK_NO_FRAME);
    assert_true(rig.brick.frames_accepted == 1 && rig.brick.frames_rejected == 2);
}

static void the_papers_cycle_keeps_its_first_frame_and_holds_none(void **state) {
    (void)state;
    unpack(BK_WIRE_PAPER, false);
    run_until(3 * SECOND - 1);
    assert_true(rig.sent == 5 && !rig.brick.updates && rig.todo.link == BK_WIRE_PAPER);
    bk_frame first = rig.out;
    hear(&first);
    hear(&(bk_frame){BK_PAPER_BYTES});
    assert_memory_equal(&rig.brick.faces[WEST].message, first.bytes, BK_PAPER_BYTES);
    assert_int_equal(update(), 0);
    assert_int_equal(update(), BK_NO_FRAME);
    run_until(300 * SECOND);
    assert_true(rig.brick.log.rows == 90 && rig.todo.post && rig.todo.deadline == BK_NEVER);
    assert_int_equal(bk_log_at(&rig.brick.log, 89)->ms, 267001);
}

static void a_run_lasts_its_time_or_until_the_button(void **state) {
    (void)state;
    unpack(BK_WIRE_FAST, true);
    run_until(SECOND);
    assert_true(!rig.sent && rig.todo.radio && !rig.todo.post && rig.todo.led == BK_LED_OFF);
    assert_true(bk_brick_start_run(&rig.brick, (bk_run_order){42, 500, 2000}, rig.now));
    run_until(1499 * MS);
    assert_true(!rig.sent && rig.todo.radio);
    run_until(3490 * MS);
    assert_true(rig.sent && !rig.todo.radio && !rig.todo.post && rig.todo.led != BK_LED_OFF);
    run_until(3502 * MS);
    assert_true(rig.todo.radio && rig.todo.post);
    // Its last frame goes on for ten seconds.
    uint32_t updates = rig.brick.updates;
    run_until(13 * SECOND);
    assert_true(rig.todo.deadline != BK_NEVER && bk_frame_packet(&rig.out).sequence == updates);
    bk_brick_posted(&rig.brick);
    run_until(14 * SECOND);
    assert_true(rig.todo.deadline == BK_NEVER && !rig.todo.post && rig.brick.updates == updates);

    assert_true(bk_brick_start_run(&rig.brick, (bk_run_order){0, 0, BK_ENDLESS_MS}, rig.now));
    run_until(100 * SECOND);
    bk_brick_press(&rig.brick, rig.now);
    run_until(rig.now);
    assert_true(rig.todo.post && rig.brick.activity == BK_IDLE);
    assert_int_equal(rig.brick.log.rows, LOG_BYTES / bk_log_row_size(rig.brick.log.state_size));
    assert_true(rig.brick.updates > (uint32_t)rig.brick.log.rows);
}

static void a_survey_is_joined_kept_in_flash_and_left_for_good(void **state) {
    (void)state;
    for (bk_wire_link link = BK_WIRE_FAST; link <= BK_WIRE_PAPER; link++) {
        unpack(link, false);
        update();
        hear_survey(5);
        uint64_t id;
        assert_true(bk_frame_is_survey(link, &rig.out, &id) && id == ID);
        assert_true(rig.brick.neighbours[WEST] == 5 && rig.todo.radio && rig.todo.post);
        assert_false(bk_brick_start_run(&rig.brick, (bk_run_order){0}, rig.now));
        run_until(rig.now + 11 * SECOND);
        assert_int_equal(rig.brick.neighbours[WEST], 0);
        boot(false);
        hear_survey(6);
        assert_int_equal(rig.brick.neighbours[WEST], 6);
        bk_brick_press(&rig.brick, rig.now);
        for (int i = 0; i < 200; i++) {
            hear_survey(6);
        }
        assert_int_equal(rig.brick.activity, BK_IDLE);
        run_until(rig.now + 11 * SECOND);
        hear_survey(6);
        assert_int_equal(rig.brick.activity, BK_SURVEYING);
    }
}

static void a_failed_brick_is_red_and_silent_and_posts_zeros(void **state) {
    (void)state;
    unpack(BK_WIRE_PAPER, true);
    rig.flash.cut_at = rig.flash.writes + 1;
    assert_int_not_equal(bk_brick_set_mode(&rig.brick, BK_MODE_FAILED, 0, 0), BK_STORE_OK);
    assert_int_equal(rig.brick.mode, 0);
    rig.flash.cut_at = 0;
    assert_int_equal(bk_brick_set_mode(&rig.brick, BK_MODE_FAILED, 0, 0), BK_STORE_OK);
    boot(false);
    run_until(300 * SECOND);
    assert_true(!rig.sent && rig.todo.led == BK_LED_FAILED && rig.todo.post);
    json_t *object = post();
    json_t *rows = json_object_get(object, "cell_updates");
    assert_true(json_is_true(json_object_get(object, "fail_state")) && json_array_size(rows) == 90);
    for (int c = 0; c < 28; c++) {
        assert_true(json_number_value(json_array_get(json_array_get(rows, 89), c)) == 0);
    }
    json_decref(object);
}

static void a_mode_without_its_image_waits_for_one(void **state) {
    (void)state;
    unpack(BK_WIRE_PAPER, false);
    assert_int_equal(bk_brick_set_mode(&rig.brick, BK_MODE_DAMAGE | BK_MODE_BLUEPRINT, 0, 0), 0);
    boot(false);
    run_until(SECOND);
    assert_true(!rig.sent && rig.todo.led == BK_LED_NO_MODEL);
    bk_shape *pair = NULL;
    bk_bytes image;
    assert_ok(bk_shape_from_points((bk_point[]){{{0, 0, 0}}, {{0, 1, 0}}}, 2, &pair, &test_error));
    assert_ok(bk_pack_blueprint(pair, &image, &test_error));
    assert_int_equal(bk_store_put(&rig.store, BK_ITEM_BLUEPRINT, image.data, image.size), 0);
    bk_brick_reload(&rig.brick, rig.now);
    assert_true(bk_brick_start_run(&rig.brick, (bk_run_order){0}, rig.now));
    run_until(3 * SECOND);
    // Alone, it takes the first place, and shows the cyan of a missing east neighbour.
    assert_true(rig.brick.guess == 1 << 3 && rig.todo.led == 0x00ffff);
    assert_int_equal(rig.todo.link, BK_WIRE_FAST);
    free(image.data);
    bk_shape_free(pair);
}

static void a_post_has_the_fields_of_version_1(void **state) {
    (void)state;
    unpack(BK_WIRE_FAST, true);
    bk_brick_start_run(&rig.brick, (bk_run_order){.id = 42}, 0);
    run_until(0);
    hear_packet(0, 9);
    update();
    json_t *object = post();
    assert_int_equal(json_integer_value(json_object_get(object, "model_tag")),
                     bk_frame_packet(&rig.out).tag);
    json_object_del(object, "model_tag");
    json_object_del(object, "cell_updates");
    json_array_remove(json_object_get(object, "state_guesses"), 1);
    char *text = json_dumps(object, JSON_COMPACT);
    assert_string_equal(text,
                        "{\"macId\":77,\"fail_state\":false,\"firmware\":\"" BK_FIRMWARE_VERSION
                        "\",\"damage_mode\":false,\"damage_class\":0,\"log_version\":1,"
                        "\"link\":\"fast\",\"run\":42,\"updates\":1,\"update_times\":[0,35],"
                        "\"state_guesses\":[255],\"frames_used\":[[null,null,null,null,null,"
                        "null],[null,null,9,null,null,null]]}");
    free(text);
    json_decref(object);
}

static void every_float_comes_back_from_a_post(void **state) {
    (void)state;
    unpack(BK_WIRE_PAPER, false);
    run_until(300 * SECOND);
    bk_random random = bk_random_stream(1, 0);
    static const float special[] = {0, 1, -0.5F, 1e-45F, 3.4028235e38F, 1e9F, 0.1F, INFINITY, NAN};
    for (int row = 0; row < 90; row++) {
        uint32_t *bits = (uint32_t *)(bk_log_at(&rig.brick.log, row) + 1);
        for (int c = 0; c < 28; c++) {
            bits[c] = (uint32_t)bk_random_next(&random);
        }
        memcpy(bits, special, row ? 0 : sizeof special);
    }
    json_t *object = post();
    for (int row = 0; row < 90; row++) {
        float values[28];
        memcpy(values, bk_log_at(&rig.brick.log, row) + 1, sizeof values);
        for (int c = 0; c < 28; c++) {
            json_t *got =
                json_array_get(json_array_get(json_object_get(object, "cell_updates"), row), c);
            assert_true(isfinite(values[c]) ? (float)json_number_value(got) == values[c]
                                            : json_is_null(got));
        }
    }
    json_decref(object);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_core_fits_in_16_kb),
        cmocka_unit_test(a_lost_frame_is_held_and_a_silent_face_empties),
        cmocka_unit_test(another_models_frames_are_never_used),
        cmocka_unit_test(the_papers_cycle_keeps_its_first_frame_and_holds_none),
        cmocka_unit_test(a_run_lasts_its_time_or_until_the_button),
        cmocka_unit_test(a_survey_is_joined_kept_in_flash_and_left_for_good),
        cmocka_unit_test(a_failed_brick_is_red_and_silent_and_posts_zeros),
        cmocka_unit_test(a_mode_without_its_image_waits_for_one),
        cmocka_unit_test(a_post_has_the_fields_of_version_1),
        cmocka_unit_test(every_float_comes_back_from_a_post),
    };
    bk_model *leaky = random_model(1, 4, 3, true), *paper = random_model(1, 20, 7, false);
    must_succeed(bk_pack_rounded(leaky, &images[BK_WIRE_FAST], NULL, NULL));
    must_succeed(bk_pack_model(paper, &images[BK_WIRE_PAPER], NULL, NULL));
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    bk_emulated_flash_release(&rig.flash);
    free(images[BK_WIRE_FAST].data);
    free(images[BK_WIRE_PAPER].data);
    bk_model_free(leaky);
    bk_model_free(paper);
    return failures;
}
