// The options, inputs and output that `detect` and `regrow` share.
#ifndef BK_CLI_REPAIRING_H
#define BK_CLI_REPAIRING_H

#include "targets.h"
#include <bricks/repair.h>

// Splice the list into a command's options: {.group = job.options}. It points into the struct, so
// that stays where cli_repair_init found it.
typedef struct {
    cli_input input;
    bk_repair_options repair;
    int method, lesion, index, width;
    double keep;
    bool intact;
    const char *model_path, *damaged_path, *centre_text, *out, *picture;
    cli_option options[17];

    bk_point centre;
    bk_model *owner;       // of the rule, or only of the targets
    const bk_model *model; // NULL for the blueprint method
    cli_targets set;
    const bk_dataset *targets;
    bk_shape *damaged;
} cli_repair;

void cli_repair_init(cli_repair *job, bk_repair_options defaults);
// Exits on wrong usage, and fails now if a file could not be written later. End the job either way.
bk_status cli_repair_begin(cli_repair *job, const cli_call *call, bk_error *error);
void cli_repair_end(cli_repair *job);

// The first line of a summary: the method, the targets and the damage.
void cli_repair_describe(const cli_repair *job);
// Prints the scores, with the fields that both commands have.
void cli_repair_print_json(const cli_repair *job, json_t *scores, double seconds);

#endif
