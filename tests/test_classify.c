#include "pictures.h"

#include <bricks/load.h>
#include <bricks/render.h>
#include <pty.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BRICKS = 40, HIDDEN = 5, CLASSES = 7, CHANNELS = 1 + HIDDEN + CLASSES, STEPS = 12 };

static bk_model *model;
static bk_shape *shape;

#define classify(...)                                                                              \
    run_bricks("classify", scratch_path("s.npy"), "--model", scratch_path("m.safetensors"),        \
               "--steps", "12", __VA_ARGS__)

static int set_up(void **state) {
    (void)state;
    model = random_model(1, HIDDEN, CLASSES, false);
    shape = random_shape(1, BRICKS);
    return bk_model_save(model, scratch_path("m.safetensors"), NULL) ||
           bk_shape_save(shape, scratch_path("s.npy"), NULL);
}

static int tear_down(void **state) {
    (void)state;
    bk_model_free(model);
    bk_shape_free(shape);
    return 0;
}

static const char *text_field(const json_t *object, const char *name) {
    const char *text = json_string_value(json_object_get(object, name));
    assert_non_null(text);
    return text;
}

static int guess_of(const float *state) {
    int best = 0;
    for (int label = 1; label < CLASSES; label++) {
        best = state[1 + HIDDEN + label] > state[1 + HIDDEN + best] ? label : best;
    }
    return best;
}

static void the_json_agrees_with_the_saved_states(void **state) {
    (void)state;
    const command_result *result = classify("--json", "--states", scratch_path("states.npy"));
    bk_bytes file;
    assert_ok(bk_file_read(scratch_path("states.npy"), SIZE_MAX, &file, &test_error));
    assert_contains((const char *)file.data + 10, "(13, 40, 13");
    static float states[STEPS + 1][BRICKS][CHANNELS];
    memcpy(states, file.data + file.size - sizeof states, sizeof states);
    free(file.data);
    int settled = 1, votes[CLASSES] = {0}, best = 0;
    for (int brick = 0; brick < BRICKS; brick++) {
        assert_near(states[0][brick][0], 1, 0);
        for (int step = settled + 1; step <= STEPS; step++) {
            bool changed = guess_of(states[step][brick]) != guess_of(states[step - 1][brick]);
            settled = changed ? step : settled;
        }
        votes[guess_of(states[STEPS][brick])]++;
    }
    for (int label = 0; label < CLASSES; label++) {
        best = votes[label] > votes[best] ? label : best;
    }
    assert_string_equal(text_field(result->json, "class"), bk_model_class_name(model, best));
    assert_near(json_field(result, "agreement"), (double)votes[best] / BRICKS, 1e-9);
    assert_int_equal(json_field(result, "settled_step"), settled);
    assert_int_equal(json_field(result, "bricks"), BRICKS);
}

static void turning_reports_each_heading(void **state) {
    (void)state;
    const command_result *result = classify("--json", "--turn");
    json_t *headings = json_incref(json_object_get(result->json, "headings"));
    assert_int_equal(json_array_size(headings), 4);
    for (int heading = 0; heading < 4; heading++) {
        bk_shape *turned;
        assert_ok(bk_shape_turn(shape, heading, false, &turned, &test_error));
        assert_ok(bk_shape_save(turned, scratch_path("turned.npy"), &test_error));
        bk_shape_free(turned);
        result = run_bricks("classify", scratch_path("turned.npy"), "--model",
                            scratch_path("m.safetensors"), "--steps", "12", "--json");
        assert_true(json_equal(json_object_get(result->json, "votes"),
                               json_object_get(json_array_get(headings, heading), "votes")));
    }
    json_decref(headings);
    assert_contains(classify("--turn")->out, "turned 270°");
}

static void a_run_without_guesses_has_no_class(void **state) {
    (void)state;
    const command_result *result = classify("--json", "--fire-rate", "1e-12");
    assert_true(json_is_null(json_object_get(result->json, "class")));
    assert_near(json_field(result, "agreement"), 0, 0);
}

static void pictures_show_the_run(void **state) {
    (void)state;
    const command_result *result =
        classify("--faults", "0.25", "--picture", scratch_path("run.gif"), "--width", "200",
                 "--heat", scratch_path("all.png"));
    assert_contains(result->out, "of 30 working bricks");
    assert_null(strchr(result->out, '\033'));
    bk_palette *palette;
    assert_ok(bk_palette_for_model(model, &palette, &test_error));
    picture film = read_gif(scratch_path("run.gif"), STEPS);
    assert_int_equal(film.frames, STEPS + 1);
    assert_int_equal(film.width, 200);
    assert_true(count_colour(film, bk_palette_colour(palette, BK_GUESS_SILENT)) > 50);
    classify("--heat", scratch_path("two.png"), "--channels", "5,1");
    picture all = read_png(scratch_path("all.png")), two = read_png(scratch_path("two.png"));
    assert_in_range(two.height, all.height * 4 / 10, all.height * 7 / 10);
    free(film.pixels);
    free(all.pixels);
    free(two.pixels);
    bk_palette_free(palette);
}

static void long_runs_show_a_bounded_number_of_frames(void **state) {
    (void)state;
    for (int steps = 0; steps < 300000; steps += 1 + steps / 3) {
        int frames = 0;
        for (int step = 0; step <= steps + 1; step++) {
            frames += bk_trace_is_frame(step, steps);
        }
        assert_true(bk_trace_is_frame(steps, steps));
        assert_in_range(frames, steps < 60 ? steps + 1 : 61, steps < 120 ? steps + 1 : 121);
    }
}

static void mistakes_are_named_and_leave_no_files(void **state) {
    (void)state;
    assert_int_equal(classify("--picture", "a.jpg")->exit_code, 2);
    assert_int_equal(classify("--heat", "a.png", "--channels", "1;2")->exit_code, 2);
    assert_int_equal(classify("--channels", "1")->exit_code, 2);
    assert_contains(classify("--heat", scratch_path("h.png"), "--channels", "6")->err, "1 to 5");
    const command_result *result =
        classify("--states", scratch_path("lost.npy"), "--picture", scratch_path("no/a.gif"));
    assert_int_equal(result->exit_code, 1);
    assert_contains(result->err, "no/a.gif");
    assert_int_not_equal(access(scratch_path("lost.npy"), F_OK), 0);
}

static const char *in_a_terminal(const char *setting, const char *option) {
    static char seen[1 << 20];
    const char *argv[] = {BRICKS_COMMAND,
                          "classify",
                          scratch_path("s.npy"),
                          "--model",
                          scratch_path("m.safetensors"),
                          "--steps",
                          "3",
                          option,
                          NULL};
    int terminal, status;
    pid_t child = forkpty(&terminal, NULL, NULL, &(struct winsize){.ws_row = 30, .ws_col = 80});
    if (child < 0) {
        skip(); // a bare chroot has no pseudo-terminals
    }
    if (child == 0) {
        execve(argv[0], (char **)argv, (char *[]){"TERM=xterm", (char *)setting, NULL});
        _exit(127);
    }
    size_t used = 0;
    for (ssize_t got; (got = read(terminal, seen + used, sizeof seen - 1 - used)) > 0;) {
        used += (size_t)got;
    }
    seen[used] = '\0';
    close(terminal);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    return seen;
}

static void a_terminal_plays_the_run(void **state) {
    (void)state;
    const char *seen = in_a_terminal("COLORTERM=truecolor", NULL);
    assert_contains(seen, "step 1:");
    assert_contains(seen, "A\rstep 3:");
    assert_contains(seen, "\033[38;2;");
    seen = in_a_terminal("NO_COLOR=1", NULL);
    assert_contains(seen, "A\rstep 3:");
    assert_null(strstr(seen, "8;"));
    assert_null(strchr(in_a_terminal(NULL, "--json"), '\033'));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_json_agrees_with_the_saved_states),
        cmocka_unit_test(turning_reports_each_heading),
        cmocka_unit_test(a_run_without_guesses_has_no_class),
        cmocka_unit_test(pictures_show_the_run),
        cmocka_unit_test(long_runs_show_a_bounded_number_of_frames),
        cmocka_unit_test(mistakes_are_named_and_leave_no_files),
        cmocka_unit_test(a_terminal_plays_the_run),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
