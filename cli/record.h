// The files that a run can leave: its states, a picture or a film, and heat maps.
#ifndef BK_CLI_RECORD_H
#define BK_CLI_RECORD_H

#include "cli.h"
#include <bricks/load.h>
#include <bricks/render.h>

// Splice the list into a command's options: {.group = record.options}. It points into the struct,
// so that stays where cli_record_init found it.
typedef struct {
    const char *states_path, *picture_path, *heat_path, *channel_list;
    int width;
    cli_option options[6]; // --states, --picture, --width, --heat, --channels

    int channels[BK_MAX_HEAT_ROWS];
    int channel_count;
    int steps;
    const bk_palette *palette;
    bk_array_file *states_file;
    float *states;
    size_t state_count;
    bk_film *film;
    bk_heat *heat;
} cli_record;

void cli_record_init(cli_record *record);
// Exits on wrong usage.
void cli_record_check(cli_record *record, const cli_call *call);

// Fails now if a file could not be written later. End the record even after a failure.
bk_status cli_record_begin(cli_record *record, const bk_moment *start, const bk_palette *palette,
                           int steps, bk_error *error);
// An `each_step` for cli_watch, with the record as its context.
bk_status cli_record_step(void *context, const bk_moment *now, bk_error *error);
// Saves the files if `status` is BK_OK. Returns the first failure.
bk_status cli_record_end(cli_record *record, const bk_moment *end, bk_status status,
                         bk_error *error);

#endif
