// .npy and .npz files, and the labels that go with them.
#include "support/shapes.h"

#include "base/numbers.h"
#include "shape/formats/archive.h"
#include <stdlib.h>
#include <string.h>

static const char *write_array(const char *name, int version, const char *type, bool fortran,
                               const char *dimensions, const void *items, size_t size) {
    char file[1024] = "\x93NUMPY";
    int start = version == 1 ? 10 : 12;
    int length = sprintf(file + start, "{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n",
                         type, fortran ? "True" : "False", dimensions);
    file[6] = (char)version;
    file[8] = (char)length;
    memcpy(file + start + length, items, size);
    return scratch_file(name, file, start + length + size);
}

static void every_type_order_and_version_reads_alike(void **state) {
    (void)state;
    static const struct {
        const char *type;
        size_t size;
        const char *one, *zero; // a negative zero, where there is one
    } types[] = {
        {"|b1", 1, "\1"},
        {"|i1", 1, "\xff"},
        {"<u2", 2, "\0\1"},
        {">i4", 4, "\0\0\0\1"},
        {"<i8", 8, "\1\0\0\0\0\0\0\0"},
        {"<f2", 2, "\0\x3c", "\0\x80"},
        {">f4", 4, "\x3f\x80\0\0", "\x80\0\0\0"},
        {"<f8", 8, "\0\0\0\0\0\0\xf0\x3f"},
        {"<c8", 8, "\0\0\0\0\0\0\x80\x3f"},
    };
    static const char *const dimensions[] = {"2, 2, 3", "1, 2, 2, 3", "2, 2, 3, 1",
                                             "1, 1, 2, 2, 3, 1"};
    static const int bricks[2][3] = {{0, 2, 9}, {0, 8, 3}};
    for (int i = 0; i < 2 * BK_LENGTH(types); i++) {
        size_t size = types[i / 2].size;
        char items[12 * 8] = {0};
        memcpy(items + size, types[i / 2].zero ? types[i / 2].zero : items, size);
        for (int brick = 0; brick < 3; brick++) {
            memcpy(items + size * bricks[i % 2][brick], types[i / 2].one, size);
        }
        const char *path = write_array("a.npy", 1 + i % 3, types[i / 2].type, i % 2,
                                       dimensions[i / 2 % 4], items, 12 * size);
        assert_bricks(load_shape(path, 0, BK_UP_USUAL), {{0, 0, 0}}, {{0, 0, 2}}, {{1, 1, 0}});
    }
}

static void arrays_that_are_not_grids_are_refused(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"|u1", "4, 3", "point cloud"}, {"|u1", "5", "1 axes"},
        {"|O", "1, 1, 1", "pickled"},   {"|u1", "99999, 99999, 99999", "limit"},
        {"|u1", "0, 2, 2", "empty"},    {"|S2", "1, 1, 2", "text"},
        {"<f4", "1, 1, 2", "NaN"},      {"|u1", "2, 1, 1, 1", "--index"},
    };
    uint8_t items[12];
    memset(items, 0xff, sizeof items);
    for (int i = 0; i < BK_LENGTH(cases); i++) {
        assert_refused(write_array("a.npy", 1, cases[i][0], false, cases[i][1], items, 12),
                       cases[i][2]);
    }
}

static void a_zip_bomb_is_refused_unread(void **state) {
    (void)state;
    bk_shape *shape = random_shape(0, 3);
    bk_bytes file;
    assert_ok(bk_shape_save(shape, scratch_path("bomb.npz"), &test_error));
    assert_ok(bk_file_read(scratch_path("bomb.npz"), SIZE_MAX, &file, &test_error));
    uint8_t *directory = memmem(file.data, file.size, "PK\1\2", 4);
    directory[27] = 0x7f; // the top byte of the unzipped size
    assert_refused(scratch_file("bomb.npz", file.data, file.size), "would unzip");
    free(file.data);
    bk_shape_free(shape);
}

static void a_data_set_round_trips(void **state) {
    (void)state;
    bk_dataset *data, *again;
    assert_ok(bk_dataset_create("made", &data, &test_error));
    for (int i = 0, label; i < 5; i++) {
        assert_ok(bk_dataset_add_class(data, i % 2 ? "b\xc3\xa5t" : "stool", &label, &test_error));
        assert_ok(bk_dataset_add(data, random_shape((uint64_t)i, 9 + 11 * i), label, &test_error));
    }
    assert_ok(bk_dataset_save(data, scratch_path("set.npz"), &test_error));
    assert_ok(bk_dataset_load(scratch_path("set.npz"), NULL, &again, &test_error));
    assert_int_equal(bk_dataset_count(again), 5);
    assert_string_equal(bk_dataset_class_name(again, 1), "b\xc3\xa5t");
    bk_load_options options = bk_load_defaults();
    for (options.index = 0; options.index < 5; options.index++) {
        bk_shape *shape;
        assert_int_equal(bk_dataset_label(again, options.index), options.index % 2);
        assert_ok(bk_shape_load(scratch_path("set.npz"), &options, &shape, &test_error));
        assert_same_bricks(shape, bk_dataset_shape(data, options.index));
    }
    bk_dataset_free(data);
    bk_dataset_free(again);
}

static bk_status load_three(const char *labels, bk_dataset **data) {
    bk_load_options options = bk_load_defaults();
    options.labels = labels;
    return bk_dataset_load(write_array("stack.npy", 1, "|u1", false, "3, 1, 1, 1", "\1\1\1", 3),
                           &options, data, &test_error);
}

static void labels_read_alike_however_they_are_saved(void **state) {
    (void)state;
    const char *const files[] = {
        scratch_text("a.txt", "0\n1\n0"),
        scratch_text("b.csv", "\xef\xbb\xbfLabel\r\n\"car\"\r\n\r\nboat \r\nCar\r\n"),
        scratch_text("c.txt", "0.0e+00,1.0,0\n"),
        write_array("d.npy", 1, ">i2", false, "3,", "\0\0\0\1\0\0", 6),
        write_array("e.npy", 1, "|S2", false, "3, 1", "a\0bba\0", 6),
    };
    bk_dataset *data;
    for (int i = 0; i < BK_LENGTH(files); i++) {
        assert_ok(load_three(files[i], &data));
        for (int shape = 0; shape < 3; shape++) {
            assert_int_equal(bk_dataset_label(data, shape), shape % 2);
        }
        bk_dataset_free(data);
    }
    assert_fails(load_three(NULL, &data), "--labels");
    assert_fails(load_three(scratch_text("a.txt", "0\n1\n"), &data), "2 labels for 3 shapes");
    assert_fails(load_three(scratch_text("a.txt", "0\n-1\n0\n"), &data), "label -1");
    assert_fails(load_three(scratch_text("a.txt", "a,0\nb,1\nc,0\n"), &data), "columns");
}

static void a_float_array_appears_only_when_whole(void **state) {
    (void)state;
    const char *path = scratch_path("states.npy");
    bk_array_file *file;
    assert_ok(bk_array_open(path, 3, (int64_t[]){1, 1, 3}, &file, &test_error));
    assert_fails(bk_array_close(file, BK_OK, &test_error), "fewer values");
    assert_refused(path, "No such file");
    assert_ok(bk_array_open(path, 3, (int64_t[]){1, 1, 3}, &file, &test_error));
    assert_ok(bk_array_close(file, bk_array_write(file, (float[]){1, 0, 2}, 3, &test_error),
                             &test_error));
    assert_bricks(load_shape(path, 0, BK_UP_USUAL), {{0, 0, 0}}, {{0, 0, 2}});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_order_and_version_reads_alike),
        cmocka_unit_test(arrays_that_are_not_grids_are_refused),
        cmocka_unit_test(a_zip_bomb_is_refused_unread),
        cmocka_unit_test(a_data_set_round_trips),
        cmocka_unit_test(labels_read_alike_however_they_are_saved),
        cmocka_unit_test(a_float_array_appears_only_when_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
