#include "option_list.h"

#include <assert.h>
#include <bricks/run.h>

static void gather(const cli_option *options, cli_option_list *list) {
    for (; options && (options->name || options->group); options++) {
        if (options->group) {
            gather(options->group, list);
        } else {
            assert(list->count < CLI_MAX_OPTIONS);
            list->at[list->count++] = *options;
        }
    }
}

void cli_list_options(const cli_usage *usage, cli_option_list *list) {
    *list = (cli_option_list){.seed = "0"};
    const cli_option common[CLI_COMMON_OPTIONS + 1] = {
        {"seed", "N", "the seed of every random choice (0)", .text = &list->seed},
        {"threads", "N", "threads to use; results do not depend on it (every core)",
         .integer = &list->threads, .low = 1, .high = BK_MAX_THREADS},
        {"json", NULL, "print one JSON object", .flag = &list->json},
        {"help", NULL, "print this help", 'h', .flag = &list->help},
    };
    gather(usage->options, list);
    gather(common, list);
}
