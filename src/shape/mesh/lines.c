#include "shape/mesh/lines.h"

#include "os/fail.h"
#include "os/text.h"
#include <string.h>

// The length of the leading lines that are tidy already, found a block at a time. Adds their number
// to `count`.
static size_t tidy_length(const char *text, size_t size, size_t *count) {
    enum { BLOCK = 240 }; // so that a byte can count its lines
    size_t end = 0;
    for (bool starts_well = size && text[0] > ' '; starts_well && end + BLOCK < size;
         end += BLOCK) {
        uint8_t lines = 0, flaws = 0;
        const uint8_t *block = (const uint8_t *)text + end;
        for (int i = 0; i < BLOCK; i++) {
            uint8_t ends = block[i] == '\n', blank_follows = block[i + 1] <= ' ';
            uint8_t returns = block[i] == '\r', comments = block[i] == '#';
            lines += ends;
            flaws |= (ends & blank_follows) | returns | comments;
        }
        if (flaws) {
            break;
        }
        *count += lines;
    }
    const char *last = memrchr(text, '\n', end);
    return last ? (size_t)(last + 1 - text) : 0;
}

// A file that is tidy already is not written to, and so stays in the page cache alone.
bk_status bk_lines_tidy(bk_bytes *file, size_t *count, bk_error *error) {
    const char *from = (const char *)file->data;
    BK_TRY(bk_text_begin(&from, &file->size, error));
    char *to = (char *)file->data;
    *count = 0;
    const char *end = from + file->size;
    if (from == to) {
        from = to += tidy_length(from, file->size, count);
    }
    for (; from < end; from++) {
        while (*from == ' ' || *from == '\t') {
            from++;
        }
        size_t length = strcspn(from, "\r\n#");
        if (to != from) {
            memmove(to, from, length);
        }
        from += length;
        from += *from == '#' ? strcspn(from, "\r\n") : 0;
        if (length) {
            to += length;
            if (*to != '\n') {
                *to = '\n';
            }
            to++;
            ++*count;
        }
    }
    file->size = (size_t)(to - (char *)file->data);
    return *count ? BK_OK : BK_FAIL(error, BK_ERROR_INPUT, "holds only blank lines and comments");
}

const char *bk_lines_next(const bk_bytes *file, const char *line) {
    return (const char *)memchr(line, '\n', file->size - (size_t)(line - (char *)file->data)) + 1;
}

int64_t bk_lines_count_words(const char **at) {
    int64_t words = 0;
    const char *text = *at;
    for (bool after_gap = true; *text != '\n'; after_gap = bk_lines_is_gap(*text++)) {
        words += after_gap & !bk_lines_is_gap(*text);
    }
    *at = text;
    return words;
}
