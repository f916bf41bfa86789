#include "cli.h"
#include "commands.h"

int main(int argc, char **argv) {
    static const cli_command commands[] = {
        {"shape", "inspect, draw, convert, pack and generate shapes", cli_shape},
        {0},
    };
    return cli_dispatch(argc, argv, "bricks", commands);
}
