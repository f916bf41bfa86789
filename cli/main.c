#include "cli.h"
#include "commands.h"

int main(int argc, char **argv) {
    static const cli_command commands[] = {
        {0},
    };
    return cli_dispatch(argc, argv, "bricks", commands);
}
