// A request to a brick: a byte of flags, four lines with the method, the path, the Authorization
// and the Content-Type, and the body. The body is also read as a brick's answer and as firmware.
#include "support/fuzz.h"

#include "flash/emulated.h"
#include "fleet/address.h"
#include "fleet/crypto.h"
#include "fleet/drive/fleet.h"
#include "fleet/serve/board.h"
#include <stdlib.h>
#include <string.h>

// The other bits give the size of the pieces in which the body arrives.
enum { SIGNED = 1, CUT_SHORT = 2, FLAG_BITS = 2, ID = 7 };

static void require(bool condition) {
    if (!condition) {
        abort();
    }
}

// Each line gets a block of its own, so that ASan sees a read past its end.
static char *take_line(const uint8_t **data, size_t *size) {
    const uint8_t *end = memchr(*data, '\n', *size);
    size_t length = end ? (size_t)(end - *data) : *size;
    char *line = strndup((const char *)*data, length);
    *data += length + (end != NULL);
    *size -= length + (end != NULL);
    return line;
}

static void sign(bk_service *service, const bk_request_head *head, const uint8_t *body,
                 char *authorization) {
    const bk_crypto *crypto = &service->port.crypto;
    char *path = strndup(head->path, strcspn(head->path, "?"));
    bk_claim claim = {ID, head->method, path, (uint32_t)head->length};
    memcpy(claim.challenge, bk_guard_challenge(&service->guard, crypto, 0), BK_CHALLENGE_SIZE);
    mbedtls_md(mbedtls_md_info_from_type(MBEDTLS_MD_SHA256), body, head->length, claim.digest);
    bk_claim_sign(&claim, crypto, bk_store_provision(service->brick->store)->key, authorization);
    free(path);
}

static bk_answer deliver(bk_service *service, uint8_t flags, const uint8_t *data, size_t size) {
    char *lines[4];
    for (int i = 0; i < 4; i++) {
        lines[i] = take_line(&data, &size);
    }
    char authorization[BK_AUTHORIZATION_ROOM] = "";
    bk_request_head head = {lines[0], lines[1], flags & SIGNED ? authorization : lines[2], lines[3],
                            size};
    sign(service, &head, data, authorization);
    size_t arriving = flags & CUT_SHORT ? size / 2 : size;
    size_t piece = 1 + (size_t)(flags >> FLAG_BITS) * 37;
    bk_service_begin(service, &head, 0);
    for (size_t at = 0; at < arriving; at += piece) {
        bk_service_feed(service, data + at, arriving - at < piece ? arriving - at : piece);
    }

    bk_fleet_brick heard = {0};
    char text[BK_HOST_PORT_ROOM];
    bk_answer_read_state((const char *)data, size, &heard, (uint8_t *)text);
    bk_answer_read_neighbours((const char *)data, size, &heard);
    bk_application_check(data, size, text);
    bk_address_read(lines[2], BK_BRICK_PORT, text, NULL);
    for (int i = 0; i < 4; i++) {
        free(lines[i]);
    }
    bk_answer answer = bk_service_finish(service, 0);
    require(arriving == size || answer.code != BK_DONE);
    return answer;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static bk_emulated_flash base;
    static bk_store provisioned;
    static mbedtls_md_context_t digest;
    static bk_crypto crypto;
    static bk_brick brick;
    static bk_board board;
    if (!crypto.sign) {
        bk_provision provision = {{1, 2, 3}, "lab"};
        bk_store_open(&provisioned, bk_emulated_flash_port(&base));
        require(bk_crypto_mbedtls(&digest, &crypto) &&
                !bk_store_put(&provisioned, BK_ITEM_PROVISION, &provision, sizeof provision));
    }
    if (!size) {
        return 0;
    }
    bk_emulated_flash flash = {&base};
    bk_store store = provisioned;
    store.flash = bk_emulated_flash_port(&flash);
    bk_brick_boot(&brick, &(bk_brick_setup){ID, &store, .idle = true}, 0);
    bk_board_boot(&board, &brick, &crypto);

    bk_answer answer = deliver(&board.service, data[0], data + 1, size - 1);
    bool unchanged = memcmp(store.items, provisioned.items, sizeof store.items) == 0 &&
                     !brick.mode && brick.activity == BK_IDLE && !answer.reboot;
    require(!board.update && (unchanged || answer.code == BK_DONE));
    require((data[0] & SIGNED) || (unchanged && !flash.writes));
    if (strcmp(answer.type, "application/json") == 0) {
        json_t *object = json_loads(answer.text, 0, NULL);
        require(object != NULL);
        json_decref(object);
    }
    bk_emulated_flash_release(&flash);
    return 0;
}
