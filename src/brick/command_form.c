// The file begins after the second blank line, and the body's length tells where it ends, so its
// bytes need no search for the boundary.
#include "brick/command_form.h"

#include "brick/command_text.h"

enum { BLANK_LINE = 0x0d0a0d0a };

bool bk_form_begin(bk_form *form, const char *content_type, uint32_t length) {
    const char *boundary = NULL;
    for (const char *at = bk_after_word(content_type, "multipart/form-data;");
         at && *at && !boundary; at++) {
        boundary = bk_after_word(at, "boundary=");
    }
    if (!boundary) {
        return false;
    }
    *form = (bk_form){.length = length};
    bk_pen pen = bk_pen_open(form->closing, sizeof form->closing);
    bk_pen_text(&pen, "\r\n--");
    boundary += *boundary == '"';
    int count = 0;
    for (; boundary[count] && boundary[count] != '"' && boundary[count] != ';'; count++) {
        bk_pen_text(&pen, (char[]){boundary[count], 0});
    }
    bk_pen_text(&pen, "--\r\n");
    form->file_end = length - (uint32_t)pen.length;
    return count > 0 && count <= BK_LONGEST_BOUNDARY && length > pen.length;
}

static void read_opening(bk_form *form, uint8_t byte) {
    form->last_four = form->last_four << 8 | byte;
    form->blank_lines += form->last_four == BLANK_LINE;
    form->at++;
    form->file_start = form->blank_lines == 2 ? form->at : 0;
    form->broken = form->at > BK_FORM_LONGEST_OPENING || form->at >= form->file_end;
}

bool bk_form_feed(bk_form *form, const uint8_t **data, size_t *size) {
    form->broken = form->broken || *size > form->length - form->at;
    for (; *size && !form->file_start && !form->broken; ++*data, --*size) {
        read_opening(form, **data);
    }
    size_t given = *size;
    size_t wanted = form->at < form->file_end ? form->file_end - form->at : 0;
    *size = given < wanted ? given : wanted;
    for (size_t i = *size; i < given && !form->broken; i++) {
        form->broken = (*data)[i] != (uint8_t)form->closing[form->at + i - form->file_end];
    }
    form->at += (uint32_t)given;
    return !form->broken;
}
