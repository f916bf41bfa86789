// Shapes and data sets as NumPy arrays.
#include "shape/formats/formats.h"

#include "base/numbers.h"
#include "os/fail.h"
#include "shape/formats/archive.h"
#include "shape/points.h"
#include "shape/shape.h"
#include <stdlib.h>
#include <string.h>

static void paint(const bk_shape *shape, const int32_t shift[3], const int64_t grid[3],
                  uint8_t *cells) {
    for (int i = 0; i < shape->count; i++) {
        const int32_t *at = shape->points[i].at;
        cells[((at[0] + shift[0]) * grid[1] + at[1] + shift[1]) * grid[2] + at[2] + shift[2]] = 1;
    }
}

static bk_status make_grid(const bk_shape *shape, bk_bytes *file, bk_error *error) {
    const int64_t grid[3] = {shape->grid[0], shape->grid[1], shape->grid[2]};
    void *cells;
    BK_TRY(bk_grid_check(grid, error));
    BK_TRY(bk_archive_member_create("u1", 1, 3, grid, file, &cells, error));
    paint(shape, (int32_t[3]){0}, grid, cells);
    return BK_OK;
}

bk_status bk_npy_write(const bk_shape *shape, FILE *stream, bk_error *error) {
    bk_bytes file;
    BK_TRY(make_grid(shape, &file, error));
    fwrite(file.data, 1, file.size, stream);
    free(file.data);
    return BK_OK;
}

bk_status bk_npz_write(const bk_shape *shape, FILE *stream, bk_error *error) {
    bk_archive_member member = {"shapes.npy"};
    BK_TRY(make_grid(shape, &member.file, error));
    bk_status status = bk_archive_write(&member, 1, stream, error);
    free(member.file.data);
    return status;
}

static bk_status make_stack(const bk_dataset *data, bk_bytes *file, bk_error *error) {
    int count = bk_dataset_count(data), side = 1;
    for (int i = 0; i < count; i++) {
        side = bk_max(side, bk_shape_longest_side(bk_dataset_shape(data, i)));
    }
    const int64_t dimensions[4] = {count, side, side, side};
    void *cells;
    BK_TRY(bk_grid_check(dimensions + 1, error));
    BK_TRY(bk_archive_member_create("u1", 1, 4, dimensions, file, &cells, error));
    for (int i = 0; i < count; i++) {
        const bk_shape *shape = bk_dataset_shape(data, i);
        int32_t shift[3];
        for (int axis = 0; axis < 3; axis++) {
            shift[axis] = (side - shape->box.size[axis]) / 2 - shape->box.low[axis];
        }
        paint(shape, shift, dimensions + 1, (uint8_t *)cells + (size_t)i * side * side * side);
    }
    return BK_OK;
}

static bk_status make_pairs(const bk_dataset *targets, const bk_outcomes *outcomes,
                            bk_bytes *shapes_file, bk_bytes *targets_file, bk_error *error) {
    int32_t margin[3] = {0};
    int64_t dimensions[4] = {outcomes->count}, *grid = dimensions + 1;
    for (int axis = 0; axis < 3; axis++) {
        int end = 0;
        for (int i = 0; i < outcomes->count; i++) {
            const bk_box *box = &outcomes->views[i].shape->box;
            int low = box->low[axis] - outcomes->views[i].offset[axis];
            margin[axis] = bk_max(margin[axis], -low);
            end = bk_max(end,
                         bk_max(low + box->size[axis], bk_dataset_shape(targets, i)->grid[axis]));
        }
        grid[axis] = margin[axis] + end;
    }
    void *built, *wanted;
    BK_TRY(bk_grid_check(grid, error));
    BK_TRY(bk_archive_member_create("u1", 1, 4, dimensions, shapes_file, &built, error));
    BK_TRY(bk_archive_member_create("u1", 1, 4, dimensions, targets_file, &wanted, error));
    for (int i = 0; i < outcomes->count; i++) {
        const int32_t *offset = outcomes->views[i].offset;
        int32_t shift[3] = {margin[0] - offset[0], margin[1] - offset[1], margin[2] - offset[2]};
        int64_t first = i * grid[0] * grid[1] * grid[2];
        paint(outcomes->views[i].shape, shift, grid, (uint8_t *)built + first);
        paint(bk_dataset_shape(targets, i), margin, grid, (uint8_t *)wanted + first);
    }
    return BK_OK;
}

static bk_status make_labels(const bk_dataset *data, bk_bytes *file, bk_error *error) {
    int64_t count = bk_dataset_count(data);
    void *labels;
    BK_TRY(bk_archive_member_create("i8", sizeof(int64_t), 1, &count, file, &labels, error));
    for (int i = 0; i < count; i++) {
        ((int64_t *)labels)[i] = bk_dataset_label(data, i);
    }
    return BK_OK;
}

// Class names are known to be well-formed UTF-8.
static void decode_utf8(const char *text, uint32_t *codes) {
    for (const uint8_t *byte = (const uint8_t *)text; *byte; byte++) {
        if ((*byte & 0xc0) == 0x80) {
            codes[-1] = codes[-1] << 6 | (*byte & 0x3fU);
        } else {
            *codes++ = *byte & (*byte < 0x80   ? 0x7fU
                                : *byte < 0xe0 ? 0x1fU
                                : *byte < 0xf0 ? 15
                                               : 7);
        }
    }
}

static bk_status make_classes(const bk_dataset *data, bk_bytes *file, bk_error *error) {
    int64_t count = bk_dataset_class_count(data);
    int width = 1;
    for (int label = 0; label < count; label++) {
        width = bk_max(width, (int)strlen(bk_dataset_class_name(data, label)));
    }
    char type[16];
    snprintf(type, sizeof type, "U%d", width);
    void *codes;
    BK_TRY(
        bk_archive_member_create(type, width * sizeof(uint32_t), 1, &count, file, &codes, error));
    for (int label = 0; label < count; label++) {
        decode_utf8(bk_dataset_class_name(data, label), (uint32_t *)codes + label * width);
    }
    return BK_OK;
}

static bk_status write_members(const bk_dataset *data, const bk_outcomes *outcomes,
                               bk_archive_member members[4], FILE *stream, bk_error *error) {
    BK_TRY(outcomes ? make_pairs(data, outcomes, &members[1].file, &members[0].file, error)
                    : make_stack(data, &members[1].file, error));
    BK_TRY(make_labels(data, &members[2].file, error));
    BK_TRY(make_classes(data, &members[3].file, error));
    int first = outcomes ? 0 : 1, end = bk_dataset_has_names(data) ? 4 : 3;
    return bk_archive_write(members + first, end - first, stream, error);
}

bk_status bk_npz_write_dataset(const bk_dataset *data, const bk_outcomes *outcomes, FILE *stream,
                               bk_error *error) {
    bk_archive_member members[] = {
        {"targets.npy"}, {"shapes.npy"}, {"labels.npy"}, {"classes.npy"}};
    bk_status status = write_members(data, outcomes, members, stream, error);
    for (int i = 0; i < BK_LENGTH(members); i++) {
        free(members[i].file.data);
    }
    return status;
}
