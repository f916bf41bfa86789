// A shape in plain text, with a letter for each brick's guess.
#ifndef BK_RENDER_LETTERS_H
#define BK_RENDER_LETTERS_H

#include "render/palette.h"

// Three outside views, shrunk if need be, and then every layer if there is room.
bk_status bk_letters_write(const bk_scene *scene, int columns, int rows, FILE *stream,
                           bk_error *error);

#endif
