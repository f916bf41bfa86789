// The loop around a trainer, which `train` and `demo` share.
#ifndef BK_CLI_TRAINING_H
#define BK_CLI_TRAINING_H

#include <bricks/ranks.h>

typedef struct {
    int64_t updates; // to reach, counting those before a break; negative for no limit
    double seconds;  // of this call; 0 for no limit
    // Where to save. Each may be NULL.
    const char *model, *checkpoint, *log, *curves;
    double save_every; // seconds
    bk_ranks ranks;    // zeros, or those that the trainer has joined
} cli_training;

// Trains with a progress line until a limit or Ctrl-C, and then saves.
bk_status cli_train_until(const cli_training *training, bk_trainer *trainer, bool *interrupted,
                          bk_error *error);

#endif
