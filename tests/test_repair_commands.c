#include "pictures.h"

#include "shape/formats/archive.h"
#include "shape/formats/stack.h"
#include "shape/shape.h"
#include <bricks/load.h>
#include <sys/stat.h>

#define blueprint(command, ...) run_bricks(command, "--method", "blueprint", __VA_ARGS__)

// As the top of a brick shows them.
enum { FOUND = 0x2a7cf6, MISSED = 0xe82828, KEPT = 0xe6b478, REGROWN = 0x4a90f0 };

// The first bricks of an L that lies in a larger grid, with a stray as the tenth.
static const char *saved_bricks(int count, int32_t x, const char *name) {
    bk_point points[10] = {{{x + 3, 2, 1}}, {{x + 2, 2, 1}}, {{x + 1, 2, 1}}, [9] = {{x, 3, 1}}};
    for (int i = 3; i < 9; i++) {
        points[i] = (bk_point){{x, 2, i - 2}};
    }
    bk_shape *shape;
    assert_ok(bk_shape_in_grid(points, count, (int32_t[]){9, 5, 8}, &shape, &test_error));
    assert_ok(bk_shape_save(shape, scratch_path(name), &test_error));
    bk_shape_free(shape);
    return scratch_path(name);
}

static int count_in(picture read, uint32_t colour) {
    // The legend is in the last tenth.
    read.height -= read.height / 10;
    int count = count_colour(read, colour);
    free(read.pixels);
    return count;
}

static void a_users_damaged_shape_is_placed_and_its_faces_are_listed(void **state) {
    (void)state;
    const char *target = saved_bricks(9, 1, "l.npy"), *moved = saved_bricks(6, 4, "moved.npy");
    const char *png = scratch_path("damage.png");
    const command_result *result =
        blueprint("detect", target, "--damaged", moved, "--picture", png, "--json");
    assert_true(json_field(result, "f1") == 1 && json_field(result, "trials") == 1);
    char *asks = json_dumps(json_object_get(result->json, "asks"), JSON_COMPACT);
    assert_string_equal(asks, "[{\"brick\":[1,2,3],\"face\":\"+z\"}]");
    free(asks);
    assert_true(count_in(read_png(png), FOUND) > 500 && count_in(read_png(png), MISSED) == 0);

    result = blueprint("detect", target, "--damaged", moved, "--picture", png, "--steps", "1");
    assert_contains(result->out, "F1 0.0000");
    assert_true(count_in(read_png(png), FOUND) == 0 && count_in(read_png(png), MISSED) > 500);

    const char *stray = saved_bricks(10, 1, "stray.npy");
    result = blueprint("regrow", target, "--damaged", stray);
    assert_contains(result->out, "fit nowhere");
    assert_contains(result->err, "no place for 1 of its 10 bricks");
    assert_string_equal(blueprint("regrow", target, "--damaged", moved)->err, "");
    result = blueprint("detect", target, "--damaged", stray, "--json");
    assert_true(json_field(result, "lost") == 1 && json_field(result, "f1") == 0);
}

static bk_shape *first_of(const char *path, const char *array) {
    bk_archive archive;
    bk_stack stack = {0};
    bk_shape *shape;
    assert_ok(bk_archive_open(path, &archive, &test_error));
    assert_ok(bk_archive_read(&archive, array, bk_stack_read, &stack, &test_error));
    assert_ok(bk_stack_shape(&stack, 0, &shape, &test_error));
    free(stack.bits);
    bk_archive_close(&archive);
    return shape;
}

// Two bricks of the foot fit in three places, so the L regrows at a shift.
static void a_regrowth_is_saved_in_the_targets_frame_and_filmed(void **state) {
    (void)state;
    const char *target = saved_bricks(9, 1, "l.npy"), *out = scratch_path("out.npz");
    const char *gif = scratch_path("growth.gif");
    const command_result *result =
        blueprint("regrow", target, "--damaged", saved_bricks(2, 1, "two.npy"), "--out", out,
                  "--picture", gif, "--json");
    assert_true(json_field(result, "iou") == 1 && json_field(result, "rounds") == 5);
    assert_true(json_field(result, "missing") == 0 && json_field(result, "extra") == 0);
    bk_shape *built = first_of(out, "shapes"), *wanted = first_of(out, "targets");
    assert_int_equal(built->count, 9);
    assert_memory_equal(built->points, wanted->points, 9 * sizeof(bk_point));
    assert_memory_equal(&wanted->box, (&(bk_box){{1, 2, 1}, {4, 1, 6}}), sizeof(bk_box));
    assert_memory_equal(wanted->grid, ((int32_t[]){9, 5, 8}), sizeof wanted->grid);
    bk_shape_free(built);
    bk_shape_free(wanted);

    picture start = read_gif(gif, 0);
    assert_int_equal(start.frames, 7);
    assert_true(count_colour(start, KEPT) > 1000);
    assert_true(count_in(start, REGROWN) == 0 && count_in(read_gif(gif, 6), REGROWN) > 1000);
}

static void a_stray_outside_the_grid_widens_the_saved_frame(void **state) {
    (void)state;
    const char *out = scratch_path("wide.npz");
    bk_shape *stray;
    assert_ok(bk_shape_from_points((bk_point[]){{{0, 1, 0}}, {{1, 1, 0}}, {{1, 0, 0}}, {{2, 1, 0}}},
                                   4, &stray, &test_error));
    assert_ok(bk_shape_save(stray, scratch_path("t.npy"), &test_error));
    bk_shape_free(stray);
    assert_ok(bk_shape_from_grid((uint8_t[]){1, 1, 1}, (int32_t[]){3, 1, 1}, &stray, &test_error));
    assert_ok(bk_shape_save(stray, scratch_path("bar.npy"), &test_error));
    bk_shape_free(stray);
    const command_result *result = blueprint("regrow", scratch_path("bar.npy"), "--damaged",
                                             scratch_path("t.npy"), "--out", out, "--json");
    assert_true(json_field(result, "iou") == 0.75 && json_field(result, "extra_bricks") == 1);
    bk_shape *built = first_of(out, "shapes"), *wanted = first_of(out, "targets");
    assert_true(built->count == 4 && wanted->box.low[1] == 1);
    bk_shape_free(built);
    bk_shape_free(wanted);
}

static void the_gallery_needs_no_data(void **state) {
    (void)state;
    const command_result *result =
        run_bricks("regrow", "--class", "Guitar", "--index", "0", "--json");
    assert_true(json_field(result, "shapes") == 1);
    assert_non_null(json_object_get(json_object_get(result->json, "per_class"), "guitar"));
    result = blueprint("detect", "--intact", "--steps", "10000", "--json");
    assert_true(json_field(result, "shapes") >= 7 && json_field(result, "quiet") == 1);
}

static double finding(const command_result *result, const char *name, size_t method) {
    const json_t *scores = json_object_get(json_object_get(result->json, "results"), name);
    assert_int_equal(json_array_size(scores), 3);
    return json_number_value(json_array_get(scores, method));
}

static void assert_file_has(const char *name, const char *words) {
    bk_bytes file;
    assert_ok(bk_file_read(scratch_path(name), SIZE_MAX, &file, &test_error));
    assert_contains((const char *)file.data, words);
    free(file.data);
}

static void the_experiments_give_the_commands_figures(void **state) {
    (void)state;
    const char *target = saved_bricks(9, 1, "l.npy"), *folder = scratch_path("pages");
    const char *ours = scratch_path("=<b>.safetensors"),
               *papers = scratch_path("paper.safetensors");
    for (int i = 0; i < 2; i++) {
        assert_int_equal(run_bricks("train", target, "--task", "repair", "--recipe",
                                    i ? "paper" : "robust", "--hidden", "8", "--updates", "3", "-o",
                                    i ? papers : ours, "--threads", "1")
                             ->exit_code,
                         0);
    }
    double right = json_field(
        run_bricks("detect", "--model", ours, "--lesion", "cube", "--trials", "5", "--json"),
        "brick_accuracy");
    double iou = json_field(run_bricks("regrow", "--model", papers, "--json"), "iou");
    const command_result *result = run_bricks("experiment", "damage", "--model", papers, "--model",
                                              ours, "-o", folder, "--json");
    assert_true(finding(result, "cube_bricks", 1) == right && finding(result, "sphere_f1", 2) == 1);
    result = run_bricks("experiment", "recovery", target, "--model", papers, "--model", ours, "-o",
                        folder, "--json");
    assert_true(finding(result, "iou", 0) == iou && finding(result, "iou", 2) == 1);
    assert_file_has("pages/recovery.csv", "\n\"blueprint\",\"shape\",1,1,0,0,1,0,");
    assert_file_has("pages/damage.csv", "\n\"'=<b>.safetensors\",\"cube\",");
    assert_file_has("pages/damage.html", "<div>=&#60;b&#62;.safetensors</div>");
    assert_contains(run_bricks("experiment", "recovery", target, "-o", folder)->out,
                    "A is blueprint");
    assert_contains(
        run_bricks("experiment", "damage", "--model", "built-in", "--model", ours, "-o", folder)
            ->err,
        "has no code for shape 0");
}

static const char *classes_of(const command_result *result) {
    static char names[64];
    const char *name;
    json_t *score;
    names[0] = 0;
    json_object_foreach(json_object_get(result->json, "per_class"), name, score) {
        snprintf(names + strlen(names), sizeof names - strlen(names), "%s ", name);
    }
    return names;
}

// A folder with a loose L, and a rod of three in a class folder.
static void targets_need_no_labels_and_a_class_chooses_among_them(void **state) {
    (void)state;
    const char *folder = scratch_path("set"), *pages = scratch_path("chosen");
    assert_true(mkdir(folder, 0700) == 0 && mkdir(scratch_path("set/rod"), 0700) == 0);
    const char *loose = saved_bricks(9, 1, "set/l.npy");
    saved_bricks(3, 1, "set/rod/three.npy");
    assert_string_equal(classes_of(blueprint("regrow", folder, "--json")), "rod shape ");
    const command_result *result = blueprint("regrow", folder, "--class", "Rod", "--json");
    assert_true(json_field(result, "shapes") == 2);
    assert_string_equal(classes_of(blueprint("regrow", folder, "--class", "ell", "--json")),
                        "ell ");
    assert_string_equal(classes_of(blueprint("regrow", loose, "--class", "ell", "--json")), "ell ");

    // What is left of the rod always fits in several places, so it has no score, rather than 0.
    assert_string_equal(classes_of(blueprint("detect", folder, "--json")), "shape ");
    assert_contains(blueprint("detect", folder)->out, "-             -");
    assert_int_equal(run_bricks("experiment", "damage", folder, "-o", pages)->exit_code, 0);
    assert_file_has("chosen/damage.html", "blueprint</div>\n</th><tr><th>shape</th>");

    result = run_bricks("experiment", "recovery", "--class", "guitar", "-o", pages);
    assert_int_equal(result->exit_code, 0);
    assert_file_has("chosen/recovery.csv", "\n\"blueprint\",\"\",3,1,");
}

static void assert_refusal(const command_result *result, int exit_code, const char *words) {
    assert_contains(result->err, words);
    assert_int_equal(result->exit_code, exit_code);
}

static void mistakes_are_named(void **state) {
    (void)state;
    const char *target = saved_bricks(9, 1, "l.npy");
    assert_refusal(run_bricks("regrow", target), 1, "bricks train --task repair DATA -o MODEL");
    assert_refusal(run_bricks("detect", target), 1, "--method blueprint");
    assert_refusal(run_bricks("detect", "--damaged", target), 1, "say with --index");
    assert_refusal(run_bricks("detect", "--class", "teapot"), 1, "no target of the class");
    assert_refusal(blueprint("detect", target, "--index", "1"), 1, "--index is 0 to 0");
    assert_refusal(blueprint("detect", target, "--radius", "9"), 1, "leaves no brick");
    assert_refusal(blueprint("detect", target, "--at", "30, 2, 1"), 1, "touches no brick");
    assert_refusal(blueprint("detect", target, "--at", "1,2"), 2, "three whole numbers");
    assert_refusal(blueprint("regrow", target, "--intact", "--keep", "0.5"), 2, "only one of");
    assert_refusal(blueprint("regrow", target, "--drop", "1"), 2, "0 to 0.99");
    assert_refusal(blueprint("regrow", target, "--out", "grown.txt"), 2, ".npz");
    assert_refusal(blueprint("detect", target, "--picture", "damage.gif"), 2, ".png");
    assert_refusal(blueprint("detect", target, "--model", "mine.safetensors"), 2, "no --model");
    const char *pages = scratch_path("none");
    assert_refusal(run_bricks("experiment", "recovery", "--steps", "5", "-o", pages), 2, "--steps");
    assert_refusal(run_bricks("experiment", "damage", "--generate", "5", "-o", pages), 2,
                   "--generate");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_users_damaged_shape_is_placed_and_its_faces_are_listed),
        cmocka_unit_test(a_regrowth_is_saved_in_the_targets_frame_and_filmed),
        cmocka_unit_test(a_stray_outside_the_grid_widens_the_saved_frame),
        cmocka_unit_test(the_gallery_needs_no_data),
        cmocka_unit_test(the_experiments_give_the_commands_figures),
        cmocka_unit_test(targets_need_no_labels_and_a_class_chooses_among_them),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
