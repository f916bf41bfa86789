#include "os/fail.h"
#include "shape/classes.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    bk_shape *shape;
    int label;
} example;

struct bk_dataset {
    char *source;
    bk_classes classes;
    bool numbered;
    int count, capacity;
    example *examples;
};

bk_status bk_dataset_create(const char *source, bk_dataset **data, bk_error *error) {
    bk_dataset *made = calloc(1, sizeof *made);
    if (!made || !(made->source = strdup(source))) {
        free(made);
        return BK_FAIL_MEMORY(error);
    }
    *data = made;
    return BK_OK;
}

void bk_dataset_free(bk_dataset *data) {
    if (!data) {
        return;
    }
    for (int i = 0; i < data->count; i++) {
        bk_shape_free(data->examples[i].shape);
    }
    bk_classes_free(&data->classes);
    free(data->examples);
    free(data->source);
    free(data);
}

bk_status bk_dataset_add_class(bk_dataset *data, const char *name, int *label, bk_error *error) {
    return bk_classes_add(&data->classes, name, label, error);
}

bk_status bk_dataset_number_classes(bk_dataset *data, int count, bk_error *error) {
    data->numbered = true;
    for (int number = 0, label; number < count; number++) {
        char name[16];
        snprintf(name, sizeof name, "%d", number);
        BK_TRY(bk_dataset_add_class(data, name, &label, error));
    }
    return BK_OK;
}

static bk_status make_room(bk_dataset *data, int label, bk_error *error) {
    if (label < 0 || label >= data->classes.count) {
        return BK_FAIL(error, BK_ERROR_INPUT, "shape %d has label %d, but there are %d classes",
                       data->count, label, data->classes.count);
    }
    if (data->count == BK_MAX_SHAPES) {
        return BK_FAIL(error, BK_ERROR_LIMIT, "more shapes than the limit of %d", BK_MAX_SHAPES);
    }
    if (data->count == data->capacity) {
        int capacity = 2 * data->capacity + 16;
        example *grown = realloc(data->examples, (size_t)capacity * sizeof *grown);
        if (!grown) {
            return BK_FAIL_MEMORY(error);
        }
        data->examples = grown;
        data->capacity = capacity;
    }
    return BK_OK;
}

bk_status bk_dataset_add(bk_dataset *data, bk_shape *shape, int label, bk_error *error) {
    bk_status status = make_room(data, label, error);
    if (status != BK_OK) {
        bk_shape_free(shape);
        return status;
    }
    data->examples[data->count++] = (example){shape, label};
    return BK_OK;
}

static bk_status move_shapes(bk_dataset *data, bk_dataset *more, bk_error *error) {
    if (data->numbered != more->numbered) {
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "cannot be joined with %s: one names its classes and the other numbers them",
                       data->source);
    }
    int labels[BK_MAX_CLASSES];
    for (int label = 0; label < more->classes.count; label++) {
        BK_TRY(bk_dataset_add_class(data, more->classes.names[label], &labels[label], error));
    }
    for (int i = 0; i < more->count; i++) {
        example moved = more->examples[i];
        more->examples[i].shape = NULL;
        BK_TRY(bk_dataset_add(data, moved.shape, labels[moved.label], error));
    }
    return BK_OK;
}

bk_status bk_dataset_merge(bk_dataset *data, bk_dataset *more, bk_error *error) {
    bk_status status = bk_error_in(error, move_shapes(data, more, error), more->source);
    bk_dataset_free(more);
    return status;
}

const char *bk_dataset_source(const bk_dataset *data) {
    return data->source;
}

int bk_dataset_count(const bk_dataset *data) {
    return data->count;
}

const bk_shape *bk_dataset_shape(const bk_dataset *data, int index) {
    return data->examples[index].shape;
}

int bk_dataset_label(const bk_dataset *data, int index) {
    return data->examples[index].label;
}

const bk_classes *bk_dataset_classes(const bk_dataset *data) {
    return &data->classes;
}

int bk_dataset_class_count(const bk_dataset *data) {
    return data->classes.count;
}

const char *bk_dataset_class_name(const bk_dataset *data, int label) {
    return data->classes.names[label];
}

bool bk_dataset_has_names(const bk_dataset *data) {
    return !data->numbered;
}
