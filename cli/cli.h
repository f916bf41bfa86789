// What every command shares: options, help, exit codes and output.
#ifndef BK_CLI_CLI_H
#define BK_CLI_CLI_H

#include <bricks/error.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

enum { CLI_DONE = 0, CLI_FAILED = 1, CLI_USAGE = 2 };

// One option. Exactly one target is set; it holds the default. A list ends with {0}.
typedef struct cli_option {
    const char *name;
    const char *value; // the value's name in the help, such as "N"
    const char *help;
    char letter;
    bool required;
    bool *flag;
    const char **text;
    int *integer;
    int *count; // beside `text`, for an option that may be repeated: `text` has room for `high`
    double *real;
    double low, high;               // the range of `integer` or `real`
    const char *const *choices;     // ends with NULL; `integer` receives the position
    const struct cli_option *group; // another list, spliced in here
} cli_option;

typedef struct {
    const char *name;      // "shape convert"
    const char *arguments; // "IN OUT"
    int least, most;       // how many arguments
    const char *about;
    const char *example;
    const cli_option *options;
} cli_usage;

// The arguments, and the options that every command has.
typedef struct {
    const cli_usage *usage;
    char **arguments;
    int count;
    bool json;
    uint64_t seed;
    int threads; // 0 for every core
} cli_call;

// argv[0] is the command's last word. Exits after --help, and on wrong usage.
cli_call cli_parse(int argc, char **argv, const cli_usage *usage);

// For wrong usage that the table cannot express.
_Noreturn __attribute__((format(printf, 2, 3))) void cli_misuse(const cli_call *call,
                                                                const char *format, ...);

// A command, or a group of them. A list ends with {0}.
typedef struct {
    const char *name;
    const char *about;
    int (*run)(int argc, char **argv);
} cli_command;

// Runs the command that argv[1] names. `prefix` is "bricks" or "bricks shape".
int cli_dispatch(int argc, char **argv, const char *prefix, const cli_command *commands);

// The exit code for a status. A failure goes to standard error and, with --json, into an object
// with the one field `error`.
int cli_finish(const cli_call *call, bk_status status, const bk_error *error);

// Prints the command's one JSON object, and releases it.
void cli_print_json(json_t *object);
// A JSON string from text that may not be UTF-8, such as a path.
json_t *cli_json_text(const char *text);

// A line for the user on standard error.
__attribute__((format(printf, 1, 2))) void cli_note(const char *format, ...);
// A status line on standard error: redrawn in place on a terminal, and otherwise printed every few
// seconds. One thread at a time.
__attribute__((format(printf, 1, 2))) void cli_progress(const char *format, ...);
// Prints the last status line if it was held back, and leaves it standing.
void cli_progress_end(void);

#endif
