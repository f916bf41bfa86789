#include "shapes.h"

bk_shape *load_shape(const char *path, int fit, bk_up up) {
    bk_load_options options = bk_load_defaults();
    options.fit = fit;
    options.up = up;
    bk_shape *shape = NULL;
    assert_ok(bk_shape_load(path, &options, &shape, &test_error));
    return shape;
}

void assert_refused(const char *path, const char *words) {
    bk_shape *shape;
    assert_fails(bk_shape_load(path, NULL, &shape, &test_error), words);
    assert_contains(test_error.message, path);
}

void assert_same_bricks(bk_shape *shape, const bk_shape *expected) {
    assert_int_equal(bk_shape_count(shape), bk_shape_count(expected));
    const bk_box box = bk_shape_box(shape), expected_box = bk_shape_box(expected);
    for (int i = 0; i < bk_shape_count(shape); i++) {
        for (int axis = 0; axis < 3; axis++) {
            assert_int_equal(bk_shape_points(shape)[i].at[axis] - box.low[axis],
                             bk_shape_points(expected)[i].at[axis] - expected_box.low[axis]);
        }
    }
    bk_shape_free(shape);
}

void assert_bricks_are(bk_shape *shape, const bk_point *points, size_t count) {
    bk_shape *expected = NULL;
    assert_ok(bk_shape_from_points(points, count, &expected, &test_error));
    assert_same_bricks(shape, expected);
    bk_shape_free(expected);
}

void assert_extent(const bk_shape *shape, int x, int y, int z) {
    const bk_box box = bk_shape_box(shape);
    assert_int_equal(box.size[0], x);
    assert_int_equal(box.size[1], y);
    assert_int_equal(box.size[2], z);
}

int count_pieces(const bk_shape *shape) {
    int pieces = 0;
    assert_ok(bk_shape_components(shape, &pieces, NULL, &test_error));
    return pieces;
}
