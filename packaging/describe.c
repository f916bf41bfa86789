// describe manual|completion: prints the man page or the shell completion.
// It is the command, linked with this file in place of cli/options.c. Each command runs as far as
// handing over its option table, so neither text can fall behind the command.
#include "describe.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

static const describer *writer;
static jmp_buf described;

cli_call cli_parse(int argc, char **argv, const cli_usage *usage) {
    (void)argc, (void)argv;
    cli_option_list options;
    cli_list_options(usage, &options);
    writer->command(usage, &options);
    longjmp(described, 1);
}

void cli_misuse(const cli_call *call, const char *format, ...) {
    cli_note("bricks %s did not hand over its options: %s", call->usage->name, format);
    exit(CLI_FAILED);
}

static void describe(const cli_command *command) {
    if (setjmp(described) == 0) {
        command->run(1, (char *[]){(char *)command->name, NULL});
    }
}

int cli_dispatch(int argc, char **argv, const char *prefix, const cli_command *commands) {
    bool outermost = !writer;
    if (outermost) {
        bool manual = argc > 1 && strcmp(argv[1], "manual") == 0;
        writer = manual ? &describe_manual : &describe_completion;
        fputs(writer->opening, stdout);
    }
    writer->group(prefix, commands);
    for (; commands->name; commands++) {
        describe(commands);
    }
    fputs(outermost ? writer->closing : "", stdout);
    return fflush(stdout) == 0 ? CLI_DONE : CLI_FAILED;
}
