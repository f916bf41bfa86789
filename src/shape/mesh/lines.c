#include "shape/mesh/lines.h"

#include "os/fail.h"
#include "os/text.h"
#include <string.h>

// A file that is tidy already is not written to, and so stays in the page cache alone.
bk_status bk_lines_tidy(bk_bytes *file, size_t *count, bk_error *error) {
    const char *from = (const char *)file->data;
    BK_TRY(bk_text_begin(&from, &file->size, error));
    char *to = (char *)file->data;
    *count = 0;
    for (const char *end = from + file->size; from < end; from++) {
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

static bool is_gap(char character) {
    return (character == ' ') | (character == '\t');
}

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

int64_t bk_lines_number(const char **at) {
    const char *text = *at;
    while (is_gap(*text)) {
        text++;
    }
    int64_t number = is_digit(*text) ? 0 : -1;
    for (int digits = 0; is_digit(*text) && digits < 18; digits++) {
        number = 10 * number + (*text++ - '0');
    }
    *at = text;
    return is_gap(*text) || *text == '\n' || *text == '\r' ? number : -1;
}

int64_t bk_lines_count_words(const char **at) {
    int64_t words = 0;
    const char *text = *at;
    for (bool after_gap = true; *text != '\n'; after_gap = is_gap(*text++)) {
        words += after_gap & !is_gap(*text);
    }
    *at = text;
    return words;
}
