// Model files of both kinds. Whatever loads must run.
#include "support/fuzz.h"

#include <bricks/run.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *path = fuzz_file(".model", data, size);
    bk_model *model = NULL;
    bk_shape *shape = NULL;
    bk_run *run = NULL;
    bk_error error;
    fuzz_check_failure(bk_model_load(path, &model, &error), &error, path);
    bk_model *rule;
    if (model && bk_model_for_target(model, 0, &rule, &error) == BK_OK) {
        bk_model_free(model);
        model = rule;
    }
    if (model &&
        bk_shape_from_points((bk_point[]){{{0, 0, 0}}, {{0, 0, 1}}}, 2, &shape, &error) == BK_OK &&
        bk_run_create(model, shape, NULL, &run, &error) == BK_OK) {
        bk_run_step(run, 2);
        bk_run_verdict(run);
        bk_run_asks(run, (uint8_t[2]){0});
    }
    bk_run_free(run);
    bk_shape_free(shape);
    bk_model_free(model);
    return 0;
}
