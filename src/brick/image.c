#include "brick/image.h"

#include "base/crc32.h"
#include "cell/asks.h"
#include <float.h>

_Static_assert(sizeof(bk_image_header) == 52, "the header is a stored format");

static bool within(int32_t value, int32_t low, int32_t high) {
    return value >= low && value <= high;
}

static bk_rule rule_of(const bk_image_header *header) {
    return (bk_rule){header->channels, header->classes, header->width,     header->sent,
                     header->gain,     header->leak,    header->holds != 0};
}

static const char *lay_out_blueprint(const bk_image_header *header, bk_image_layout *layout) {
    size_t cells = 1;
    for (int axis = 0; axis < 3; axis++) {
        if (!within(header->sides[axis], 1, BK_IMAGE_MAX_SIDE)) {
            return "a blueprint's sides are 1 to 1024 bricks long";
        }
        cells *= header->sides[axis];
    }
    *layout = (bk_image_layout){.size = sizeof *header + (cells + 7) / 8};
    return NULL;
}

static const char *check_rule(const bk_image_header *header) {
    if (!within(header->channels, 2, BK_IMAGE_MAX_CHANNELS) ||
        !within(header->width, 1, BK_IMAGE_MAX_WIDTH) ||
        !within(header->sent, 1, BK_IMAGE_MAX_SENT)) {
        return "a brick's rule has at most 192 channels, sends at most 128 and is at most 512 wide";
    }
    if (!within(header->classes, 1, header->channels - 1) || header->sent > header->channels) {
        return "the rule has more outputs or sends more channels than it has";
    }
    if (header->kind == BK_IMAGE_REPAIR && !within(header->classes, BK_FACES, BK_DAMAGE_LABELS)) {
        return "a repair rule has 6 or 7 outputs";
    }
    if (header->kind == BK_IMAGE_FLOAT &&
        (header->channels > BK_IMAGE_FLOAT_CHANNELS || header->sent != header->channels)) {
        return "on the paper's link, a float rule has at most 28 channels and sends them all";
    }
    if (!(header->gain > 0 && header->gain <= FLT_MAX && header->leak >= 0 && header->leak <= 1) ||
        !within(header->integer_leak, 0, 1 << BK_LEAK_SHIFT)) {
        return "the rule's gain or leak is out of range";
    }
    if (!within(header->targets, 1, header->kind == BK_IMAGE_REPAIR ? BK_IMAGE_MAX_TARGETS : 1)) {
        return "a classifier has one set of biases, and a repair rule 1 to 4096";
    }
    return NULL;
}

const char *bk_image_lay_out(const bk_image_header *header, bk_image_layout *layout) {
    if (!within(header->kind, BK_IMAGE_FLOAT, BK_IMAGE_BLUEPRINT)) {
        return "the image is of an unknown kind";
    }
    if (header->kind == BK_IMAGE_BLUEPRINT) {
        return lay_out_blueprint(header, layout);
    }
    const char *problem = check_rule(header);
    if (problem) {
        return problem;
    }
    bk_rule rule = rule_of(header);
    if (header->kind == BK_IMAGE_FLOAT) {
        *layout = (bk_image_layout){.weights = sizeof *header};
        layout->size = layout->weights + bk_rule_parameters(&rule) * sizeof(float);
        return NULL;
    }
    size_t row = bk_rule_units(&rule) * sizeof(int32_t);
    layout->multipliers = sizeof *header;
    layout->biases = layout->multipliers + row;
    layout->weights = layout->biases + header->targets * row;
    layout->size = layout->weights + bk_rule_weights(&rule);
    return NULL;
}

const char *bk_image_open(const void *bytes, size_t size, int target, bk_image *image) {
    const bk_image_header *header = bytes;
    if (size < sizeof *header || header->magic != BK_IMAGE_MAGIC) {
        return "this is not an image of a model or a blueprint";
    }
    if (header->version != BK_IMAGE_VERSION) {
        return "the image's format is not version 1";
    }
    bk_image_layout layout;
    const char *problem = bk_image_lay_out(header, &layout);
    if (problem) {
        return problem;
    }
    if (header->size != size || layout.size != size) {
        return "the image is cut short or too long";
    }
    if (target != 0 &&
        !(header->kind == BK_IMAGE_REPAIR && within(target, 0, header->targets - 1))) {
        return "the image has no such target";
    }
    // The step's parameters are not const only because models are built in the same struct.
    uint8_t *start = (uint8_t *)bytes;
    *image = (bk_image){header->kind,
                        header->tag + (uint32_t)target,
                        header->targets,
                        rule_of(header),
                        header->round,
                        header->first_round,
                        header->cold_rounds != 0,
                        .sides = {header->sides[0], header->sides[1], header->sides[2]}};
    if (header->kind == BK_IMAGE_BLUEPRINT) {
        image->cells = start + sizeof *header;
    } else if (header->kind == BK_IMAGE_FLOAT) {
        image->parameters = (const float *)(start + layout.weights);
    } else {
        image->integer = (bk_integer_parameters){
            .weights = (int8_t *)(start + layout.weights),
            .biases = (int32_t *)(start + layout.biases) + target * bk_rule_units(&image->rule),
            .multipliers = (int32_t *)(start + layout.multipliers),
            .leak = header->integer_leak,
        };
    }
    return NULL;
}

static bool all_within(const int32_t *values, int count, int32_t low, int32_t high) {
    for (int i = 0; i < count; i++) {
        if (!within(values[i], low, high)) {
            return false;
        }
    }
    return true;
}

const char *bk_image_check(const void *bytes, size_t size) {
    bk_image image;
    const char *problem = bk_image_open(bytes, size, 0, &image);
    if (problem) {
        return problem;
    }
    const uint8_t *tagged = (const uint8_t *)bytes + BK_IMAGE_TAGGED_FROM;
    if (bk_crc32(0, tagged, size - BK_IMAGE_TAGGED_FROM) != image.tag) {
        return "the image does not match its checksum";
    }
    for (size_t i = 0; image.parameters && i < bk_rule_parameters(&image.rule); i++) {
        if (!(image.parameters[i] >= -FLT_MAX && image.parameters[i] <= FLT_MAX)) {
            return "the image has a weight that is not finite";
        }
    }
    int units = bk_rule_units(&image.rule);
    if (image.integer.weights &&
        !(all_within(image.integer.multipliers, units, 1, BK_MAX_MULTIPLIER) &&
          all_within(image.integer.biases, units * image.targets, -BK_MAX_INTEGER_BIAS,
                     BK_MAX_INTEGER_BIAS))) {
        return "the image has a bias or a multiplier out of range";
    }
    return NULL;
}
