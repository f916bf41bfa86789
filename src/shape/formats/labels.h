// The labels of a stack of shapes: whole numbers from 0, or class names.
#ifndef BK_SHAPE_FORMATS_LABELS_H
#define BK_SHAPE_FORMATS_LABELS_H

#include "shape/classes.h"
#include "shape/formats/npy.h"

typedef struct {
    int count;          // set beforehand to the number of shapes
    int *of_shape;      // room for `count`
    bk_classes classes; // empty when the labels are bare numbers
} bk_labels;

// bk_array_readers that fill a bk_labels. Classes, if there are any, are read first.
bk_status bk_labels_read_classes(const bk_npy *array, void *context, bk_error *error);
bk_status bk_labels_read_array(const bk_npy *array, void *context, bk_error *error);

// Text or CSV: a label a line under an optional header, or all labels on one line.
bk_status bk_labels_read_text(const char *text, size_t size, bk_labels *labels, bk_error *error);

// Refuses a number that is not a class's.
bk_status bk_labels_set_number(bk_labels *labels, int shape, double number, bk_error *error);

#endif
