// Checkpoints of a run on generated shapes.
#include "support/fuzz.h"

#include <bricks/train.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *path = fuzz_file(".checkpoint", data, size);
    bk_train_options options = bk_train_defaults();
    options.threads = 1;
    bk_trainer *trainer = NULL;
    bk_error error;
    fuzz_check_failure(bk_trainer_resume(NULL, &options, path, &trainer, &error), &error, path);
    if (trainer) {
        bk_trainer_progress(trainer);
    }
    bk_trainer_free(trainer);
    return 0;
}
