// fleet check, on surveys made from random shapes with one fault seeded in each.
#include "support/shapes.h"

#include "base/random.h"
#include "fleet/survey.h"
#include "pictures.h"
#include "shape/shape.h"
#include <bricks/wiring.h>

enum { MOST_BRICKS = 160, TRIALS = 30, ROUNDS = 3 };

static bk_shape *shape;
static bk_survey_row sound[MOST_BRICKS], rows[MOST_BRICKS];
static int answering;
static bk_random chance;
static bk_wiring found;

// Odd trials number their bricks in order, so that a flipped bit can give another brick's id.
static void assemble(int trial) {
    bk_shape_free(shape);
    chance = bk_random_stream(1, (uint64_t)trial);
    shape = random_shape((uint64_t)trial, bk_random_int(&chance, 12, MOST_BRICKS));
    answering = shape->count;
    for (int brick = 0; brick < shape->count; brick++) {
        sound[brick].id = trial % 2 ? 4096 + brick : (int64_t)(bk_random_next(&chance) >> 16);
    }
    for (int brick = 0; brick < shape->count; brick++) {
        for (int face = 0; face < BK_FACES; face++) {
            int other = shape->neighbours[brick][face];
            sound[brick].heard[face] = other == BK_NO_BRICK ? 0 : sound[other].id;
        }
    }
    memcpy(rows, sound, sizeof rows);
}

// A bit of `faulty` for each round that has `rows` and not the sound ones.
static const char *write_survey(int faulty) {
    const char *path = scratch_path("survey.csv");
    FILE *stream = fopen(path, "w");
    for (int round = 0; round < ROUNDS; round++) {
        bool bad = faulty >> round & 1;
        bk_survey_write_round(stream, (bk_survey_round){round, shape->count, 1.7e9, 1.7e9 + 0.5},
                              bad ? rows : sound, bad ? answering : shape->count);
    }
    assert_int_equal(fclose(stream), 0);
    return path;
}

static void check(int faulty, const bk_shape *intended) {
    bk_wiring_free(&found);
    assert_ok(bk_wiring_check(write_survey(faulty), intended, &found, &test_error));
}

static void assert_fault(bk_problem problem, int brick, int face) {
    for (const bk_fault *fault = found.faults; fault < found.faults + found.fault_count; fault++) {
        if (fault->problem == problem && fault->brick == sound[brick].id && fault->face == face) {
            assert_true(fault->placed);
            assert_memory_equal(&fault->position, &shape->points[brick], sizeof(bk_point));
            return;
        }
    }
    char text[BK_FAULT_TEXT_ROOM] = "none";
    if (found.fault_count) {
        bk_fault_describe(found.faults, text);
    }
    fail_msg("no %s at brick %lld, face %d; the first of %d faults: %s", bk_problem_name(problem),
             (long long)sound[brick].id, face, found.fault_count, text);
}

static int pick_line(int *face) {
    for (;;) {
        int brick = bk_random_int(&chance, 0, shape->count - 1);
        *face = bk_random_int(&chance, 0, BK_FACES - 1);
        if (shape->neighbours[brick][*face] != BK_NO_BRICK) {
            return brick;
        }
    }
}

// In every round or just the last, with or without the shape; but never once it has cleared.
static void assert_only_fault(bk_problem problem, int brick, int face) {
    for (int way = 0; way < 4; way++) {
        check(way & 1 ? 7 : 4, way & 2 ? shape : NULL);
        assert_fault(problem, brick, face);
        assert_int_equal(found.fault_count, 1);
    }
    check(3, shape);
    assert_int_equal(found.fault_count, 0);
}

static void a_sound_survey_rebuilds_its_shape(void **state) {
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        assemble(trial);
        check(0, NULL);
        assert_true(found.fault_count == 0 && found.bricks == shape->count);
        assert_int_equal(found.rounds, ROUNDS);
        bk_shape *rebuilt;
        assert_ok(bk_shape_from_points(found.positions, found.placed, &rebuilt, &test_error));
        assert_same_bricks(rebuilt, shape);
    }
}

static void a_face_that_hears_wrongly_is_the_only_fault(void **state) {
    (void)state;
    for (int trial = 0, face; trial < TRIALS; trial++) {
        assemble(trial);
        int brick = pick_line(&face);
        int64_t *heard = &rows[brick].heard[face];
        *heard ^= (int64_t)1 << bk_random_int(&chance, 13, 62);
        assert_only_fault(BK_PROBLEM_CORRUPTED_ID, brick, face);
        *heard = 0;
        assert_only_fault(BK_PROBLEM_ONE_WAY, brick, face);
        *heard = rows[brick].id;
        assert_only_fault(BK_PROBLEM_SELF_ECHO, brick, face);
        while (*heard == rows[brick].id || *heard == sound[brick].heard[face]) {
            *heard = rows[bk_random_int(&chance, 0, shape->count - 1)].id;
        }
        assert_only_fault(BK_PROBLEM_WRONG_ID, brick, face);
    }
}

static void both_ends_of_a_bad_line_are_named(void **state) {
    (void)state;
    int bridges = 0;
    for (int trial = 0, face; trial < TRIALS; trial++) {
        assemble(trial);
        int brick = pick_line(&face), other = shape->neighbours[brick][face];
        int64_t *ends[] = {&rows[brick].heard[face], &rows[other].heard[bk_face_opposite(face)]};
        *ends[0] ^= 1 << 20;
        *ends[1] ^= 1 << 23;
        check(7, NULL);
        assert_fault(BK_PROBLEM_CORRUPTED_ID, brick, face);
        assert_fault(BK_PROBLEM_CORRUPTED_ID, other, bk_face_opposite(face));
        assert_int_equal(found.fault_count, 2);

        *ends[0] = *ends[1] = 0;
        check(7, NULL);
        bool bridge = found.faults[0].problem == BK_PROBLEM_DETACHED;
        assert_int_equal(found.fault_count, bridge ? 1 : 2);
        bridges += bridge;
        // The shape says where a loose piece lies, and so does a round from before the line died.
        for (int way = 0; way < 2; way++) {
            check(way ? 7 : 6, way ? shape : NULL);
            assert_fault(BK_PROBLEM_DEAD_LINE, brick, face);
            assert_fault(BK_PROBLEM_DEAD_LINE, other, bk_face_opposite(face));
            assert_int_equal(found.fault_count, 2);
        }
    }
    assert_in_range(bridges, 1, TRIALS - 1);
}

static void an_absent_brick_is_found_heard_or_not(void **state) {
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        assemble(trial);
        int brick = bk_random_int(&chance, 0, shape->count - 1);
        rows[brick] = rows[--answering];
        assert_only_fault(BK_PROBLEM_ABSENT, brick, BK_NO_FACE);
        for (int i = 0; i < answering * BK_FACES; i++) {
            int64_t *heard = &rows[i / BK_FACES].heard[i % BK_FACES];
            *heard = *heard == sound[brick].id ? 0 : *heard;
        }
        check(4, NULL); // it lost power during the survey
        assert_fault(BK_PROBLEM_ABSENT, brick, BK_NO_FACE);
        assert_int_equal(found.fault_count, 1);
        check(7, NULL);
        const bk_fault *last = &found.faults[found.fault_count - 1];
        assert_true(last->problem == BK_PROBLEM_ABSENT && last->count == 1 && !last->brick);
        if (found.fault_count == 1) { // it held no piece on
            check(7, shape);
            assert_true(found.fault_count == 1 && found.faults->problem == BK_PROBLEM_MISSING);
            assert_memory_equal(&found.faults->position, &shape->points[brick], sizeof(bk_point));
        }
    }
}

static void deleted_rows_are_an_absent_brick_but_a_cut_file_is_refused(void **state) {
    (void)state;
    assemble(4);
    char id[32];
    snprintf(id, sizeof id, ",%lld,", (long long)sound[0].id);
    const command_result *kept =
        run_command((const char *[]){"grep", "-v", id, write_survey(0), NULL});
    bk_wiring_free(&found);
    assert_ok(bk_wiring_check(scratch_text("edited.csv", kept->out), shape, &found, &test_error));
    assert_fault(BK_PROBLEM_ABSENT, 0, BK_NO_FACE);
    assert_int_equal(found.fault_count, 1);
    kept = run_command((const char *[]){"sed", "$d", write_survey(0), NULL});
    bk_wiring_free(&found);
    assert_fails(bk_wiring_check(scratch_text("cut.csv", kept->out), shape, &found, &test_error),
                 "cut.csv: is cut off");
}

static void check_edited(const char *script, int faulty) {
    const command_result *edited =
        run_command((const char *[]){"sh", "-c", script, write_survey(faulty), NULL});
    bk_wiring_free(&found);
    assert_ok(bk_wiring_check(scratch_text("edited.csv", edited->out), shape, &found, &test_error));
}

static void rows_may_be_sorted_and_surveys_appended(void **state) {
    (void)state;
    assemble(6);
    int face, brick = pick_line(&face);
    rows[brick].heard[face] = 0;
    static const char *const orders[] = {"sort -t, -k3,3 \"$0\"", "sort -r -t, -k60,60 \"$0\"",
                                         "cat \"$0\" \"$0\""};
    for (size_t i = 0; i < sizeof orders / sizeof *orders; i++) {
        check_edited(orders[i], 4);
        assert_fault(BK_PROBLEM_ONE_WAY, brick, face);
        assert_true(found.fault_count == 1 && found.rounds == ROUNDS);
    }
    // A shorter survey follows, after the line was mended, or after it broke.
    const char *shorter = "cat \"$0\"; awk -F, '$60 < 2' \"$0\"";
    check_edited(shorter, 4);
    assert_true(found.fault_count == 0 && found.rounds == 2);
    check_edited(shorter, 3);
    assert_fault(BK_PROBLEM_ONE_WAY, brick, face);
}

static void a_brick_on_its_side_is_named(void **state) {
    (void)state;
    static const int turned[BK_FACES] = {2, 3, 4, 5, 0, 1};
    for (int trial = 0, face; trial < TRIALS; trial++) {
        assemble(trial);
        int brick = pick_line(&face);
        for (face = 0; face < BK_FACES; face++) {
            rows[brick].heard[turned[face]] = sound[brick].heard[face];
        }
        assert_only_fault(BK_PROBLEM_TURNED, brick, BK_NO_FACE);
    }
}

static void differences_from_the_intended_shape_are_found(void **state) {
    (void)state;
    for (int trial = 0; trial < TRIALS; trial += 4) {
        assemble(trial);
        bk_shape *intended;
        assert_ok(bk_shape_in_grid(shape->points + 1, shape->count - 1, shape->grid, &intended,
                                   &test_error));
        check(0, intended);
        assert_fault(BK_PROBLEM_EXTRA, 0, BK_NO_FACE);
        assert_int_equal(found.fault_count, 1);
        bk_shape_free(intended);
        assert_ok(bk_shape_turn(shape, 1, false, &intended, &test_error));
        check(0, intended);
        assert_true(found.fault_count == 1 && found.faults->problem == BK_PROBLEM_HEADING);
        assert_int_equal(found.faults->count, 3);
        bk_shape_free(intended);
    }
}

// Whatever the rows say, no two bricks get one place, and every fault can be drawn and described.
static void nonsense_gives_faults_and_no_crash(void **state) {
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        assemble(trial);
        for (int i = 0; i < 10 + trial * trial; i++) {
            int64_t id = rows[bk_random_int(&chance, 0, answering - 1)].id ^ (i % 5 == 0) << 14;
            int face = bk_random_int(&chance, 0, BK_FACES - 1);
            rows[bk_random_int(&chance, 0, answering - 1)].heard[face] = i % 3 ? id : 0;
        }
        check(7, trial % 4 ? NULL : shape);
        assert_true(found.fault_count > 0);
        bk_shape *rebuilt;
        assert_ok(bk_shape_from_points(found.positions, found.placed, &rebuilt, &test_error));
        assert_int_equal(rebuilt->count, found.placed);
        bk_shape_free(rebuilt);
        if (trial % 12 == 0) {
            assert_ok(bk_wiring_draw(&found, scratch_path("nonsense.png"), &test_error));
        }
    }
}

static int red_pixels(const char *path) {
    picture image = read_png(path);
    int red = 0;
    for (int i = 0; i < image.width * image.height; i++) {
        red += image.pixels[i] == 0xff6b5e;
    }
    free(image.pixels);
    return red;
}

static void the_command_reports_and_draws(void **state) {
    (void)state;
    assemble(2);
    int face, brick = pick_line(&face);
    rows[brick].heard[face] = 0;
    const char *png = scratch_path("faults.png"), *npy = scratch_path("rebuilt.npy");
    const command_result *result =
        run_bricks("fleet", "check", write_survey(0), "--picture", png, "-o", npy);
    assert_int_equal(result->exit_code, 0);
    assert_int_equal(red_pixels(png), 0);
    assert_same_bricks(load_shape(npy, 0, BK_UP_USUAL), shape);
    result =
        run_bricks("fleet", "check", write_survey(7), "--shape", npy, "--picture", png, "--json");
    assert_int_equal(result->exit_code, 1);
    assert_int_equal(json_field(result, "bricks"), shape->count);
    json_int_t id;
    const char *name, *problem;
    assert_int_equal(json_unpack(result->json, "{s[{sI ss ss}!]}", "faults", "brick", &id, "face",
                                 &name, "problem", &problem),
                     0);
    assert_true(id == sound[brick].id);
    assert_string_equal(name, bk_face_name(face));
    assert_string_equal(problem, "one_way");
    assert_true(red_pixels(png) > 100);
    result = run_bricks("fleet", "check", scratch_text("other.csv", "a,b\n1,2\n"));
    assert_int_equal(result->exit_code, 1);
    assert_contains(result->err, "other.csv: has no rows of a wiring survey");
}

static const char *as_a_spreadsheet_saves(const char *path) {
    bk_bytes bytes;
    assert_ok(bk_file_read(path, SIZE_MAX, &bytes, &test_error));
    FILE *stream = fopen(scratch_path("saved.csv"), "w");
    fputs("\xef\xbb\xbf", stream);
    for (const uint8_t *at = bytes.data; *at; at++) {
        if (*at != '\r') {
            fprintf(stream, *at == '\n' ? "\r%c" : "%c", *at == ',' ? ';' : *at);
        }
    }
    fclose(stream);
    free(bytes.data);
    return scratch_path("saved.csv");
}

static void the_real_surveys_have_one_fault(void **state) {
    (void)state;
    static const char *const names[] = {"guitar", "boat", "plane", "table"};
    shared_path("data/hardware");
    for (int i = 0; i < 16; i++) {
        char name[64];
        snprintf(name, sizeof name, "data/hardware/%s-wiring.csv", names[i / 4]);
        const char *path = i & 1 ? as_a_spreadsheet_saves(shared_path(name)) : shared_path(name);
        snprintf(name, sizeof name, "data/built/%s.npy", names[i / 4]);
        bk_shape *intended = i & 2 ? load_shape(shared_path(name), 0, BK_UP_USUAL) : NULL;
        bk_wiring_free(&found);
        assert_ok(bk_wiring_check(path, intended, &found, &test_error));
        bk_shape_free(intended);
        assert_int_equal(found.fault_count, i / 4 == 3);
    }
    assert_true(found.faults->brick == 97444790888296 && found.faults->expected == 218498444126056);
    assert_int_equal(found.faults->problem, BK_PROBLEM_SELF_ECHO);
    assert_string_equal(bk_face_name(found.faults->face), "west");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_survey_rebuilds_its_shape),
        cmocka_unit_test(a_face_that_hears_wrongly_is_the_only_fault),
        cmocka_unit_test(both_ends_of_a_bad_line_are_named),
        cmocka_unit_test(an_absent_brick_is_found_heard_or_not),
        cmocka_unit_test(deleted_rows_are_an_absent_brick_but_a_cut_file_is_refused),
        cmocka_unit_test(rows_may_be_sorted_and_surveys_appended),
        cmocka_unit_test(a_brick_on_its_side_is_named),
        cmocka_unit_test(differences_from_the_intended_shape_are_found),
        cmocka_unit_test(nonsense_gives_faults_and_no_crash),
        cmocka_unit_test(the_command_reports_and_draws),
        cmocka_unit_test(the_real_surveys_have_one_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
