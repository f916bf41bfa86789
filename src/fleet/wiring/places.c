#include "fleet/wiring/layout.h"

#include "base/random.h"
#include "os/fail.h"
#include <stdlib.h>
#include <string.h>

struct bk_place {
    bk_point at;
    int32_t piece;
    int32_t value_plus_one; // so that zeros are an empty slot
};

bk_status bk_places_create(size_t room, bk_places *places, bk_error *error) {
    size_t size = 4;
    while (size < 2 * room) {
        size *= 2;
    }
    *places = (bk_places){calloc(size, sizeof *places->slots), size - 1};
    return places->slots ? BK_OK : BK_FAIL_MEMORY(error);
}

static struct bk_place *slot_of(const bk_places *places, int piece, bk_point at) {
    uint64_t hash = bk_random_key((uint64_t)(uint32_t)at.at[0] << 32 | (uint32_t)at.at[1],
                                  (uint64_t)(uint32_t)at.at[2] << 32 | (uint32_t)piece);
    for (;; hash++) {
        struct bk_place *slot = &places->slots[hash & places->mask];
        if (!slot->value_plus_one || (slot->piece == piece && !memcmp(&slot->at, &at, sizeof at))) {
            return slot;
        }
    }
}

void bk_places_put(bk_places *places, int piece, bk_point at, int value) {
    *slot_of(places, piece, at) = (struct bk_place){at, piece, value + 1};
}

int bk_places_get(const bk_places *places, int piece, bk_point at) {
    return slot_of(places, piece, at)->value_plus_one - 1;
}
