// The list of class names that a data set or a model has.
#ifndef BK_SHAPE_CLASSES_H
#define BK_SHAPE_CLASSES_H

#include <bricks/dataset.h>

typedef struct {
    int count;
    char **names;
} bk_classes;

// The label of a name in any letter case, or -1.
int bk_classes_find(const bk_classes *classes, const char *name);
// Adds the name unless it is there already.
bk_status bk_classes_add(bk_classes *classes, const char *name, int *label, bk_error *error);
bk_status bk_classes_add_papers(bk_classes *classes, bk_error *error);
bk_status bk_classes_copy(const bk_classes *from, bk_classes *to, bk_error *error);
void bk_classes_free(bk_classes *classes);

const bk_classes *bk_dataset_classes(const bk_dataset *data);

#endif
