#include "brick/store.h"

#include "base/crc32.h"

enum { SLOT_MAGIC = 0x4c534b42 }; // "BKSL"

typedef struct {
    uint32_t magic;
    uint16_t version, item;
    uint32_t generation;
    uint32_t size, crc; // of the item, which follows
    uint32_t unused[2];
    uint32_t header_crc;
} slot_header;

_Static_assert(sizeof(slot_header) == 32 && sizeof(bk_settings) == 32 &&
                   sizeof(bk_provision) == 256,
               "these are stored formats");

static const uint8_t slot_sectors[BK_ITEMS] = {1, 1, 48, 166, 16};

const char *bk_store_explain(bk_store_result result) {
    static const char *const texts[] = {
        [BK_STORE_OK] = "stored",
        [BK_STORE_TOO_LARGE] = "it is larger than its slot or than was announced",
        [BK_STORE_CUT_SHORT] = "it was cut short",
        [BK_STORE_MALFORMED] = "it is damaged, or of another kind or version",
        [BK_STORE_OVERTAKEN] = "another change came first",
        [BK_STORE_FLASH_FAULT] = "the flash did not take it",
    };
    return texts[result];
}

uint32_t bk_store_capacity(bk_item item) {
    return slot_sectors[item] * BK_FLASH_SECTOR - sizeof(slot_header);
}

uint32_t bk_store_slot_start(int slot) {
    uint32_t sectors = 0;
    for (int before = 0; before < slot; before++) {
        sectors += slot_sectors[before / 2];
    }
    return sectors * BK_FLASH_SECTOR;
}

static uint32_t start_of(bk_item item, uint32_t side) {
    return bk_store_slot_start(2 * (int)item + (int)side);
}

static const slot_header *header_of(const bk_store *store, bk_item item, uint32_t side) {
    return (const slot_header *)store->flash.read(store->flash.context, start_of(item, side));
}

static uint32_t crc_of_header(const slot_header *header) {
    return bk_crc32(0, header, offsetof(slot_header, header_crc));
}

static bool ends_by(const char *text, int longest) {
    while (longest >= 0 && text[longest]) {
        longest--;
    }
    return longest >= 0;
}

static bool is_item(bk_item item, const void *data, uint32_t size) {
    if (item == BK_ITEM_SETTINGS) {
        return size == sizeof(bk_settings);
    }
    if (item == BK_ITEM_PROVISION) {
        const bk_provision *provision = data;
        return size == sizeof *provision && ends_by(provision->network, 32) &&
               ends_by(provision->password, 64) &&
               ends_by(provision->collector, sizeof provision->collector - 1);
    }
    bk_image image;
    return !bk_image_open(data, size, 0, &image) &&
           item == (image.kind == BK_IMAGE_BLUEPRINT ? BK_ITEM_BLUEPRINT
                    : image.kind == BK_IMAGE_REPAIR  ? BK_ITEM_REPAIR
                                                     : BK_ITEM_CLASSIFIER);
}

// 0 unless the header is whole.
static uint32_t generation_of(const slot_header *header, bk_item item) {
    bool whole = header->magic == SLOT_MAGIC && header->header_crc == crc_of_header(header) &&
                 header->version == BK_STORE_VERSION && header->item == item &&
                 header->size <= bk_store_capacity(item);
    return whole ? header->generation : 0;
}

static bool adopt(bk_store *store, bk_item item, uint32_t side) {
    const slot_header *header = header_of(store, item, side);
    if (!generation_of(header, item) || header->crc != bk_crc32(0, header + 1, header->size) ||
        !is_item(item, header + 1, header->size)) {
        return false;
    }
    store->items[item].generation = header->generation;
    store->items[item].size = header->size;
    store->items[item].side = side;
    return true;
}

void bk_store_open(bk_store *store, bk_flash flash) {
    *store = (bk_store){flash};
    for (bk_item item = 0; item < BK_ITEMS; item++) {
        uint32_t newer = generation_of(header_of(store, item, 1), item) >
                         generation_of(header_of(store, item, 0), item);
        if (!adopt(store, item, newer)) {
            adopt(store, item, !newer);
        }
    }
}

static const void *current(const bk_store *store, bk_item item) {
    return store->items[item].generation ? header_of(store, item, store->items[item].side) + 1
                                         : NULL;
}

bk_settings bk_store_settings(const bk_store *store) {
    const bk_settings *settings = current(store, BK_ITEM_SETTINGS);
    return settings ? *settings : (bk_settings){0};
}

const bk_provision *bk_store_provision(const bk_store *store) {
    return current(store, BK_ITEM_PROVISION);
}

bool bk_store_image(const bk_store *store, bk_item item, int target, bk_image *image) {
    const void *bytes = current(store, item);
    return bytes && !bk_image_open(bytes, store->items[item].size, target, image);
}

// Keeps the first failure. Returns whether all is still well.
static bool require(bk_store_writer *writer, bool condition, bk_store_result failure) {
    if (writer->result == BK_STORE_OK && !condition) {
        writer->result = failure;
    }
    return writer->result == BK_STORE_OK;
}

// After another writer's commit, this one's slot is the one in use.
static bool may_write(const bk_store *store, bk_store_writer *writer) {
    return require(writer, writer->generation == store->items[writer->item].generation + 1,
                   BK_STORE_OVERTAKEN);
}

bk_store_result bk_store_begin(bk_store *store, bk_store_writer *writer, bk_item item,
                               size_t size) {
    uint32_t generation = store->items[item].generation;
    *writer = (bk_store_writer){item, generation + 1, generation && !store->items[item].side,
                                (uint32_t)size};
    if (require(writer, size <= bk_store_capacity(item), BK_STORE_TOO_LARGE)) {
        require(writer, store->flash.erase(store->flash.context, start_of(item, writer->side)),
                BK_STORE_FLASH_FAULT);
    }
    return writer->result;
}

// Each sector is erased when the first byte for it comes, so that no call takes long.
bk_store_result bk_store_append(bk_store *store, bk_store_writer *writer, const void *data,
                                size_t size) {
    const bk_flash *flash = &store->flash;
    const uint8_t *bytes = data;
    require(writer, size <= writer->size - writer->written, BK_STORE_TOO_LARGE);
    while (may_write(store, writer) && size > 0) {
        uint32_t at = start_of(writer->item, writer->side) + sizeof(slot_header) + writer->written;
        uint32_t room = BK_FLASH_SECTOR - at % BK_FLASH_SECTOR;
        uint32_t piece = size < room ? (uint32_t)size : room;
        require(writer,
                (room < BK_FLASH_SECTOR || flash->erase(flash->context, at)) &&
                    flash->program(flash->context, at, bytes, piece),
                BK_STORE_FLASH_FAULT);
        writer->crc = bk_crc32(writer->crc, bytes, piece);
        writer->written += piece;
        bytes += piece;
        size -= piece;
    }
    return writer->result;
}

static bool arrived_sound(const bk_store *store, bk_store_writer *writer) {
    const void *data = header_of(store, writer->item, writer->side) + 1;
    return require(writer, writer->written == writer->size, BK_STORE_CUT_SHORT) &&
           require(writer, bk_crc32(0, data, writer->size) == writer->crc, BK_STORE_FLASH_FAULT) &&
           require(writer,
                   is_item(writer->item, data, writer->size) &&
                       (writer->item < BK_ITEM_CLASSIFIER || !bk_image_check(data, writer->size)),
                   BK_STORE_MALFORMED);
}

bk_store_result bk_store_commit(bk_store *store, bk_store_writer *writer) {
    if (may_write(store, writer) && arrived_sound(store, writer)) {
        slot_header header = {SLOT_MAGIC,         BK_STORE_VERSION, (uint16_t)writer->item,
                              writer->generation, writer->size,     writer->crc};
        header.header_crc = crc_of_header(&header);
        // What the flash now holds decides, whatever it reports, as it will at the next boot.
        store->flash.program(store->flash.context, start_of(writer->item, writer->side), &header,
                             sizeof header);
        require(writer, adopt(store, writer->item, writer->side), BK_STORE_FLASH_FAULT);
    }
    return writer->result;
}

bk_store_result bk_store_put(bk_store *store, bk_item item, const void *data, size_t size) {
    bk_store_writer writer;
    bk_store_begin(store, &writer, item, size);
    bk_store_append(store, &writer, data, size);
    return bk_store_commit(store, &writer);
}
