// Option tables, read with getopt_long, and the help that they give.
#include "option_list.h"

#include <bricks/version.h>
#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CODE = 256 };

void cli_misuse(const cli_call *call, const char *format, ...) {
    char cause[512];
    va_list values;
    va_start(values, format);
    vsnprintf(cause, sizeof cause, format, values);
    va_end(values);
    cli_note("bricks %s: %s", call->usage->name, cause);
    cli_note("Try 'bricks %s --help'.", call->usage->name);
    exit(CLI_USAGE);
}

static void print_help(const cli_usage *usage, const cli_option_list *list) {
    printf("Usage: bricks %s %s%s[options]\n\n%s\n\nOptions:\n", usage->name, usage->arguments,
           *usage->arguments ? " " : "", usage->about);
    for (int i = 0; i < list->count; i++) {
        const cli_option *option = &list->at[i];
        char letter[] = {'-', option->letter, ',', ' ', 0};
        char label[64];
        snprintf(label, sizeof label, "%s--%s %s", option->letter ? letter : "", option->name,
                 option->value ? option->value : "");
        printf("  %-22s %s\n", label, option->help);
    }
    printf("\nExample:\n  %s\n", usage->example);
}

static int read_choice(const cli_call *call, const cli_option *option, const char *text) {
    char all[256] = "";
    for (int i = 0; option->choices[i]; i++) {
        if (strcasecmp(text, option->choices[i]) == 0) {
            return i;
        }
        size_t used = strlen(all);
        snprintf(all + used, sizeof all - used, "%s%s", i ? ", " : "", option->choices[i]);
    }
    cli_misuse(call, "--%s takes one of %s, not '%s'", option->name, all, text);
}

static double read_number(const cli_call *call, const cli_option *option, const char *text) {
    char *end;
    double value = strtod(text, &end);
    if (end == text || *end || !(value >= option->low && value <= option->high) ||
        (option->integer && value != floor(value))) {
        cli_misuse(call, "--%s takes a %snumber from %.10g to %.10g, not '%s'", option->name,
                   option->integer ? "whole " : "", option->low, option->high, text);
    }
    return value;
}

static void store(const cli_call *call, const cli_option *option, const char *text) {
    if (option->flag) {
        *option->flag = true;
    } else if (option->count && *option->count >= option->high) {
        cli_misuse(call, "--%s may be given at most %.0f times", option->name, option->high);
    } else if (option->count) {
        option->text[(*option->count)++] = text;
    } else if (option->text) {
        *option->text = text;
    } else if (option->choices) {
        *option->integer = read_choice(call, option, text);
    } else if (option->integer) {
        *option->integer = (int)read_number(call, option, text);
    } else {
        *option->real = read_number(call, option, text);
    }
}

static uint64_t read_seed(const cli_call *call, const char *text) {
    char *end;
    errno = 0;
    uint64_t seed = strtoull(text, &end, 10);
    if (*text < '0' || *text > '9' || *end || errno) {
        cli_misuse(call, "--seed takes a whole number from 0 to 2^64 - 1, not '%s'", text);
    }
    return seed;
}

static void read_options(int argc, char **argv, const cli_call *call, const cli_option_list *list,
                         bool *given) {
    struct option table[CLI_MAX_OPTIONS + 1] = {0};
    char letters[2 * CLI_MAX_OPTIONS + 2] = ":";
    for (int i = 0, used = 1; i < list->count; i++) {
        const cli_option *option = &list->at[i];
        table[i] = (struct option){option->name, option->flag ? no_argument : required_argument,
                                   NULL, option->letter ? option->letter : FIRST_CODE + i};
        if (option->letter) {
            letters[used++] = option->letter;
        }
        if (option->letter && !option->flag) {
            letters[used++] = ':';
        }
    }
    for (int code; (code = getopt_long(argc, argv, letters, table, NULL)) != -1;) {
        int i = 0;
        while (i < list->count && table[i].val != code) {
            i++;
        }
        if (i == list->count) {
            cli_misuse(call, code == ':' ? "%s needs a value" : "there is no option %s",
                       argv[optind - 1]);
        }
        store(call, &list->at[i], optarg);
        given[i] = true;
    }
}

cli_call cli_parse(int argc, char **argv, const cli_usage *usage) {
    cli_call call = {.usage = usage};
    cli_option_list list;
    bool given[CLI_MAX_OPTIONS] = {0};
    cli_list_options(usage, &list);
    read_options(argc, argv, &call, &list, given);
    if (list.help) {
        print_help(usage, &list);
        exit(CLI_DONE);
    }
    call.seed = read_seed(&call, list.seed);
    call.threads = list.threads;
    call.json = list.json;
    call.arguments = argv + optind;
    call.count = argc - optind;
    if (call.count < usage->least) {
        cli_misuse(&call, "expected %s", usage->arguments);
    }
    if (call.count > usage->most) {
        cli_misuse(&call, "did not expect the argument '%s'", call.arguments[usage->most]);
    }
    for (int i = 0; i < list.count; i++) {
        if (list.at[i].required && !given[i]) {
            cli_misuse(&call, "--%s %s is needed", list.at[i].name, list.at[i].value);
        }
    }
    return call;
}

int cli_dispatch(int argc, char **argv, const char *prefix, const cli_command *commands) {
    const char *word = argc > 1 ? argv[1] : "";
    for (const cli_command *command = commands; command->name; command++) {
        if (strcmp(word, command->name) == 0) {
            return command->run(argc - 1, argv + 1);
        }
    }
    if (strcmp(word, "--version") == 0) {
        puts("bricks " BK_VERSION);
        return CLI_DONE;
    }
    bool help = !strcmp(word, "--help") || !strcmp(word, "-h") || !strcmp(word, "help");
    if (*word && !help) {
        cli_note("%s: there is no command '%s'", prefix, word);
    }
    FILE *stream = help ? stdout : stderr;
    fprintf(stream, "Usage: %s COMMAND [options]\n\nCommands:\n", prefix);
    for (const cli_command *command = commands; command->name; command++) {
        fprintf(stream, "  %-12s %s\n", command->name, command->about);
    }
    fprintf(stream, "\nExample:\n  %s %s --help\n", prefix, commands->name);
    return help ? CLI_DONE : CLI_USAGE;
}
