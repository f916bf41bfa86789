// The two kinds of model file. Parsing errors do not name the file.
#ifndef BK_MODEL_FILES_H
#define BK_MODEL_FILES_H

#include "model/model.h"
#include "model/safetensors.h"

json_t *bk_classes_to_json(const bk_classes *classes);
// Fills an empty list, and refuses repeats.
bk_status bk_classes_from_json(const json_t *names, bk_classes *classes, bk_error *error);

bk_status bk_classes_read(const bk_safetensors *file, const char *key, bk_classes *classes,
                          bk_error *error);

enum { BK_CODEBOOK_TENSORS = 5 };

// The targets as arrays, in one allocation that starts at `labels`.
typedef struct {
    size_t bricks;
    int32_t *labels, *counts;
    bk_point *points;
} bk_flat_targets;

// Adds a repair model's own metadata, and lists its own tensors. The caller frees `flat->labels`.
bk_status bk_codebook_describe(const bk_model *model, json_t *metadata, bk_flat_targets *flat,
                               bk_tensor *tensors, bk_error *error);
bk_status bk_codebook_read(const bk_safetensors *file, bk_model *model, bk_error *error);

bk_status bk_model_parse(const uint8_t *bytes, size_t size, const char *source, bk_model **model,
                         bk_error *error);

// `text` is followed by a zero byte.
bk_status bk_weight_text_parse(const char *text, size_t size, const char *source, bk_model **model,
                               bk_error *error);
bk_status bk_weight_text_write(const bk_model *model, const char *path, bk_error *error);

#endif
