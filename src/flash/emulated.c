#include "flash/emulated.h"

#include "base/random.h"
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { SLOTS = 2 * BK_ITEMS };

static _Alignas(8) uint8_t erased[BK_STORE_SIZE];

static int slot_at(uint32_t at) {
    int slot = 0;
    while (slot + 1 < SLOTS && bk_store_slot_start(slot + 1) <= at) {
        slot++;
    }
    return slot;
}

static uint32_t slot_size(int slot) {
    return bk_store_slot_start(slot + 1) - bk_store_slot_start(slot);
}

static void fill_erased(void) {
    memset(erased, 0xff, sizeof erased);
}

static const uint8_t *slot_bytes(const bk_emulated_flash *flash, int slot) {
    for (; flash; flash = flash->base) {
        if (flash->slots[slot]) {
            return flash->slots[slot];
        }
    }
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_erased);
    return erased;
}

static const uint8_t *read_bytes(void *context, uint32_t at) {
    int slot = slot_at(at);
    return slot_bytes(context, slot) + (at - bk_store_slot_start(slot));
}

static uint8_t *own_bytes(bk_emulated_flash *flash, uint32_t at) {
    int slot = slot_at(at);
    if (!flash->slots[slot]) {
        uint8_t *copy = malloc(slot_size(slot));
        if (!copy) {
            return NULL;
        }
        flash->slots[slot] = memcpy(copy, slot_bytes(flash, slot), slot_size(slot));
    }
    return flash->slots[slot] + (at - bk_store_slot_start(slot));
}

// Programs `data`, or erases for NULL. A torn write finishes some leading bytes, from none to all,
// and then either stops or changes a random part of the remaining bits.
static bool write_bytes(void *context, uint32_t at, const void *data, uint32_t size) {
    bk_emulated_flash *flash = context;
    bool powered = !flash->cut_at || flash->writes < flash->cut_at;
    uint8_t *bytes = powered ? own_bytes(flash, at) : NULL;
    if (!bytes) {
        return false;
    }
    bool torn = ++flash->writes == flash->cut_at;
    bk_random random = bk_random_stream(flash->seed, (uint64_t)flash->writes);
    int length = (int)size;
    int finished = torn ? bk_random_int(&random, -length / 2, length + length / 2) : length;
    bool scattered = bk_random_chance(&random, 0.5);
    for (int i = 0; i < length && !flash->worn; i++) {
        uint8_t wanted = data ? bytes[i] & ((const uint8_t *)data)[i] : 0xff;
        uint8_t done = i < finished ? 0xff : scattered ? (uint8_t)bk_random_next(&random) : 0;
        bytes[i] ^= (bytes[i] ^ wanted) & done;
    }
    return !torn;
}

static bool erase_sector(void *context, uint32_t at) {
    return at % BK_FLASH_SECTOR == 0 && write_bytes(context, at, NULL, BK_FLASH_SECTOR);
}

bk_flash bk_emulated_flash_port(bk_emulated_flash *flash) {
    return (bk_flash){flash, read_bytes, write_bytes, erase_sector};
}

void bk_emulated_flash_release(bk_emulated_flash *flash) {
    for (int slot = 0; slot < SLOTS; slot++) {
        free(flash->slots[slot]);
        flash->slots[slot] = NULL;
    }
}

void bk_emulated_flash_dump(const bk_emulated_flash *flash, uint8_t *bytes) {
    for (int slot = 0; slot < SLOTS; slot++) {
        memcpy(bytes + bk_store_slot_start(slot), slot_bytes(flash, slot), slot_size(slot));
    }
}
