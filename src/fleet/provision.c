#include "fleet/provision.h"

#include "flash/emulated.h"
#include "flash/pack.h"
#include "fleet/address.h"
#include "fleet/secret.h"
#include "os/fail.h"
#include "os/text.h"
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NETWORK = 32, SHORTEST_PASSWORD = 8, RAW_KEY_DIGITS = 64 };

static bk_status take_password(const char *text, size_t size, char *password, bk_error *error) {
    BK_TRY(bk_text_begin(&text, &size, error));
    size_t length = strcspn(text, "\r\n");
    if (text[length + strspn(text + length, "\r\n")]) {
        return BK_FAIL(error, BK_ERROR_INPUT, "a password file has one line");
    }
    if (length < SHORTEST_PASSWORD ||
        (length >= RAW_KEY_DIGITS &&
         (length > RAW_KEY_DIGITS || strspn(text, "0123456789abcdefABCDEF") != length))) {
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "a Wi-Fi password has 8 to 63 characters, or 64 hex digits");
    }
    memcpy(password, text, length);
    return BK_OK;
}

static bk_status read_password(const char *path, char *password, bk_error *error) {
    bk_bytes file;
    BK_TRY(bk_file_read(path, 1024, &file, error));
    bk_status status = take_password((const char *)file.data, file.size, password, error);
    explicit_bzero(file.data, file.size);
    free(file.data);
    return bk_error_in(error, status, path);
}

bk_status bk_provision_describe(const bk_fleet_provision_options *options, bk_provision *provision,
                                bk_error *error) {
    if (!*options->network || strlen(options->network) > LONGEST_NETWORK) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "a network's name has 1 to 32 bytes");
    }
    snprintf(provision->network, sizeof provision->network, "%s", options->network);
    if (options->collector) {
        char address[BK_HOST_PORT_ROOM];
        BK_TRY(bk_address_read(options->collector, BK_COLLECTOR_PORT, address, error));
        if (snprintf(provision->collector, sizeof provision->collector, "http://%s", address) >=
            (int)sizeof provision->collector) {
            return BK_FAIL(error, BK_ERROR_LIMIT, "the collector's name is too long for a brick");
        }
    }
    if (options->password_file) {
        BK_TRY(read_password(options->password_file, provision->password, error));
    }
    return bk_key_load(options->key, provision->key, error);
}

static bk_status fill_flash(const bk_fleet_provision_options *options, bk_emulated_flash *flash,
                            bk_store *store, bk_error *error) {
    bk_store_open(store, bk_emulated_flash_port(flash));
    bk_provision provision = {0};
    bk_bytes image = {0};
    bk_item item = BK_ITEM_CLASSIFIER;
    bk_status status = bk_provision_describe(options, &provision, error);
    status = status ? status : bk_pack_model(options->model, &image, &item, error);
    if (status == BK_OK && item != BK_ITEM_CLASSIFIER) {
        status = BK_FAIL(error, BK_ERROR_INPUT, "%s: a brick starts with a classifier",
                         bk_model_describe(options->model).source);
    }
    if (status == BK_OK && (bk_store_put(store, BK_ITEM_PROVISION, &provision, sizeof provision) ||
                            bk_store_put(store, item, image.data, image.size))) {
        status = BK_FAIL_MEMORY(error);
    }
    explicit_bzero(&provision, sizeof provision);
    free(image.data);
    return status;
}

bk_status bk_fleet_provision(const bk_fleet_provision_options *options, const char *path,
                             bk_error *error) {
    uint8_t key[BK_FLEET_KEY_SIZE];
    if (bk_key_load(path, key, NULL) == BK_OK) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "%s: the image would replace this key", path);
    }
    bk_emulated_flash flash = {0};
    bk_store store;
    uint8_t *bytes = malloc(BK_STORE_SIZE);
    bk_status status = bytes ? fill_flash(options, &flash, &store, error) : BK_FAIL_MEMORY(error);
    if (status == BK_OK) {
        bk_emulated_flash_dump(&flash, bytes);
        status = bk_secret_write(path, bytes, BK_STORE_SIZE, error);
    }
    bk_emulated_flash_release(&flash);
    free(bytes);
    return status;
}
