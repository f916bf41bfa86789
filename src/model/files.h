// The two kinds of model file. Parsing errors do not name the file.
#ifndef BK_MODEL_FILES_H
#define BK_MODEL_FILES_H

#include "model/model.h"
#include <jansson.h>

json_t *bk_classes_to_json(const bk_classes *classes);
// Fills an empty list, and refuses repeats.
bk_status bk_classes_from_json(const json_t *names, bk_classes *classes, bk_error *error);

bk_status bk_model_parse(const uint8_t *bytes, size_t size, const char *source, bk_model **model,
                         bk_error *error);

// `text` is followed by a zero byte.
bk_status bk_weight_text_parse(const char *text, size_t size, const char *source, bk_model **model,
                               bk_error *error);
bk_status bk_weight_text_write(const bk_model *model, const char *path, bk_error *error);

#endif
