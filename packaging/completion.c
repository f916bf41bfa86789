// Completion for bash.
#include "describe.h"

#include <string.h>

static void print_group(const char *prefix, const cli_command *commands) {
    printf("    '%s') echo", prefix);
    for (; commands->name; commands++) {
        printf(" %s", commands->name);
    }
    puts(" ;;");
}

// What may follow an option that takes a value: its choices, or else a file name.
static void print_values(const cli_usage *usage, const cli_option *option) {
    printf("    'bricks %s --%s'", usage->name, option->name);
    if (option->letter) {
        printf(" | 'bricks %s -%c'", usage->name, option->letter);
    }
    printf(") echo");
    for (int i = 0; option->choices && option->choices[i]; i++) {
        printf(" '%s'", option->choices[i]);
    }
    puts(" ;;");
}

static void print_command(const cli_usage *usage, const cli_option_list *options) {
    printf("    'bricks %s -') echo", usage->name);
    for (int i = 0; i < options->count; i++) {
        printf(" --%s", options->at[i].name);
    }
    printf(" ;;\n    'bricks %s') ;;\n", usage->name);
    for (int i = 0; i < options->count; i++) {
        if (!options->at[i].flag) {
            print_values(usage, &options->at[i]);
        }
    }
}

const describer describe_completion = {
    "# shellcheck shell=bash\n"
    "# The words that may follow a command, or one of its options. Fails for anything else.\n"
    "_bricks_after() {\n"
    "    case $1 in\n",

    "    *) return 1 ;;\n"
    "    esac\n"
    "}\n"
    "\n"
    "_bricks() {\n"
    "    local command=bricks at=1 offers\n"
    "    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}\n"
    "    while ((at < COMP_CWORD)) && [[ ${COMP_WORDS[at]} != -* ]] &&\n"
    "        _bricks_after \"$command ${COMP_WORDS[at]}\" >/dev/null; do\n"
    "        command+=\" ${COMP_WORDS[at]}\"\n"
    "        at=$((at + 1))\n"
    "    done\n"
    "    if [[ $word == -* ]]; then\n"
    "        offers=$(_bricks_after \"$command -\" || echo --help --version)\n"
    "    elif [[ $before == -?* ]]; then\n"
    "        offers=$(_bricks_after \"$command $before\")\n"
    "    else\n"
    "        offers=$(_bricks_after \"$command\")\n"
    "    fi\n"
    "    # shellcheck disable=SC2207 # no offer has a space in it\n"
    "    COMPREPLY=($(compgen -W \"$offers\" -- \"$word\"))\n"
    "}\n"
    "\n"
    "complete -o default -F _bricks bricks\n",
    print_group,
    print_command,
};
