// A command's own options and the common ones, as one flat list.
#ifndef BK_CLI_OPTION_LIST_H
#define BK_CLI_OPTION_LIST_H

#include "cli.h"

enum { CLI_MAX_OPTIONS = 64, CLI_COMMON_OPTIONS = 4 };

// The common options come last, and point into the struct, so it stays where it was filled.
typedef struct {
    cli_option at[CLI_MAX_OPTIONS];
    int count;
    const char *seed;
    int threads;
    bool json, help;
} cli_option_list;

void cli_list_options(const cli_usage *usage, cli_option_list *list);

#endif
