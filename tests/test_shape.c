#include "support/support.h"

#include "shape/shape.h"
#include <string.h>

static void neighbours_are_the_bricks_one_step_away(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 20; seed++) {
        bk_shape *shape = random_shape(seed, 1 + 7 * (int)seed);
        for (int brick = 0; brick < shape->count; brick++) {
            for (int face = 0; face < BK_FACES; face++) {
                bk_point point = shape->points[brick];
                point.at[bk_face_axis(face)] += bk_face_sign(face);
                assert_int_equal(shape->neighbours[brick][face], bk_shape_find(shape, point));
            }
        }
        bk_shape_free(shape);
    }
}

static void points_are_sorted_and_merged(void **state) {
    (void)state;
    const bk_point points[] = {{{0, 0, 5}}, {{-2, 0, 3}}, {{0, 0, 4}}, {{0, 0, 5}}};
    const bk_point sorted[] = {{{0, 0, 0}}, {{2, 0, 1}}, {{2, 0, 2}}};
    bk_shape *shape;
    int pieces;
    assert_ok(bk_shape_from_points(points, 4, &shape, &test_error));
    assert_int_equal(bk_shape_count(shape), 3);
    assert_memory_equal(bk_shape_points(shape), sorted, sizeof sorted);
    assert_ok(bk_shape_components(shape, &pieces, NULL, &test_error));
    assert_int_equal(pieces, 2);
    bk_shape_free(shape);
}

static void a_quarter_turn_takes_x_to_y(void **state) {
    (void)state;
    const bk_point hook[] = {{{0, 0, 0}}, {{1, 0, 0}}, {{2, 0, 0}}, {{2, 1, 0}}};
    const bk_point expected[] = {{{0, 2, 0}}, {{1, 0, 0}}, {{1, 1, 0}}, {{1, 2, 0}}};
    bk_shape *shape, *turned;
    assert_ok(bk_shape_from_points(hook, 4, &shape, &test_error));
    assert_ok(bk_shape_turn(shape, 1, false, &turned, &test_error));
    assert_memory_equal(turned->points, expected, sizeof expected);
    bk_shape_free(shape);
    bk_shape_free(turned);
}

static void empty_and_oversized_shapes_are_refused(void **state) {
    (void)state;
    bk_shape *shape;
    const uint8_t cells[8] = {0};
    const bk_point far_apart[] = {{{INT32_MIN, 0, 0}}, {{INT32_MAX, 0, 0}}};
    assert_fails(bk_shape_from_grid(cells, (int32_t[]){2, 2, 2}, &shape, &test_error), "no bricks");
    assert_fails(bk_shape_from_grid(cells, (int32_t[]){9999, 9999, 9999}, &shape, &test_error),
                 "limit");
    assert_fails(bk_shape_from_points(far_apart, 2, &shape, &test_error), "limit");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(neighbours_are_the_bricks_one_step_away),
        cmocka_unit_test(points_are_sorted_and_merged),
        cmocka_unit_test(a_quarter_turn_takes_x_to_y),
        cmocka_unit_test(empty_and_oversized_shapes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
