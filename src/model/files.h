// The two kinds of model file. Parsing errors do not name the file.
#ifndef BK_MODEL_FILES_H
#define BK_MODEL_FILES_H

#include "model/model.h"

bk_status bk_model_parse(const uint8_t *bytes, size_t size, const char *source, bk_model **model,
                         bk_error *error);

// `text` is followed by a zero byte.
bk_status bk_weight_text_parse(const char *text, size_t size, const char *source, bk_model **model,
                               bk_error *error);
bk_status bk_weight_text_write(const bk_model *model, const char *path, bk_error *error);

#endif
