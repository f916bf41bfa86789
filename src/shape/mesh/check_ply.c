// Checking that a PLY file holds everything that its header declares.
#include "shape/formats/formats.h"

#include "base/numbers.h"
#include "os/fail.h"
#include "shape/formats/bytes.h"
#include "shape/mesh/lines.h"
#include <inttypes.h>
#include <string.h>

enum { MAX_ELEMENTS = 32, MAX_PROPERTIES = 128 };

typedef struct {
    int64_t count;
    int properties;
    struct {
        uint8_t length_size; // 0 unless it is a list
        uint8_t item_size;
    } property[MAX_PROPERTIES];
} element;

typedef struct {
    bool binary, big_endian, has_faces;
    int count;
    element elements[MAX_ELEMENTS];
} header;

// Steps past the next word of the line if it is this one.
static bool take_word(const char **at, const char *word) {
    const char *text = *at + strspn(*at, " \t");
    size_t length = strlen(word);
    bool same = strncmp(text, word, length) == 0 && strchr(" \t\r\n", text[length]);
    *at = same ? text + length : *at;
    return same;
}

static uint8_t take_type(const char **at) {
    static const char *const names[] = {"char",  "uchar",   "int8",   "uint8",  "short", "ushort",
                                        "int16", "uint16",  "int",    "uint",   "int32", "uint32",
                                        "float", "float32", "double", "float64"};
    for (int i = 0; i < BK_LENGTH(names); i++) {
        if (take_word(at, names[i])) {
            return i < 4 ? 1 : i < 8 ? 2 : i < 14 ? 4 : 8;
        }
    }
    return 0;
}

static bool read_line(const char *line, header *read) {
    if (take_word(&line, "format")) {
        read->big_endian = take_word(&line, "binary_big_endian");
        read->binary = read->big_endian || take_word(&line, "binary_little_endian");
        return read->binary || take_word(&line, "ascii");
    }
    if (take_word(&line, "element")) {
        bool faces = take_word(&line, "face") || take_word(&line, "tristrips");
        line += faces ? 0 : strspn(line, " \t");
        line += strcspn(line, " \t\r\n");
        int64_t count = bk_lines_number(&line);
        if (count < 0 || read->count == MAX_ELEMENTS) {
            return false;
        }
        read->has_faces |= faces && count;
        read->elements[read->count++].count = count;
    } else if (take_word(&line, "property")) {
        element *last = read->count ? &read->elements[read->count - 1] : NULL;
        if (!last || last->properties == MAX_PROPERTIES) {
            return false;
        }
        bool list = take_word(&line, "list");
        uint8_t length_size = list ? take_type(&line) : 0;
        uint8_t item_size = take_type(&line);
        last->property[last->properties].length_size = length_size;
        last->property[last->properties++].item_size = item_size;
        return item_size && (!list || (length_size && length_size < 8));
    }
    return true;
}

// Steps `body` past the header.
static bk_status read_header(bk_bytes *body, header *read, bk_error *error) {
    const char *line = (const char *)body->data, *end = line + body->size;
    if (!take_word(&line, "ply") && !take_word(&line, "PLY")) {
        return BK_FAIL(error, BK_ERROR_INPUT, "does not start with `ply`");
    }
    for (bool ended = false; !ended; line++) {
        ended = take_word(&line, "end_header");
        if (!ended && !read_line(line, read)) {
            return BK_FAIL(error, BK_ERROR_INPUT, "cannot follow the header's line \"%.*s\"",
                           (int)strcspn(line, "\r\n"), line);
        }
        line = memchr(line, '\n', (size_t)(end - line));
        if (!line) {
            return BK_FAIL(error, BK_ERROR_INPUT, "is cut off in its header");
        }
    }
    *body = (bk_bytes){(uint8_t *)line, (size_t)(end - line)};
    return read->has_faces ? BK_OK : BK_FAIL(error, BK_ERROR_INPUT, BK_NO_FACES);
}

// Each of the next two steps `at` past one item, and tells whether it was all there.
static bool take_binary(const bk_bytes *body, const element *kind, bool big_endian, size_t *at) {
    for (int i = 0; i < kind->properties; i++) {
        size_t length_size = kind->property[i].length_size;
        if (*at + length_size > body->size) {
            return false;
        }
        uint64_t items =
            length_size ? bk_bytes_unsigned(body->data + *at, (int)length_size, big_endian) : 1;
        *at += length_size + items * kind->property[i].item_size;
    }
    return *at <= body->size;
}

static bool take_text(const bk_bytes *body, const element *kind, size_t *at) {
    if (*at == body->size) {
        return false;
    }
    const char *line = (const char *)body->data + *at;
    int64_t length = kind->property[0].length_size ? bk_lines_number(&line) : 0;
    int64_t words = bk_lines_count_words(&line) + (kind->property[0].length_size != 0);
    *at = (size_t)(line + 1 - (const char *)body->data);
    return length >= 0 && words >= kind->properties + length;
}

bk_status bk_ply_check(bk_bytes *file, bk_error *error) {
    if (file->size > 3 && memcmp(file->data, "\xef\xbb\xbf", 3) == 0) {
        *file = (bk_bytes){file->data + 3, file->size - 3};
    }
    bk_bytes body = *file;
    header read = {0};
    BK_TRY(read_header(&body, &read, error));
    if (!read.binary && body.size) {
        BK_TRY(bk_lines_tidy(&body, &(size_t){0}, error));
        file->size = (size_t)(body.data - file->data) + body.size;
    }
    size_t at = 0;
    for (const element *kind = read.elements; kind < read.elements + read.count; kind++) {
        for (int64_t item = 0; item < kind->count; item++) {
            if (!kind->properties || !(read.binary ? take_binary(&body, kind, read.big_endian, &at)
                                                   : take_text(&body, kind, &at))) {
                return BK_FAIL(error, BK_ERROR_INPUT,
                               "is cut off or damaged at item %" PRId64 " of the %" PRId64
                               " that it declares",
                               item + 1, kind->count);
            }
        }
    }
    return BK_OK;
}
