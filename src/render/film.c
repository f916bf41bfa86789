// Frames are kept as the guesses of the bricks in sight, since the legend and the GIF's colours
// depend on the whole run.
#include "os/fail.h"
#include "render/projector.h"
#include <stdlib.h>
#include <string.h>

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
        bk_still_create(&made->scene, width ? width : BK_FILM_WIDTH, &made->still, error);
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
    live_pixel *live;
    int live_count;
} screening;

static void draw_ground(screening *own, const bk_projector *show) {
    const bk_view *view = &show->still->view;
    const bk_pixel *pixel = view->pixels;
    for (int y = 0; y < view->height; y++) {
        for (int x = 0; x < view->width; x++, pixel++) {
            int at = bk_projector_place(show, x, y);
            bool ground = pixel->seen == BK_NO_BRICK;
            int shade = ground ? -1 : bk_swatch_shade(&show->swatches, *pixel);
            if (shade < 0) {
                show->image[at] = bk_swatch_of_ink(ground ? pixel->ink : 255);
            } else {
                own->live[own->live_count++] = (live_pixel){at, pixel->seen, shade};
            }
        }
    }
}

static bk_status draw_frame(void *context, const bk_projector *show, int index, uint16_t *delay,
                            bk_error *error) {
    (void)error;
    screening *own = context;
    const bk_film *film = own->film;
    const frame *now = film->frames[index];
    bk_projector_caption(show, now->caption);
    if (index == 0) {
        draw_ground(own, show);
    } else if (memcmp(now->guesses, film->frames[index - 1]->guesses,
                      (size_t)film->still.view.count * sizeof(int16_t)) == 0) {
        *delay = BK_IDLE_DELAY;
        return BK_OK;
    }
    const uint8_t *block = show->swatches.block + BK_GUESS_OFFSET;
    const live_pixel *end = own->live + own->live_count;
    for (const live_pixel *pixel = own->live; pixel < end; pixel++) {
        show->image[pixel->at] = (uint8_t)(block[now->guesses[pixel->seen]] + pixel->shade);
    }
    return BK_OK;
}

bk_status bk_film_save(const bk_film *film, const char *path, bk_error *error) {
    if (film->count == 0) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "%s: the film has no frames", path);
    }
    const bk_view *view = &film->still.view;
    screening own = {film, calloc((size_t)view->width * (size_t)view->height, sizeof *own.live)};
    bk_reel reel = {&film->still, film->scene.palette, film->tally, film->count, draw_frame, &own};
    bk_status status = own.live ? bk_reel_save(&reel, path, error) : BK_FAIL_MEMORY(error);
    free(own.live);
    return status;
}
