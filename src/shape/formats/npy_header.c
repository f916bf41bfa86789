// The header of an .npy file: a Python dict with the keys descr, fortran_order and shape.
#include "shape/formats/npy.h"

#include "os/fail.h"
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAGIC_SIZE = 6, MAX_HEADER = 65535, ALIGNMENT = 64 };
static const char magic[] = "\x93NUMPY";
static const char native_order = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<';

static const char *skip_spaces(const char *text) {
    return text + strspn(text, " \t\r\n");
}

// What follows `'key':`, or an empty string.
static const char *value_of(const char *header, const char *key) {
    const char *found = strstr(header, key);
    const char *colon = found ? strchr(found, ':') : NULL;
    return colon ? skip_spaces(colon + 1) : "";
}

static bool is_known_type(char kind, long size) {
    bool whole = size == 1 || size == 2 || size == 4 || size == 8;
    switch (kind) {
    case 'b':
    case 'i':
    case 'u':
        return whole;
    case 'f':
        return (whole && size > 1) || size == sizeof(long double);
    case 'c':
        return size == 8 || size == 16 || size == 2 * sizeof(long double);
    case 'S':
    case 'U':
        return size >= 1 && size <= BK_NPY_MAX_ITEM / 4;
    default:
        return false;
    }
}

static bk_status parse_type(const char *text, bk_npy *array, bk_error *error) {
    if (*text != '\'' && *text != '"') {
        return BK_FAIL(error, BK_ERROR_INPUT, "the array holds records, or names no type");
    }
    const char *type = text + 1;
    bool has_order = *type && strchr("<>|=", *type);
    array->big_endian = *type == '>' || (*type != '<' && native_order == '>');
    array->kind = type[has_order];
    if (array->kind == 'O') {
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "the array holds pickled Python objects; save numbers or strings instead");
    }
    long size = array->kind ? strtol(type + has_order + 1, NULL, 10) : 0;
    if (!is_known_type(array->kind, size)) {
        return BK_FAIL(error, BK_ERROR_INPUT, "the array's type '%.*s' is not a number or a string",
                       (int)strcspn(type, "'\""), type);
    }
    array->item_size = (int)size * (array->kind == 'U' ? 4 : 1);
    return BK_OK;
}

static bk_status parse_dimensions(const char *text, bk_npy *array, bk_error *error) {
    bool opened = *text == '(';
    array->count = 1;
    text = skip_spaces(text + opened);
    while (isdigit((unsigned char)*text) && array->rank < BK_NPY_MAX_RANK) {
        char *end;
        int64_t length = strtoll(text, &end, 10);
        if (length == 0) {
            return BK_FAIL(error, BK_ERROR_INPUT, "the array is empty");
        }
        if (length > BK_NPY_MAX_BYTES / array->item_size / array->count) {
            return BK_FAIL(error, BK_ERROR_LIMIT, "the array is larger than the limit of 4 GiB");
        }
        array->count *= length;
        array->dimensions[array->rank++] = length;
        text = end + strspn(end, "L, \t\r\n"); // Python 2 wrote 15L
    }
    if (!opened || *text != ')') {
        return BK_FAIL(error, BK_ERROR_INPUT, "the .npy header gives no valid shape");
    }
    return BK_OK;
}

static bk_status parse_header(const char *header, bk_npy *array, bk_error *error) {
    const char *order = value_of(header, "fortran_order");
    array->fortran_order = strncmp(order, "True", 4) == 0;
    if (!array->fortran_order && strncmp(order, "False", 5) != 0) {
        return BK_FAIL(error, BK_ERROR_INPUT, "the .npy header gives no memory order");
    }
    BK_TRY(parse_type(value_of(header, "descr"), array, error));
    return parse_dimensions(value_of(header, "shape"), array, error);
}

// Reads the header's text, and counts the bytes up to its end.
static bk_status read_header(FILE *stream, char header[MAX_HEADER + 1], uint64_t *used,
                             bk_error *error) {
    uint8_t start[MAGIC_SIZE + 2], field[4] = {0};
    if (!fread(start, sizeof start, 1, stream) || memcmp(start, magic, MAGIC_SIZE) != 0) {
        return BK_FAIL(error, BK_ERROR_INPUT, "does not start as a NumPy .npy file does");
    }
    int version = start[MAGIC_SIZE];
    if (version < 1 || version > 3) {
        return BK_FAIL(error, BK_ERROR_INPUT, "is .npy version %d; 1 to 3 are known", version);
    }
    size_t field_size = version == 1 ? 2 : 4;
    bool whole = fread(field, field_size, 1, stream);
    size_t length = field[0] | field[1] << 8;
    if (field[2] || field[3]) {
        return BK_FAIL(error, BK_ERROR_LIMIT, "the .npy header is over %d bytes", MAX_HEADER);
    }
    if (!whole || fread(header, 1, length, stream) != length) {
        return BK_FAIL(error, BK_ERROR_INPUT, "is cut off in its header");
    }
    header[length] = '\0';
    *used = sizeof start + field_size + length;
    return BK_OK;
}

bk_status bk_npy_begin(FILE *stream, uint64_t size, bk_npy *array, bk_error *error) {
    char header[MAX_HEADER + 1];
    uint64_t used;
    *array = (bk_npy){.stream = stream};
    BK_TRY(read_header(stream, header, &used, error));
    BK_TRY(parse_header(header, array, error));
    uint64_t needed = used + (uint64_t)array->count * array->item_size;
    if (size < needed) {
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "is cut off: it has %" PRIu64 " of the %" PRIu64 " bytes that it declares",
                       size, needed);
    }
    return BK_OK;
}

size_t bk_npy_header(const char *type, int rank, const int64_t *dimensions,
                     char header[BK_NPY_HEADER_ROOM]) {
    const int start = MAGIC_SIZE + 4;
    char *end = header + start;
    end += sprintf(end, "{'descr': '%c%.8s', 'fortran_order': False, 'shape': (",
                   strcmp(type, "u1") == 0 ? '|' : native_order, type);
    for (int axis = 0; axis < rank; axis++) {
        end += sprintf(end, "%s%" PRId64, axis ? ", " : "", dimensions[axis]);
    }
    end += sprintf(end, "%s), }", rank == 1 ? "," : "");
    while ((end + 1 - header) % ALIGNMENT) {
        *end++ = ' ';
    }
    *end++ = '\n';
    size_t length = (size_t)(end - header - start);
    memcpy(header, magic, MAGIC_SIZE);
    memcpy(header + MAGIC_SIZE, (uint8_t[]){1, 0, length & 0xff, length >> 8}, 4);
    return start + length;
}
