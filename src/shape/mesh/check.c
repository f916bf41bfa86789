// What is checked of STL, OBJ, OFF and glTF files before assimp sees them. assimp believes the
// lengths that a file declares, and reads a cut-off file as a smaller mesh.
#include "shape/formats/formats.h"

#include "os/fail.h"
#include "os/text.h"
#include "shape/formats/bytes.h"
#include "shape/mesh/lines.h"
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { STL_HEADER = 84, STL_TRIANGLE = 50, GLB_HEADER = 12, GLB_CHUNK = 8, OFF_MAX_CORNERS = 9 };

static bk_status fail_cut_off(size_t size, uint64_t declared, bk_error *error) {
    return BK_FAIL(error, BK_ERROR_INPUT,
                   "is cut off: it has %zu of the %" PRIu64 " bytes that it declares", size,
                   declared);
}

static bk_status check_text_stl(bk_bytes *file, bk_error *error) {
    BK_TRY(bk_lines_tidy(file, &(size_t){0}, error));
    for (size_t i = 0; i < file->size; i++) {
        file->data[i] |= file->data[i] >= 'A' && file->data[i] <= 'Z' ? 'a' - 'A' : 0;
    }
    const uint8_t *before_last = memrchr(file->data, '\n', file->size - 1);
    if (file->size < 6 || memcmp(file->data, "solid", 5) != 0) {
        return BK_FAIL(error, BK_ERROR_INPUT, "is text that does not start with `solid`");
    }
    size_t last = before_last ? (size_t)(before_last - file->data) : 0;
    if (!memmem(file->data + last, file->size - last, "solid", 5) || !last) {
        return BK_FAIL(error, BK_ERROR_INPUT, "is cut off: it does not end with `endsolid`");
    }
    return BK_OK;
}

// A binary file may start with "solid" too, but the top byte of its count is never text.
bk_status bk_stl_check(bk_bytes *file, bk_error *error) {
    if (file->size < STL_HEADER) {
        return BK_FAIL(error, BK_ERROR_INPUT, "is cut off: it is too short for an STL file");
    }
    uint64_t declared = STL_HEADER + (uint64_t)STL_TRIANGLE * bk_bytes_u32(file->data + 80);
    if (declared <= file->size && declared > STL_HEADER) {
        file->size = (size_t)declared;
        static const uint8_t zeros[1024 * STL_TRIANGLE];
        bool unfinished = file->size > sizeof zeros &&
                          memcmp(file->data + file->size - sizeof zeros, zeros, sizeof zeros) == 0;
        return unfinished
                   ? BK_FAIL(error, BK_ERROR_INPUT, "ends in zeros, as an unfinished copy does")
                   : BK_OK;
    }
    if (!memchr(file->data, 0, file->size) || bk_bytes_unsigned(file->data, 2, true) == 0xfffe) {
        return check_text_stl(file, error);
    }
    return declared == STL_HEADER ? BK_FAIL(error, BK_ERROR_INPUT, "declares no triangles")
                                  : fail_cut_off(file->size, declared, error);
}

// Materials do not matter, and their files are often missing, so no other file is opened.
bk_status bk_obj_check(bk_bytes *file, bk_error *error) {
    size_t lines;
    bool has_faces = false;
    BK_TRY(bk_lines_tidy(file, &lines, error));
    for (const char *line = (char *)file->data; lines--; line = bk_lines_next(file, line)) {
        has_faces |= line[0] == 'f' && isblank((unsigned char)line[1]);
        if (line[0] == 'v' && isblank((unsigned char)line[1]) &&
            memchr(line, ',', (size_t)(bk_lines_next(file, line) - line))) {
            return BK_FAIL(error, BK_ERROR_INPUT, "a vertex has a comma; write 0.5, not 0,5");
        }
        if (line[0] == 'm' || line[0] == 'u') {
            *(char *)line = '#';
        }
    }
    return has_faces ? BK_OK
                     : BK_FAIL(error, BK_ERROR_INPUT, "has no faces (lines that start with f)");
}

// Steps to the third word of a line, if it has one.
static bool has_three_words(const char **at) {
    const char *text = *at;
    for (int word = 0; word < 2; word++) {
        while ((unsigned char)*text > ' ') {
            text++;
        }
        while (bk_lines_is_gap(*text)) {
            text++;
        }
    }
    *at = text;
    return (unsigned char)*text > ' ';
}

static bk_status check_off_face(const char **line, int64_t face, int64_t vertices,
                                bk_error *error) {
    int64_t corners = bk_lines_number(line);
    if (corners > OFF_MAX_CORNERS) {
        return BK_FAIL(error, BK_ERROR_LIMIT,
                       "face %" PRId64 " has more corners than the limit of %d for OFF; "
                       "triangulate it, or use OBJ or PLY",
                       face, OFF_MAX_CORNERS);
    }
    bool good = corners > 0;
    while (good && corners--) {
        int64_t vertex = bk_lines_number(line);
        good = vertex >= 0 && vertex < vertices;
    }
    return good ? BK_OK
                : BK_FAIL(error, BK_ERROR_INPUT,
                          "face %" PRId64 " is cut off, or uses a vertex that is not there", face);
}

bk_status bk_off_check(bk_bytes *file, bk_error *error) {
    size_t lines;
    BK_TRY(bk_lines_tidy(file, &lines, error));
    char *start = (char *)file->data;
    size_t keyword = 0;
    for (; isalpha((unsigned char)start[keyword]); keyword++) {
        start[keyword] = (char)toupper((unsigned char)start[keyword]);
    }
    if (keyword && (keyword < 3 || memcmp(start + keyword - 3, "OFF", 3) != 0)) {
        return BK_FAIL(error, BK_ERROR_INPUT, "does not start with OFF");
    }
    // ModelNet has the counts on the same line, with no space.
    const char *line = start + keyword + strspn(start + keyword, " \t");
    if (*line == '\n' && lines > 1) {
        line++;
        lines--;
    }
    int64_t vertices = bk_lines_number(&line);
    int64_t faces = bk_lines_number(&line);
    if (vertices < 0 || faces < 0) {
        return BK_FAIL(error, BK_ERROR_INPUT, "does not give its numbers of vertices and faces");
    }
    if (vertices + faces >= (int64_t)lines) {
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "is cut off: it declares %" PRId64 " vertices and %" PRId64
                       " faces, but has %zu lines for them",
                       vertices, faces, lines - 1);
    }
    for (int64_t i = 0; i < vertices + faces; i++) {
        line = *line == '\n' ? line + 1 : bk_lines_next(file, line);
        if (i >= vertices) {
            BK_TRY(check_off_face(&line, i - vertices, vertices, error));
        } else if (!has_three_words(&line)) {
            return BK_FAIL(error, BK_ERROR_INPUT, "vertex %" PRId64 " has fewer than 3 numbers", i);
        }
    }
    return faces ? BK_OK : BK_FAIL(error, BK_ERROR_INPUT, BK_NO_FACES);
}

// Decodes the %20s of a URI, which assimp takes for a file name. The string ends sooner, and
// spaces follow it. Returns its end.
static char *decode_uri(char *from) {
    char *to = from;
    for (; *from && *from != '"'; from++) {
        bool escape = *from == '%' && isxdigit((uint8_t)from[1]) && isxdigit((uint8_t)from[2]);
        long code = escape ? strtol((char[]){from[1], from[2], 0}, NULL, 16) : 0;
        escape = code >= ' ' && code != '"' && code != '\\';
        *to++ = (char)(escape ? code : *from);
        from += escape ? 2 : 0;
    }
    if (to < from && *from) {
        *to = '"';
        memset(to + 1, ' ', (size_t)(from - to));
    }
    return from;
}

bk_status bk_gltf_check(bk_bytes *file, bk_error *error) {
    const char *text = (const char *)file->data;
    BK_TRY(bk_text_begin(&text, &file->size, error));
    file->data = (uint8_t *)text;
    if (text[strspn(text, " \t\r\n")] != '{') {
        return BK_FAIL(error, BK_ERROR_INPUT, "is not JSON, as a .gltf file is");
    }
    for (char *at = (char *)text; (at = strstr(at, "\"uri\""));) {
        at += 5 + strspn(at + 5, " \t\r\n:");
        if (*at == '"' && strncmp(at + 1, "data:", 5) != 0) {
            at = decode_uri(at + 1);
        }
    }
    return BK_OK;
}

bk_status bk_glb_check(bk_bytes *file, bk_error *error) {
    if (file->size < GLB_HEADER + GLB_CHUNK || memcmp(file->data, "glTF", 4) != 0) {
        return BK_FAIL(error, BK_ERROR_INPUT, "is cut off, or does not start as a GLB file does");
    }
    uint64_t declared = bk_bytes_u32(file->data + 8), end = GLB_HEADER;
    // Version 1 has no chunks after its JSON.
    int chunks = bk_bytes_u32(file->data + 4) == 1 ? 1 : 2;
    while (chunks-- && end + GLB_CHUNK <= file->size) {
        end += GLB_CHUNK + (uint64_t)bk_bytes_u32(file->data + end);
    }
    declared = end > declared ? end : declared;
    return declared <= file->size ? BK_OK : fail_cut_off(file->size, declared, error);
}
