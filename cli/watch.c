#include "watch.h"

#include "base/numbers.h"
#include "cli.h"
#include "os/clock.h"
#include "os/fail.h"
#include <stdlib.h>
#include <string.h>

enum { PIPE_ROWS = 22, SPARE_ROWS = 2 };

static const double frame_seconds = 0.1;
static const double quiet_seconds = 2; // a shorter run needs no progress line

typedef struct {
    const cli_watch *watch;
    bool live;
    double started;
    int lines;      // of the picture on the screen
    int shown_step; // the last one drawn or told
    double shown_at;
    double cost; // of drawing it
} screen;

// Overwrites in place, since clearing first would flicker.
static void replace_picture(screen *out, const char *text) {
    if (out->lines > 0) {
        printf("\033[%dA\r", out->lines);
    }
    out->lines = 0;
    for (const char *end; (end = strchr(text, '\n')); text = end + 1, out->lines++) {
        printf("%.*s\033[K\n", (int)(end - text), text);
    }
    fputs("\033[J", stdout);
}

static bk_status draw(screen *out, const bk_moment *now, bk_error *error) {
    double start = bk_clock_seconds();
    // Asked each time, since the window can be resized. A picture that scrolled, or a line that
    // wrapped, could not be redrawn.
    bk_terminal terminal = bk_terminal_of(stdout);
    terminal.rows = out->live ? bk_max(terminal.rows - SPARE_ROWS, 1) : PIPE_ROWS;
    terminal.columns--;
    char caption[BK_CAPTION_ROOM], *text;
    bk_scene scene = bk_scene_of_moment(now, out->watch->palette, caption);
    BK_TRY(bk_render_text(&scene, terminal, &text, error));
    if (out->live) {
        replace_picture(out, text);
    } else {
        fputs(text, stdout);
    }
    fflush(stdout);
    free(text);
    out->shown_step = now->step;
    out->shown_at = bk_clock_seconds();
    out->cost = out->shown_at - start;
    return BK_OK;
}

// A run is slowed for the eye only while guesses change, and drawing never takes much of its time.
static bk_status play(screen *out, const bk_moment *now, bk_error *error) {
    double wait = out->shown_at + frame_seconds - bk_clock_seconds();
    bool news = now->settled_step > out->shown_step;
    if (news && wait > 0 && bk_trace_is_frame(now->step, out->watch->steps)) {
        nanosleep(&(struct timespec){0, (long)(1e9 * wait)}, NULL);
        return draw(out, now, error);
    }
    return wait < -10 * out->cost ? draw(out, now, error) : BK_OK;
}

// A line at steps 1, 2, 4 and so on, for as long as there is news.
static void tell(screen *out, const bk_moment *now) {
    if ((now->step & (now->step - 1)) == 0 && now->settled_step > out->shown_step) {
        char caption[BK_CAPTION_ROOM];
        puts(bk_scene_of_moment(now, out->watch->palette, caption).caption);
        out->shown_step = now->step;
    }
}

static bk_status show(screen *out, const bk_moment *now, bk_error *error) {
    const cli_watch *watch = out->watch;
    bool last = now->step >= watch->steps;
    if (out->live) {
        return last ? draw(out, now, error) : play(out, now, error);
    }
    if (bk_clock_seconds() - out->started > quiet_seconds) {
        cli_progress("step %d of %d", now->step, watch->steps);
    }
    if (last) {
        cli_progress_end();
        return watch->palette ? draw(out, now, error) : BK_OK;
    }
    if (watch->palette) {
        tell(out, now);
    }
    return BK_OK;
}

bk_status cli_watch_run(const cli_watch *watch, bk_trace *trace, bk_error *error) {
    screen out = {watch, watch->palette && bk_terminal_of(stdout).rows > 0, bk_clock_seconds()};
    for (;; bk_trace_step(trace, 1)) {
        bk_moment now = bk_trace_now(trace);
        if (watch->each_step) {
            BK_TRY(watch->each_step(watch->context, &now, error));
        }
        BK_TRY(show(&out, &now, error));
        if (now.step >= watch->steps) {
            return BK_OK;
        }
    }
}
