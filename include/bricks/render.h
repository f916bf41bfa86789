// Pictures of shapes and of what their bricks guess, as PNG, as GIF and as text for a terminal.
#ifndef BRICKS_RENDER_H
#define BRICKS_RENDER_H

#include <bricks/repair.h>
#include <bricks/trace.h>
#include <stdio.h>

// A colour and a letter for each class. The paper's seven names get the paper's colours, and any
// other name a colour that is not yet taken.
typedef struct bk_palette bk_palette;

// The names are copied.
bk_status bk_palette_create(const char *const *names, int count, bk_palette **palette,
                            bk_error *error);
bk_status bk_palette_for_model(const bk_model *model, bk_palette **palette, bk_error *error);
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

enum { BK_CAPTION_ROOM = 256 };

// A moment of a run. `caption` receives a line such as "step 12: table, 70% of 197 bricks".
bk_scene bk_scene_of_moment(const bk_moment *now, const bk_palette *palette,
                            char caption[BK_CAPTION_ROOM]);

enum { BK_MIN_PICTURE_WIDTH = 120, BK_MAX_PICTURE_WIDTH = 8192 };

bk_status bk_render_png(const bk_scene *scene, const char *path, bk_error *error);
// The width is in pixels, or 0 for the usual 1200.
bk_status bk_render_png_at(const bk_scene *scene, int width, const char *path, bk_error *error);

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

// An animated GIF of one shape.
typedef struct bk_film bk_film;

enum { BK_MAX_FRAMES = 1000 };

// The width is in pixels, or 0 for 640. The shape and the palette must outlive the film.
bk_status bk_film_create(const bk_shape *shape, const bk_palette *palette, int width,
                         bk_film **film, bk_error *error);
void bk_film_free(bk_film *film);
// Copies one guess for each brick, and the caption, which may be NULL.
bk_status bk_film_add(bk_film *film, const int16_t *guesses, const char *caption, bk_error *error);
// The film lingers on frames that change a guess, holds the last one, and loops.
bk_status bk_film_save(const bk_film *film, const char *path, bk_error *error);

// A PNG from two opposite sides, in which each damaged face shows as found or missed, and each
// false alarm too. The caption may be NULL, and the width 0.
bk_status bk_render_damage(const bk_shape *target, const bk_repair_view *now, const char *caption,
                           int width, const char *path, bk_error *error);
// A film of how a repair grew if the path ends in .gif, and else a PNG of where it stands.
bk_status bk_render_growth(const bk_shape *target, const bk_repair_view *end, int width,
                           const char *path, bk_error *error);

// Heat maps of a run: a row for the guesses and for each hidden channel, and a column for each of
// a few steps, ever further apart.
typedef struct bk_heat bk_heat;

enum { BK_MAX_HEAT_ROWS = 32 };

// For a run of `steps`. The model, the shape and the palette must outlive it.
bk_status bk_heat_create(const bk_model *model, const bk_shape *shape, const bk_palette *palette,
                         int steps, bk_heat **heat, bk_error *error);
void bk_heat_free(bk_heat *heat);
// Call it after every step. It keeps those that have a column.
bk_status bk_heat_add(bk_heat *heat, const bk_moment *now, bk_error *error);
// A PNG of the `count` channels listed, from 1 to the model's `hidden`. With NULL, it shows the
// `count` that vary most across the shape, or all if there are fewer.
bk_status bk_heat_save(const bk_heat *heat, const int *channels, int count, const char *path,
                       bk_error *error);

#endif
