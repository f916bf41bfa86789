// binvox, MagicaVoxel, typed layers, and what holds for every format.
#include "support/shapes.h"

#include "base/numbers.h"
#include "os/file.h"
#include "shape/formats/bytes.h"
#include "shape/points.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define scratch_bytes(name, literal) scratch_file(name, literal, sizeof(literal) - 1)

static bk_shape *load(const char *path) {
    return load_shape(path, BK_FIT_AUTOMATIC, BK_UP_USUAL);
}

static void every_writer_round_trips_lopsided_shapes(void **state) {
    (void)state;
    static const char *const names[] = {"a.npy", "a.npz", "a.binvox", "a.VOX", "a.txt", "a.stl"};
    for (int i = 0; i < 4 * BK_LENGTH(names); i++) {
        const char *path = scratch_path(names[i / 4]);
        bk_shape *shape = random_shape((uint64_t)i, 1 + 17 * (i % 4));
        assert_ok(bk_shape_save(shape, path, &test_error));
        int fit = strstr(path, ".stl") ? bk_shape_longest_side(shape) : 0;
        assert_same_bricks(load_shape(path, fit, BK_UP_USUAL), shape);
        bk_shape_free(shape);
    }
}

static void a_long_shape_is_a_scene_of_vox_models(void **state) {
    (void)state;
    const bk_point points[] = {{{0, 0, 0}}, {{255, 1, 0}}, {{256, 2, 4}}, {{700, 300, 2}}};
    bk_shape *shape;
    assert_ok(bk_shape_from_points(points, 4, &shape, &test_error));
    assert_ok(bk_shape_save(shape, scratch_path("long.vox"), &test_error));
    assert_same_bricks(load(scratch_path("long.vox")), shape);
    bk_shape_free(shape);
}

static void every_cut_of_a_binary_file_is_refused(void **state) {
    (void)state;
    static const char *const names[] = {"cut.npy", "cut.npz", "cut.binvox", "cut.vox", "cut.stl"};
    bk_shape *shape = random_shape(1, 5);
    for (int i = 0; i < BK_LENGTH(names); i++) {
        const char *path = scratch_path(names[i]);
        bk_bytes file;
        assert_ok(bk_shape_save(shape, path, &test_error));
        assert_ok(bk_file_read(path, SIZE_MAX, &file, &test_error));
        for (long size = (long)file.size - 1; size > 0; size -= 1 + (long)file.size / 50) {
            assert_int_equal(truncate(path, size), 0);
            assert_refused(path, names[i]);
        }
        assert_int_equal(truncate(path, 0), 0);
        assert_refused(path, "empty");
        assert_int_equal(truncate(path, (off_t)5 << 30), 0);
        assert_refused(path, names[i]);
        free(file.data);
    }
    bk_shape_free(shape);
    assert_refused(scratch_text("a.jpg", "x"), ".binvox .vox");
    assert_refused(scratch_path("absent.vox"), "No such file");
}

static void binvox_runs_along_y_then_z_then_x(void **state) {
    (void)state;
    // In the file's axes: (0,0,0), (0,1,0), (0,2,0), (0,0,1) and (1,0,0).
    const char *path =
        scratch_bytes("a.binvox", "#binvox 1\r\nscale 1\r\n# data dim\r\ndim 2 2 3\r\n"
                                  "translate 0 0 0\r\ndata\r\n\1\4\0\2\1\1\0\5");
    assert_bricks(load_shape(path, 0, BK_UP_Z), {{0, 0, 0}}, {{0, 1, 0}}, {{0, 2, 0}}, {{0, 0, 1}},
                  {{1, 0, 0}});
    assert_bricks(load(path), {{0, 0, 0}}, {{0, 0, 1}}, {{0, 0, 2}}, {{0, -1, 0}}, {{1, 0, 0}});
    assert_bricks(load_shape(path, 0, BK_UP_X), {{0, 0, 0}}, {{0, 1, 0}}, {{0, 2, 0}}, {{-1, 0, 0}},
                  {{0, 0, 1}});
    assert_refused(scratch_text("b.binvox", "#binvox 1\ndim 99999 99999 99999\ndata\n\1\1"),
                   "limit");
    assert_refused(scratch_text("b.binvox", "#binvox 1\ndim 1 1 1\ndata\n\1\2"), "more than");
    assert_refused(scratch_text("b.binvox", "#binvox 1\ndata\n\1\1"), "`dim`");
}

// Chunks as text: a letter for each field, w for a word and s for a string.
static FILE *vox;
static char *vox_bytes;
static size_t vox_size;

static void chunk(const char *name, const char *fields, ...) {
    if (!vox) {
        vox = open_memstream(&vox_bytes, &vox_size);
        fwrite("VOX \xc8\0\0\0MAIN\0\0\0\0\0\0\0\0", 1, 20, vox);
    }
    char *content;
    size_t size;
    FILE *stream = open_memstream(&content, &size);
    va_list values;
    va_start(values, fields);
    for (; *fields; fields++) {
        const char *text = *fields == 's' ? va_arg(values, const char *) : "";
        bk_bytes_put_u32(stream, *fields == 's' ? strlen(text) : (size_t)va_arg(values, int));
        fputs(text, stream);
    }
    va_end(values);
    fclose(stream);
    fputs(name, vox);
    bk_bytes_put_u32(vox, (uint32_t)size);
    bk_bytes_put_u32(vox, 0);
    fwrite(content, 1, size, vox);
    free(content);
}

static const char *finish_vox(void) {
    fclose(vox);
    vox = NULL;
    for (int i = 0; i < 4; i++) {
        vox_bytes[16 + i] = (char)((vox_size - 20) >> 8 * i);
    }
    const char *path = scratch_file("made.vox", vox_bytes, vox_size);
    free(vox_bytes);
    return path;
}

// Model 0 is an L, and model 1 a single voxel.
static void two_models(void) {
    chunk("SIZE", "www", 3, 2, 1);
    chunk("XYZI", "wwwww", 4, 0x1000000, 0x1000001, 0x1000002, 0x1000100);
    chunk("SIZE", "www", 1, 1, 1);
    chunk("XYZI", "ww", 1, 0x1000000);
}

static void a_vox_animation_gives_its_first_frame(void **state) {
    (void)state;
    chunk("PACK", "w", 2);
    two_models();
    assert_bricks(load(finish_vox()), {{0, 0, 0}}, {{1, 0, 0}}, {{2, 0, 0}}, {{0, 1, 0}});
    two_models();
    chunk("nSHP", "wwwwwsswwss", 0, 0, 2, 0, 1, "_f", "9", 1, 1, "_f", "0");
    assert_bricks(load(finish_vox()), {{0, 0, 0}});
}

static void a_vox_scene_is_turned_moved_and_hidden(void **state) {
    (void)state;
    two_models();
    chunk("nGRP", "wwwwwww", 0, 0, 4, 1, 11, 4, 5);
    // 17 takes (x, y) to (-y, x), and so turns the inner move to (0, 10, 0).
    chunk("nTRN", "wwwwwwwssss", 1, 0, 2, -1, 0, 1, 2, "_r", "17", "_t", "0 0 5");
    chunk("nTRN", "wwwwwwwss", 2, 0, 10, -1, 0, 1, 1, "_t", "10 0 0");
    chunk("nTRN", "wwsswwwww", 4, 1, "_hidden", "1", 10, -1, 0, 1, 0);
    chunk("nTRN", "wwwwwww", 5, 0, 10, -1, 7, 1, 0);
    chunk("LAYR", "wwssw", 7, 1, "_hidden", "1", -1);
    chunk("nSHP", "wwwww", 10, 0, 1, 0, 0);
    chunk("nSHP", "wwwww", 11, 0, 1, 1, 0);
    assert_bricks(load(finish_vox()), {{0, 0, 0}}, {{0, 9, 5}}, {{0, 10, 5}}, {{0, 11, 5}},
                  {{-1, 9, 5}});
}

static void vox_scenes_that_never_end_are_refused(void **state) {
    (void)state;
    two_models();
    chunk("nGRP", "wwww", 0, 0, 1, 0);
    assert_refused(finish_vox(), "contains itself");
    two_models();
    for (int node = 0; node < 60; node++) {
        chunk("nGRP", "wwwww", node, 0, 2, node + 1, node + 1);
    }
    chunk("nSHP", "wwwww", 60, 0, 1, 0, 0);
    assert_refused(finish_vox(), "unfolds");
    two_models();
    chunk("nSHP", "wwwww", 0, 0, 1, 2, 0);
    assert_refused(finish_vox(), "missing");
    chunk("SIZE", "www", 1, 1, 1);
    chunk("XYZI", "w", INT32_MAX);
    assert_refused(finish_vox(), "damaged XYZI");
}

static void layers_read_alike_however_they_are_typed(void **state) {
    (void)state;
    static const char *const texts[] = {
        "#..\n###\n\n...\n..#",
        "\xef\xbb\xbfMy stool\r\n\r\nx . .\r\nX X X \r\n\r\n\r\n. . .\r\n. . x\r\n\r\n",
        "1,0,0\r1,1,1\r,,\r0,0,0\r0,0,1\r",
        "Layer 2:\n...\n\n..#\n# the floor\nLayer 1:\n#.. // a leg\n###\n",
        "z=0\n\t#__\n\t###\n# z = 1\n___\n__#\n",
        "*..\n***\n---\n...\n..*\n",
    };
    for (int i = 0; i < BK_LENGTH(texts); i++) {
        assert_bricks(load(scratch_text("a.txt", texts[i])), {{0, 1, 0}}, {{0, 0, 0}}, {{1, 0, 0}},
                      {{2, 0, 0}}, {{2, 0, 1}});
    }
}

static void slips_in_layers_are_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"###\n# #\n", "line 2: this row has 2 cells"},
        {"##\n##\n\n##\n", "line 4: the layer that ends here has 1 rows"},
        {"#?#\n", "line 1: '?' is neither"},
        {"1.0 0.0\n", "decimal"},
        {"1,NaN,0\n1,1,1\n", "line 1: 'N'"},
        {"1,,1\n", "blank"},
        {"layer 1\n#\nlayer 1\n#\n", "twice"},
        {"layer 99999999999\n#\n", "limit"},
        {"...\n", "no bricks"},
        {"only words\n", "no rows"},
    };
    for (int i = 0; i < BK_LENGTH(cases); i++) {
        assert_refused(scratch_text("a.txt", cases[i][0]), cases[i][1]);
    }
}

static void shared_voxel_files_have_their_known_counts(void **state) {
    (void)state;
    FILE *table = fopen(shared_path("data/formats/expected.tsv"), "r");
    int rows = -1;
    for (char line[256], name[300]; fgets(line, sizeof line, table); rows++) {
        char *numbers = line + strcspn(line, "\t");
        snprintf(name, sizeof name, "data/formats/%.*s", (int)(numbers - line), line);
        if (rows >= 0) {
            bk_shape *shape = load(shared_path(name));
            const bk_box box = bk_shape_box(shape);
            int longest = bk_shape_longest_side(shape);
            int shortest = bk_min(box.size[0], bk_min(box.size[1], box.size[2]));
            const int found[] = {bk_shape_count(shape), shortest,
                                 box.size[0] + box.size[1] + box.size[2] - shortest - longest,
                                 longest};
            for (int i = 0; i < 4; i++) {
                assert_int_equal(found[i], strtol(numbers, &numbers, 10));
            }
            bk_shape_free(shape);
        }
    }
    fclose(table);
    assert_true(rows > 0);
    assert_refused(shared_path("data/formats/recon__voxel4.npy"), "point cloud");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_writer_round_trips_lopsided_shapes),
        cmocka_unit_test(a_long_shape_is_a_scene_of_vox_models),
        cmocka_unit_test(every_cut_of_a_binary_file_is_refused),
        cmocka_unit_test(binvox_runs_along_y_then_z_then_x),
        cmocka_unit_test(a_vox_animation_gives_its_first_frame),
        cmocka_unit_test(a_vox_scene_is_turned_moved_and_hidden),
        cmocka_unit_test(vox_scenes_that_never_end_are_refused),
        cmocka_unit_test(layers_read_alike_however_they_are_typed),
        cmocka_unit_test(slips_in_layers_are_named),
        cmocka_unit_test(shared_voxel_files_have_their_known_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
