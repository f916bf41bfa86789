// One function for each `fleet` command; fleet.c lists them.
#ifndef BK_CLI_FLEET_H
#define BK_CLI_FLEET_H

#include "cli.h"

// True once SIGINT or SIGTERM has come. The first call starts to catch them.
bool cli_fleet_interrupted(void);

int cli_fleet_provision(int argc, char **argv);
int cli_fleet_serve(int argc, char **argv);
int cli_fleet_status(int argc, char **argv);
int cli_fleet_survey(int argc, char **argv);
int cli_fleet_mode(int argc, char **argv);
int cli_fleet_push(int argc, char **argv);
int cli_fleet_run(int argc, char **argv);
int cli_fleet_check(int argc, char **argv);
int cli_fleet_collect(int argc, char **argv);
int cli_fleet_import(int argc, char **argv);
int cli_fleet_export(int argc, char **argv);

#endif
