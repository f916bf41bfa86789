#include "pictures.h"

#include "base/numbers.h"
#include "os/file.h"
#include "wire/frame.h"
#include <bricks/generate.h>
#include <bricks/load.h>
#include <bricks/twin.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Four bricks in a row along x.
static const char *row(void) {
    bk_shape *shape = NULL;
    assert_ok(
        bk_shape_from_grid((uint8_t[]){1, 1, 1, 1}, (int32_t[]){4, 1, 1}, &shape, &test_error));
    assert_ok(bk_shape_save(shape, scratch_path("row.npy"), &test_error));
    bk_shape_free(shape);
    return scratch_path("row.npy");
}

static void assert_refuses(const command_result *result, int exit_code, const char *words) {
    assert_contains(result->err, words);
    assert_int_equal(result->exit_code, exit_code);
}

static void a_run_leaves_files_that_the_other_commands_take(void **state) {
    (void)state;
    const char *log = scratch_path("log.json"), *wiring = scratch_path("wiring.csv");
    const char *schedule = scratch_text("grow.txt", "1 add 3 -1 0\n");
    const command_result *result =
        run_bricks("twin", row(), "--seconds", "3", "--bit-errors", "0.001", "--drift", "500",
                   "--schedule", schedule, "--log", log, "--wiring", wiring, "--picture",
                   scratch_path("run.gif"), "--width", "120", "--json");
    assert_int_equal(result->exit_code, 0);
    assert_true(json_is_string(json_object_get(result->json, "class")));
    assert_true(json_field(result, "agreement") > 0 && json_field(result, "bricks") == 5);
    assert_true(json_field(result, "settled_seconds") > 1);
    assert_true(json_field(result, "frames_rejected") > 0);
    assert_true(json_field(result, "frames_sent") ==
                json_field(result, "frames_accepted") + json_field(result, "frames_rejected"));
    assert_int_equal(access(scratch_path("run.gif"), R_OK), 0);
    assert_int_equal(run_bricks("fleet", "check", wiring)->exit_code, 0);
    result = run_bricks("replay", log, "--wiring", wiring, "--json");
    assert_true(result->exit_code == 0 && json_field(result, "updates") > 100);

    bk_model *other = random_model(1, 40, 7, true), *integer = NULL;
    bk_dataset *data = NULL;
    assert_ok(bk_generate_dataset(1, 0, &data, &test_error));
    assert_ok(bk_model_quantise(other, data, 0, &integer, &test_error));
    assert_ok(bk_model_save(integer, scratch_path("other"), &test_error));
    assert_refuses(run_bricks("replay", log, "--wiring", wiring, "--model", scratch_path("other")),
                   1, "ran a model with the tag");
    bk_dataset_free(data);
    bk_model_free(integer);
    bk_model_free(other);
}

static void damage_is_listed_by_place_and_face(void **state) {
    (void)state;
    const command_result *result = run_bricks("twin", row(), "--mode", "blueprint", "--schedule",
                                              scratch_text("pull.txt", "3 remove 3 0 0"),
                                              "--picture", scratch_path("end.png"));
    assert_contains(result->out, "1 damaged face among 3 working bricks");
    assert_contains(result->out, "2,0,0 lacks a brick on its south face");
    enum { YELLOW = 0xf5d327 }; // as the LED shows +x
    picture end = read_png(scratch_path("end.png"));
    assert_true(count_colour(end, YELLOW) > 1000);
    free(end.pixels);
}

static void a_trace_holds_the_frames_and_a_stuck_line(void **state) {
    (void)state;
    const char *path = scratch_path("trace.vcd");
    run_bricks("twin", row(), "--seconds", "0.3", "--level", "frame", "--vcd", path, "--probe",
               "1,0,0,south", "--schedule", scratch_text("stick.txt", "0.2 stick 2 0 0 north"));
    bk_bytes file;
    assert_ok(bk_file_read(path, 1 << 20, &file, &test_error));
    assert_contains((char *)file.data, "$var wire 1 w1 into_2_0_0_north $end");
    bk_receiver receiver = {BK_WIRE_FAST};
    int frames = 0;
    long now = 0, last_edge = 0;
    for (char *line = strtok((char *)file.data, "\n"); line; line = strtok(NULL, "\n")) {
        bk_frame frame;
        if (*line == '#') {
            assert_true(strtol(line + 1, NULL, 10) >= now);
            now = strtol(line + 1, NULL, 10);
        } else if (strcmp(line + 1, "w1") == 0) {
            const bk_train *train = bk_receiver_edge(&receiver, *line == '1', last_edge = now);
            if (train && bk_frame_decode(BK_WIRE_FAST, train, &frame)) {
                assert_int_equal(bk_frame_packet(&frame).sequence, frames++);
            }
        }
    }
    assert_true(frames == 2 && receiver.high && last_edge == 200000 && now > 299000);
    free(file.data);
}

static void schedules_read_the_same_however_they_were_saved(void **state) {
    (void)state;
    static const char *const forms[] = {
        "1.5 cut 1 -2 3 west\n2 add 4 5 6",
        ("\xef\xbb\xbfMy "
         "plan\r\nSeconds;Action;X;Y;Z;Face\r\n\r\n1.5;CUT;1;-2;3;West\r\n2;Add;4;5;6;\r\n;;;\r\n"),
        "# plan\r\"1.5\",\"cut\",1.0,-2.0,3.0,\"-y\" # why\r2\tadd\t4\t5\t6\r",
    };
    const bk_event expected[] = {{1.5, BK_EVENT_CUT, {{1, -2, 3}}, 2},
                                 {2, BK_EVENT_ADD, {{4, 5, 6}}, -1}};
    for (int i = 0; i < BK_LENGTH(forms); i++) {
        bk_event *events;
        int count;
        assert_ok(
            bk_schedule_load(scratch_text("plan.txt", forms[i]), &events, &count, &test_error));
        assert_int_equal(count, 2);
        for (int at = 0; at < count; at++) {
            assert_memory_equal(&events[at], &expected[at], offsetof(bk_event, face) + sizeof(int));
        }
        free(events);
    }
}

static void bad_schedules_name_the_line_and_the_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"1 add 0 0 0\r\n\r\n2 melt 0 0 0", "plan.txt: line 3: 'melt' is not add"},
        {"remove 1 0 0\n2 add 1 0 0", "line 1: 'remove' is not a time"},
        {"1,5;remove;0;0;0", "write a time as 1.5"},
        {"-1 add 0 0 0", "'-1' is not a time"},
        {"1 cut 0 0 0", "'cut' needs a face"},
        {"1 cut 0 0 0 up", "'up' is not a face"},
        {"1 add 0 0.5 0", "as whole numbers"},
        {"#REF!,remove,1,0,0\n2,add,1,0,0", "'#REF!' is not a time"},
        {"# nothing", "has no events"},
        {"1 remove 9 0 0", "there is no brick at 9,0,0"},
        {"1 cut 0 0 0 north", "has no neighbour on its north face"},
    };
    const char *shape = row();
    for (int i = 0; i < BK_LENGTH(cases); i++) {
        assert_refuses(
            run_bricks("twin", shape, "--schedule", scratch_text("plan.txt", cases[i][0])), 1,
            cases[i][1]);
    }
}

static void a_model_that_does_not_suit_the_link_is_refused(void **state) {
    (void)state;
    const char *shape = row(), *path = scratch_path("paper.txt");
    bk_model *paper = random_model(1, 20, 7, false);
    assert_ok(bk_model_save(paper, path, &test_error));
    bk_model_free(paper);
    assert_refuses(run_bricks("twin", shape, "--link", "paper"), 1, "float model of at most 28");
    assert_refuses(run_bricks("twin", shape, "--link", "fast", "--model", path), 1,
                   "use the paper's link");
    assert_contains(run_bricks("twin", shape, "--model", path, "--seconds", "4")->out,
                    "paper link");
    assert_refuses(run_bricks("twin", shape, "--mode", "damage"), 1, "is not a target of");
    const char *repair = scratch_path("repair.safetensors");
    run_bricks("train", shape, "--task", "repair", "--recipe", "paper", "--hidden", "8",
               "--updates", "1", "--batch", "1", "--steps", "2", "--threads", "1", "-o", repair);
    assert_refuses(run_bricks("twin", shape, "--mode", "damage", "--model", repair), 1,
                   "train it with --recipe robust");
    assert_refuses(run_bricks("twin", shape, "--probe", "0,0,0"), 2, "--probe needs --vcd");
    assert_refuses(run_bricks("twin", shape, "--vcd", scratch_path("a.vcd"), "--seconds", "36000"),
                   1, "could pass the limit");
}

static void a_run_outlasts_its_stagger_and_schedule_or_says_that_it_does_not(void **state) {
    (void)state;
    const char *shape = row(), *late = scratch_text("late.txt", "30 remove 3 0 0");
    const command_result *result = run_bricks("twin", shape, "--schedule", late, "--json");
    assert_true(json_field(result, "seconds") == 40 && json_field(result, "bricks") == 3);
    result = run_bricks("twin", shape, "--stagger", "100", "--json");
    assert_true(json_field(result, "seconds") == 110 && json_field(result, "bricks") == 4);
    result = run_bricks("twin", shape, "--stagger", "2", "--schedule", late, "--seconds", "1");
    assert_contains(result->err, "ends before 1 of the schedule's 1 events");
    assert_contains(result->err, "may never power up");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_leaves_files_that_the_other_commands_take),
        cmocka_unit_test(damage_is_listed_by_place_and_face),
        cmocka_unit_test(a_trace_holds_the_frames_and_a_stuck_line),
        cmocka_unit_test(schedules_read_the_same_however_they_were_saved),
        cmocka_unit_test(bad_schedules_name_the_line_and_the_cause),
        cmocka_unit_test(a_model_that_does_not_suit_the_link_is_refused),
        cmocka_unit_test(a_run_outlasts_its_stagger_and_schedule_or_says_that_it_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
