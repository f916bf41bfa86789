#include "os/text.h"

#include "os/fail.h"
#include <string.h>
#include <strings.h>

// The length of the character at `text` if it is well formed (RFC 3629) and printable, or else 0.
static int printable_length(const char *text) {
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80) {
        return bytes[0] >= ' ' && bytes[0] != 0x7f;
    }
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4) {
        return 0;
    }
    int length = 2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    unsigned code = bytes[0] & (0x7fU >> length);
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    static const unsigned least[] = {0xa0, 0x800, 0x10000};
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= least[length - 2] && code <= 0x10ffff && !surrogate ? length : 0;
}

static size_t printable_span(const char *text) {
    size_t span = 0;
    for (int length; (length = printable_length(text + span)) > 0;) {
        span += length;
    }
    return span;
}

bool bk_text_is_printable(const char *text) {
    return text[printable_span(text)] == '\0';
}

void bk_text_make_printable(char *text) {
    for (text += printable_span(text); *text; text += printable_span(text)) {
        *text = '?';
    }
}

bool bk_text_ends_with(const char *text, const char *ending) {
    size_t length = strlen(text);
    size_t tail = strlen(ending);
    return length >= tail && strcasecmp(text + length - tail, ending) == 0;
}

bk_status bk_text_begin(const char **text, size_t *size, bk_error *error) {
    if (*size >= 3 && memcmp(*text, "\xef\xbb\xbf", 3) == 0) {
        *text += 3;
        *size -= 3;
    }
    if (memchr(*text, 0, *size)) {
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "holds zero bytes, as UTF-16 and binary files do; save it as UTF-8 text");
    }
    return BK_OK;
}

char *bk_text_take_line(char **text) {
    char *line = *text;
    char *end = line + strcspn(line, "\r\n");
    *text = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
    *end = '\0';
    return line;
}
