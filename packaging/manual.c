// The man page.
#include "describe.h"

#include <bricks/version.h>
#include <string.h>

// Prints text so that roff reads none of it as a request, and ends the line.
static void print_line(const char *text) {
    for (const char *at = text; *at; at++) {
        if ((at == text || at[-1] == '\n') && strchr(".'\n", *at)) {
            fputs(*at == '\n' ? ".sp" : "\\&", stdout);
        }
        if (*at == '-' || *at == '\\') {
            fputs(*at == '-' ? "\\-" : "\\e", stdout);
        } else {
            putchar(*at);
        }
    }
    putchar('\n');
}

static void print_options(const cli_option *options, int count) {
    for (const cli_option *option = options; option < options + count; option++) {
        char letter[] = {'-', option->letter, ',', ' ', 0};
        char label[128];
        snprintf(label, sizeof label, "%s--%s%s%s", option->letter ? letter : "", option->name,
                 option->value ? " " : "", option->value ? option->value : "");
        fputs(".TP\n.B ", stdout);
        print_line(label);
        print_line(option->help);
    }
}

static void print_group(const char *prefix, const cli_command *commands) {
    if (strchr(prefix, ' ')) {
        printf(".SS %s COMMAND\n", prefix);
    } else {
        cli_option_list common;
        cli_list_options(&(cli_usage){0}, &common);
        print_options(common.at, common.count);
        puts(".SH COMMANDS");
    }
    for (; commands->name; commands++) {
        printf(".TP 14\n.B %s\n", commands->name);
        print_line(commands->about);
    }
}

static void print_command(const cli_usage *usage, const cli_option_list *options) {
    printf(".SS bricks %s%s%s\n", usage->name, *usage->arguments ? " " : "", usage->arguments);
    print_line(usage->about);
    print_options(options->at, options->count - CLI_COMMON_OPTIONS);
    puts(".PP\nExample:\n.RS\n.EX");
    print_line(usage->example);
    puts(".EE\n.RE");
}

const describer describe_manual = {
    ".TH BRICKS 1 \"\" \"Bricks " BK_VERSION "\"\n"
    ".SH NAME\n"
    "bricks \\- train, run and check the rules of smart cellular bricks\n"
    ".SH SYNOPSIS\n"
    ".B bricks\n"
    ".IR COMMAND \" [\" ARGUMENTS \"] [\" OPTIONS ]\n"
    ".br\n"
    ".B bricks \\-\\-version\n"
    ".SH DESCRIPTION\n"
    "Identical cubes, each talking only to its six neighbours, run one neural cellular automaton.\n"
    "They agree on which shape they form, find damage and guide its repair.\n"
    ".PP\n"
    "SHAPE is a voxel file, a mesh or typed layers.\n"
    "DATA is an .npz, an .npy stack with \\-\\-labels, a folder with one subfolder for each "
    "class,\n"
    "or one SHAPE with \\-\\-class.\n"
    "Without a MODEL, a command uses a built-in one.\n"
    "Defaults stand in brackets.\n"
    ".SH OPTIONS\n"
    "Every command takes these.\n",

    ".SH ENVIRONMENT\n"
    ".TP\n.B BRICKS_KERNELS\n"
    "avx2 or portable picks slower kernels than the processor's best.\n"
    ".TP\n.B NO_COLOR\n"
    "Pictures in the terminal use letters in place of colours.\n"
    ".SH EXIT STATUS\n"
    "0 when done, 1 for bad input or a failed check, and 2 for wrong usage.\n"
    ".SH SEE ALSO\n"
    "The manual, in share/doc/bricks under the installation's prefix.\n",
    print_group,
    print_command,
};
