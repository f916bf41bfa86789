// Users' text: names, paths and the contents of text files.
#ifndef BK_OS_TEXT_H
#define BK_OS_TEXT_H

#include <bricks/error.h>
#include <stdbool.h>
#include <stddef.h>

// True for UTF-8 without control characters.
bool bk_text_is_printable(const char *text);
// Replaces every other byte with '?'.
void bk_text_make_printable(char *text);

// In any letter case.
bool bk_text_ends_with(const char *text, const char *ending);

// Steps over a UTF-8 byte-order mark, and refuses UTF-16 and binary data.
bk_status bk_text_begin(const char **text, size_t *size, bk_error *error);

// Cuts off the first line, which ends in LF, CR or CRLF, and moves `text` on to the next.
char *bk_text_take_line(char **text);

#endif
