// What the `fleet` commands that talk to bricks share.
#ifndef BK_CLI_FLEET_DRIVER_H
#define BK_CLI_FLEET_DRIVER_H

#include "fleet.h"
#include <bricks/fleet.h>
#include <bricks/twin.h>

// Splice the list into a command's options: {.group = driver.options}. It points into the struct,
// so that stays where cli_driver_init found it.
typedef struct {
    const char *list, *database;
    bk_fleet_options settings;
    cli_option options[7]; // --bricks, --checked-in, --key, --parallel, --timeout, --retries
    bk_fleet *fleet;
    double began;
} cli_driver;

void cli_driver_init(cli_driver *driver);
// Makes the fleet. A command that `changes` bricks takes the usual key if there is one.
bk_status cli_driver_begin(cli_driver *driver, const cli_call *call, bool changes, bk_error *error);
// Prints "`done` N of M bricks" and who failed and why; with --json, that and `fields`, which it
// releases and which may be NULL. Frees the fleet, and returns the exit code.
int cli_driver_end(cli_driver *driver, const cli_call *call, const char *done, json_t *fields,
                   bk_status status, const bk_error *error);

// The fast link for a model that can be rounded to integers, and else the paper's.
enum { CLI_ANY_LINK = -1 };
cli_option cli_link_option(int *link);
// Replaces the model by the form that bricks on that link hold. Free it, whatever the status.
bk_status cli_fit_model_to_link(bk_model **model, int link, bk_error *error);

// What new bricks are given, real or virtual. Its options are spliced in as a driver's are.
typedef struct {
    const char *collector, *key, *model;
    int link;
    cli_option options[5];
} cli_outfit;

void cli_outfit_init(cli_outfit *outfit);
// Loads the model for its link, and makes the key if there is none. Free the model either way.
bk_status cli_outfit_load(const cli_outfit *outfit, bk_model **model, bk_error *error);

// Raises the limit on open files as far as it goes.
void cli_fleet_allow_sockets(void);

#endif
