#include "support/support.h"

#include "report/alter.h"
#include <bricks/generate.h>

enum { TABLE = 3, BOAT = 6, TRIALS = 100 };

static int pieces(const bk_shape *shape) {
    int count;
    assert_ok(bk_shape_components(shape, &count, NULL, &test_error));
    return count;
}

static int on_the_floor(const bk_shape *shape) {
    int count = 0;
    for (int brick = 0; brick < bk_shape_count(shape); brick++) {
        count += bk_shape_points(shape)[brick].at[2] == bk_shape_box(shape).low[2];
    }
    return count;
}

static void tables_get_five_shorter_legs(void **state) {
    (void)state;
    int suited = 0;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        bk_shape *table, *odd;
        assert_ok(bk_generate_shape(TABLE, seed, &table, &test_error));
        assert_ok(bk_alter_legs(table, seed, &odd, &test_error));
        if (odd) {
            suited++;
            assert_int_equal(pieces(odd), 1);
            assert_int_equal(on_the_floor(odd), 5);
            assert_true(bk_shape_box(odd).size[2] < bk_shape_box(table).size[2]);
        }
        bk_shape_free(table);
        bk_shape_free(odd);
    }
    assert_true(suited > TRIALS / 3);
}

static void a_bridge_slides_along_the_hull(void **state) {
    (void)state;
    uint8_t cells[1][9][2] = {0};
    for (int y = 0; y < 9; y++) {
        cells[0][y][0] = 1;
    }
    bk_shape *boat, *shifted;
    for (int has_bridge = 0; has_bridge < 2; has_bridge++) {
        cells[0][4][1] = (uint8_t)has_bridge;
        assert_ok(bk_shape_from_grid(cells[0][0], (int32_t[]){1, 9, 2}, &boat, &test_error));
        assert_ok(bk_alter_bridge(boat, &shifted, &test_error));
        assert_int_equal(shifted != NULL, has_bridge);
        bk_shape_free(boat);
    }
    assert_int_equal(bk_shape_count(shifted), 10);
    assert_memory_equal(&bk_shape_points(shifted)[8], (&(bk_point){{0, 7, 1}}), sizeof(bk_point));
    bk_shape_free(shifted);
}

static void shifted_boats_keep_their_bricks_together(void **state) {
    (void)state;
    int suited = 0;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        bk_shape *boat, *shifted;
        assert_ok(bk_generate_shape(BOAT, seed, &boat, &test_error));
        assert_ok(bk_alter_bridge(boat, &shifted, &test_error));
        if (shifted) {
            suited++;
            assert_int_equal(pieces(shifted), 1);
            assert_int_equal(bk_shape_count(shifted), bk_shape_count(boat));
        }
        bk_shape_free(boat);
        bk_shape_free(shifted);
    }
    assert_true(suited > TRIALS / 3);
}

static void scaled_copies_stay_connected(void **state) {
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        double scale = 0.25 * (1 + trial % 8);
        bk_shape *shape = random_shape((uint64_t)trial, 1 + trial), *copy;
        assert_ok(bk_alter_size(shape, scale, &copy, &test_error));
        assert_int_equal(pieces(copy), 1);
        for (int axis = 0; axis < 3; axis++) {
            assert_near(bk_shape_box(copy).size[axis], scale * bk_shape_box(shape).size[axis], 0.9);
        }
        assert_true(scale < 2 || bk_shape_count(copy) == 8 * bk_shape_count(shape));
        bk_shape_free(shape);
        bk_shape_free(copy);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tables_get_five_shorter_legs),
        cmocka_unit_test(a_bridge_slides_along_the_hull),
        cmocka_unit_test(shifted_boats_keep_their_bricks_together),
        cmocka_unit_test(scaled_copies_stay_connected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
