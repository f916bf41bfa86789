// A picture or a film of what a twin's bricks guess.
#ifndef BK_CLI_TWIN_PICTURE_H
#define BK_CLI_TWIN_PICTURE_H

#include <bricks/render.h>
#include <bricks/twin.h>

typedef struct {
    const char *path; // ends in .png or .gif; NULL for no picture
    int width;
    const bk_model *classifier; // NULL in a damage mode

    bk_palette *palette;
    bk_film *film;
    int absent; // the label of a place without a brick
    int16_t *labels;
} cli_twin_picture;

// Fails now if the file could not be written later. End the picture even after a failure.
bk_status cli_twin_picture_begin(cli_twin_picture *picture, const bk_twin *twin, bk_error *error);
// Adds a frame, if it is a film.
bk_status cli_twin_picture_add(cli_twin_picture *picture, const bk_twin *twin, bk_error *error);
// Saves it if `status` is BK_OK. Returns the first failure.
bk_status cli_twin_picture_end(cli_twin_picture *picture, const bk_twin *twin, bk_status status,
                               bk_error *error);

#endif
