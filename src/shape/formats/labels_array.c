#include "shape/formats/labels.h"

#include "os/fail.h"
#include <inttypes.h>
#include <math.h>

bk_status bk_labels_set_number(bk_labels *labels, int shape, double number, bk_error *error) {
    int classes = labels->classes.count ? labels->classes.count : BK_MAX_CLASSES;
    if (!(number >= 0 && number < classes) || number != floor(number)) {
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "shape %d has the label %.15g, not a whole number from 0 to %d", shape,
                       number, classes - 1);
    }
    labels->of_shape[shape] = (int)number;
    return BK_OK;
}

static bk_status read_name(const bk_npy *array, bk_classes *classes, int *label, bk_error *error) {
    uint8_t item[BK_NPY_MAX_ITEM];
    char name[BK_NPY_MAX_ITEM + 1];
    BK_TRY(bk_npy_read(array, item, 1, error));
    if (bk_npy_is_text(array)) {
        bk_npy_text(array, item, name);
    } else {
        snprintf(name, sizeof name, "%.15g", bk_npy_number(array, item));
    }
    return bk_classes_add(classes, name, label, error);
}

bk_status bk_labels_read_classes(const bk_npy *array, void *context, bk_error *error) {
    bk_classes *classes = &((bk_labels *)context)->classes;
    for (int i = 0, label; i < array->count; i++) {
        BK_TRY(read_name(array, classes, &label, error));
        if (label != i) {
            return BK_FAIL(error, BK_ERROR_INPUT, "names the class \"%s\" twice",
                           classes->names[label]);
        }
    }
    return BK_OK;
}

bk_status bk_labels_read_array(const bk_npy *array, void *context, bk_error *error) {
    bk_labels *labels = context;
    if (array->count != labels->count) {
        bool one_hot = array->rank == 2 && array->dimensions[0] == labels->count;
        return BK_FAIL(error, BK_ERROR_INPUT, "has %" PRId64 " labels for %d shapes%s",
                       array->count, labels->count,
                       one_hot ? "; save one number for each shape, not one-hot rows" : "");
    }
    for (int shape = 0; shape < labels->count; shape++) {
        uint8_t item[BK_NPY_MAX_ITEM];
        if (bk_npy_is_text(array)) {
            BK_TRY(read_name(array, &labels->classes, &labels->of_shape[shape], error));
        } else {
            BK_TRY(bk_npy_read(array, item, 1, error));
            BK_TRY(bk_labels_set_number(labels, shape, bk_npy_number(array, item), error));
        }
    }
    return BK_OK;
}
