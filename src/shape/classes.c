#include "shape/classes.h"

#include "os/fail.h"
#include "os/text.h"
#include <bricks/generate.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *bk_paper_class_name(int label) {
    static const char *const names[BK_PAPER_CLASSES] = {"plane", "chair",  "car", "table",
                                                        "house", "guitar", "boat"};
    return label >= 0 && label < BK_PAPER_CLASSES ? names[label] : NULL;
}

int bk_classes_find(const bk_classes *classes, const char *name) {
    for (int label = 0; label < classes->count; label++) {
        if (strcasecmp(classes->names[label], name) == 0) {
            return label;
        }
    }
    return -1;
}

bk_status bk_classes_add(bk_classes *classes, const char *name, int *label, bk_error *error) {
    *label = bk_classes_find(classes, name);
    if (*label >= 0) {
        return BK_OK;
    }
    if (!*name || strlen(name) > BK_MAX_CLASS_NAME || !bk_text_is_printable(name)) {
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "the class name \"%.40s\" is not 1 to %d bytes of printable UTF-8", name,
                       BK_MAX_CLASS_NAME);
    }
    if (classes->count == BK_MAX_CLASSES) {
        return BK_FAIL(error, BK_ERROR_LIMIT, "more classes than the limit of %d", BK_MAX_CLASSES);
    }
    char **names = realloc(classes->names, (size_t)(classes->count + 1) * sizeof *names);
    if (!names) {
        return BK_FAIL_MEMORY(error);
    }
    classes->names = names;
    names[classes->count] = strdup(name);
    if (!names[classes->count]) {
        return BK_FAIL_MEMORY(error);
    }
    *label = classes->count++;
    return BK_OK;
}

bk_status bk_classes_add_papers(bk_classes *classes, bk_error *error) {
    for (int i = 0, label; i < BK_PAPER_CLASSES; i++) {
        BK_TRY(bk_classes_add(classes, bk_paper_class_name(i), &label, error));
    }
    return BK_OK;
}

bk_status bk_classes_copy(const bk_classes *from, bk_classes *to, bk_error *error) {
    for (int i = 0, label; i < from->count; i++) {
        BK_TRY(bk_classes_add(to, from->names[i], &label, error));
    }
    return BK_OK;
}

void bk_classes_free(bk_classes *classes) {
    for (int label = 0; label < classes->count; label++) {
        free(classes->names[label]);
    }
    free(classes->names);
    *classes = (bk_classes){0};
}
