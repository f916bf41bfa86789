// Files that hold the fleet's key. No message quotes their contents.
#ifndef BK_FLEET_SECRET_H
#define BK_FLEET_SECRET_H

#include "brick/store.h"
#include <bricks/error.h>

// Refuses a file that other users may read or write.
bk_status bk_key_load(const char *path, uint8_t key[BK_FLEET_KEY_SIZE], bk_error *error);

// As bk_file_write, but at no moment may another user open the file.
bk_status bk_secret_write(const char *path, const void *data, size_t size, bk_error *error);

#endif
