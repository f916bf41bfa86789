// From models and runs to what the pictures take.
#include "render/palette.h"

#include <math.h>

bk_status bk_palette_for_model(const bk_model *model, bk_palette **palette, bk_error *error) {
    const char *names[BK_MAX_CLASSES];
    int count = bk_model_describe(model).classes;
    for (int label = 0; label < count; label++) {
        names[label] = bk_model_class_name(model, label);
    }
    return bk_palette_create(names, count, palette, error);
}

bk_scene bk_scene_of_moment(const bk_moment *now, const bk_palette *palette,
                            char caption[BK_CAPTION_ROOM]) {
    bk_verdict verdict = bk_run_verdict(now->run);
    if (verdict.label < 0) {
        snprintf(caption, BK_CAPTION_ROOM, "step %d: no guess yet", now->step);
    } else {
        // Rounded down, so that 100% means all.
        snprintf(caption, BK_CAPTION_ROOM, "step %d: %s, %.0f%% of %d%s brick%s", now->step,
                 bk_palette_name(palette, verdict.label), floor(100 * verdict.agreement + 1e-9),
                 verdict.working, verdict.working < bk_shape_count(now->shape) ? " working" : "",
                 verdict.working == 1 ? "" : "s");
    }
    return (bk_scene){now->shape, palette, now->guesses, .caption = caption};
}
