// Times a 60-frame GIF of a run, from the first step to the saved file, beside the part of that
// spent in the encoder. The linker routes the library's calls to cgif through the clocks below.
#include "os/clock.h"
#include "os/fail.h"
#include <bricks/load.h>
#include <bricks/render.h>
#include <cgif.h>
#include <stdlib.h>

enum { FRAMES = 60, REPEATS = 9 };

static double encoding;

int real_add(CGIF *gif, CGIF_FrameConfig *frame) __asm__("__real_cgif_addframe");
int timed_add(CGIF *gif, CGIF_FrameConfig *frame) __asm__("__wrap_cgif_addframe");
int real_close(CGIF *gif) __asm__("__real_cgif_close");
int timed_close(CGIF *gif) __asm__("__wrap_cgif_close");

int timed_add(CGIF *gif, CGIF_FrameConfig *frame) {
    encoding -= bk_clock_seconds();
    int result = real_add(gif, frame);
    encoding += bk_clock_seconds();
    return result;
}

int timed_close(CGIF *gif) {
    encoding -= bk_clock_seconds();
    int result = real_close(gif);
    encoding += bk_clock_seconds();
    return result;
}

static bk_status film_run(const bk_model *model, const bk_shape *shape, const char *path,
                          bk_error *error) {
    bk_palette *palette = NULL;
    bk_trace *trace = NULL;
    bk_film *film = NULL;
    bk_status status = bk_palette_for_model(model, &palette, error);
    status = status ? status : bk_trace_create(model, shape, NULL, &trace, error);
    status = status ? status : bk_film_create(shape, palette, 0, &film, error);
    for (int i = 0; i < FRAMES && status == BK_OK; i++) {
        bk_trace_step(trace, 1);
        bk_moment now = bk_trace_now(trace);
        char caption[BK_CAPTION_ROOM];
        bk_scene scene = bk_scene_of_moment(&now, palette, caption);
        status = bk_film_add(film, scene.guesses, scene.caption, error);
    }
    status = status ? status : bk_film_save(film, path, error);
    bk_film_free(film);
    bk_trace_free(trace);
    bk_palette_free(palette);
    return status;
}

// Each repeat is printed, since the first also pays for loading the font.
static bk_status time_films(const bk_model *model, const bk_shape *shape, const char *path,
                            bk_error *error) {
    printf("%d frames of %d bricks\nrepeat  whole ms  encoding ms  ratio\n", FRAMES,
           bk_shape_count(shape));
    for (int repeat = 1; repeat <= REPEATS; repeat++) {
        encoding = 0;
        double start = bk_clock_seconds();
        BK_TRY(film_run(model, shape, path, error));
        double whole = bk_clock_seconds() - start;
        printf("%6d %9.1f %12.1f %6.2f\n", repeat, 1e3 * whole, 1e3 * encoding, whole / encoding);
    }
    return BK_OK;
}

int main(int argc, char **argv) {
    if (argc < 3 || argc > 4) {
        fprintf(stderr, "Usage: %s SHAPE OUT.gif [MODEL]\n", argv[0]);
        return 2;
    }
    bk_error error;
    bk_model *model = NULL;
    bk_shape *shape = NULL;
    bk_status status =
        argc == 4 ? bk_model_load(argv[3], &model, &error) : bk_model_builtin(&model, &error);
    status = status ? status : bk_shape_load(argv[1], NULL, &shape, &error);
    status = status ? status : time_films(model, shape, argv[2], &error);
    if (status != BK_OK) {
        fprintf(stderr, "%s\n", error.message);
    }
    bk_shape_free(shape);
    bk_model_free(model);
    return status ? EXIT_FAILURE : EXIT_SUCCESS;
}
