// Class names as the JSON list that both kinds of model file hold.
#include "model/files.h"

#include "os/fail.h"

json_t *bk_classes_to_json(const bk_classes *classes) {
    json_t *names = json_array();
    for (int label = 0; label < classes->count; label++) {
        json_array_append_new(names, json_string(classes->names[label]));
    }
    return names;
}

bk_status bk_classes_from_json(const json_t *names, bk_classes *classes, bk_error *error) {
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        int label;
        BK_TRY(bk_classes_add(classes, name ? name : "", &label, error));
    }
    if (!classes->count || (size_t)classes->count != json_array_size(names)) {
        return BK_FAIL(error, BK_ERROR_INPUT, "its \"classes\" is not a list of distinct names");
    }
    return BK_OK;
}

bk_status bk_classes_read(const bk_safetensors *file, const char *key, bk_classes *classes,
                          bk_error *error) {
    json_t *names = bk_safetensors_json(file, key);
    bk_status status = bk_classes_from_json(names, classes, error);
    json_decref(names);
    return status;
}
