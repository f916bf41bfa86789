// The lines of a mesh file that is text.
#ifndef BK_SHAPE_MESH_LINES_H
#define BK_SHAPE_MESH_LINES_H

#include "os/file.h"
#include <stdbool.h>

// Steps over a byte-order mark and blanks out comments, then moves each line that is not blank up
// to the one before, without its indent and ended by a newline. That may use
// the byte after the file. `count` receives the number of lines.
bk_status bk_lines_tidy(bk_bytes *file, size_t *count, bk_error *error);

// Of a tidy text.
const char *bk_lines_next(const bk_bytes *file, const char *line);
// Steps past the words that are left on this line, and counts them.
int64_t bk_lines_count_words(const char **at);

static inline bool bk_lines_is_gap(char character) {
    return character == ' ' || character == '\t';
}

// Reads a word of digits on this line and steps past it. Anything else gives -1.
static inline int64_t bk_lines_number(const char **at) {
    enum { MOST_DIGITS = 18 };
    const char *first = *at;
    while (bk_lines_is_gap(*first)) {
        first++;
    }
    const char *text = first;
    uint64_t number = 0;
    for (unsigned digit; (digit = (unsigned char)*text - '0') < 10; text++) {
        number = 10 * number + digit;
    }
    *at = text;
    bool ended = bk_lines_is_gap(*text) || *text == '\n' || *text == '\r';
    return ended && text > first && text - first <= MOST_DIGITS ? (int64_t)number : -1;
}

#endif
