// The RUN options, which every command that runs a model shares.
#ifndef BK_CLI_RUN_OPTIONS_H
#define BK_CLI_RUN_OPTIONS_H

#include "cli.h"
#include <bricks/eval.h>

// Splice the list into a command's options: {.group = run.options}. It points into the struct, so
// that stays where cli_run_init found it.
typedef struct {
    const char *model; // NULL for the built-in one
    bk_eval_options eval;
    cli_option options[7]; // --model, --steps, --fire-rate, --faults, --drop, --turn
} cli_run;

void cli_run_init(cli_run *run);
// Takes over the call's seed and threads. The second also loads the model.
void cli_run_take(cli_run *run, const cli_call *call);
bk_status cli_run_begin(cli_run *run, const cli_call *call, bk_model **model, bk_error *error);

// A NULL path gives the built-in model.
bk_status cli_load_model(const char *path, bk_model **model, bk_error *error);
bk_status cli_load_repair_model(const char *path, bk_model **model, bk_error *error);

#endif
