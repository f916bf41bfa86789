// What a virtual brick has in place of ESP-IDF: a JSON reader, and a slot for new firmware.
#ifndef BK_FLEET_SERVE_BOARD_H
#define BK_FLEET_SERVE_BOARD_H

#include "brick/command_http.h"
#include "fleet/application.h"

enum { BK_APPLICATION_SLOT = 0x110000 };

// It starts as zeros, and must not move. New firmware is checked as the chip would, and changes
// nothing but the version that the brick reports.
typedef struct {
    bk_service service;
    char version[BK_VERSION_ROOM];
    uint8_t *update;
    size_t room, size;
} bk_board;

void bk_board_boot(bk_board *board, bk_brick *brick, const bk_crypto *crypto);

#endif
