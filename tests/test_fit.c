// Mesh files, and the fitting of meshes and voxels.
#include "support/shapes.h"

#include "base/numbers.h"
#include "base/random.h"
#include "shape/fit/cells.h"
#include "shape/mesh/lines.h"
#include "shape/points.h"
#include "shape/shape.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Each box is its low corner, then its high one. Its last `missing` faces are left out.
static bk_shape *fit_boxes(const double (*boxes)[6], int count, int missing, int side) {
    static const int faces[6][4] = {{0, 2, 6, 4}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                    {2, 3, 7, 6}, {0, 1, 3, 2}, {4, 5, 7, 6}};
    FILE *file = fopen(scratch_path("boxes.obj"), "w");
    for (int box = 0; box < count; box++) {
        for (int i = 0; i < 8; i++) {
            fprintf(file, "v %f %f %f\n", boxes[box][i & 1 ? 3 : 0], boxes[box][i & 2 ? 4 : 1],
                    boxes[box][i & 4 ? 5 : 2]);
        }
        for (int i = 0; i < 6 - missing; i++) {
            fprintf(file, "f %d %d %d %d\n", faces[i][0] - 8, faces[i][1] - 8, faces[i][2] - 8,
                    faces[i][3] - 8);
        }
    }
    fclose(file);
    return load_shape(scratch_path("boxes.obj"), side, BK_UP_Z);
}

static void assert_one_piece(bk_shape *shape, int bricks, int x, int y, int z) {
    assert_extent(shape, x, y, z);
    assert_int_equal(bk_shape_count(shape), bricks);
    assert_int_equal(count_pieces(shape), 1);
    bk_shape_free(shape);
}

static void faces_in_grid_planes_add_no_layer(void **state) {
    (void)state;
    const double box[][6] = {{0.1, 0.1, 0.1, 1.1, 0.5, 0.3}};
    assert_one_piece(fit_boxes(box, 1, 0, BK_FIT_AUTOMATIC), 15 * 6 * 3, 15, 6, 3);
    const double step[][6] = {{0, 0, 0, 3, 1, 1}, {0, 0, 1, 1, 1, 2}};
    assert_one_piece(fit_boxes(step, 2, 0, 9), 4 * 27, 9, 3, 6);
}

static void open_and_crossing_meshes_work(void **state) {
    (void)state;
    const double cube[][6] = {{0, 0, 0, 1, 1, 1}};
    assert_one_piece(fit_boxes(cube, 1, 1, 5), 125 - 3 * 3 * 4, 5, 5, 5);
    assert_one_piece(fit_boxes(cube, 1, 5, 5), 25, 1, 5, 5);
    const double cross[][6] = {{0, 3, 0, 9, 6, 3}, {3, 0, 0, 6, 9, 3}};
    assert_one_piece(fit_boxes(cross, 2, 0, 9), 5 * 27, 9, 9, 3);
}

static void thin_parts_survive(void **state) {
    (void)state;
    // A leg along a grid line, and a shelf in a grid plane, both far thinner than a cell.
    const double table[][6] = {
        {0, 0, 9, 10, 10, 10}, {3, 3, 0, 3.0001, 3.0001, 9}, {3, 2, 4, 6, 3, 4}};
    assert_one_piece(fit_boxes(table, 2, 0, 10), 109, 10, 10, 10);
    bk_shape *shape = fit_boxes(table, 3, 0, 10);
    assert_int_not_equal(bk_shape_find(shape, (bk_point){{5, 2, 4}}), BK_NO_BRICK);
    assert_int_equal(count_pieces(shape), 1);
    bk_shape_free(shape);
}

static void only_what_touches_is_joined(void **state) {
    (void)state;
    const double boxes[][6] = {{0, 0, 0, 1, 1, 1}, {1, 1, 1, 2, 2, 2}, {3, 3, 3, 4, 4, 4}};
    assert_one_piece(fit_boxes(boxes, 2, 0, 4), 18, 4, 4, 4);
    bk_shape *shape = fit_boxes(boxes, 3, 0, 8);
    assert_int_equal(count_pieces(shape), 2);
    bk_shape_free(shape);
}

// Coarse corners make triangles run along and through grid planes, edges and corners.
static void random_strips_of_triangles_stay_connected(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 2000; seed++) {
        bk_random random = bk_random_stream(seed, 0);
        uint8_t marks[8 * 8 * 8] = {0};
        const bk_cells cells = {{6, 6, 6}, marks};
        bk_point corners[5] = {{{0, 0, 0}}};
        for (int i = 3; i < 15; i++) {
            corners[i / 3].at[i % 3] = bk_random_int(&random, i == 3, 3) * 2 * BK_CELL_STEPS;
        }
        bk_cells_mark_triangle(&cells, corners);
        bk_cells_mark_triangle(&cells, corners + 2);
        bk_shape *shape;
        assert_ok(bk_cells_finish(&cells, &shape, &test_error));
        assert_int_equal(count_pieces(shape), 1);
        bk_shape_free(shape);
    }
}

// Points a fifth of a cell apart must all lie in marked cells, and each marked cell near one.
static void a_triangle_marks_its_cells_and_no_others(void **state) {
    (void)state;
    enum { PARTS = 60, NEAR = BK_CELL_STEPS / 5 };
    for (uint64_t seed = 0; seed < 60; seed++) {
        bk_random random = bk_random_stream(seed, 1);
        uint8_t marks[8 * 8 * 8] = {0}, near[8 * 8 * 8] = {0};
        const bk_cells cells = {{6, 6, 6}, marks}, nearby = {{6, 6, 6}, near};
        bk_point corners[3];
        for (int i = 0; i < 9; i++) {
            int reach = seed >> i % 3 & 1 ? 6 : 1;
            corners[i / 3].at[i % 3] = bk_random_int(&random, 1, reach * BK_CELL_STEPS - 1);
        }
        bk_cells_mark_triangle(&cells, corners);
        for (int i = 0; i < (PARTS + 1) * (PARTS + 1); i++) {
            int a = i / (PARTS + 1), b = i % (PARTS + 1), c = PARTS - a - b;
            for (int side = 0; c >= 0 && side <= 8; side++) {
                bk_point cell;
                for (int axis = 0; axis < 3; axis++) {
                    int at = (a * corners[0].at[axis] + b * corners[1].at[axis] +
                              c * corners[2].at[axis]) /
                             PARTS;
                    cell.at[axis] = (at + (side == 8          ? 0
                                           : side >> axis & 1 ? NEAR
                                                              : -NEAR)) /
                                    BK_CELL_STEPS;
                }
                *bk_cells_at_point(&nearby, cell) = 1;
                assert_true(side < 8 || *bk_cells_at_point(&cells, cell));
            }
        }
        for (size_t i = 0; i < sizeof marks; i++) {
            assert_true(marks[i] <= near[i]);
        }
    }
}

static void fitted_voxels_stay_connected_at_every_size(void **state) {
    (void)state;
    for (int side = 1; side < 40; side++) {
        bk_shape *shape = random_shape((uint64_t)side, 60), *fitted, *large;
        assert_ok(bk_shape_fit(shape, side, &fitted, &test_error));
        assert_int_equal(bk_shape_longest_side(fitted), side);
        assert_int_equal(count_pieces(fitted), 1);
        bk_shape_free(fitted);
        assert_ok(bk_shape_fit(shape, 2 * bk_shape_longest_side(shape), &large, &test_error));
        assert_ok(bk_shape_fit(large, bk_shape_longest_side(shape), &fitted, &test_error));
        assert_int_equal(large->count, 8 * fitted->count);
        bk_shape_free(fitted);
        bk_shape_free(large);
        bk_shape_free(shape);
    }
    const char *hollow =
        scratch_text("hollow.txt", "###\n###\n###\n\n###\n#.#\n###\n\n###\n###\n###");
    assert_one_piece(load_shape(hollow, 3, BK_UP_USUAL), 27, 3, 3, 3);
    assert_one_piece(load_shape(hollow, BK_FIT_AUTOMATIC, BK_UP_USUAL), 26, 3, 3, 3);
}

#define CORNERS "0 0 0\n4 0 0\n0 2 0\n0 0 1\n"
#define FACES "3 0 2 1\n3 0 1 3\n3 0 3 2\n3 1 2 3\n"
#define PLY(format, vertices)                                                                      \
    "ply\nformat " format " 1.0\nelement vertex " vertices                                         \
    "\nproperty float x\nproperty float y\n"                                                       \
    "property float z\nelement face 4\nproperty list uchar int vertex_indices\nend_header\n"
#define OBJ "v 0 0 0\nv 4 0 0\nv 0 2 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4"

static void mesh_formats_agree(void **state) {
    (void)state;
    static const char *const files[][2] = {
        {"a.off", "OFF4 4 0\n" CORNERS FACES},
        {"a.off",
         "\xef\xbb\xbfOFF\r\n# by hand\r\n\r\n5 4 0\r\n" CORNERS "# a stray\n9 9 9\n" FACES},
        {"a.ply", PLY("ascii", "4") CORNERS "\n" FACES},
        {"a.OBJ", "\xef\xbb\xbf" OBJ},
        {"a.obj", "mtllib absent.mtl\nusemtl wood\n" OBJ},
    };
    bk_shape *expected =
        load_shape(scratch_text("a.off", "OFF\n4 4 0\n" CORNERS FACES), 8, BK_UP_USUAL);
    assert_extent(expected, 8, 4, 2);
    for (int i = 0; i < BK_LENGTH(files); i++) {
        assert_same_bricks(load_shape(scratch_text(files[i][0], files[i][1]), 8, BK_UP_Z),
                           expected);
    }
    // A mesh stands up as voxels do.
    assert_ok(bk_shape_save(expected, scratch_path("a.npy"), &test_error));
    bk_shape_free(expected);
    for (int up = BK_UP_X; up <= BK_UP_Y; up++) {
        expected = load_shape(scratch_path("a.npy"), 0, up);
        assert_same_bricks(load_shape(scratch_path("a.obj"), 8, up == BK_UP_Y ? BK_UP_USUAL : up),
                           expected);
        bk_shape_free(expected);
    }
}

static const char *write_gltf(const char *nodes) {
    scratch_file("one triangle.bin", (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 36);
    char text[1024];
    snprintf(text, sizeof text,
             "{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0]}],'nodes':[%s],"
             "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],"
             "'buffers':[{'uri':'one%%20triangle.bin','byteLength':36}],"
             "'bufferViews':[{'buffer':0,'byteLength':36}],"
             "'accessors':[{'bufferView':0,'count':3,'componentType':5126,'type':'VEC3'}]}",
             nodes);
    for (char *quote = text; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    return scratch_text("a.gltf", text);
}

static void gltf_nodes_place_their_meshes(void **state) {
    (void)state;
    bk_shape *shape = load_shape(write_gltf("{'scale':[1,2,1],'children':[1,2]},{'mesh':0},"
                                            "{'mesh':0,'translation':[0,3,-4]}"),
                                 8, BK_UP_USUAL);
    assert_extent(shape, 1, 4, 8);
    assert_int_not_equal(bk_shape_find(shape, (bk_point){{0, 3, 7}}), BK_NO_BRICK);
    bk_shape_free(shape);
    assert_refused(write_gltf("{'children':[1]},{'mesh':0,'children':[0]}"), "damaged");
}

static void damaged_meshes_are_refused(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"a.off", "OFF\n4000000000 4 0\n" CORNERS FACES, "cut off"},
        {"a.off", "OFF\n4 1 0\n" CORNERS "3 0 1", "cut off"},
        {"a.off", "OFF\n4 1 0\n" CORNERS "3 0 1 4\n", "not there"},
        {"a.off", "OFF\n3 1 0\n0 0 0\n1 0 \n0 1 0\n3 0 1 2\n", "fewer than 3"},
        {"a.off", "OFF\n4 0 0\n" CORNERS, "point cloud"},
        {"a.ply", PLY("ascii", "4") CORNERS "3 0 2 1\n", "cut off"},
        {"a.ply", PLY("ascii", "4") CORNERS "3 0 2 9\n" FACES, "vertex 9"},
        {"a.ply", PLY("binary_little_endian", "2000000000") CORNERS, "cut off"},
        {"a.ply", "ply\nformat ascii 1.0\nelement vertex 4\n", "cut off"},
        {"a.stl",
         "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\n"
         "vertex 0 1 0\nendloop\nendfacet\n",
         "endsolid"},
        {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 nan 0\nf 1 2 3\n", "NaN"},
        {"a.obj", "v 1 1 1\nv 1 1 1\nv 1 1 1\nf 1 2 3\n", "no size"},
        {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 7\n", "damaged"},
        {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\n", "no faces"},
        {"a.glb", "glTF\2\1\1\1\1\1\1\1\1\1\1\1JSON{}", "cut off"},
        {"a.gltf", "{\"asset\":", "damaged"},
    };
    for (int i = 0; i < BK_LENGTH(cases); i++) {
        assert_refused(scratch_text(cases[i][0], cases[i][1]), cases[i][2]);
    }
    static const uint8_t unfinished[84 + 50 * 2048] = {[81] = 8};
    assert_refused(scratch_file("a.stl", unfinished, sizeof unfinished), "ends in zeros");
}

static void shared_models_stand_upright(void **state) {
    (void)state;
    static const struct {
        const char *name;
        int extent[3];
    } models[] = {{"data/formats/kenney__chair.glb", {7, 7, 15}},
                  {"data/formats/kenney__table.obj", {15, 8, 6}},
                  {"data/formats/kenney__sedan.glb", {9, 15, 8}}};
    for (int i = 0; i < BK_LENGTH(models); i++) {
        bk_shape *shape = load_shape(shared_path(models[i].name), BK_FIT_AUTOMATIC, BK_UP_USUAL);
        assert_extent(shape, models[i].extent[0], models[i].extent[1], models[i].extent[2]);
        assert_int_equal(count_pieces(shape), 1);
        bk_shape_free(shape);
    }
}

// Long tidy stretches take a faster way, which must hand over at any place.
static void a_flaw_is_tidied_wherever_it_lies(void **state) {
    (void)state;
    enum { LINES = 200 };
    static const char *const flawed[] = {"1 2\r\n", "1 2#x\n", "\n1 2\n", " \t1 2\n", "#\n1 2\n"};
    for (int trial = 0; trial < LINES * BK_LENGTH(flawed); trial++) {
        char text[8 * LINES], tidy[8 * LINES];
        char *end = text, *tidy_end = tidy;
        for (int line = 0; line < LINES; line++) {
            const char *usual = line % 3 ? "1 2\n" : "123 45\n";
            bool here = line == trial % LINES;
            end = stpcpy(end, here ? flawed[trial / LINES] : usual);
            tidy_end = stpcpy(tidy_end, here ? "1 2\n" : usual);
        }
        bk_bytes file = {(uint8_t *)text, (size_t)(end - text)};
        size_t count;
        assert_ok(bk_lines_tidy(&file, &count, &test_error));
        assert_int_equal(count, LINES);
        assert_int_equal(file.size, tidy_end - tidy);
        assert_memory_equal(file.data, tidy, file.size);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faces_in_grid_planes_add_no_layer),
        cmocka_unit_test(open_and_crossing_meshes_work),
        cmocka_unit_test(thin_parts_survive),
        cmocka_unit_test(only_what_touches_is_joined),
        cmocka_unit_test(random_strips_of_triangles_stay_connected),
        cmocka_unit_test(a_triangle_marks_its_cells_and_no_others),
        cmocka_unit_test(fitted_voxels_stay_connected_at_every_size),
        cmocka_unit_test(mesh_formats_agree),
        cmocka_unit_test(gltf_nodes_place_their_meshes),
        cmocka_unit_test(a_flaw_is_tidied_wherever_it_lies),
        cmocka_unit_test(damaged_meshes_are_refused),
        cmocka_unit_test(shared_models_stand_upright),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
