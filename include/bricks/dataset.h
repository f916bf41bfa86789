// A data set is a list of shapes, each labelled with one of a list of classes.
#ifndef BRICKS_DATASET_H
#define BRICKS_DATASET_H

#include <bricks/shape.h>
#include <stdbool.h>

enum {
    BK_MAX_CLASSES = 1000,
    BK_MAX_CLASS_NAME = 127, // bytes of UTF-8
    BK_MAX_SHAPES = 1 << 22,
};

typedef struct bk_dataset bk_dataset;

// `source` names the set in messages: usually its path.
bk_status bk_dataset_create(const char *source, bk_dataset **data, bk_error *error);
void bk_dataset_free(bk_dataset *data);

// Gives the label of the class with this name, in any letter case, adding the class if it is new.
bk_status bk_dataset_add_class(bk_dataset *data, const char *name, int *label, bk_error *error);
// For sets that have only numbers as labels: adds classes "0", "1", ... up to `count`. Such
// classes are matched to a model's by position, and named ones by name.
bk_status bk_dataset_number_classes(bk_dataset *data, int count, bk_error *error);
// Takes the shape over, even when it fails.
bk_status bk_dataset_add(bk_dataset *data, bk_shape *shape, int label, bk_error *error);
// Moves every shape of `more` into `data`, joining classes by name, and frees `more`.
bk_status bk_dataset_merge(bk_dataset *data, bk_dataset *more, bk_error *error);

const char *bk_dataset_source(const bk_dataset *data);
int bk_dataset_count(const bk_dataset *data);
const bk_shape *bk_dataset_shape(const bk_dataset *data, int index);
int bk_dataset_label(const bk_dataset *data, int index);
int bk_dataset_class_count(const bk_dataset *data);
const char *bk_dataset_class_name(const bk_dataset *data, int label);
bool bk_dataset_has_names(const bk_dataset *data);

#endif
