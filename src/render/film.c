// Frames are kept as the guesses of the bricks in sight, since the legend and the GIF's colours
// depend on the whole run.
#include "base/numbers.h"
#include "os/fail.h"
#include "os/file.h"
#include "render/still.h"
#include "render/swatches.h"
#include <cgif.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_WIDTH = 640 };
// In hundredths of a second. Browsers slow down anything under 2.
enum { FIRST_DELAY = 50, CHANGE_DELAY = 16, IDLE_DELAY = 3, LAST_DELAY = 200 };

typedef struct {
    char caption[BK_CAPTION_ROOM];
    int16_t guesses[];
} frame;

struct bk_film {
    bk_scene scene;
    bk_still still;
    int64_t tally[BK_GUESS_KINDS];
    int count;
    frame *frames[BK_MAX_FRAMES];
};

bk_status bk_film_create(const bk_shape *shape, const bk_palette *palette, int width,
                         bk_film **film, bk_error *error) {
    if (!palette) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "a film needs a palette");
    }
    bk_film *made = calloc(1, sizeof *made);
    if (!made) {
        return BK_FAIL_MEMORY(error);
    }
    made->scene = (bk_scene){shape, palette, .caption = ""};
    bk_status status =
        bk_still_create(&made->scene, width ? width : USUAL_WIDTH, &made->still, error);
    if (status != BK_OK) {
        free(made);
        return status;
    }
    *film = made;
    return BK_OK;
}

void bk_film_free(bk_film *film) {
    if (film) {
        for (int i = 0; i < film->count; i++) {
            free(film->frames[i]);
        }
        bk_view_free(&film->still.view);
        free(film);
    }
}

bk_status bk_film_add(bk_film *film, const int16_t *guesses, const char *caption, bk_error *error) {
    if (film->count == BK_MAX_FRAMES) {
        return BK_FAIL(error, BK_ERROR_LIMIT, "a film has at most %d frames", BK_MAX_FRAMES);
    }
    bk_scene scene = {film->scene.shape, film->scene.palette, guesses};
    BK_TRY(bk_scene_check(&scene, error));
    const bk_view *view = &film->still.view;
    frame *made = malloc(sizeof *made + (size_t)view->count * sizeof *guesses);
    if (!made) {
        return BK_FAIL_MEMORY(error);
    }
    snprintf(made->caption, sizeof made->caption, "%s", caption ? caption : "");
    for (int i = 0; i < view->count; i++) {
        made->guesses[i] = guesses[view->bricks[i]];
    }
    bk_scene_tally(&scene, film->tally);
    film->frames[film->count++] = made;
    return BK_OK;
}

// A pixel whose colour follows a brick's guess.
typedef struct {
    int32_t at, seen;
    int shade;
} live_pixel;

typedef struct {
    const bk_film *film;
    cairo_t *canvas;
    int width, height;
    bk_swatches swatches;
    uint8_t *image;
    live_pixel *live;
    int live_count;
} projector;

// Captions are drawn for every frame, and are only ink on white, so they skip the search.
static void copy_rows(const projector *show, int top, int bottom, bool only_greys) {
    enum { INK_RANGE = 255 - (BK_INK & 0xff) };
    memset(show->image + top * show->width, 0, (size_t)(bottom - top) * (size_t)show->width);
    for (int y = top; y < bottom; y++) {
        const uint32_t *row = bk_canvas_row(show->canvas, y);
        for (int x = 0; x < show->width; x++) {
            uint32_t colour = row[x] & BK_WHITE;
            if (colour != BK_WHITE) {
                show->image[y * show->width + x] =
                    only_greys
                        ? bk_swatch_of_ink((255 - bk_colour_part(colour, 1)) * 255 / INK_RANGE)
                        : bk_swatch_of_colour(&show->swatches, colour);
            }
        }
    }
}

static void draw_ground(projector *show) {
    const bk_still *still = &show->film->still;
    copy_rows(show, still->top + still->view.height, show->height, false);
    const bk_pixel *pixel = still->view.pixels;
    for (int y = 0; y < still->view.height; y++) {
        for (int x = 0; x < still->view.width; x++, pixel++) {
            int at = (still->top + y) * show->width + still->left + x;
            bool ground = pixel->seen == BK_NO_BRICK;
            int shade = ground ? -1 : bk_swatch_shade(&show->swatches, *pixel);
            if (shade < 0) {
                show->image[at] = bk_swatch_of_ink(ground ? pixel->ink : 255);
            } else {
                show->live[show->live_count++] = (live_pixel){at, pixel->seen, shade};
            }
        }
    }
}

static bool changes_a_guess(const bk_film *film, int index) {
    return index == 0 || memcmp(film->frames[index]->guesses, film->frames[index - 1]->guesses,
                                (size_t)film->still.view.count * sizeof(int16_t)) != 0;
}

// Returns how long the frame is shown.
static uint16_t draw_frame(const projector *show, int index) {
    const bk_film *film = show->film;
    const frame *own = film->frames[index];
    bk_still_caption(&film->still, show->canvas, own->caption);
    copy_rows(show, 0, film->still.top, true);
    bool changed = changes_a_guess(film, index);
    const uint8_t *block = show->swatches.block + BK_GUESS_OFFSET;
    const live_pixel *end = show->live + (changed ? show->live_count : 0);
    for (const live_pixel *pixel = show->live; pixel < end; pixel++) {
        show->image[pixel->at] = (uint8_t)(block[own->guesses[pixel->seen]] + pixel->shade);
    }
    if (index == 0 || index == film->count - 1) {
        return index ? LAST_DELAY : FIRST_DELAY;
    }
    return changed ? CHANGE_DELAY : IDLE_DELAY;
}

static int write_bytes(void *stream, const uint8_t *bytes, size_t size) {
    return (int)bk_canvas_write_file(stream, bytes, (unsigned)size);
}

static bk_status encode(const projector *show, FILE *stream, bk_error *error) {
    uint8_t table[3 * BK_MOST_SWATCHES];
    for (int i = 0; i < 3 * show->swatches.count; i++) {
        table[i] = (uint8_t)bk_colour_part(show->swatches.colours[i / 3], i % 3);
    }
    CGIF *gif = cgif_newgif(&(CGIF_Config){
        .pGlobalPalette = table,
        .numGlobalPaletteEntries = (uint16_t)show->swatches.count,
        .attrFlags = CGIF_ATTR_IS_ANIMATED,
        .width = (uint16_t)show->width,
        .height = (uint16_t)show->height,
        .pWriteFn = write_bytes,
        .pContext = stream,
    });
    bool good = gif != NULL;
    for (int i = 0; good && i < show->film->count; i++) {
        CGIF_FrameConfig next = {
            .pImageData = show->image,
            .genFlags = CGIF_FRAME_GEN_USE_TRANSPARENCY | CGIF_FRAME_GEN_USE_DIFF_WINDOW,
            .delay = draw_frame(show, i),
        };
        good = cgif_addframe(gif, &next) == CGIF_OK;
    }
    good = gif && cgif_close(gif) == CGIF_OK && good;
    return good ? bk_canvas_status(show->canvas, error) : BK_FAIL_MEMORY(error);
}

static bk_status project(const bk_film *film, cairo_t *canvas, FILE *stream, bk_error *error) {
    BK_TRY(bk_canvas_status(canvas, error));
    const bk_view *view = &film->still.view;
    projector show = {film, canvas, film->still.width,
                      cairo_image_surface_get_height(cairo_get_target(canvas))};
    bk_swatches_choose(film->scene.palette, film->tally, &show.swatches);
    show.image = calloc((size_t)show.width, (size_t)show.height);
    show.live = calloc((size_t)view->width * (size_t)view->height, sizeof *show.live);
    bk_status status = show.image && show.live ? BK_OK : BK_FAIL_MEMORY(error);
    if (status == BK_OK) {
        draw_ground(&show);
        status = encode(&show, stream, error);
    }
    free(show.image);
    free(show.live);
    return status;
}

bk_status bk_film_save(const bk_film *film, const char *path, bk_error *error) {
    if (film->count == 0) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "%s: the film has no frames", path);
    }
    bk_output output;
    BK_TRY(bk_output_open(path, &output, error));
    bk_legend legend = bk_legend_of_tally(film->tally);
    cairo_t *canvas = bk_still_canvas(&film->still, &legend, film->scene.palette);
    bk_status status = project(film, canvas, output.stream, error);
    cairo_destroy(canvas);
    return bk_output_close(&output, bk_error_in(error, status, path), error);
}
