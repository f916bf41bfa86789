// The database of runs: its stored format, importing and exporting.
#include "support/support.h"

#include "pictures.h"
#include "shape/formats/archive.h"
#include "support/poster.h"
#include <bricks/collect.h>
#include <math.h>
#include <sqlite3.h>
#include <unistd.h>

static char *read_text(const char *path) {
    static bk_bytes bytes;
    free(bytes.data);
    assert_ok(bk_file_read(path, SIZE_MAX, &bytes, &test_error));
    return (char *)bytes.data;
}

static const char *copy_of_version_1(const char *name) {
    bk_bytes bytes;
    assert_ok(bk_file_read("tests/data/runs-1.db", SIZE_MAX, &bytes, &test_error));
    const char *path = scratch_file(name, bytes.data, bytes.size);
    free(bytes.data);
    return path;
}

// Returns the first value that `sql` gives, which the caller frees.
static char *execute(const char *path, const char *sql) {
    sqlite3 *db;
    char **table;
    int rows, columns;
    assert_int_equal(sqlite3_open(path, &db), SQLITE_OK);
    assert_int_equal(sqlite3_get_table(db, sql, &table, &rows, &columns, NULL), SQLITE_OK);
    char *value = strdup(rows ? table[columns] : "");
    sqlite3_free_table(table);
    sqlite3_close(db);
    return value;
}

// Four bricks, of which the first `failed` are. The last has two cycles fewer.
static const char *write_log(const char *name, int trial, int failed) {
    FILE *stream = fopen(scratch_path(name), "w");
    for (int brick = 0; brick < 4; brick++) {
        char *text = poster_text(8 + brick, brick < failed ? 0 : trial, brick < 3 ? 6 : 4,
                                 "\"link\":\"fast\",\"frames_used\":[[1,65535]],");
        fprintf(stream, "%s%s", brick ? ",\r\n" : "\xef\xbb\xbf[", text);
        free(text);
    }
    fputs("]\r\n", stream);
    fclose(stream);
    return scratch_path(name);
}

static const char *export_as(const char *db, const char *name, const char *runs) {
    const command_result *result = run_bricks("fleet", "export", db, "-o", scratch_path(name),
                                              "--run", runs, "--class", "Table");
    assert_string_equal(result->err, "");
    assert_int_equal(result->exit_code, 0);
    return scratch_path(name);
}

static const char *three_runs(void) {
    const char *db = scratch_path("three.db");
    const command_result *result =
        run_bricks("fleet", "import", db, write_log("a.json", 1, 0), write_log("b.json", 2, 1),
                   write_log("c.json", 3, 1), scratch_path("b.json"));
    assert_contains(result->out, "b.json: already there, as run 2");
    return db;
}

static void version_1_keeps_opening_and_is_what_is_written(void **state) {
    (void)state;
    static const char schema[] =
        "SELECT group_concat(sql) || (SELECT * FROM pragma_user_version) ||"
        " (SELECT * FROM pragma_application_id) FROM (SELECT sql FROM sqlite_master ORDER BY name)";
    const char *old = copy_of_version_1("old.db");
    char *schemas[] = {execute(old, schema), execute(three_runs(), schema)};
    assert_string_equal(schemas[0], schemas[1]);
    free(schemas[0]);
    free(schemas[1]);
    assert_string_equal(read_text(export_as(old, "old.csv", "all")),
                        "run,brick,failed,cycle,time_ms,guess,state_0,state_1\n"
                        "1,7,0,0,0,,1,0\n1,7,0,1,3019,5,1,-0.25\n"
                        "1,281474976710655,1,0,0,,0,0\n1,281474976710655,1,1,0,,0,0\n"
                        "2,7,0,0,0,,1,0\n2,7,0,1,3020,2,1,\n");
}

static void other_files_are_refused_and_left_alone(void **state) {
    (void)state;
    bk_runs *runs;
    const char *newer = copy_of_version_1("newer.db"), *other = scratch_path("other.db");
    free(execute(newer, "PRAGMA user_version = 2"));
    assert_fails(bk_runs_open(newer, true, &runs, &test_error), "newer.db: has version 2");
    free(execute(other, "CREATE TABLE mine(a)"));
    assert_fails(bk_runs_open(other, true, &runs, &test_error), "other.db: is not a database of");
    char *mode = execute(other, "PRAGMA journal_mode");
    assert_string_equal(mode, "delete");
    free(mode);
    const char *log = write_log("log.json", 1, 0);
    assert_fails(bk_runs_open(log, true, &runs, &test_error), "log.json: file is not a database");
    assert_fails(bk_runs_open(scratch_path("absent.db"), false, &runs, &test_error),
                 "No such file");
    assert_int_not_equal(access(scratch_path("absent.db"), F_OK), 0);
}

// Only then can it be read on a full or read-only disk.
static void the_last_writer_leaves_a_plain_file(void **state) {
    (void)state;
    const char *path = scratch_path("plain.db");
    bk_runs *writers[2];
    for (int i = 0; i < 2; i++) {
        assert_ok(bk_runs_open(path, true, &writers[i], &test_error));
    }
    for (int i = 0; i < 2; i++) {
        bk_runs_close(writers[i]);
        char *mode = execute(path, "PRAGMA journal_mode");
        assert_string_equal(mode, i ? "delete" : "wal");
        free(mode);
    }
}

static void a_bad_log_adds_nothing(void **state) {
    (void)state;
    static const char *const logs[][2] = {
        {"[{\"macId\":7,\"state_guesses\":[1]},{\"macId\":8,\"sta", "bad.json: is cut off"},
        {"[{\"macId\":7,\"state_guesses\":[1]},{\"macId\":8}]", "bad.json: post 2 lacks"},
        {"[{\"macId\":7,\"state_guesses\":[1]},\"text\"]", "bad.json: post 2 lacks"},
        {"{\"macId\":7,\"state_guesses\":[1]}", "bad.json: is not a run log"},
        {"{\"macId\":7}\n{\"macId\":8}\n", "mongoexport --jsonArray"},
        {"[]", "bad.json: is not a run log"},
    };
    bk_runs *runs;
    assert_ok(bk_runs_open(scratch_path("bad.db"), true, &runs, &test_error));
    for (size_t i = 0; i < sizeof logs / sizeof *logs; i++) {
        bk_imported imported;
        assert_fails(
            bk_runs_import(runs, scratch_text("bad.json", logs[i][0]), &imported, &test_error),
            logs[i][1]);
    }
    bk_exported exported;
    assert_fails(bk_runs_export(runs, NULL, scratch_path("none.json"), &exported, &test_error),
                 "bad.db: has no runs yet");
    bk_runs_close(runs);
}

static void json_comes_back_with_every_field(void **state) {
    (void)state;
    const char *db = three_runs();
    json_t *written =
        json_loads(read_text(scratch_path("b.json")) + strlen("\xef\xbb\xbf"), 0, NULL);
    json_t *exported = json_loads(read_text(export_as(db, "out.json", "2")), 0, NULL);
    assert_true(json_array_size(exported) == 4 && json_equal(written, exported));
    json_decref(written);
    json_decref(exported);
    // A log of several runs is split again.
    const char *again = scratch_path("again.db");
    run_bricks("fleet", "import", again, export_as(db, "all.json", "all"));
    const command_result *result = run_bricks("fleet", "export", again, "--json");
    int counts[6];
    assert_int_equal(json_unpack(result->json, "{s[{sisi}{sisi}{sisi}!]}", "runs", "bricks", counts,
                                 "failed", counts + 1, "bricks", counts + 2, "failed", counts + 3,
                                 "bricks", counts + 4, "failed", counts + 5),
                     0);
    assert_memory_equal(counts, ((int[]){4, 0, 4, 1, 4, 1}), sizeof counts);
    assert_contains(
        run_bricks("fleet", "export", db, "--run", "4", "-o", scratch_path("x.csv"))->err,
        "has no run 4; its runs are 1 to 3");
    assert_int_equal(run_bricks("fleet", "export", db, "--run", "3-2", "-o", "x.csv")->exit_code,
                     2);
}

static bk_status read_numbers(const bk_npy *array, void *numbers, bk_error *error) {
    for (int64_t i = 0; i < array->count; i++) {
        uint8_t item[8];
        assert_ok(bk_npy_read(array, item, 1, error));
        ((double *)numbers)[i] = bk_npy_number(array, item);
    }
    return BK_OK;
}

static void arrays_are_padded_to_the_longest_post(void **state) {
    (void)state;
    static double bricks[8], guesses[8][6], states[8][6][28];
    bk_archive archive;
    assert_ok(bk_archive_open(export_as(three_runs(), "runs.npz", "2-3"), &archive, &test_error));
    assert_ok(bk_archive_read(&archive, "brick", read_numbers, bricks, &test_error));
    assert_ok(bk_archive_read(&archive, "guesses", read_numbers, guesses, &test_error));
    assert_ok(bk_archive_read(&archive, "states", read_numbers, states, &test_error));
    bk_archive_close(&archive);
    assert_memory_equal(bricks, ((double[]){8, 9, 10, 11, 8, 9, 10, 11}), sizeof bricks);
    assert_memory_equal(guesses[4], ((double[]){-1, -1, -1, -1, -1, -1}), sizeof *guesses);
    assert_memory_equal(guesses[5], ((double[]){-1, 0, 3, 3, 3, 3}), sizeof *guesses);
    assert_memory_equal(guesses[7], ((double[]){-1, 0, 0, 0, -1, -1}), sizeof *guesses);
    assert_true((int)states[3][3][27] == 2 && (int)states[7][3][27] == 3 && isnan(states[7][4][0]));
}

// How far up the first line ends, in pixels from the bottom of the image.
static int height_of_line(const char *path) {
    picture image = read_png(path);
    int height = 0;
    for (int y = 0; y < image.height * 7 / 8; y++) {
        uint32_t pixel = image.pixels[y * image.width + image.width * 9 / 10];
        height = (pixel & 0xff) > (pixel >> 16) + 100 ? image.height - y : height;
    }
    free(image.pixels);
    return height;
}

static void the_plot_counts_working_bricks(void **state) {
    (void)state;
    const char *db = three_runs();
    int three_of_four = height_of_line(export_as(db, "plot.png", "1"));
    int two_of_three = height_of_line(export_as(db, "plot.png", "2-3"));
    run_bricks("fleet", "export", db, "-o", scratch_path("plot.png"), "--class", "boat");
    int none = height_of_line(scratch_path("plot.png"));
    assert_near((double)(two_of_three - none) / (three_of_four - none), 8.0 / 9, 0.01);
    assert_contains(
        run_bricks("fleet", "export", db, "-o", scratch_path("plot.png"), "--class", "cat")->err,
        "has no class 'cat'");
}

static void a_real_log_still_replays(void **state) {
    (void)state;
    const char *log = shared_path("data/hardware/guitar-15-1.json"), *db = scratch_path("real.db");
    assert_contains(run_bricks("fleet", "import", db, log)->out, "26 posts, as run 1");
    const command_result *result =
        run_bricks("replay", export_as(db, "real.json", "1"), "--wiring",
                   shared_path("data/hardware/guitar-wiring.csv"), "--model",
                   shared_path("data/weights/classification.txt"), "--json");
    assert_int_equal(result->exit_code, 0);
    assert_int_equal(json_field(result, "working"), 23);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_1_keeps_opening_and_is_what_is_written),
        cmocka_unit_test(other_files_are_refused_and_left_alone),
        cmocka_unit_test(the_last_writer_leaves_a_plain_file),
        cmocka_unit_test(a_bad_log_adds_nothing),
        cmocka_unit_test(json_comes_back_with_every_field),
        cmocka_unit_test(arrays_are_padded_to_the_longest_post),
        cmocka_unit_test(the_plot_counts_working_bricks),
        cmocka_unit_test(a_real_log_still_replays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
