#include "brick/command_report.h"

enum { LONGEST_VERSION = 32, NO_INDEX = -1 };

static void put_key(bk_pen *pen, const char *key, int index) {
    bk_pen_text(pen, pen->length ? ",\"" : "{\"");
    bk_pen_text(pen, key);
    if (index != NO_INDEX) {
        bk_pen_number(pen, index);
    }
    bk_pen_text(pen, "\":");
}

static void put_number(bk_pen *pen, const char *key, int64_t number) {
    put_key(pen, key, NO_INDEX);
    bk_pen_number(pen, number);
}

static void put_flag(bk_pen *pen, const char *key, bool flag) {
    put_key(pen, key, NO_INDEX);
    bk_pen_text(pen, flag ? "true" : "false");
}

static void put_bytes(bk_pen *pen, const char *key, uint64_t id) {
    for (int i = 0; i < 8; i++, id >>= 8) {
        put_key(pen, key, i);
        bk_pen_number(pen, (int64_t)(id & 0xff));
    }
}

// What JSON would need escaped becomes a question mark.
static void put_firmware(bk_pen *pen, const char *version) {
    put_key(pen, "firmware", NO_INDEX);
    bk_pen_text(pen, "\"");
    for (int i = 0; i < LONGEST_VERSION && version[i]; i++) {
        char letter = version[i];
        bool plain = letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
        bk_pen_text(pen, plain ? (char[]){letter, 0} : "?");
    }
    bk_pen_text(pen, "\"");
}

static uint32_t tag_of(const bk_store *store, bk_item item) {
    bk_image image;
    return bk_store_image(store, item, 0, &image) ? image.tag : 0;
}

void bk_report_state(bk_pen *pen, const bk_service *service, const uint8_t *challenge) {
    const bk_brick *brick = service->brick;
    put_number(pen, "macId", (int64_t)brick->id);
    put_bytes(pen, "mac", brick->id);
    put_number(pen, "state_guess", brick->guess < 0 ? BK_NO_GUESS : brick->guess);
    put_number(pen, "update_num", brick->updates);
    put_flag(pen, "fail_state", brick->mode & BK_MODE_FAILED);
    put_firmware(pen, service->firmware);
    put_flag(pen, "damage_mode", brick->mode & BK_MODE_DAMAGE);
    put_number(pen, "damage_class", brick->damage_class);

    put_number(pen, "protocol", BK_PROTOCOL);
    put_number(pen, "mode", brick->mode);
    put_number(pen, "model", tag_of(brick->store, BK_ITEM_CLASSIFIER));
    put_number(pen, "repair_model", tag_of(brick->store, BK_ITEM_REPAIR));
    put_number(pen, "blueprint", tag_of(brick->store, BK_ITEM_BLUEPRINT));
    put_number(pen, "run", (int64_t)bk_brick_latest_run(brick));
    put_flag(pen, "running", brick->activity == BK_WAITING || brick->activity == BK_RUNNING);
    put_flag(pen, "unposted", bk_brick_owes_post(brick));
    put_key(pen, "challenge", NO_INDEX);
    bk_pen_text(pen, "\"");
    bk_pen_hex(pen, challenge, BK_CHALLENGE_SIZE);
    bk_pen_text(pen, "\"}");
}

void bk_report_neighbours(bk_pen *pen, const bk_brick *brick) {
    put_number(pen, "MyID", (int64_t)brick->id);
    put_bytes(pen, "MyID", brick->id);
    for (int face = 0; face < BK_FACES; face++) {
        put_bytes(pen, bk_report_face(face), brick->neighbours[face]);
    }
    bk_pen_text(pen, "}");
}

void bk_service_check_in(const bk_service *service, int port, char text[BK_CHECK_IN_ROOM]) {
    bk_pen pen = bk_pen_open(text, BK_CHECK_IN_ROOM);
    put_number(&pen, "macId", (int64_t)service->brick->id);
    put_number(&pen, "port", port);
    put_firmware(&pen, service->firmware);
    bk_pen_text(&pen, "}");
}
