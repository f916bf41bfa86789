#include "support/support.h"

#include "base/numbers.h"
#include "base/random.h"
#include "shape/generate/sculpt.h"
#include "shape/points.h"
#include <bricks/generate.h>
#include <bricks/load.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { PLANE, CHAIR, CAR, TABLE, HOUSE, GUITAR, BOAT };

static bk_shape *generate(int label, int seed) {
    bk_shape *shape;
    assert_ok(bk_generate_shape(label, (uint64_t)seed, &shape, &test_error));
    return shape;
}

// Of the bricks' places within their bounding box.
static uint64_t fingerprint(const bk_shape *shape) {
    bk_box box = bk_shape_box(shape);
    uint64_t print = 0;
    for (int i = 0; i < bk_shape_count(shape); i++) {
        for (int axis = 0; axis < 3; axis++) {
            int place = bk_shape_points(shape)[i].at[axis] - box.low[axis];
            print = bk_random_key(print, (uint64_t)place);
        }
    }
    return print;
}

static void every_shape_can_be_built(void **state) {
    (void)state;
    for (int i = 0; i < 7000; i++) {
        bk_shape *shape = generate(i % BK_PAPER_CLASSES, i);
        int pieces;
        assert_ok(bk_shape_components(shape, &pieces, NULL, &test_error));
        assert_int_equal(pieces, 1);
        assert_in_range(bk_shape_count(shape), 12, 600);
        assert_in_range(bk_shape_longest_side(shape), 3, 15);
        bk_shape_free(shape);
    }
}

static void each_class_varies_in_form_size_and_heading(void **state) {
    (void)state;
    enum { SHAPES = 300 };
    for (int label = 0; label < BK_PAPER_CLASSES; label++) {
        uint64_t prints[SHAPES];
        int repeats = 0, small = 0, full_size = 0, along_x = 0, along_y = 0;
        for (int i = 0; i < SHAPES; i++) {
            bk_shape *shape = generate(label, i);
            bk_box box = bk_shape_box(shape);
            prints[i] = fingerprint(shape);
            int first = 0;
            while (prints[first] != prints[i]) {
                first++;
            }
            repeats += first < i;
            small += bk_shape_count(shape) <= 60;
            full_size += bk_shape_longest_side(shape) >= 12;
            along_x += box.size[0] > box.size[1];
            along_y += box.size[1] > box.size[0];
            bk_shape_free(shape);
        }
        assert_in_range(repeats, 0, SHAPES / 8);
        assert_in_range(bk_min(small, full_size), SHAPES / 20, SHAPES);
        assert_in_range(bk_min(along_x, along_y), SHAPES / 5, SHAPES);
    }
}

static int count_layer(const bk_shape *shape, int z) {
    int count = 0;
    for (int i = 0; i < bk_shape_count(shape); i++) {
        count += bk_shape_points(shape)[i].at[2] == z;
    }
    return count;
}

static void shapes_stand_the_right_way_up(void **state) {
    (void)state;
    int right[BK_PAPER_CLASSES] = {0};
    for (int i = 0; i < 200 * BK_PAPER_CLASSES; i++) {
        int label = i % BK_PAPER_CLASSES;
        bk_shape *shape = generate(label, i);
        bk_box box = bk_shape_box(shape);
        int height = box.size[2], length = bk_max(box.size[0], box.size[1]);
        int bottom = count_layer(shape, 0), top = count_layer(shape, height - 1);
        const bool as_expected[BK_PAPER_CLASSES] = {
            [PLANE] = height < length,
            [CHAIR] = top < bk_shape_count(shape) / 4,
            [CAR] = height<length, [TABLE] = top> bottom,
            [HOUSE] = top<bottom, [GUITAR] = height> length,
            [BOAT] = top <= bottom || height < length,
        };
        right[label] += as_expected[label];
        bk_shape_free(shape);
    }
    for (int label = 0; label < BK_PAPER_CLASSES; label++) {
        assert_in_range(right[label], 170, 200);
    }
}

static void the_shares_of_a_class_add_up(void **state) {
    (void)state;
    const bk_kind *const classes[] = {bk_plane_kinds, bk_chair_kinds,  bk_car_kinds, bk_table_kinds,
                                      bk_house_kinds, bk_guitar_kinds, bk_boat_kinds};
    for (int label = 0; label < BK_LENGTH(classes); label++) {
        int total = 0;
        for (const bk_kind *kind = classes[label]; kind->share; kind++) {
            total += kind->share;
        }
        assert_int_equal(total, 100);
    }
}

static void a_thin_slanting_rod_stays_in_one_piece(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 500; seed++) {
        bk_sculpture s = {.random = bk_random_stream(seed, 0)};
        bk_point end = {{0, 0, 100}};
        end.at[0] = bk_roll(&s, -70, 70);
        end.at[1] = bk_roll(&s, -70, 70);
        bk_sculpt_rod(&s, 0, (bk_point){{0, 0, 0}}, end, 0);
        bk_sculpt_reduce(&s, 12, 0);
        int made = bk_clay_count(&s.clay);
        assert_in_range(made, 12, 80);
        assert_int_equal(bk_clay_keep_largest(&s.clay), made);
    }
}

// Replaces a seed with the fingerprint of its data set, or with zero on failure.
static void *fingerprint_dataset(void *value) {
    uint64_t *print = value;
    bk_dataset *data = NULL;
    bk_status status = bk_generate_dataset(700, *print, &data, NULL);
    *print = 0;
    for (int i = 0; status == BK_OK && i < bk_dataset_count(data); i++) {
        *print = bk_random_key(*print, fingerprint(bk_dataset_shape(data, i)));
    }
    bk_dataset_free(data);
    return NULL;
}

// The value changes with any change to a class, and must be the same from gcc and from clang.
static void a_seed_gives_the_same_shapes_on_any_thread_and_compiler(void **state) {
    (void)state;
    uint64_t prints[] = {1, 1, 2};
    pthread_t threads[BK_LENGTH(prints)];
    for (int i = 0; i < BK_LENGTH(prints); i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, fingerprint_dataset, &prints[i]), 0);
    }
    for (int i = 0; i < BK_LENGTH(prints); i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    }
    assert_int_equal(prints[0], prints[1]);
    assert_int_not_equal(prints[0], prints[2]);
    assert_int_equal(prints[0], 0xef9856e59e80cd90U);
}

static void a_data_set_takes_the_classes_in_turn(void **state) {
    (void)state;
    bk_dataset *data;
    assert_ok(bk_generate_dataset(10, 3, &data, &test_error));
    assert_int_equal(bk_dataset_count(data), 10);
    assert_int_equal(bk_dataset_class_count(data), BK_PAPER_CLASSES);
    assert_string_equal(bk_dataset_class_name(data, BOAT), "boat");
    for (int i = 0; i < 10; i++) {
        assert_int_equal(bk_dataset_label(data, i), i % BK_PAPER_CLASSES);
    }
    bk_dataset_free(data);
}

static void bad_arguments_are_refused(void **state) {
    (void)state;
    bk_shape *shape;
    bk_dataset *data;
    assert_fails(bk_generate_shape(-1, 0, &shape, &test_error), "class -1");
    assert_fails(bk_generate_shape(BK_PAPER_CLASSES, 0, &shape, &test_error), "0 to 6");
    assert_fails(bk_generate_dataset(0, 0, &data, &test_error), "0 shapes");
    assert_fails(bk_generate_dataset(BK_MAX_SHAPES + 1, 0, &data, &test_error), "must be 1 to");
}

static void no_shape_is_one_that_the_authors_built(void **state) {
    (void)state;
    static const struct {
        const char *name;
        int label;
    } built[] = {{"data/built/plane.npy", PLANE},
                 {"data/built/table.npy", TABLE},
                 {"data/built/guitar.npy", GUITAR},
                 {"data/built/boat.npy", BOAT}};
    for (int i = 0; i < BK_LENGTH(built); i++) {
        uint64_t prints[8];
        bk_shape *original, *shape;
        assert_ok(bk_shape_load(shared_path(built[i].name), NULL, &original, &test_error));
        for (int way = 0; way < 8; way++) {
            assert_ok(bk_shape_turn(original, way / 2, way % 2, &shape, &test_error));
            prints[way] = fingerprint(shape);
            bk_shape_free(shape);
        }
        bk_shape_free(original);
        for (int seed = 0; seed < 4000; seed++) {
            shape = generate(built[i].label, seed);
            assert_not_in_set(fingerprint(shape), prints, 8);
            bk_shape_free(shape);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shape_can_be_built),
        cmocka_unit_test(each_class_varies_in_form_size_and_heading),
        cmocka_unit_test(shapes_stand_the_right_way_up),
        cmocka_unit_test(the_shares_of_a_class_add_up),
        cmocka_unit_test(a_thin_slanting_rod_stays_in_one_piece),
        cmocka_unit_test(a_seed_gives_the_same_shapes_on_any_thread_and_compiler),
        cmocka_unit_test(a_data_set_takes_the_classes_in_turn),
        cmocka_unit_test(bad_arguments_are_refused),
        cmocka_unit_test(no_shape_is_one_that_the_authors_built),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
