#include "fleet.h"
#include "commands.h"

#include <signal.h>

static volatile sig_atomic_t interrupted;

static void on_signal(int number) {
    interrupted = number;
}

bool cli_fleet_interrupted(void) {
    static bool catching;
    if (!catching) {
        catching = true;
        sigaction(SIGINT, &(struct sigaction){.sa_handler = on_signal}, NULL);
        sigaction(SIGTERM, &(struct sigaction){.sa_handler = on_signal}, NULL);
    }
    return interrupted;
}

int cli_fleet(int argc, char **argv) {
    static const cli_command commands[] = {
        {"serve", "run virtual bricks that answer HTTP, to rehearse with", cli_fleet_serve},
        {"provision", "write the flash image with the network and the key", cli_fleet_provision},
        {"status", "ask every brick how it is", cli_fleet_status},
        {"survey", "record whom each brick hears on each face", cli_fleet_survey},
        {"mode", "switch modes, and fail a share of the bricks", cli_fleet_mode},
        {"push", "send a model, a blueprint or firmware to every brick", cli_fleet_push},
        {"run", "start a run on all bricks at once", cli_fleet_run},
        {"check", "find the faults in a wiring survey", cli_fleet_check},
        {"collect", "take the runs that bricks post, and store them", cli_fleet_collect},
        {"import", "add run logs to the collector's database", cli_fleet_import},
        {"export", "list stored runs, or write them as JSON, CSV, npz or a plot", cli_fleet_export},
        {0},
    };
    return cli_dispatch(argc, argv, "bricks fleet", commands);
}
