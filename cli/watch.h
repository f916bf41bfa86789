// Shows a run on standard output as it goes: live in a terminal, and in a pipe as a few lines and
// then the last picture.
#ifndef BK_CLI_WATCH_H
#define BK_CLI_WATCH_H

#include <bricks/render.h>

typedef struct {
    int steps;
    const bk_palette *palette; // from bk_palette_for_model; NULL shows nothing, as --json needs
    // If not NULL, it is called at step 0 and after every step, and its failure ends the run.
    bk_status (*each_step)(void *context, const bk_moment *now, bk_error *error);
    void *context;
} cli_watch;

// Advances a trace to `watch->steps`.
bk_status cli_watch_run(const cli_watch *watch, bk_trace *trace, bk_error *error);

#endif
