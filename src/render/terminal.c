// A scene as text: half-block characters in colour, or else letters.
#include "base/numbers.h"
#include "os/fail.h"
#include "os/text.h"
#include "render/letters.h"
#include "render/view.h"
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { PIPE_COLUMNS = 100, PIPE_ROWS = 200, MOST_COLUMNS = 1000, LARGEST_BRICK = 4 };
enum { FOREGROUND = 38, BACKGROUND = 48, UNSET = 1 << 24 };

static const char *setting(const char *name) {
    const char *value = getenv(name);
    return value ? value : "";
}

bk_terminal bk_terminal_of(FILE *stream) {
    if (!isatty(fileno(stream)) || strcmp(setting("TERM"), "dumb") == 0) {
        return (bk_terminal){PIPE_COLUMNS, 0, BK_COLOURS_NONE};
    }
    struct winsize window = {0};
    ioctl(fileno(stream), TIOCGWINSZ, &window);
    bool full =
        !strcmp(setting("COLORTERM"), "truecolor") || !strcmp(setting("COLORTERM"), "24bit");
    bk_colours colours = full ? BK_COLOURS_TRUE : BK_COLOURS_256;
    return (bk_terminal){window.ws_col ? window.ws_col : 80, window.ws_row ? window.ws_row : 24,
                         *setting("NO_COLOR") ? BK_COLOURS_NONE : colours};
}

// The nearest in xterm's cube of 6 x 6 x 6 colours.
static int cube_index(uint32_t colour) {
    int index = 0;
    for (int part = 0; part < 3; part++) {
        int value = bk_colour_part(colour, part);
        index = 6 * index + (value < 48 ? 0 : bk_max((value - 35) / 40, 1));
    }
    return 16 + index;
}

typedef struct {
    FILE *stream;
    bk_colours colours;
    uint32_t front, back; // the colours in force
} pen;

static void set_colour(const pen *out, int ground, uint32_t colour, uint32_t *in_force) {
    if (colour == *in_force) {
        return;
    }
    *in_force = colour;
    if (colour == UNSET) {
        fprintf(out->stream, "\033[%dm", ground + 1);
    } else if (out->colours == BK_COLOURS_256) {
        fprintf(out->stream, "\033[%d;5;%dm", ground, cube_index(colour));
    } else {
        fprintf(out->stream, "\033[%d;2;%d;%d;%dm", ground, bk_colour_part(colour, 0),
                bk_colour_part(colour, 1), bk_colour_part(colour, 2));
    }
}

static void put(pen *out, uint32_t front, uint32_t back, const char *text) {
    set_colour(out, FOREGROUND, front, &out->front);
    set_colour(out, BACKGROUND, back, &out->back);
    fputs(text, out->stream);
}

// A terminal may be white, so the brightest faces are dimmed a little.
static uint32_t dimmed(uint32_t colour) {
    return bk_colour_mix(colour, 0, 16);
}

static uint32_t colour_at(const bk_view *view, int x, int y) {
    if (y >= view->height || view->pixels[y * view->width + x].seen == BK_NO_BRICK) {
        return UNSET;
    }
    return dimmed(bk_view_pixel(view, x, y));
}

static bk_status write_blocks(const bk_scene *scene, int columns, int rows, pen *out,
                              bk_error *error) {
    bk_view view;
    BK_TRY(bk_view_create(scene->shape, (bk_view_options){columns, 2 * rows, LARGEST_BRICK, true},
                          &view, error));
    bk_view_paint(&view, scene);
    for (int y = 0; y < view.height; y += 2) {
        for (int x = 0; x < view.width; x++) {
            uint32_t upper = colour_at(&view, x, y);
            uint32_t lower = colour_at(&view, x, y + 1);
            if (upper == lower) {
                put(out, out->front, upper, " ");
            } else if (upper == UNSET) {
                put(out, lower, UNSET, "▄");
            } else {
                put(out, upper, lower, "▀");
            }
        }
        put(out, UNSET, UNSET, "\n");
    }
    bk_view_free(&view);
    return BK_OK;
}

// Cuts at a character. Counting bytes never overruns, since no character is wider than it is long.
static void write_clipped(const char *text, int columns, FILE *stream) {
    char line[MOST_COLUMNS + 2];
    snprintf(line, sizeof line, "%s", text);
    bk_text_make_printable(line);
    int length = (int)strnlen(line, (size_t)bk_max(columns, 0));
    while (length > 0 && (line[length] & 0xc0) == 0x80) {
        length--;
    }
    fwrite(line, 1, (size_t)length, stream);
}

// At most `rows` lines.
static void write_legend(const bk_scene *scene, int columns, int rows, pen *out) {
    bk_legend legend = bk_legend_of_scene(scene);
    int lines = legend.count > 0;
    for (int i = 0, used = 0; i < legend.count; i++) {
        int guess = legend.guesses[i];
        const char *name = bk_palette_name(scene->palette, guess);
        int width = 3 + (int)strlen(name);
        bool wraps = used > 0 && used + 2 + width > columns;
        if (wraps && lines == rows) {
            break;
        }
        fputs(wraps ? "\n" : used ? "  " : "", out->stream);
        used = (used && !wraps ? used + 2 : 0) + width;
        lines += wraps;
        char letter = bk_palette_letter(scene->palette, guess);
        if (out->colours) {
            put(out, dimmed(bk_palette_colour(scene->palette, guess)), UNSET, "██");
        }
        put(out, UNSET, UNSET, out->colours ? " " : (char[]){letter, letter, ' ', 0});
        write_clipped(name, columns - 3, out->stream);
    }
    fputs(lines ? "\n" : "", out->stream);
}

static bk_status write_scene(const bk_scene *scene, bk_terminal terminal, FILE *stream,
                             bk_error *error) {
    pen out = {stream, terminal.colours, UNSET, UNSET};
    int columns = bk_clamp(terminal.columns, 4, MOST_COLUMNS);
    int rows = terminal.rows > 0 ? bk_min(terminal.rows, PIPE_ROWS) : PIPE_ROWS;
    if (scene->caption) {
        write_clipped(scene->caption, columns, stream);
        fputc('\n', stream);
        rows--;
    }
    // The legend's room does not depend on the guesses, so that a live picture keeps its size.
    int legend_rows = scene->palette ? bk_min(rows / 4, rows > 40 ? 4 : 2) : 0;
    rows -= legend_rows;
    if (rows > 0) {
        BK_TRY(out.colours ? write_blocks(scene, columns, rows, &out, error)
                           : bk_letters_write(scene, columns, rows, stream, error));
    }
    if (legend_rows > 0) {
        write_legend(scene, columns, legend_rows, &out);
    }
    return BK_OK;
}

bk_status bk_render_text(const bk_scene *scene, bk_terminal terminal, char **text,
                         bk_error *error) {
    BK_TRY(bk_scene_check(scene, error));
    size_t size;
    FILE *stream = open_memstream(text, &size);
    if (!stream) {
        return BK_FAIL_MEMORY(error);
    }
    bk_status status = write_scene(scene, terminal, stream, error);
    if (fclose(stream) != 0 && status == BK_OK) {
        status = BK_FAIL_MEMORY(error);
    }
    if (status != BK_OK) {
        free(*text);
        *text = NULL;
    }
    return status;
}
