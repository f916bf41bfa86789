// Folders as data, and the `bricks shape` commands.
#include "support/shapes.h"

#include "os/file.h"
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Saves a rod, making the folders on its path.
static const char *put_rod(const char *name, int length) {
    for (const char *slash = name; (slash = strchr(slash + 1, '/'));) {
        char folder[256];
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - name), name);
        mkdir(scratch_path(folder), 0700);
    }
    uint8_t cells[64];
    bk_shape *shape;
    assert_ok(bk_shape_from_grid(memset(cells, 1, sizeof cells), (int32_t[]){length, 1, 1}, &shape,
                                 &test_error));
    assert_ok(bk_shape_save(shape, scratch_path(name), &test_error));
    bk_shape_free(shape);
    return scratch_path(name);
}

// `expected` lists each shape's class and bricks.
static void assert_data(const char *name, bk_split split, const char *expected) {
    bk_load_options options = bk_load_defaults();
    options.split = split;
    options.threads = 3;
    bk_dataset *data;
    assert_ok(bk_dataset_load(scratch_path(name), &options, &data, &test_error));
    char found[256] = "", *end = found;
    for (int i = 0; i < bk_dataset_count(data); i++) {
        end += sprintf(end, "%s%s %d", i ? ", " : "",
                       bk_dataset_class_name(data, bk_dataset_label(data, i)),
                       bk_shape_count(bk_dataset_shape(data, i)));
    }
    assert_string_equal(found, expected);
    bk_dataset_free(data);
}

static void splits_lie_inside_or_outside_the_classes(void **state) {
    (void)state;
    put_rod("modelnet/airplane/train/a.txt", 1);
    put_rod("modelnet/airplane/test/b.txt", 2);
    put_rod("modelnet/bed/train/c.npy", 3);
    assert_data("modelnet", BK_SPLIT_TRAIN, "bed 3, plane 1");
    assert_data("modelnet/", BK_SPLIT_TEST, "plane 2");
    assert_data("modelnet", BK_SPLIT_ALL, "bed 3, plane 2, plane 1");
    assert_int_equal(run_bricks("shape", "pack", scratch_path("modelnet"), scratch_path("a.npz"),
                                "--split", "val")
                         ->exit_code,
                     1);
    put_rod("outside/train/cup/a.txt", 1);
    put_rod("outside/validation/cup/a.txt", 2);
    assert_data("outside", BK_SPLIT_VAL, "cup 2");
    put_rod("vehicles/train/a.txt", 1);
    put_rod("vehicles/bus/a.txt", 2);
    assert_data("vehicles", BK_SPLIT_TEST, "bus 2, train 1");
}

static void shapenet_gives_one_shape_a_model(void **state) {
    (void)state;
    put_rod("shapenet/04530566/1a/models/model_normalized.stl", 1);
    put_rod("shapenet/04530566/1a/models/model_normalized.solid.binvox", 2);
    put_rod("shapenet/04530566/1a/models/model_normalized.surface.binvox", 3);
    scratch_text("shapenet/04530566/1a/models/model_normalized.json", "{}");
    put_rod("shapenet/04530566/1ab/model.binvox", 4);
    put_rod("shapenet/03001627/2c/model.binvox", 5);
    put_rod("shapenet/04379243/voxels/3d.binvox", 6);
    put_rod("shapenet/04379243/voxels/4e.binvox", 7);
    assert_data("shapenet", BK_SPLIT_TRAIN, "boat 2, boat 4, chair 5, table 6, table 7");
}

static void pack_fits_and_lists_what_it_skips(void **state) {
    (void)state;
    put_rod("models/rod/large.vox", 60);
    put_rod("models/rod/large.txt", 40);
    put_rod("models/cube/deeper/a.stl", 1);
    put_rod("models/astray.txt", 1);
    put_rod("models/.hidden/a.txt", 1);
    scratch_text("models/rod/broken.binvox", "#binvox 1\n");
    scratch_text("models/rod/photo.jpg", "x");
    assert_int_equal(symlink("..", scratch_path("models/rod/loop")), 0);
    const command_result *result = run_bricks("shape", "pack", scratch_path("models"), "-o",
                                              scratch_path("set.npz"), "--json", "--threads", "1");
    assert_int_equal(json_field(result, "shapes"), 3);
    assert_int_equal(json_array_size(json_object_get(result->json, "skipped")), 4);
    assert_contains(result->err, "astray.txt: is not in a class folder");
    assert_contains(result->err, "broken.binvox: is cut off");
    assert_contains(result->err, "fitted 1 large voxel file");
    assert_int_equal(access(scratch_path("set.sheet.png"), R_OK), 0);
    assert_data("set.npz", BK_SPLIT_TRAIN, "cube 3375, rod 40, rod 15");
    assert_int_equal(run_bricks("shape", "pack", scratch_path("models"))->exit_code, 2);
}

static void keep_note(void *context, const char *text) {
    snprintf(context, 512, "%s", text);
}

static void large_voxel_files_are_fitted_to_the_model_with_a_note(void **state) {
    (void)state;
    char note[512] = "";
    bk_load_options options = bk_load_defaults();
    options.model_side = 10;
    options.note = keep_note;
    options.context = note;
    for (options.fit = 0; options.fit >= BK_FIT_AUTOMATIC; options.fit--) {
        bk_shape *shape;
        assert_ok(bk_shape_load(put_rod("rod.binvox", 21), &options, &shape, &test_error));
        assert_int_equal(bk_shape_count(shape), options.fit ? 10 : 21);
        assert_int_equal(strstr(note, "fitted from 21") != NULL, options.fit != 0);
        bk_shape_free(shape);
    }
}

static void convert_info_and_show_agree(void **state) {
    (void)state;
    const char *out = scratch_path("out.vox");
    assert_int_equal(
        run_bricks("shape", "convert", put_rod("rod.txt", 8), out, "--fit", "4", "--up", "x")
            ->exit_code,
        0);
    const command_result *result = run_bricks("shape", "info", out, "--json");
    assert_contains(result->out, "\"bricks\": 4, \"extent\": [1, 1, 4], \"components\": 1");
    assert_contains(run_bricks("shape", "show", out)->out, "4 bricks, 1 x 1 x 4");
    result = run_bricks("shape", "convert", out, scratch_path("out.obj"), "--json");
    assert_int_equal(result->exit_code, 1);
    assert_contains(result->out, "can be written");
}

static void generate_follows_its_seed(void **state) {
    (void)state;
    bk_bytes files[3];
    for (int i = 0; i < 3; i++) {
        const char *path = scratch_path("made.npz");
        const command_result *result = run_bricks("shape", "generate", "-o", path, "--count", "7",
                                                  "--seed", i == 2 ? "2" : "1", "--json");
        assert_int_equal(json_object_size(json_object_get(result->json, "per_class")), 7);
        assert_ok(bk_file_read(path, SIZE_MAX, &files[i], &test_error));
        bool same =
            files[i].size == files[0].size && !memcmp(files[i].data, files[0].data, files[0].size);
        assert_int_equal(same, i < 2);
    }
    for (int i = 0; i < 3; i++) {
        free(files[i].data);
    }
    const char *boat = scratch_path("boat.txt");
    assert_int_equal(run_bricks("shape", "generate", boat)->exit_code, 2);
    assert_int_equal(json_field(run_bricks("shape", "generate", boat, "--class", "boat", "--json"),
                                "components"),
                     1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(splits_lie_inside_or_outside_the_classes),
        cmocka_unit_test(shapenet_gives_one_shape_a_model),
        cmocka_unit_test(pack_fits_and_lists_what_it_skips),
        cmocka_unit_test(large_voxel_files_are_fitted_to_the_model_with_a_note),
        cmocka_unit_test(convert_info_and_show_agree),
        cmocka_unit_test(generate_follows_its_seed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
