#include "brick/command_text.h"

bk_pen bk_pen_open(char *text, size_t room) {
    text[0] = 0;
    return (bk_pen){text, room};
}

void bk_pen_text(bk_pen *pen, const char *text) {
    while (*text && pen->length + 1 < pen->room) {
        pen->text[pen->length++] = *text++;
    }
    pen->text[pen->length] = 0;
}

void bk_pen_number(bk_pen *pen, int64_t number) {
    char digits[24] = "";
    char *first = digits + sizeof digits - 1;
    uint64_t rest = number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
    do {
        *--first = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    bk_pen_text(pen, number < 0 ? "-" : "");
    bk_pen_text(pen, first);
}

void bk_pen_hex(bk_pen *pen, const uint8_t *bytes, size_t size) {
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < size; i++) {
        bk_pen_text(pen, (char[]){digits[bytes[i] >> 4], digits[bytes[i] & 15], 0});
    }
}

const char *bk_after_word(const char *text, const char *word) {
    for (; text && *word; word++) {
        text = *text == *word ? text + 1 : NULL;
    }
    return text;
}

const char *bk_after_hex(const char *text, uint8_t *bytes, size_t size) {
    for (size_t i = 0; text && i < 2 * size; i++, text++) {
        int small = *text | 0x20;
        bool decimal = *text >= '0' && *text <= '9';
        if (!decimal && (small < 'a' || small > 'f')) {
            return NULL;
        }
        int digit = decimal ? *text - '0' : small - 'a' + 10;
        bytes[i / 2] = (uint8_t)(i % 2 ? bytes[i / 2] | digit : digit << 4);
    }
    return text;
}

bool bk_same_text(const char *a, const char *b) {
    const char *rest = bk_after_word(a, b);
    return rest && !*rest;
}
