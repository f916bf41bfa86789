// prepare FILE: writes the checks' input, with what the host's vector kernels make of it.
#include "input.h"

#include "../../tests/support/random.h"
#include "base/crc32.h"
#include "flash/emulated.h"
#include "flash/pack.h"
#include "nca/run.h"
#include <bricks/generate.h>
#include <stdlib.h>
#include <string.h>

static uint32_t crc_of_states(const bk_model *model, const bk_shape *shape) {
    bk_run *run = NULL;
    must_succeed(
        bk_run_create(model, shape, &(bk_run_options){.fire_rate = 1, .threads = 1}, &run, NULL));
    bk_run_step(run, CHECK_STEPS);
    uint32_t crc = 0;
    for (int brick = 0; brick < CHECK_BRICKS; brick++) {
        for (int c = 0; c < model->rule.channels; c++) {
            int16_t state = (int16_t)run->states[brick * run->shop.engine->row + c];
            crc = bk_crc32(crc, &state, sizeof state);
        }
    }
    bk_run_free(run);
    return crc;
}

static void pack(bk_model *model, const bk_shape *shape, check_image *image) {
    bk_bytes bytes;
    must_succeed(bk_pack_model(model, &bytes, NULL, NULL));
    must_succeed(bytes.size <= sizeof image->bytes ? BK_OK : BK_ERROR_LIMIT);
    memcpy(image->bytes, bytes.data, bytes.size);
    image->size = (uint32_t)bytes.size;
    image->states_crc = model->parameters ? 0 : crc_of_states(model, shape);
    free(bytes.data);
    bk_model_free(model);
}

static bk_model *in_integers(bk_model *model) {
    bk_model *integer = NULL;
    must_succeed(bk_model_quantise(model, NULL, 0, &integer, NULL));
    bk_model_free(model);
    return integer;
}

int main(int argc, char **argv) {
    static check_input input;
    bk_shape *shape = random_shape(1, CHECK_BRICKS);
    memcpy(input.neighbours, shape->neighbours, sizeof input.neighbours);
    bk_model *builtin = NULL;
    must_succeed(bk_model_builtin(&builtin, NULL));
    pack(in_integers(builtin), shape, &input.images[IMAGE_BUILTIN]);
    pack(in_integers(random_model(1, 22, 7, true)), shape, &input.images[IMAGE_ODD]);
    pack(random_model(2, 20, 7, false), shape, &input.images[IMAGE_FLOAT]);
    bk_shape_free(shape);

    bk_emulated_flash flash = {0};
    bk_store store;
    bk_store_open(&store, bk_emulated_flash_port(&flash));
    const check_image *image = &input.images[IMAGE_BUILTIN];
    bk_store_result stored = bk_store_put(&store, BK_ITEM_CLASSIFIER, image->bytes, image->size);
    bk_emulated_flash_dump(&flash, input.flash);
    bk_emulated_flash_release(&flash);
    return argc != 2 || stored || bk_file_write(argv[1], &input, sizeof input, NULL);
}
