// Pictures of shapes and of what their bricks guess, as PNG files and as text for a terminal.
#ifndef BRICKS_RENDER_H
#define BRICKS_RENDER_H

#include <bricks/run.h>
#include <stdio.h>

// A colour and a letter for each class. The paper's seven names get the paper's colours, and any
// other name a colour that is not yet taken.
typedef struct bk_palette bk_palette;

// The names are copied.
bk_status bk_palette_create(const char *const *names, int count, bk_palette **palette,
                            bk_error *error);
void bk_palette_free(bk_palette *palette);
// 0xRRGGBB, for a label, BK_GUESS_NONE or BK_GUESS_SILENT.
uint32_t bk_palette_colour(const bk_palette *palette, int guess);

// What to draw. `(bk_scene){shape}` is a bare shape, in one colour and without a legend.
typedef struct {
    const bk_shape *shape;
    const bk_palette *palette;
    const int16_t *guesses; // one for each brick; NULL gives every brick `label`
    int label;
    const char *caption; // one line, or NULL
} bk_scene;

bk_status bk_render_png(const bk_scene *scene, const char *path, bk_error *error);

typedef enum { BK_COLOURS_NONE, BK_COLOURS_256, BK_COLOURS_TRUE } bk_colours;

typedef struct {
    int columns;
    int rows; // 0 for a pipe or a file, where there is no limit
    bk_colours colours;
} bk_terminal;

// What a stream can show, going by its window, NO_COLOR, TERM and COLORTERM.
bk_terminal bk_terminal_of(FILE *stream);

// Lines that fit the terminal, each ending in a newline. The caller frees them.
bk_status bk_render_text(const bk_scene *scene, bk_terminal terminal, char **text, bk_error *error);

// A contact sheet as a PNG, grouped by class. A large set is sampled evenly, to about 700 shapes.
bk_status bk_render_sheet(const bk_dataset *data, const char *path, bk_error *error);

#endif
