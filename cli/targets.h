// The targets of a repair command: those of DATA or of a model, narrowed by --class and --index.
#ifndef BK_CLI_TARGETS_H
#define BK_CLI_TARGETS_H

#include "input.h"

enum { CLI_EVERY_TARGET = -1 };

typedef struct {
    const bk_dataset *data;
    bk_dataset *loaded, *chosen;
} cli_targets;

// Without a `path`, they are the model's own. With one, a model has the files fitted as training
// fits them, and NULL keeps their size. Free the targets even after a failure.
bk_status cli_targets_load(cli_targets *targets, const cli_call *call, cli_input input,
                           const char *path, const bk_model *model, int index, bk_error *error);
void cli_targets_free(cli_targets *targets);

#endif
