// The JSON in which a brick describes itself.
#ifndef BK_BRICK_COMMAND_REPORT_H
#define BK_BRICK_COMMAND_REPORT_H

#include "brick/command_http.h"
#include "brick/command_text.h"

enum { BK_PROTOCOL = 1, BK_NO_GUESS = 255 };

void bk_report_state(bk_pen *pen, const bk_service *service, const uint8_t *challenge);
void bk_report_neighbours(bk_pen *pen, const bk_brick *brick);

// The authors' name for what a face heard, to which they add the number of a byte.
static inline const char *bk_report_face(int face) {
    static const char *const names[BK_FACES] = {"NORTH", "SOUTH", "WEST", "EAST", "FRONT", "BACK"};
    return names[face];
}

#endif
