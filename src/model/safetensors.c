#include "model/safetensors.h"

#include "os/fail.h"
#include "os/file.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "tensors are copied as they lie");

enum { LENGTH_BYTES = 8, MAX_HEADER = 1 << 22 };

static const struct {
    const char *name;
    size_t size;
} dtypes[] = {{"F64", 8}, {"I64", 8}, {"F32", 4}, {"I32", 4}, {"F16", 2}, {"I8", 1}};

static size_t items(const bk_tensor *tensor) {
    return tensor->shape[0] * (tensor->rank == 2 ? tensor->shape[1] : 1);
}

static json_t *shape_of(const bk_tensor *tensor) {
    return json_pack(tensor->rank == 2 ? "[II]" : "[I]", (json_int_t)tensor->shape[0],
                     (json_int_t)tensor->shape[1]);
}

static uint16_t to_half(float value) {
    float size = fabsf(value);
    int exponent = size < 0x1p-14F ? -14 : ilogbf(size);
    // A mantissa that rounds up carries into the exponent, as it should.
    long bits = (exponent + 14) * 1024L + lrintf(ldexpf(size, 10 - exponent));
    return (uint16_t)(bits | (signbit(value) ? 0x8000 : 0));
}

static float from_half(uint16_t half) {
    int exponent = half >> 10 & 31;
    float mantissa = (float)(half & 1023) + (exponent ? 1024 : 0);
    float size =
        exponent == 31 ? INFINITY : mantissa * 0x1p-25F * (float)(1U << (exponent + !exponent));
    return half & 0x8000 ? -size : size;
}

static char *header_text(const json_t *metadata, const bk_tensor *tensors, int count) {
    json_t *strings = json_object();
    const char *key;
    json_t *value;
    json_object_foreach((json_t *)metadata, key, value) {
        char *text = json_is_string(value) ? NULL : json_dumps(value, JSON_ENCODE_ANY);
        json_object_set_new(strings, key, json_string(text ? text : json_string_value(value)));
        free(text);
    }
    json_t *header = json_pack("{so}", "__metadata__", strings);
    json_int_t end = 0;
    for (const bk_tensor *tensor = tensors; tensor < tensors + count; tensor++) {
        json_int_t start = end;
        end += (json_int_t)(items(tensor) * dtypes[tensor->dtype].size);
        json_object_set_new(header, tensor->name,
                            json_pack("{sssos[II]}", "dtype", dtypes[tensor->dtype].name, "shape",
                                      shape_of(tensor), "data_offsets", start, end));
    }
    char *text = json_dumps(header, JSON_COMPACT);
    json_decref(header);
    return text;
}

static bk_status write_tensor(const bk_tensor *tensor, FILE *stream, bk_error *error) {
    if (tensor->dtype != BK_F16 && items(tensor)) {
        fwrite(tensor->data, dtypes[tensor->dtype].size, items(tensor), stream);
    }
    for (size_t i = 0; tensor->dtype == BK_F16 && i < items(tensor); i++) {
        float value = ((const float *)tensor->data)[i];
        if (!(fabsf(value) <= 65504)) {
            return BK_FAIL(error, BK_ERROR_LIMIT, "the weight %g does not fit 16 bits", value);
        }
        uint16_t half = to_half(value);
        fwrite(&half, sizeof half, 1, stream);
    }
    return BK_OK;
}

bk_status bk_safetensors_write(const char *path, const json_t *metadata, const bk_tensor *tensors,
                               int count, bk_error *error) {
    char *header = metadata ? header_text(metadata, tensors, count) : NULL;
    bk_output output;
    bk_status status = header ? bk_output_open(path, &output, error) : BK_FAIL_MEMORY(error);
    if (status == BK_OK) {
        // Spaces bring the data to a multiple of eight bytes, for readers that map the file.
        uint64_t length = (strlen(header) + 7) / 8 * 8;
        fwrite(&length, LENGTH_BYTES, 1, output.stream);
        fprintf(output.stream, "%-*s", (int)length, header);
        for (int i = 0; i < count && status == BK_OK; i++) {
            status = bk_error_in(error, write_tensor(&tensors[i], output.stream, error), path);
        }
        status = bk_output_close(&output, status, error);
    }
    free(header);
    return status;
}

bool bk_safetensors_recognise(const uint8_t *bytes, size_t size) {
    // The length's high bytes are zeros, which no text holds.
    return size > LENGTH_BYTES && bytes[LENGTH_BYTES] == '{' && !memcmp(bytes + 4, "\0\0\0", 4);
}

bk_status bk_safetensors_open(const uint8_t *bytes, size_t size, bk_safetensors *file,
                              bk_error *error) {
    *file = (bk_safetensors){0};
    if (!bk_safetensors_recognise(bytes, size)) {
        return BK_FAIL(error, BK_ERROR_INPUT, "is cut off, or is not a safetensors file");
    }
    uint64_t length;
    memcpy(&length, bytes, LENGTH_BYTES);
    if (length > size - LENGTH_BYTES) {
        return BK_FAIL(error, BK_ERROR_INPUT, "is cut off within its header");
    }
    if (length > MAX_HEADER) {
        return BK_FAIL(error, BK_ERROR_LIMIT, "has a header over the limit of %d bytes",
                       MAX_HEADER);
    }
    json_error_t cause;
    file->header = json_loadb((const char *)bytes + LENGTH_BYTES, length, 0, &cause);
    file->data = bytes + LENGTH_BYTES + length;
    file->size = size - LENGTH_BYTES - length;
    return file->header ? BK_OK
                        : BK_FAIL(error, BK_ERROR_INPUT, "has a broken header: %s", cause.text);
}

void bk_safetensors_close(bk_safetensors *file) {
    json_decref(file->header);
    file->header = NULL;
}

const char *bk_safetensors_text(const bk_safetensors *file, const char *key) {
    return json_string_value(json_object_get(json_object_get(file->header, "__metadata__"), key));
}

json_t *bk_safetensors_json(const bk_safetensors *file, const char *key) {
    const char *text = bk_safetensors_text(file, key);
    return text ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;
}

bk_status bk_safetensors_number(const bk_safetensors *file, const char *key, double low,
                                double high, double *value, bk_error *error) {
    json_t *number = bk_safetensors_json(file, key);
    *value = json_is_number(number) ? json_number_value(number) : NAN;
    json_decref(number);
    if (!(*value >= low && *value <= high)) {
        return BK_FAIL(error, BK_ERROR_INPUT, "its \"%s\" is missing or not from %g to %g", key,
                       low, high);
    }
    return BK_OK;
}

bk_status bk_safetensors_expect(const bk_safetensors *file, const char *kind, int newest,
                                bk_error *error) {
    const char *found = bk_safetensors_text(file, "bricks");
    if (!found || strcmp(found, kind) != 0) {
        return BK_FAIL(error, BK_ERROR_INPUT, "is a %.40s file, not a Bricks %s",
                       found ? found : "foreign safetensors", kind);
    }
    double version;
    BK_TRY(bk_safetensors_number(file, "format_version", 1, INT32_MAX, &version, error));
    if (version > newest) {
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "has format version %g, and this release reads up to %d; upgrade Bricks",
                       version, newest);
    }
    return BK_OK;
}

// -1 for an item that is missing or not an integer.
static json_int_t whole_item(const json_t *list, size_t index) {
    const json_t *item = json_array_get(list, index);
    return json_is_integer(item) ? json_integer_value(item) : -1;
}

static bk_status read_tensor(const bk_safetensors *file, const bk_tensor *tensor, bk_error *error) {
    const json_t *entry = json_object_get(file->header, tensor->name);
    const char *dtype = json_string_value(json_object_get(entry, "dtype"));
    const json_t *shape = json_object_get(entry, "shape");
    const json_t *offsets = json_object_get(entry, "data_offsets");
    if (!dtype) {
        return BK_FAIL(error, BK_ERROR_INPUT, "lacks the tensor %s", tensor->name);
    }
    json_int_t start = whole_item(offsets, 0), end = whole_item(offsets, 1);
    bool half = tensor->dtype == BK_F32 && strcmp(dtype, dtypes[BK_F16].name) == 0;
    bk_dtype stored = half ? BK_F16 : tensor->dtype;
    bool same_shape = json_array_size(shape) == (size_t)tensor->rank &&
                      whole_item(shape, 0) == (json_int_t)tensor->shape[0] &&
                      (tensor->rank == 1 || whole_item(shape, 1) == (json_int_t)tensor->shape[1]);
    size_t size = items(tensor) * dtypes[stored].size;
    if (strcmp(dtype, dtypes[stored].name) != 0 || !same_shape || start < 0 || end < start ||
        (uint64_t)(end - start) != size) {
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "the tensor %s is not the %zu by %zu of %s that its settings call for",
                       tensor->name, tensor->shape[0], tensor->rank == 2 ? tensor->shape[1] : 1,
                       dtypes[stored].name);
    }
    if ((uint64_t)end > file->size) {
        return BK_FAIL(error, BK_ERROR_INPUT, "is cut off before the end of the tensor %s",
                       tensor->name);
    }
    for (size_t i = 0; tensor->data && half && i < items(tensor); i++) {
        const uint8_t *bytes = file->data + start + 2 * i;
        ((float *)tensor->data)[i] = from_half((uint16_t)(bytes[0] | bytes[1] << 8));
    }
    if (tensor->data && !half) {
        memcpy(tensor->data, file->data + start, size);
    }
    return BK_OK;
}

bk_status bk_safetensors_read(const bk_safetensors *file, const bk_tensor *tensors, int count,
                              bk_error *error) {
    for (int i = 0; i < count; i++) {
        BK_TRY(read_tensor(file, &tensors[i], error));
    }
    return BK_OK;
}
