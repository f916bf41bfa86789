// Writers that are shown every command of `bricks` in turn.
#ifndef BK_PACKAGING_DESCRIBE_H
#define BK_PACKAGING_DESCRIBE_H

#include "../cli/option_list.h"

typedef struct {
    const char *opening, *closing;
    // `prefix` is "bricks" or "bricks shape".
    void (*group)(const char *prefix, const cli_command *commands);
    void (*command)(const cli_usage *usage, const cli_option_list *options);
} describer;

extern const describer describe_manual, describe_completion;

#endif
