#include "support/support.h"

#include "base/numbers.h"
#include "cell/step.h"
#include "model/model.h"
#include "shape/shape.h"
#include <bricks/replay.h>
#include <string.h>
#include <unistd.h>

enum { BRICKS = 9, CYCLES = 6, CHANNELS = 6, FAILED = 8, FIRST_ID = 1000 };

// What goes wrong in the made-up run. Bricks count from 1; 0 is none.
typedef struct {
    int loses, jumps, unposted;
    const char *separator, *line_end, *title;
} mishaps;

static bk_model *model;
static bk_shape *shape;

static int heard_face(int brick) {
    int face = 0;
    while (shape->neighbours[brick][face] == BK_NO_BRICK ||
           shape->neighbours[brick][face] == FAILED) {
        face++;
    }
    return face;
}

static void write_log(mishaps what) {
    float states[BRICKS][CYCLES][CHANNELS] = {0}, units[64];
    for (int cycle = 0; cycle < CYCLES; cycle++) {
        for (int brick = 0; brick < FAILED; brick++) {
            states[brick][0][0] = 1;
            const float *heard[BK_FACES] = {0};
            for (int face = 0; cycle && face < BK_FACES; face++) {
                int other = shape->neighbours[brick][face];
                bool lost = brick + 1 == what.loses && cycle == 3 && face == heard_face(brick);
                heard[face] = other == BK_NO_BRICK || lost ? NULL : states[other][cycle - 1];
            }
            if (cycle) {
                bk_cell_step(&model->rule, model->parameters, states[brick][cycle - 1], heard,
                             units, states[brick][cycle]);
            }
            states[brick][cycle][2] += brick + 1 == what.jumps && cycle == 2 ? 0.5F : 0;
        }
    }
    json_t *posts = json_array();
    for (int post = 0; post <= BRICKS; post++) { // the first brick posts twice
        int brick = post % BRICKS;
        json_t *rows = json_array();
        for (int cycle = 0; cycle < CYCLES; cycle++) {
            const float *s = states[brick][cycle];
            json_array_append_new(rows, json_pack("[ffffff]", s[0], s[1], s[2], s[3], s[4], s[5]));
        }
        json_t *id = brick % 2
                         ? json_integer(FIRST_ID + brick)
                         : json_pack("{so}", "$numberLong", json_sprintf("%d", FIRST_ID + brick));
        json_t *object = json_pack("{so so sb}", "macId", id, "cell_updates", rows, "fail_state",
                                   brick == FAILED);
        if (brick + 1 != what.unposted) {
            json_array_append(posts, object);
        }
        json_decref(object);
    }
    json_dump_file(posts, scratch_path("log.json"), JSON_INDENT(1));
    json_decref(posts);
}

// In the second round, one id arrives with a bit flipped.
static void write_survey(mishaps what) {
    static const int faces[] = {2, 3, 0, 1, 4, 5};
    const char *gap = what.separator ? what.separator : ",";
    FILE *file = fopen(scratch_path("wiring.csv"), "w");
    fputs(what.title ? what.title : "", file);
    for (int row = 0; row < 2 * BRICKS; row++) {
        int brick = row % BRICKS;
        fprintf(file, "then%snow%s1.0E+03", gap, gap);
        for (int i = -1; i < BK_FACES; i++) {
            int other = i < 0 ? brick : shape->neighbours[brick][faces[i]];
            uint64_t id = other == BK_NO_BRICK
                              ? 0
                              : (FIRST_ID + other) ^ (row == BRICKS && i >= 0 ? 4096 : 0);
            for (int byte = 0; byte < 8; byte++) {
                fprintf(file, "%s0x%x", gap, (unsigned)(id >> 8 * byte & 255));
            }
        }
        fprintf(file, "%s%d%s%d%s%d%s", gap, row / BRICKS, gap, BRICKS, gap, BRICKS,
                what.line_end ? what.line_end : "\n");
    }
    fclose(file);
}

static bk_status replay(bk_replay_report *report) {
    return bk_replay(model, scratch_path("log.json"), scratch_path("wiring.csv"), 2, report,
                     &test_error);
}

static bk_replay_report replayed(mishaps what) {
    write_log(what);
    write_survey(what);
    bk_replay_report report;
    assert_ok(replay(&report));
    return report;
}

static void a_sound_run_matches_however_its_survey_was_saved(void **state) {
    (void)state;
    const mishaps forms[] = {{0},
                             {.separator = ";",
                              .line_end = ";;\r\n\r\n",
                              .title = "\xef\xbb\xbfMy survey\r\nstart;end;id\r\n"},
                             {.separator = "\t", .line_end = "\r"},
                             {.separator = " , ", .line_end = ".0\n"}};
    for (int i = 0; i < BK_LENGTH(forms); i++) {
        bk_replay_report report = replayed(forms[i]);
        assert_true(report.matches && report.max_error < 1e-6 && report.failed == 1);
        assert_int_equal(report.updates, (BRICKS - 1) * (CYCLES - 1));
        bk_replay_free(&report);
    }
}

static void each_bad_update_is_reported_once(void **state) {
    (void)state;
    bk_replay_report report = replayed((mishaps){.loses = 3, .jumps = 5});
    assert_false(report.matches);
    assert_int_equal(report.mismatch_count, 2);
    const bk_mismatch *found = report.mismatches;
    assert_true(found[0].brick == FIRST_ID + 4 && found[0].cycle == 2 && !found[0].face);
    assert_true(found[1].brick == FIRST_ID + 2 && found[1].cycle == 3);
    assert_string_equal(found[1].face, bk_face_name(heard_face(2)));
    assert_near(report.max_error, 0.5, 1e-5);
    bk_replay_free(&report);
}

static void a_missing_log_spares_its_neighbours(void **state) {
    (void)state;
    bk_replay_report report = replayed((mishaps){.unposted = 4});
    assert_true(!report.matches && !report.mismatch_count && report.unchecked > 0);
    assert_true(report.missing_count == 1 && report.missing[0] == FIRST_ID + 3);
    bk_replay_free(&report);
}

static void assert_refused(const char *words) {
    bk_replay_report report;
    assert_fails(replay(&report), words);
    bk_replay_free(&report);
}

static void files_that_are_cut_off_or_mismatched_are_refused(void **state) {
    (void)state;
    write_log((mishaps){0});
    write_survey((mishaps){0});
    bk_model *own = model;
    model = random_model(1, 3, 3, false);
    assert_refused("log.json: has states of 6 channels");
    bk_model_free(model);
    model = own;
    char line[512];
    FILE *file = fopen(scratch_path("wiring.csv"), "r");
    assert_non_null(fgets(line, sizeof line, file));
    fclose(file);
    scratch_text("wiring.csv", line);
    assert_refused("wiring.csv: is cut off: round 0 has 1 of the 9");
    line[strlen(line) - 2] = '1';
    scratch_text("wiring.csv", line);
    assert_refused("log.json: its brick 1001 is not in the survey");
    scratch_file("wiring.csv", line, 100);
    assert_refused("wiring.csv: row 1 is cut off");
    assert_int_equal(truncate(scratch_path("log.json"), 2000), 0);
    assert_refused("log.json: is cut off");
    scratch_text("log.json", "[1,]");
    assert_refused("log.json: is not JSON");
}

static void a_log_of_another_model_names_the_files(void **state) {
    (void)state;
    write_log((mishaps){0});
    write_survey((mishaps){0});
    bk_model *other = random_model(2, 2, 3, false);
    assert_ok(bk_model_save(other, scratch_path("other"), &test_error));
    bk_model_free(other);
    const command_result *run =
        run_bricks("replay", scratch_path("log.json"), "--wiring", scratch_path("wiring.csv"),
                   "--model", scratch_path("other"), "--json");
    assert_int_equal(run->exit_code, 1);
    assert_true(json_field(run, "max_error") > BK_REPLAY_TOLERANCE);
    assert_contains(run->err, "log.json: most updates are off");
}

static void real_logs_show_what_is_known_of_them(void **state) {
    (void)state;
    static const struct {
        const char *shape, *run, *finding;
    } logs[] = {
        {"guitar", "0-1", NULL},
        {"guitar", "5-3", NULL},
        {"guitar", "15-1", NULL},
        {"boat", "0-1", NULL},
        {"boat", "15-2", NULL},
        {"plane", "0-2", NULL},
        {"plane", "10-1",
         "[{\"brick\": 102233729754984, \"cycle\": 27, \"face\": \"east\", \"cause\": "
         "\"lost_frame\""},
        {"plane", "15-3",
         "[{\"brick\": 102233729754984, \"cycle\": 6, \"face\": null, \"cause\": \"unexplained\""},
        {"plane", "0-1", "\"cycle\": 6, \"face\": null"},
        {"guitar", "10-3-partial", "\"mismatches\": [], \"missing\": [154562366887264]"},
    };
    const char *weights = shared_path("data/weights/classification.txt");
    for (int i = 0; i < BK_LENGTH(logs); i++) {
        char log[64], wiring[64];
        snprintf(log, sizeof log, "data/hardware/%s-%s.json", logs[i].shape, logs[i].run);
        snprintf(wiring, sizeof wiring, "data/hardware/%s-wiring.csv", logs[i].shape);
        const command_result *run = run_bricks("replay", shared_path(log), "--wiring",
                                               shared_path(wiring), "--model", weights, "--json");
        assert_int_equal(run->exit_code, logs[i].finding != NULL);
        assert_contains(run->out, logs[i].finding ? logs[i].finding : "\"matches\": true");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_run_matches_however_its_survey_was_saved),
        cmocka_unit_test(each_bad_update_is_reported_once),
        cmocka_unit_test(a_missing_log_spares_its_neighbours),
        cmocka_unit_test(files_that_are_cut_off_or_mismatched_are_refused),
        cmocka_unit_test(a_log_of_another_model_names_the_files),
        cmocka_unit_test(real_logs_show_what_is_known_of_them),
    };
    model = random_model(1, 2, 3, false);
    shape = random_shape(1, BRICKS);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    bk_shape_free(shape);
    bk_model_free(model);
    return failures;
}
