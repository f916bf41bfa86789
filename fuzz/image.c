// Images, as a brick receives them. Whatever passes the check must run. The input is a header and
// the start of a body; its size and tag are made right, as a fuzzer could not guess them.
#include "support/fuzz.h"

#include "base/crc32.h"
#include "brick/store.h"
#include "cell/step.h"
#include <stdlib.h>
#include <string.h>

static void run(const bk_image *image) {
    static const int8_t message[BK_IMAGE_MAX_SENT] = {INT8_MIN, INT8_MAX};
    int16_t state[BK_IMAGE_MAX_CHANNELS] = {BK_STATE_ONE};
    int32_t sums[BK_IMAGE_MAX_UNITS];
    float real[BK_IMAGE_FLOAT_CHANNELS] = {1}, units[BK_IMAGE_MAX_UNITS];
    for (int step = 0; step < 2 && image->integer.weights; step++) {
        bk_cell_integer_step(&image->rule, &image->integer, state,
                             (const int8_t *[BK_FACES]){message}, sums);
    }
    if (image->parameters) {
        bk_cell_step(&image->rule, image->parameters, real, (const float *[BK_FACES]){real}, units,
                     real);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    bk_image_header header;
    bk_image_layout layout;
    if (size < sizeof header) {
        return 0;
    }
    memcpy(&header, data, sizeof header);
    if (bk_image_lay_out(&header, &layout) || layout.size > bk_store_capacity(BK_ITEM_REPAIR)) {
        return 0;
    }
    uint8_t *bytes = memset(malloc(layout.size), 1, layout.size);
    bk_image_header *made = memcpy(bytes, data, size < layout.size ? size : layout.size);
    made->size = (uint32_t)layout.size;
    made->tag = bk_crc32(0, bytes + BK_IMAGE_TAGGED_FROM, layout.size - BK_IMAGE_TAGGED_FROM);
    bk_image image;
    if (!bk_image_check(bytes, layout.size) &&
        !bk_image_open(bytes, layout.size, made->targets - 1, &image)) {
        run(&image);
    }
    free(bytes);
    return 0;
}
