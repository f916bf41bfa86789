// Finds the file in the body of the authors' POST /update as it streams past: a multipart form of
// the field `MD5` and then the file `firmware`. ESP-IDF's server does not read forms.
#ifndef BK_BRICK_COMMAND_FORM_H
#define BK_BRICK_COMMAND_FORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { BK_LONGEST_BOUNDARY = 70, BK_FORM_LONGEST_OPENING = 1024 };

typedef struct {
    char closing[BK_LONGEST_BOUNDARY + 9]; // what ends the body
    uint32_t length, at;
    uint32_t file_start, file_end; // the start is 0 until it is known
    uint32_t last_four;
    int blank_lines;
    bool broken;
} bk_form;

// False unless `content_type` is that of a form. `length` is the whole body's.
bool bk_form_begin(bk_form *form, const char *content_type, uint32_t length);
// Takes the body's next bytes, and narrows them to those that belong to the file. False once the
// body is seen not to be such a form.
bool bk_form_feed(bk_form *form, const uint8_t **data, size_t *size);

#endif
