// An image is a model or a blueprint in the form that a brick uses in place, from mapped flash.
// docs/flash.md gives the bytes.
#ifndef BK_BRICK_IMAGE_H
#define BK_BRICK_IMAGE_H

#include "cell/integer_step.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "images are used in place");

enum {
    BK_IMAGE_MAGIC = 0x4d494b42, // "BKIM"
    BK_IMAGE_VERSION = 1,

    // No image has a larger rule, so these bound a brick's buffers.
    BK_IMAGE_MAX_CHANNELS = 192,
    BK_IMAGE_MAX_WIDTH = 512,
    BK_IMAGE_MAX_UNITS = 2 * BK_IMAGE_MAX_WIDTH + BK_IMAGE_MAX_CHANNELS - 1,
    BK_IMAGE_MAX_SENT = 128,
    BK_IMAGE_FLOAT_CHANNELS = 28, // what the paper's frame holds; a smaller rule sends zeros after
    BK_IMAGE_MAX_TARGETS = 4096,
    BK_IMAGE_MAX_SIDE = 1024,
};

typedef enum {
    BK_IMAGE_FLOAT = 1, // a classifier for the paper's link
    BK_IMAGE_INTEGER,   // a classifier for the fast link
    BK_IMAGE_REPAIR,    // an integer rule with biases for each target
    BK_IMAGE_BLUEPRINT,
} bk_image_kind;

// The first bytes of every image. Fields that a kind does not use are zeros.
typedef struct {
    uint32_t magic;
    uint32_t tag; // the CRC-32 of everything after this field
    uint16_t version, kind;
    uint32_t size; // with this header
    uint16_t channels, classes, width, sent;
    float gain, leak;
    int32_t integer_leak;
    uint8_t holds, cold_rounds;
    uint16_t targets; // 1 for a classifier
    uint16_t round, first_round;
    uint16_t sides[3];
    uint16_t unused;
} bk_image_header;

enum { BK_IMAGE_TAGGED_FROM = offsetof(bk_image_header, version) };

// Points into an image's bytes, which nobody may write through it.
typedef struct {
    bk_image_kind kind;
    uint32_t tag; // differs between images, and between the targets of one
    int targets;
    bk_rule rule;
    int round, first_round; // of a repair rule, as in bk_model_info
    bool cold_rounds;
    const float *parameters;       // of a float rule, for bk_cell_step; else NULL
    bk_integer_parameters integer; // for bk_cell_integer_step
    int32_t sides[3];              // of a blueprint, for bk_blueprint_init
    const uint8_t *cells;          // a bit for each cell of it: z fastest, low bit first
} bk_image;

// Where the arrays start, in bytes from the start of the image, and its whole size.
typedef struct {
    size_t multipliers, biases, weights, size;
} bk_image_layout;

// The three that follow return NULL, or what is wrong. `bytes` is aligned to four.

// Checks a header's kind and dimensions, and lays them out.
const char *bk_image_lay_out(const bk_image_header *header, bk_image_layout *layout);
// Reads the header alone, in constant time. `target` is 0 but for a repair rule.
const char *bk_image_open(const void *bytes, size_t size, int target, bk_image *image);
// Reads everything: the tag must match, and no parameter may overflow the step.
const char *bk_image_check(const void *bytes, size_t size);

#endif
