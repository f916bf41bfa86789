// The safetensors container: a length, a JSON header, and the tensors' bytes.
#ifndef BK_MODEL_SAFETENSORS_H
#define BK_MODEL_SAFETENSORS_H

#include <bricks/error.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

// In memory a BK_F16 tensor is floats, and a BK_F32 one is read from either.
typedef enum { BK_F64, BK_I64, BK_F32, BK_I32, BK_F16, BK_I8 } bk_dtype;

typedef struct {
    char name[32];
    bk_dtype dtype;
    int rank;
    size_t shape[2];
    void *data;
} bk_tensor;

// The format allows only strings as metadata, so any other value is stored as its JSON text.
bk_status bk_safetensors_write(const char *path, const json_t *metadata, const bk_tensor *tensors,
                               int count, bk_error *error);

typedef struct {
    json_t *header;
    const uint8_t *data; // within the bytes that were opened
    size_t size;
} bk_safetensors;

// Whether the bytes begin like one, however they end.
bool bk_safetensors_recognise(const uint8_t *bytes, size_t size);
bk_status bk_safetensors_open(const uint8_t *bytes, size_t size, bk_safetensors *file,
                              bk_error *error);
void bk_safetensors_close(bk_safetensors *file);

// NULL if there is no such string.
const char *bk_safetensors_text(const bk_safetensors *file, const char *key);
// The value that a string spells in JSON, or NULL. The caller releases it.
json_t *bk_safetensors_json(const bk_safetensors *file, const char *key);
bk_status bk_safetensors_number(const bk_safetensors *file, const char *key, double low,
                                double high, double *value, bk_error *error);
// Refuses a file that is not this kind of ours, or is of a version later than `newest`.
bk_status bk_safetensors_expect(const bk_safetensors *file, const char *kind, int newest,
                                bk_error *error);

// Fills the data of tensors whose name, type and shape the file must match. A tensor whose data is
// NULL is only checked.
bk_status bk_safetensors_read(const bk_safetensors *file, const bk_tensor *tensors, int count,
                              bk_error *error);

#endif
