// One function for each `fleet` command; fleet.c lists them.
#ifndef BK_CLI_FLEET_H
#define BK_CLI_FLEET_H

#include "cli.h"

// True once SIGINT or SIGTERM has come. The first call starts to catch them.
bool cli_fleet_interrupted(void);

int cli_fleet_check(int argc, char **argv);
int cli_fleet_collect(int argc, char **argv);
int cli_fleet_import(int argc, char **argv);
int cli_fleet_export(int argc, char **argv);

#endif
