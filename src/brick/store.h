// What a brick keeps in flash. Each item has two slots. A change goes to the idle one, whose header
// is written last, so a power cut at any moment leaves the old item or the new. docs/flash.md gives
// the bytes.
#ifndef BK_BRICK_STORE_H
#define BK_BRICK_STORE_H

#include "brick/image.h"

enum {
    BK_FLASH_SECTOR = 4096,
    BK_STORE_SIZE = 0x1d0000,
    BK_STORE_VERSION = 1,
    BK_FLEET_KEY_SIZE = 32,
};

// A port's NOR flash of BK_STORE_SIZE bytes. No call crosses from one slot into another.
typedef struct {
    void *context;
    // The mapped bytes from `at` to the end of its slot, aligned as `at` is. They show every write
    // made before this call, and last until that slot is next written.
    const uint8_t *(*read)(void *context, uint32_t at);
    // Clears the bits that are 0 in `data`, at any alignment. Both return false on failure.
    bool (*program)(void *context, uint32_t at, const void *data, uint32_t size);
    // Sets every bit of the sector that starts at `at`.
    bool (*erase)(void *context, uint32_t at);
} bk_flash;

typedef enum {
    BK_ITEM_SETTINGS,
    BK_ITEM_PROVISION,
    BK_ITEM_CLASSIFIER, // a float or an integer image
    BK_ITEM_REPAIR,
    BK_ITEM_BLUEPRINT,
    BK_ITEMS,
} bk_item;

// All zeros in a new brick. The core gives the numbers their meaning.
typedef struct {
    uint32_t mode;
    uint32_t damage_class; // the repair rule's target
    uint32_t run_ms;
    uint32_t spare[5]; // zeros, so that a later setting needs no new version
} bk_settings;

// Each text ends with a zero byte.
typedef struct {
    uint8_t key[BK_FLEET_KEY_SIZE];
    char network[36];    // Wi-Fi's SSID, of up to 32 bytes
    char password[68];   // of up to 64; empty for an open network
    char collector[120]; // as "http://192.168.1.2:8000"; empty for none
} bk_provision;

typedef struct {
    bk_flash flash;
    struct {
        uint32_t generation; // counts the item's changes; 0 while there is none
        uint32_t size;
        uint32_t side; // which slot holds it
    } items[BK_ITEMS];
} bk_store;

typedef enum {
    BK_STORE_OK,
    BK_STORE_TOO_LARGE, // for the slot, or more bytes came than were announced
    BK_STORE_CUT_SHORT, // fewer came
    BK_STORE_MALFORMED, // not a whole and sound item of this kind
    BK_STORE_OVERTAKEN, // the item was changed by another writer meanwhile
    BK_STORE_FLASH_FAULT,
} bk_store_result;

const char *bk_store_explain(bk_store_result result);

// Finds the newest sound copy of each item, reading all of it. Never writes. To spare that reading,
// a store may be copied and given another `flash` with the same bytes.
void bk_store_open(bk_store *store, bk_flash flash);

bk_settings bk_store_settings(const bk_store *store);
// NULL if there is none. This and an image last until that item is next committed.
const bk_provision *bk_store_provision(const bk_store *store);
// False if there is no such image, or it has no such target. Takes constant time.
bool bk_store_image(const bk_store *store, bk_item item, int target, bk_image *image);

// Replaces an item in one call: a bk_settings, a bk_provision or an image.
bk_store_result bk_store_put(bk_store *store, bk_item item, const void *data, size_t size);

// Or in pieces, as an upload arrives. The old item stays in use until the commit, so a writer may
// simply be dropped. After a failure, every later call repeats it.
typedef struct {
    bk_item item;
    uint32_t generation, side;
    uint32_t size, written, crc;
    bk_store_result result;
} bk_store_writer;

bk_store_result bk_store_begin(bk_store *store, bk_store_writer *writer, bk_item item, size_t size);
bk_store_result bk_store_append(bk_store *store, bk_store_writer *writer, const void *data,
                                size_t size);
// Reads the item back, checks it, and only then makes it the current one.
bk_store_result bk_store_commit(bk_store *store, bk_store_writer *writer);

// The most bytes that an item may have.
uint32_t bk_store_capacity(bk_item item);
// Where slot 2 * item + side starts. Slot 2 * BK_ITEMS would start at BK_STORE_SIZE.
uint32_t bk_store_slot_start(int slot);

#endif
