// Results on standard output; notes, progress and errors on standard error.
#include "cli.h"

#include "os/clock.h"
#include "os/text.h"
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static struct {
    char line[256];
    double shown_at;
    bool held_back;
    bool on_screen; // the cursor is at the end of the line
} progress;

static void show_progress(void) {
    if (isatty(STDERR_FILENO)) {
        // A line that wrapped could not be redrawn.
        struct winsize window = {0};
        ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
        fprintf(stderr, "\r%.*s\033[K", window.ws_col ? window.ws_col - 1 : 79, progress.line);
        progress.on_screen = true;
    } else {
        fprintf(stderr, "%s\n", progress.line);
    }
    progress.held_back = false;
    progress.shown_at = bk_clock_seconds();
}

void cli_progress(const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(progress.line, sizeof progress.line, format, values);
    va_end(values);
    bk_text_make_printable(progress.line);
    progress.held_back = true;
    if (bk_clock_seconds() - progress.shown_at > (isatty(STDERR_FILENO) ? 0.1 : 5)) {
        show_progress();
    }
}

void cli_progress_end(void) {
    if (progress.held_back) {
        show_progress();
    }
    if (progress.on_screen) {
        fputc('\n', stderr);
        progress.on_screen = false;
    }
}

void cli_note(const char *format, ...) {
    char line[2048];
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    bk_text_make_printable(line);
    fprintf(stderr, "%s%s\n", progress.on_screen ? "\r\033[K" : "", line);
    progress.on_screen = false;
}

void cli_print_json(json_t *object) {
    json_dumpf(object, stdout, JSON_REAL_PRECISION(10));
    putchar('\n');
    json_decref(object);
}

json_t *cli_json_text(const char *text) {
    char *copy = strdup(text);
    if (!copy) {
        return NULL;
    }
    bk_text_make_printable(copy);
    json_t *string = json_string(copy);
    free(copy);
    return string;
}

int cli_finish(const cli_call *call, bk_status status, const bk_error *error) {
    cli_progress_end();
    if (status != BK_OK) {
        cli_note("bricks %s: %s", call->usage->name, error->message);
        if (call->json) {
            cli_print_json(json_pack("{ss}", "error", error->message));
        }
        return CLI_FAILED;
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        cli_note("bricks %s: cannot write to standard output", call->usage->name);
        return CLI_FAILED;
    }
    return CLI_DONE;
}
