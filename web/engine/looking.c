// What the page may see of the running bricks. Lists have an entry for each, in C order.
#include "running.h"

#include "repair/align.h"
#include "repair/method.h"
#include <bricks/load.h>

// NULL for blueprint bricks.
static const bk_run *network_run(void) {
    return web_bricks.repair ? bk_repair_method(web_bricks.repair)->run : web_bricks.run;
}

bk_status EXPORT(read_guesses)(void) {
    int16_t *guesses = web_result(web_bricks.shape->count * sizeof *guesses);
    if (!guesses) {
        return BK_ERROR_MEMORY;
    }
    bk_run_guesses(web_bricks.run, guesses);
    return BK_OK;
}

// Rows of the faces that ask, a bk_certainty, and whether the brick was grown.
bk_status EXPORT(read_repair)(void) {
    bk_repair_view now = bk_repair_now(web_bricks.repair);
    uint8_t(*rows)[3] = web_result(now.shape->count * sizeof *rows);
    for (int brick = 0; rows && brick < now.shape->count; brick++) {
        rows[brick][0] = now.asks[brick];
        rows[brick][1] = now.certainty[brick];
        rows[brick][2] = now.added[brick] > 0;
    }
    return rows ? BK_OK : BK_ERROR_MEMORY;
}

bk_status EXPORT(read_states)(void) {
    const bk_run *run = network_run();
    float *states =
        web_result((size_t)run->assembly.count * run->shop.engine->rule.channels * sizeof *states);
    if (!states) {
        return BK_ERROR_MEMORY;
    }
    bk_run_states(run, states);
    return BK_OK;
}

bk_status EXPORT(save_states)(const char *path, const float *states, int bricks, int channels) {
    bk_array_file *file;
    BK_TRY(bk_array_open(path, 2, (int64_t[]){bricks, channels}, &file, &web_error));
    bk_status status = bk_array_write(file, states, (size_t)bricks * channels, &web_error);
    return bk_array_close(file, status, &web_error);
}

// Whether the message for the coming step is lost.
bool EXPORT(loses)(int brick, int face) {
    const bk_run *run = network_run();
    return bk_assembly_loses(&run->assembly, run->step, brick, face);
}

// What a blueprint brick tells its neighbours.
bk_status EXPORT(read_claim)(int brick) {
    const bk_blueprint_message *says = &bk_repair_method(web_bricks.repair)->claims[brick].says;
    const uint32_t fields[] = {says->phase, says->place, says->search};
    return web_give(fields, sizeof fields);
}

// How far to move the target so that it covers the most bricks. A small piece may fit a blueprint
// in several places, and grow the right shape from any of them. The given shift wins a tie.
bk_status EXPORT(best_shift)(int32_t x, int32_t y, int32_t z) {
    bk_repair_view now = bk_repair_now(web_bricks.repair);
    int32_t shift[3] = {now.offset[0] + x, now.offset[1] + y, now.offset[2] + z};
    int shared;
    BK_TRY(bk_shape_align(now.shape, web_bricks.shape, shift, &shared, &web_error));
    for (int axis = 0; axis < 3; axis++) {
        shift[axis] -= now.offset[axis];
    }
    return web_give(shift, sizeof shift);
}
