// The little text that the HTTP interface needs, without a C library.
#ifndef BK_BRICK_COMMAND_TEXT_H
#define BK_BRICK_COMMAND_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Writes into a buffer, which always ends with a zero byte. What does not fit is left out.
typedef struct {
    char *text;
    size_t room, length;
} bk_pen;

bk_pen bk_pen_open(char *text, size_t room);
void bk_pen_text(bk_pen *pen, const char *text);
void bk_pen_number(bk_pen *pen, int64_t number);
void bk_pen_hex(bk_pen *pen, const uint8_t *bytes, size_t size);

// Both return what follows in `text`, or NULL if it does not begin so or is NULL itself.
const char *bk_after_word(const char *text, const char *word);
const char *bk_after_hex(const char *text, uint8_t *bytes, size_t size);

bool bk_same_text(const char *a, const char *b);

#endif
