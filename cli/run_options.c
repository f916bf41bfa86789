#include "run_options.h"

#include "os/fail.h"
#include <string.h>

void cli_run_init(cli_run *run) {
    *run = (cli_run){.eval = bk_eval_defaults()};
    bk_eval_options *eval = &run->eval;
    const cli_option options[] = {
        {"model", "MODEL", "a safetensors model or the authors' weight text (the built-in one)",
         .text = &run->model},
        {"steps", "N", "steps to run (60)", .integer = &eval->steps, .high = BK_MAX_STEPS},
        {"fire-rate", "P", "the chance that a brick updates in a step (1)",
         .real = &eval->run.fire_rate, .high = 1},
        {"faults", "P", "the share of bricks that are silent (0)", .real = &eval->run.faults,
         .high = 1},
        {"drop", "P", "the chance that a message is lost (0)", .real = &eval->run.drop, .high = 1},
        {"turn", NULL, "run all four headings about z", .flag = &eval->turn},
    };
    memcpy(run->options, options, sizeof options);
}

void cli_run_take(cli_run *run, const cli_call *call) {
    if (run->eval.run.faults == 1) {
        cli_misuse(call, "--faults 1 would leave no brick working");
    }
    run->eval.run.seed = call->seed;
    run->eval.run.threads = call->threads;
}

bk_status cli_run_begin(cli_run *run, const cli_call *call, bk_model **model, bk_error *error) {
    cli_run_take(run, call);
    return cli_load_model(run->model, model, error);
}

bk_status cli_load_model(const char *path, bk_model **model, bk_error *error) {
    return path ? bk_model_load(path, model, error) : bk_model_builtin(model, error);
}

bk_status cli_load_repair_model(const char *path, bk_model **model, bk_error *error) {
    BK_TRY(path ? bk_model_load(path, model, error) : bk_model_builtin_repair(model, error));
    return bk_model_expect(*model, BK_TASK_REPAIR, error);
}
