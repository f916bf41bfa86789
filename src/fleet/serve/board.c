#include "fleet/serve/board.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static int read_numbers(const char *json, size_t size, const char *key, int64_t *numbers,
                        int room) {
    json_t *object = json_loadb(json, size, 0, NULL);
    const json_t *value = json_object_get(object, key);
    int count = json_is_array(value) ? (int)json_array_size(value) : 1;
    for (int i = 0; i < count; i++) {
        const json_t *item = json_is_array(value) ? json_array_get(value, (size_t)i) : value;
        if (i < room && json_is_integer(item)) {
            numbers[i] = json_integer_value(item);
        } else {
            count = -1;
        }
    }
    json_decref(object);
    return count;
}

static bool begin_update(void *context, uint32_t size) {
    bk_board *board = context;
    board->update = size <= BK_APPLICATION_SLOT ? malloc(size) : NULL;
    board->room = size;
    board->size = 0;
    return board->update != NULL;
}

static bool write_update(void *context, const void *data, size_t size) {
    bk_board *board = context;
    if (size > board->room - board->size) {
        return false;
    }
    memcpy(board->update + board->size, data, size);
    board->size += size;
    return true;
}

static bool end_update(void *context, bool keep) {
    bk_board *board = context;
    bool kept = keep && !bk_application_check(board->update, board->size, board->version);
    free(board->update);
    board->update = NULL;
    return kept;
}

void bk_board_boot(bk_board *board, bk_brick *brick, const bk_crypto *crypto) {
    board->service =
        (bk_service){brick,
                     {*crypto, read_numbers, board, begin_update, write_update, end_update},
                     *board->version ? board->version : BK_FIRMWARE_VERSION};
}
