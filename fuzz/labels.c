// Labels as text. The first byte gives the number of shapes.
#include "support/fuzz.h"

#include "shape/formats/labels.h"
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0) {
        return 0;
    }
    bk_labels labels = {.count = 1 + data[0] % 16};
    labels.of_shape = calloc((size_t)labels.count, sizeof *labels.of_shape);
    bk_labels_read_text((const char *)data + 1, size - 1, &labels, &(bk_error){0});
    free(labels.of_shape);
    bk_classes_free(&labels.classes);
    return 0;
}
