// Packing models and shapes into the images that bricks keep in flash.
#ifndef BK_FLASH_PACK_H
#define BK_FLASH_PACK_H

#include "brick/store.h"
#include "os/file.h"
#include <bricks/model.h>

// Both refuse what would not fit a brick. The caller frees the image's data. `item`, if not NULL,
// receives where it goes in the store.

// A float model gives an image for the paper's link and an integer one for the fast link. A repair
// model must be in integers.
bk_status bk_pack_model(const bk_model *model, bk_bytes *image, bk_item *item, bk_error *error);
// The same for the fast link: a float model is first rounded, on generated shapes with seed 0.
bk_status bk_pack_rounded(const bk_model *model, bk_bytes *image, bk_item *item, bk_error *error);
bk_status bk_pack_blueprint(const bk_shape *shape, bk_bytes *image, bk_error *error);

#endif
