#include "twins.h"

#include "base/numbers.h"
#include "base/random.h"
#include "flash/pack.h"
#include "model/model.h"
#include "shape/shape.h"
#include <bricks/replay.h>
#include <stdlib.h>

enum { BRICKS = 24 };

static bk_model *paper;
static bk_shape *blob, *table;

// Ends the twin.
static bk_replay_report replay(bk_twin *twin, const bk_model *model) {
    assert_ok(bk_twin_save_log(twin, scratch_path("log.json"), &test_error));
    bk_twin_survey(twin);
    assert_ok(bk_twin_save_survey(twin, scratch_path("wiring.csv"), &test_error));
    bk_twin_free(twin);
    bk_replay_report report;
    assert_ok(bk_replay(model, scratch_path("log.json"), scratch_path("wiring.csv"), 1, &report,
                        &test_error));
    bk_replay_report kept = report;
    bk_replay_free(&report);
    return kept;
}

static void assert_same_states(bk_twin *twin, bk_run *plain, int channels) {
    float states[BRICKS * BK_IMAGE_MAX_CHANNELS];
    bk_run_states(plain, states);
    for (int brick = 0; brick < BRICKS; brick++) {
        const bk_brick *own = core(twin, brick);
        float step = bk_integer_state_step(&own->program.image.rule);
        for (int c = 1; c < channels; c++) {
            assert_true(states[brick * channels + c] == own->state.integers[c] * step);
        }
    }
}

static void bricks_that_start_together_take_the_engines_steps(void **state) {
    (void)state;
    bk_model *integer = NULL;
    assert_ok(bk_model_quantise(built_in, NULL, 0, &integer, &test_error));
    bk_twin *twin = run(built_in, blob, (bk_twin_options){.seed = 3, .faults = 0.2}, 2);
    bk_run *plain = NULL;
    assert_ok(bk_run_create(integer, blob, &(bk_run_options){3, 1, 0.2}, &plain, &test_error));
    bk_twin_report report = bk_twin_describe(twin);
    bk_run_step(plain, (int)(report.updates / report.verdict.working));
    assert_same_states(twin, plain, bk_model_describe(integer).channels);
    assert_true(report.updates > 300 && report.frames_accepted == report.frames_sent);
    bk_run_free(plain);
    bk_twin_free(twin);
    bk_model_free(integer);
}

// Something of every kind happens to bricks of the blob, in the middle of frames.
static int mishaps(bk_event events[8], double scale) {
    int face = 0;
    while (blob->neighbours[0][face] == BK_NO_BRICK) {
        face++;
    }
    const bk_point *at = blob->points;
    const bk_event list[] = {
        {2.93, BK_EVENT_MEND, at[0], face},  {2.11, BK_EVENT_CUT, at[0], face},
        {2.52, BK_EVENT_STICK, at[0], face}, {2.3, BK_EVENT_REBOOT, at[5]},
        {2.4, BK_EVENT_REMOVE, at[9]},       {3.3, BK_EVENT_ADD, at[9]},
        {2.6, BK_EVENT_ADD, at[15]},         {3.6, BK_EVENT_PRESS, at[20]},
    };
    for (int i = 0; i < BK_LENGTH(list); i++) {
        events[i] = list[i];
        events[i].seconds *= scale;
    }
    return BK_LENGTH(list);
}

static void frame_level_gives_the_pulse_levels_result_however_time_is_cut(void **state) {
    (void)state;
    for (bk_link link = BK_LINK_FAST; link <= BK_LINK_PAPER; link++) {
        bk_event events[8];
        bk_twin_options options = rough();
        double scale = link == BK_LINK_FAST ? 1 : 3;
        options.link = link;
        options.slips = 0.0005;
        options.events = events;
        options.event_count = mishaps(events, scale);
        const bk_model *model = link == BK_LINK_FAST ? built_in : paper;
        bk_twin *pulses = run(model, blob, options, 5 * scale);
        options.level = BK_LEVEL_FRAME;
        bk_twin *frames = run(model, blob, options, 0);
        for (int slice = 1; slice <= 320; slice++) {
            bk_twin_advance(frames, scale * slice / 64);
        }
        bk_twin_report a = bk_twin_describe(pulses), b = bk_twin_describe(frames);
        assert_true(a.level == BK_LEVEL_PULSE && a.frames_rejected > 100 &&
                    a.frames_accepted > 100);
        assert_true(a.frames_accepted == b.frames_accepted &&
                    a.frames_rejected == b.frames_rejected);
        // Only the paper's link lets wrong frames through.
        assert_int_equal(a.frames_undetected > 0, link == BK_LINK_PAPER);
        for (int brick = 0; brick < BRICKS; brick++) {
            assert_memory_equal(&core(pulses, brick)->state, &core(frames, brick)->state,
                                sizeof(bk_state));
        }
        bk_twin_free(pulses);
        bk_twin_free(frames);
    }
}

static void noise_and_blur_cost_the_frames_that_they_should(void **state) {
    (void)state;
    const struct {
        bk_twin_options options;
        double rejected;
    } cases[] = {
        {{.bit_errors = 0.001}, 0.196}, // 1 - 0.999^218
        {{.slips = 0.001}, 0.196},      {{.jitter_us = 10, .latency_us = 19}, 0},
        {{.jitter_us = 40}, 1},         {{.latency_us = 80}, 1},
        {{.drift_ppm = 50000}, 0},
    };
    for (int i = 0; i < BK_LENGTH(cases); i++) {
        bk_twin *twin = run(built_in, blob, cases[i].options, 5);
        bk_twin_report report = bk_twin_describe(twin);
        assert_near((double)report.frames_rejected / report.frames_sent, cases[i].rejected,
                    cases[i].rejected ? 0.025 : 0);
        assert_int_equal(core(twin, 0)->updates != core(twin, 1)->updates, i == 5);
        bk_twin_free(twin);
    }
}

static void a_rough_run_replays_exactly_on_the_plain_rule(void **state) {
    (void)state;
    bk_twin_options options = rough();
    options.faults = 0.1;
    bk_replay_report report = replay(run(built_in, blob, options, 5), NULL);
    assert_true(report.matches && report.max_error == 0 && report.failed == 2);
    assert_true(report.updates > 700 && report.skipped < 50);

    bk_event events[8];
    options.events = events;
    options.event_count = mishaps(events, 1);
    report = replay(run(built_in, blob, options, 5), built_in);
    assert_true(report.matches && report.updates > 400 && report.skipped > 0);

    options = (bk_twin_options){.link = BK_LINK_PAPER, .stagger = 1, .log_bytes = LOG_BYTES};
    report = replay(run(paper, blob, options, 17), paper);
    assert_true(report.matches && report.max_error == 0 && report.updates == 5 * BRICKS);
}

// As if four or more wrong pulses had made another sound frame, on every line at once.
static void undetected_frames_show_in_a_replay_and_do_no_lasting_harm(void **state) {
    (void)state;
    bk_twin *twin = run(built_in, table, (bk_twin_options){.log_bytes = LOG_BYTES}, 2.092);
    assert_all_say(twin, "table");
    bk_random random = bk_random_stream(1, 0);
    for (int line = 0; line < BK_FACES * table->count; line++) {
        bk_time now;
        bk_brick *brick = bk_twin_core(twin, line / BK_FACES, &now);
        bk_frame frame = brick->out;
        for (int i = BK_FAST_HEADER_BYTES; i < frame.size; i++) {
            frame.bytes[i] = (uint8_t)bk_random_next(&random);
        }
        if (table->neighbours[line / BK_FACES][line % BK_FACES] != BK_NO_BRICK) {
            bk_brick_hear(brick, line % BK_FACES, &frame, now);
        }
    }
    bk_twin_advance(twin, 8);
    assert_all_say(twin, "table");
    bk_replay_report report = replay(twin, NULL);
    assert_true(!report.matches && report.mismatch_count == table->count);
}

static void blur_that_spoils_pulses_is_never_left_to_frame_level(void **state) {
    (void)state;
    bk_shape *large = random_shape(1, BK_PULSE_LEVEL_BRICKS + 1);
    const double blurred[][3] = {{30, 0, 0}, {0, 60, 0}, {0, 0, 1e5}};
    for (int i = 0; i < BK_LENGTH(blurred); i++) {
        bk_twin_options options = {
            .jitter_us = blurred[i][0], .latency_us = blurred[i][1], .drift_ppm = blurred[i][2]};
        bk_twin *twin = run(built_in, large, options, 0.11);
        assert_true(bk_twin_describe(twin).frames_rejected > 0);
        bk_twin_free(twin);
        options.level = BK_LEVEL_FRAME;
        assert_int_equal(bk_twin_create(built_in, large, &options, &twin, &test_error),
                         BK_ERROR_ARGUMENT);
    }
    bk_twin *twin = run(built_in, large, rough(), 0);
    assert_int_equal(bk_twin_describe(twin).level, BK_LEVEL_FRAME);
    bk_twin_free(twin);
    bk_shape_free(large);
}

// Stray headers and lost pulses split a frame into several trains, or leave none.
static void a_frame_is_accepted_or_rejected_once(void **state) {
    (void)state;
    for (bk_link link = BK_LINK_FAST; link <= BK_LINK_PAPER; link++) {
        bk_twin_options options = {.link = link, .bit_errors = 0.01, .slips = 0.1};
        bk_twin *twin = run(link == BK_LINK_FAST ? built_in : paper, blob, options, 1);
        bk_twin_report report = bk_twin_describe(twin);
        assert_true(report.frames_rejected > 50);
        assert_int_equal(report.frames_accepted + report.frames_rejected, report.frames_sent);
        bk_twin_free(twin);
    }
}

static void a_paper_model_of_fewer_classes_takes_the_engines_steps(void **state) {
    (void)state;
    enum { HIDDEN = 20, CLASSES = 3, CHANNELS = 1 + HIDDEN + CLASSES, CYCLES = 3 };
    bk_model *small = random_model(2, HIDDEN, CLASSES, false);
    bk_twin_options options = {.link = BK_LINK_PAPER, .log_bytes = LOG_BYTES};
    bk_twin *twin = run(small, blob, options, 3 * CYCLES + 1);
    bk_run *plain = NULL;
    assert_ok(bk_run_create(small, blob, &(bk_run_options){0, 1}, &plain, &test_error));
    bk_run_step(plain, CYCLES);
    float states[BRICKS * CHANNELS];
    bk_run_states(plain, states);
    for (int at = 0; at < BRICKS * CHANNELS; at++) {
        assert_near(core(twin, at / CHANNELS)->state.reals[at % CHANNELS], states[at], 1e-4);
    }
    bk_replay_report report = replay(twin, small);
    assert_true(report.matches && report.updates == CYCLES * BRICKS);
    bk_run_free(plain);
    bk_model_free(small);
}

static void give_model(bk_twin *twin, int brick, bk_bytes image) {
    bk_time now;
    bk_brick *own = bk_twin_core(twin, brick, &now);
    assert_int_equal(bk_store_put(own->store, BK_ITEM_CLASSIFIER, image.data, image.size), 0);
    bk_brick_reload(own, now);
    assert_true(bk_brick_start_run(own, (bk_run_order){0}, now));
    bk_twin_wake(twin, brick);
}

static void bricks_with_different_models_do_not_mix(void **state) {
    (void)state;
    bk_model *other = NULL;
    bk_bytes image;
    assert_ok(bk_model_quantise(built_in, NULL, 0, &other, &test_error));
    other->integer.biases[0] += 5000;
    assert_ok(bk_pack_model(other, &image, NULL, &test_error));
    bk_twin *twin = run(built_in, blob, (bk_twin_options){.log_bytes = LOG_BYTES}, 0.094);
    for (int brick = 0; brick < BRICKS; brick += 2) {
        give_model(twin, brick, image);
    }
    bk_twin_advance(twin, 1);
    for (int brick = 0; brick < BRICKS; brick++) {
        for (int face = 0; face < BK_FACES; face++) {
            int beside = blob->neighbours[brick][face];
            assert_int_equal(core(twin, brick)->row.used[face] != BK_NO_FRAME,
                             beside != BK_NO_BRICK && beside % 2 == brick % 2);
        }
    }
    for (int brick = 1; brick < BRICKS; brick += 2) {
        give_model(twin, brick, image);
    }
    bk_twin_advance(twin, 2);
    bk_replay_report report = replay(twin, other);
    assert_true(report.matches && report.max_error == 0 && report.updates > 300);
    free(image.data);
    bk_model_free(other);
}

// Past the wrap of the sequence number, and of the receivers' 32-bit microseconds.
static void a_pair_talks_on_for_two_hours(void **state) {
    (void)state;
    bk_shape *pair = random_shape(1, 2);
    bk_twin *twin = run(built_in, pair, rough(), 7200);
    bk_twin_report report = bk_twin_describe(twin);
    assert_true(core(twin, 0)->updates > UINT16_MAX && !report.frames_undetected);
    assert_near((double)report.frames_accepted / report.frames_sent, 0.804, 0.01);
    assert_true(replay(twin, NULL).matches);
    bk_shape_free(pair);
}

static void one_button_surveys_all_and_a_cut_line_hears_nobody(void **state) {
    (void)state;
    for (bk_link link = BK_LINK_FAST; link <= BK_LINK_PAPER; link++) {
        bk_event events[8];
        mishaps(events, 0);
        events[0] = (bk_event){0.1, BK_EVENT_PRESS, blob->points[0]};
        bk_twin_options options = {.link = link, .idle = true, .events = events, .event_count = 2};
        bk_twin *twin = run(link == BK_LINK_FAST ? built_in : paper, blob, options, 1 + 7 * link);
        for (int brick = 0; brick < BRICKS; brick++) {
            for (int face = 0; face < BK_FACES; face++) {
                int other = blob->neighbours[brick][face];
                bool silent = other == BK_NO_BRICK || (brick == 0 && face == events[1].face);
                assert_int_equal(core(twin, brick)->neighbours[face],
                                 silent ? 0 : bk_twin_id(twin, other));
            }
        }
        bk_twin_free(twin);
    }
}

static void the_blueprint_shows_a_pulled_brick_until_it_is_back(void **state) {
    (void)state;
    int pulled = table->count / 2;
    bk_event events[] = {{8, BK_EVENT_REMOVE, table->points[pulled]},
                         {12, BK_EVENT_ADD, table->points[pulled]}};
    bk_twin_options options = rough();
    options.mode = BK_TWIN_BLUEPRINT;
    options.level = BK_LEVEL_FRAME;
    options.blueprint = table;
    options.events = events;
    options.event_count = 2;
    bk_twin *twin = run(NULL, table, options, 7.9);
    assert_int_equal(bk_twin_describe(twin).damaged_faces, 0);
    bk_twin_advance(twin, 11.9);
    for (int brick = 0; brick < table->count; brick++) {
        int faces = 0;
        for (int face = 0; face < BK_FACES; face++) {
            faces |= (table->neighbours[brick][face] == pulled) << face;
        }
        assert_true(brick == pulled ? !core(twin, brick) : core(twin, brick)->guess == faces);
    }
    bk_twin_advance(twin, 13);
    assert_int_equal(bk_twin_describe(twin).damaged_faces, 0);
    bk_twin_free(twin);
}

static void the_learned_damage_mode_asks_as_the_engine_does_and_replays(void **state) {
    (void)state;
    enum { TARGET = 2 };
    bk_model *repair = NULL, *integer = NULL, *rule = NULL;
    assert_ok(bk_model_builtin_repair(&repair, &test_error));
    assert_ok(bk_model_quantise(repair, NULL, 0, &integer, &test_error));
    assert_ok(bk_model_for_target(integer, TARGET, &rule, &test_error));
    bk_twin_options options = {.mode = BK_TWIN_DAMAGE, repair, TARGET, .log_bytes = LOG_BYTES};
    bk_twin *twin = run(NULL, blob, options, 4);
    bk_run *plain = NULL;
    assert_ok(bk_run_create(rule, blob, NULL, &plain, &test_error));
    bk_run_step(plain, (int)core(twin, 0)->updates);
    uint8_t asks[BRICKS];
    bk_run_asks(plain, asks);
    int asked = 0;
    for (int brick = 0; brick < BRICKS; brick++) {
        assert_int_equal(core(twin, brick)->guess, asks[brick]);
        asked += __builtin_popcount(asks[brick]);
    }
    assert_int_equal(bk_twin_describe(twin).damaged_faces, asked);
    assert_same_states(twin, plain, bk_model_describe(rule).channels);
    assert_true(replay(twin, NULL).matches);
    bk_run_free(plain);
    bk_model_free(rule);
    bk_model_free(integer);
    bk_model_free(repair);
}

// A top of 8 by 6 on four legs.
static bk_shape *make_table(void) {
    uint8_t cells[8][6][5];
    for (int at = 0; at < 8 * 6 * 5; at++) {
        int x = at / 30, y = at / 5 % 6, z = at % 5;
        cells[x][y][z] = z == 4 || (x % 7 == 0 && y % 5 == 0);
    }
    bk_shape *shape = NULL;
    must_succeed(bk_shape_from_grid((uint8_t *)cells, (int32_t[]){8, 6, 5}, &shape, NULL));
    return shape;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bricks_that_start_together_take_the_engines_steps),
        cmocka_unit_test(frame_level_gives_the_pulse_levels_result_however_time_is_cut),
        cmocka_unit_test(noise_and_blur_cost_the_frames_that_they_should),
        cmocka_unit_test(a_rough_run_replays_exactly_on_the_plain_rule),
        cmocka_unit_test(undetected_frames_show_in_a_replay_and_do_no_lasting_harm),
        cmocka_unit_test(blur_that_spoils_pulses_is_never_left_to_frame_level),
        cmocka_unit_test(a_frame_is_accepted_or_rejected_once),
        cmocka_unit_test(a_paper_model_of_fewer_classes_takes_the_engines_steps),
        cmocka_unit_test(bricks_with_different_models_do_not_mix),
        cmocka_unit_test(a_pair_talks_on_for_two_hours),
        cmocka_unit_test(one_button_surveys_all_and_a_cut_line_hears_nobody),
        cmocka_unit_test(the_blueprint_shows_a_pulled_brick_until_it_is_back),
        cmocka_unit_test(the_learned_damage_mode_asks_as_the_engine_does_and_replays),
    };
    must_succeed(bk_model_builtin(&built_in, NULL));
    paper = random_model(1, 20, 7, false);
    blob = random_shape(1, BRICKS);
    table = make_table();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    bk_shape_free(table);
    bk_shape_free(blob);
    bk_model_free(paper);
    bk_model_free(built_in);
    return failures;
}
