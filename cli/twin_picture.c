#include "twin_picture.h"

#include "base/face.h"
#include "cell/asks.h"
#include "os/fail.h"
#include "os/file.h"
#include "os/text.h"
#include "render/palette.h"
#include <stdlib.h>

// The LED's colours, but for a whole brick, which is pale so that the others stand out.
static const uint32_t damage_colours[BK_DAMAGE_LABELS + 1] = {
    0xb5dcb8, 0x2a6cf0, 0xf5d327, 0x9550d8, 0x2fd5e0, 0xfa8cc4, 0xf6f6f6, 0x505050};

static bk_status make_palette(cli_twin_picture *picture, bk_error *error) {
    const char *names[BK_MAX_CLASSES + 1] = {"whole"};
    const bk_model *model = picture->classifier;
    picture->absent = model ? bk_model_describe(model).classes : BK_DAMAGE_LABELS;
    for (int label = !model; label < picture->absent; label++) {
        names[label] = model ? bk_model_class_name(model, label) : bk_face_name(label - 1);
    }
    names[picture->absent] = "absent";
    int count = picture->absent + 1;
    return model ? bk_palette_create(names, count, &picture->palette, error)
                 : bk_palette_of_colours(names, damage_colours, count, &picture->palette, error);
}

bk_status cli_twin_picture_begin(cli_twin_picture *picture, const bk_twin *twin, bk_error *error) {
    if (!picture->path) {
        return BK_OK;
    }
    BK_TRY(bk_file_check_writable(picture->path, error));
    BK_TRY(make_palette(picture, error));
    picture->labels = calloc(bk_shape_count(bk_twin_shape(twin)), sizeof *picture->labels);
    if (!picture->labels) {
        return BK_FAIL_MEMORY(error);
    }
    return bk_text_ends_with(picture->path, ".gif")
               ? bk_film_create(bk_twin_shape(twin), picture->palette, picture->width,
                                &picture->film, error)
               : BK_OK;
}

static void look(cli_twin_picture *picture, const bk_twin *twin, char caption[BK_CAPTION_ROOM]) {
    bk_twin_guesses(twin, picture->labels);
    for (int brick = 0; brick < bk_shape_count(bk_twin_shape(twin)); brick++) {
        int16_t *label = &picture->labels[brick];
        if (!bk_twin_is_present(twin, brick)) {
            *label = (int16_t)picture->absent;
        } else if (!picture->classifier && *label >= 0) {
            *label = (int16_t)bk_damage_label(*label);
        }
    }
    bk_twin_report now = bk_twin_describe(twin);
    if (!picture->classifier) {
        snprintf(caption, BK_CAPTION_ROOM, "%.2f s: faces that lack a brick: %d", now.seconds,
                 now.damaged_faces);
    } else if (now.verdict.label < 0) {
        snprintf(caption, BK_CAPTION_ROOM, "%.2f s: no guess yet", now.seconds);
    } else {
        snprintf(caption, BK_CAPTION_ROOM, "%.2f s: %s, %.0f of %d", now.seconds,
                 bk_model_class_name(picture->classifier, now.verdict.label),
                 now.verdict.agreement * now.verdict.working, now.verdict.working);
    }
}

bk_status cli_twin_picture_add(cli_twin_picture *picture, const bk_twin *twin, bk_error *error) {
    if (!picture->film) {
        return BK_OK;
    }
    char caption[BK_CAPTION_ROOM];
    look(picture, twin, caption);
    return bk_film_add(picture->film, picture->labels, caption, error);
}

// A still leaves the absent bricks out.
static bk_status save_still(cli_twin_picture *picture, const bk_twin *twin, bk_error *error) {
    char caption[BK_CAPTION_ROOM];
    look(picture, twin, caption);
    int bricks = bk_shape_count(bk_twin_shape(twin)), count = 0;
    bk_point *points = calloc(bricks, sizeof *points);
    if (!points) {
        return BK_FAIL_MEMORY(error);
    }
    for (int brick = 0; brick < bricks; brick++) {
        points[count] = bk_twin_place(twin, brick);
        picture->labels[count] = picture->labels[brick];
        count += bk_twin_is_present(twin, brick);
    }
    bk_shape *present = NULL;
    bk_status status =
        bk_error_in(error, bk_shape_from_points(points, count, &present, error), picture->path);
    bk_scene scene = {present, picture->palette, picture->labels, .caption = caption};
    status = status ? status : bk_render_png_at(&scene, picture->width, picture->path, error);
    bk_shape_free(present);
    free(points);
    return status;
}

bk_status cli_twin_picture_end(cli_twin_picture *picture, const bk_twin *twin, bk_status status,
                               bk_error *error) {
    if (status == BK_OK && picture->path) {
        status = picture->film ? bk_film_save(picture->film, picture->path, error)
                               : save_still(picture, twin, error);
    }
    bk_film_free(picture->film);
    bk_palette_free(picture->palette);
    free(picture->labels);
    return status;
}
