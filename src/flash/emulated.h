// A brick's NOR flash in memory, for tests and the twin. Many can share one base: each owns only
// the slots that it has written.
#ifndef BK_FLASH_EMULATED_H
#define BK_FLASH_EMULATED_H

#include "brick/store.h"

// All zeros is an erased flash with no faults. It must not move while a store uses it.
typedef struct bk_emulated_flash {
    // What unwritten slots read as, or NULL. It must outlive this one and not change meanwhile.
    const struct bk_emulated_flash *base;
    uint8_t *slots[2 * BK_ITEMS];

    int64_t writes; // programs and erases so far
    // The power fails during the write that brings `writes` to this; 0 for never. That write is
    // torn, as `seed` decides, and later ones fail and do nothing until this is cleared.
    int64_t cut_at;
    uint64_t seed;
    bool worn; // writes report success and do nothing
} bk_emulated_flash;

// A write also fails when memory runs out.
bk_flash bk_emulated_flash_port(bk_emulated_flash *flash);
// Frees what it owns, after which it reads as its base again.
void bk_emulated_flash_release(bk_emulated_flash *flash);
// Fills `bytes` with all BK_STORE_SIZE of them, as they would be flashed to a brick.
void bk_emulated_flash_dump(const bk_emulated_flash *flash, uint8_t *bytes);

#endif
