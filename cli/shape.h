// What the `bricks shape` commands share.
#ifndef BK_CLI_SHAPE_H
#define BK_CLI_SHAPE_H

#include "input.h"

int cli_shape_pack(int argc, char **argv);
int cli_shape_generate(int argc, char **argv);

// Prints a shape's size and pieces. With an `output`, saves it there first.
bk_status cli_report_shape(const cli_call *call, const bk_shape *shape, const char *output,
                           bk_error *error);
// Prints how many shapes each class has. `sheet` and `output` are written first, unless NULL. The
// JSON also gets `skipped`, unless that is NULL.
bk_status cli_report_data(const cli_call *call, const bk_dataset *data, const char *output,
                          const char *sheet, json_t *skipped, bk_error *error);

#endif
