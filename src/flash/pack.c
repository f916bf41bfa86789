#include "flash/pack.h"

#include "base/crc32.h"
#include "base/numbers.h"
#include "model/model.h"
#include "os/fail.h"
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

bk_status bk_pack_model(const bk_model *model, bk_bytes *image, bk_item *item, bk_error *error) {
    const bk_rule *rule = &model->rule;
    bk_image_header header = {
        .kind = model->parameters ? BK_IMAGE_FLOAT : BK_IMAGE_INTEGER,
        .channels = field(rule->channels),
        .classes = field(rule->classes),
        .width = field(rule->width),
        .sent = field(rule->sent),
        .gain = rule->gain,
        .leak = rule->leak,
        .integer_leak = model->integer.leak,
        .holds = rule->holds,
        .targets = 1,
    };
    bk_item place = BK_ITEM_CLASSIFIER;
    bk_image_layout layout;
    BK_TRY(bk_error_in(error, start_image(header, place, &layout, image, error), model->source));
    if (model->parameters) {
        memcpy(image->data + layout.weights, model->parameters, layout.size - layout.weights);
    } else {
        size_t row = layout.biases - layout.multipliers;
        memcpy(image->data + layout.multipliers, model->integer.multipliers, row);
        memcpy(image->data + layout.biases, model->integer.biases, row);
        memcpy(image->data + layout.weights, model->integer.weights, layout.size - layout.weights);
    }
    tag_image(image);
    if (item) {
        *item = place;
    }
    return BK_OK;
}

bk_status bk_pack_blueprint(const bk_shape *shape, bk_bytes *image, bk_error *error) {
    bk_box box = bk_shape_box(shape);
    bk_image_header header = {
        .kind = BK_IMAGE_BLUEPRINT,
        .sides = {field(box.size[0]), field(box.size[1]), field(box.size[2])},
    };
    bk_image_layout layout;
    BK_TRY(bk_error_in(error, start_image(header, BK_ITEM_BLUEPRINT, &layout, image, error),
                       "the blueprint"));
    const bk_point *points = bk_shape_points(shape);
    for (int brick = 0; brick < bk_shape_count(shape); brick++) {
        size_t cell = 0;
        for (int axis = 0; axis < 3; axis++) {
            cell = cell * box.size[axis] + (points[brick].at[axis] - box.low[axis]);
        }
        image->data[sizeof header + cell / 8] |= 1 << cell % 8;
    }
    tag_image(image);
    return BK_OK;
}
