// Sending models, blueprints and firmware.
#include "brick/command_text.h"
#include "flash/pack.h"
#include "fleet/application.h"
#include "fleet/drive/fleet.h"
#include "os/fail.h"
#include <stdlib.h>
#include <string.h>

typedef struct {
    bk_payload payload;
    bk_item item;
    uint32_t tag;
} parcel;

// A brick that has the image is left alone, so a second push reaches only those that the first
// missed.
static bk_plan plan_image(void *context, bk_fleet_brick *brick, int obeyed, bk_order *order) {
    (void)obeyed;
    const parcel *image = context;
    bool repair = image->item == BK_ITEM_REPAIR;
    bool blueprint = image->item == BK_ITEM_BLUEPRINT;
    uint32_t held = blueprint ? brick->blueprint : repair ? brick->repair_model : brick->model;
    if (!brick->ours) {
        bk_fleet_blame(brick, "the authors' firmware has its model built in; push firmware");
    } else if (obeyed && held != image->tag) {
        bk_fleet_blame(brick, "it took the image, but holds another");
    }
    *order = (bk_order){blueprint ? "/blueprint"
                        : repair  ? "/repair_model"
                                  : "/model",
                        .post = true, .payload = &image->payload};
    return *brick->problem || held == image->tag ? BK_PLAN_DONE : BK_PLAN_SEND;
}

// Frees the image.
static bk_status push_image(bk_fleet *fleet, bk_bytes bytes, bk_item item, bk_error *error) {
    bk_image image = {0};
    bk_image_open(bytes.data, bytes.size, 0, &image);
    parcel sent = {{"application/octet-stream", bytes.data, bytes.size}, item, image.tag};
    bk_payload_digest(&sent.payload, &fleet->crypto);
    bk_status status = bk_fleet_go_round(fleet, &(bk_round){plan_image, &sent}, error);
    free(bytes.data);
    return status;
}

bk_status bk_fleet_push_model(bk_fleet *fleet, const bk_model *model, bk_error *error) {
    bk_bytes image;
    bk_item item;
    BK_TRY(bk_pack_model(model, &image, &item, error));
    return push_image(fleet, image, item, error);
}

bk_status bk_fleet_push_blueprint(bk_fleet *fleet, const bk_shape *shape, bk_error *error) {
    bk_bytes image;
    BK_TRY(bk_pack_blueprint(shape, &image, error));
    return push_image(fleet, image, BK_ITEM_BLUEPRINT, error);
}

static bk_plan plan_firmware(void *form, bk_fleet_brick *brick, int obeyed, bk_order *order) {
    (void)brick, (void)obeyed;
    *order = (bk_order){"/update", .post = true, .payload = form};
    return BK_PLAN_LAST;
}

// The form is written out here, since libcurl's would not give the bytes to sign. Its boundary
// holds the file's own digest, which the file cannot.
static bk_status push_form(bk_fleet *fleet, bk_bytes file, bk_error *error) {
    uint8_t md5[16];
    char hex[2 * sizeof md5 + 1];
    mbedtls_md(mbedtls_md_info_from_type(MBEDTLS_MD_MD5), file.data, file.size, md5);
    bk_pen pen = bk_pen_open(hex, sizeof hex);
    bk_pen_hex(&pen, md5, sizeof md5);
    char type[96];
    snprintf(type, sizeof type, "multipart/form-data; boundary=bricks%s", hex);
    const char *boundary = strchr(type, '=') + 1;

    char *body = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&body, &size);
    if (!stream) {
        return BK_FAIL_MEMORY(error);
    }
    fprintf(stream, "--%s\r\nContent-Disposition: form-data; name=\"MD5\"\r\n\r\n%s\r\n", boundary,
            hex);
    fprintf(stream,
            "--%s\r\nContent-Disposition: form-data; name=\"firmware\"; filename=\"firmware\"\r\n"
            "Content-Type: application/octet-stream\r\n\r\n",
            boundary);
    fwrite(file.data, 1, file.size, stream);
    fprintf(stream, "\r\n--%s--\r\n", boundary);
    bool whole = !ferror(stream);
    bk_status status = fclose(stream) == 0 && whole ? BK_OK : BK_FAIL_MEMORY(error);
    if (status == BK_OK) {
        bk_payload form = {type, (const uint8_t *)body, size};
        bk_payload_digest(&form, &fleet->crypto);
        status = bk_fleet_go_round(fleet, &(bk_round){plan_firmware, &form}, error);
    }
    free(body);
    return status;
}

bk_status bk_fleet_push_firmware(bk_fleet *fleet, const char *path, bool check, bk_error *error) {
    bk_bytes file;
    BK_TRY(bk_file_read(path, BK_MAX_FIRMWARE_BYTES, &file, error));
    char version[BK_VERSION_ROOM];
    const char *fault = check ? bk_application_check(file.data, file.size, version) : NULL;
    bk_status status = fault ? BK_FAIL(error, BK_ERROR_INPUT, "%s: %s", path, fault)
                             : push_form(fleet, file, error);
    free(file.data);
    return status;
}
