#include "flash/pack.h"

#include "base/crc32.h"
#include "base/numbers.h"
#include "model/model.h"
#include "os/fail.h"
#include "repair/drawing.h"
#include <stdlib.h>
#include <string.h>

// Too large a number stays too large.
static uint16_t field(int value) {
    return (uint16_t)bk_min(value, UINT16_MAX);
}

// An image of zeros behind its header.
static bk_status start_image(bk_image_header header, bk_item item, bk_image_layout *layout,
                             bk_bytes *image, bk_error *error) {
    const char *problem = bk_image_lay_out(&header, layout);
    if (problem) {
        return BK_FAIL(error, BK_ERROR_LIMIT, "%s", problem);
    }
    if (layout->size > bk_store_capacity(item)) {
        return BK_FAIL(error, BK_ERROR_LIMIT, "it takes %zu bytes, and a brick has room for %u",
                       layout->size, (unsigned)bk_store_capacity(item));
    }
    *image = (bk_bytes){calloc(layout->size + 1, 1), layout->size};
    if (!image->data) {
        return BK_FAIL_MEMORY(error);
    }
    header.magic = BK_IMAGE_MAGIC;
    header.version = BK_IMAGE_VERSION;
    header.size = (uint32_t)layout->size;
    memcpy(image->data, &header, sizeof header);
    return BK_OK;
}

static void tag_image(bk_bytes *image) {
    ((bk_image_header *)image->data)->tag =
        bk_crc32(0, image->data + BK_IMAGE_TAGGED_FROM, image->size - BK_IMAGE_TAGGED_FROM);
}

static bk_status pack_biases(const bk_model *model, int targets, uint8_t *biases, size_t row,
                             bk_error *error) {
    memcpy(biases, model->integer.biases, row);
    for (int target = 0; target < targets; target++) {
        bk_model *rule = NULL;
        BK_TRY(bk_model_for_target(model, target, &rule, error));
        memcpy(biases + target * row, rule->integer.biases, row);
        bk_model_free(rule);
    }
    return BK_OK;
}

bk_status bk_pack_model(const bk_model *model, bk_bytes *image, bk_item *item, bk_error *error) {
    bk_model_info info = bk_model_describe(model);
    bool repairs = info.task == BK_TASK_REPAIR;
    if (repairs && !info.integer) {
        return BK_FAIL(error, BK_ERROR_INPUT, "%s: a brick's repair model must be in integers",
                       info.source);
    }
    bk_image_header header = {
        .kind = repairs        ? BK_IMAGE_REPAIR
                : info.integer ? BK_IMAGE_INTEGER
                               : BK_IMAGE_FLOAT,
        .channels = field(info.channels),
        .classes = field(info.classes),
        .width = field(info.width),
        .sent = field(info.sent),
        .gain = info.gain,
        .leak = info.leak,
        .integer_leak = model->integer.leak,
        .holds = info.holds,
        .cold_rounds = info.cold_rounds,
        .targets = field(bk_max(info.targets, 1)),
        .round = field(info.round),
        .first_round = field(info.first_round),
    };
    bk_item place = repairs ? BK_ITEM_REPAIR : BK_ITEM_CLASSIFIER;
    if (item) {
        *item = place;
    }
    bk_image_layout layout;
    BK_TRY(bk_error_in(error, start_image(header, place, &layout, image, error), info.source));
    bk_status status = BK_OK;
    if (!model->parameters) {
        size_t row = layout.biases - layout.multipliers;
        memcpy(image->data + layout.multipliers, model->integer.multipliers, row);
        memcpy(image->data + layout.weights, model->integer.weights, layout.size - layout.weights);
        status = pack_biases(model, info.targets, image->data + layout.biases, row, error);
    } else {
        memcpy(image->data + layout.weights, model->parameters, layout.size - layout.weights);
    }
    tag_image(image);
    if (status != BK_OK) {
        free(image->data);
        *image = (bk_bytes){0};
    }
    return status;
}

bk_status bk_pack_rounded(const bk_model *model, bk_bytes *image, bk_item *item, bk_error *error) {
    bk_model *integer = NULL;
    if (model->parameters) {
        BK_TRY(bk_model_quantise(model, NULL, 0, &integer, error));
    }
    bk_status status = bk_pack_model(integer ? integer : model, image, item, error);
    bk_model_free(integer);
    return status;
}

bk_status bk_pack_blueprint(const bk_shape *shape, bk_bytes *image, bk_error *error) {
    int32_t size[3];
    uint8_t *bits = NULL;
    BK_TRY(bk_blueprint_draw(shape, size, &bits, error));
    bk_image_header header = {
        .kind = BK_IMAGE_BLUEPRINT,
        .sides = {field(size[0]), field(size[1]), field(size[2])},
    };
    bk_image_layout layout;
    bk_status status = start_image(header, BK_ITEM_BLUEPRINT, &layout, image, error);
    if (status == BK_OK) {
        memcpy(image->data + sizeof header, bits, layout.size - sizeof header);
        tag_image(image);
    }
    free(bits);
    return bk_error_in(error, status, "the blueprint");
}
