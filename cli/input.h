// The options and the loading that every command with a SHAPE or DATA argument shares.
#ifndef BK_CLI_INPUT_H
#define BK_CLI_INPUT_H

#include "cli.h"
#include <bricks/load.h>

// Splice one list into a command's options: {.group = input.shape_options}. The lists point into
// the struct, so it stays where cli_input_init found it.
typedef struct {
    bk_load_options load;
    cli_option file_options[3];  // --fit, --up
    cli_option shape_options[3]; // those and --index
    cli_option data_options[5];  // those and --labels, --class, --split
} cli_input;

// A command that scores a model then sets `load.split` to BK_SPLIT_TEST. If `load.context` is set
// to a JSON array, skipped files are added to it.
void cli_input_init(cli_input *input);

// `model_side` is the longest side of the model's shapes, or 0 for no automatic fitting of voxel
// files. Notes, skipped files and progress go to standard error.
bk_status cli_load_shape(const cli_input *input, const char *path, int model_side, bk_shape **shape,
                         bk_error *error);
bk_status cli_load_data(const cli_call *call, const cli_input *input, const char *path,
                        int model_side, bk_dataset **data, bk_error *error);

#endif
