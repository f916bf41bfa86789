// A schedule, and then a small twin that carries it out.
#include "support/fuzz.h"

#include <bricks/twin.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *path = fuzz_file(".txt", data, size);
    bk_error error;
    bk_event *events;
    bk_twin_options options = {.mode = BK_TWIN_BLUEPRINT, .bit_errors = 0.001, .slips = 0.001};
    bk_status status = bk_schedule_load(path, &events, &options.event_count, &error);
    fuzz_check_failure(status, &error, path);
    bk_shape *pair = NULL;
    bk_twin *twin = NULL;
    if (status == BK_OK &&
        bk_shape_from_points((bk_point[]){{{0, 0, 0}}, {{1, 0, 0}}}, 2, &pair, NULL) == BK_OK) {
        options.events = events;
        options.blueprint = pair;
        if (bk_twin_create(NULL, pair, &options, &twin, NULL) == BK_OK) {
            bk_twin_advance(twin, 1);
        }
    }
    bk_twin_free(twin);
    bk_shape_free(pair);
    free(events);
    return 0;
}
