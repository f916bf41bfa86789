#include "cli.h"
#include "commands.h"

int main(int argc, char **argv) {
    static const cli_command commands[] = {
        {"eval", "score a model on a data set", cli_eval},
        {"shape", "inspect, draw, convert, pack and generate shapes", cli_shape},
        {"model", "describe or convert a model", cli_model},
        {0},
    };
    return cli_dispatch(argc, argv, "bricks", commands);
}
