#include "render/projector.h"

#include "os/fail.h"
#include "os/file.h"
#include <cgif.h>
#include <stdlib.h>
#include <string.h>

// Captions are drawn for every frame, and are only ink on white, so they skip the search.
static void copy_rows(const bk_projector *show, int top, int bottom, bool only_greys) {
    enum { INK_RANGE = 255 - (BK_INK & 0xff) };
    int width = show->still->width;
    memset(show->image + top * width, 0, (size_t)(bottom - top) * (size_t)width);
    for (int y = top; y < bottom; y++) {
        const uint32_t *row = bk_canvas_row(show->canvas, y);
        for (int x = 0; x < width; x++) {
            uint32_t colour = row[x] & BK_WHITE;
            if (colour != BK_WHITE) {
                show->image[y * width + x] =
                    only_greys
                        ? bk_swatch_of_ink((255 - bk_colour_part(colour, 1)) * 255 / INK_RANGE)
                        : bk_swatch_of_colour(&show->swatches, colour);
            }
        }
    }
}

void bk_projector_caption(const bk_projector *show, const char *caption) {
    bk_still_caption(show->still, show->canvas, caption);
    copy_rows(show, 0, show->still->top, true);
}

static int write_bytes(void *stream, const uint8_t *bytes, size_t size) {
    return (int)bk_canvas_write_file(stream, bytes, (unsigned)size);
}

// Two more images, which follow the projector's in memory.
typedef struct {
    size_t area;
    uint8_t *shown, *changes;
} screen;

// cgif can find the pixels that stay the same, but takes longer over that than over all the rest.
static void find_changes(const screen *at, const uint8_t *restrict image, uint8_t unchanged) {
    const uint8_t *restrict shown = at->shown;
    uint8_t *restrict changes = at->changes;
    for (size_t i = 0, area = at->area; i < area; i++) {
        uint8_t now = image[i];
        changes[i] = now == shown[i] ? unchanged : now;
    }
}

static bk_status add_frame(const bk_reel *reel, const bk_projector *show, const screen *at,
                           int frame, CGIF *gif, bk_error *error) {
    CGIF_FrameConfig next = {.pImageData = show->image, .delay = BK_CHANGE_DELAY};
    BK_TRY(reel->draw(reel->context, show, frame, &next.delay, error));
    if (frame == 0 || frame == reel->frames - 1) {
        next.delay = frame ? BK_LAST_DELAY : BK_FIRST_DELAY;
    }
    if (frame > 0) {
        next.pImageData = at->changes;
        next.attrFlags = CGIF_FRAME_ATTR_HAS_SET_TRANS;
        next.genFlags = CGIF_FRAME_GEN_USE_DIFF_WINDOW;
        next.transIndex = (uint8_t)show->swatches.count;
        find_changes(at, show->image, next.transIndex);
    }
    memcpy(at->shown, show->image, at->area);
    return cgif_addframe(gif, &next) == CGIF_OK ? BK_OK : BK_FAIL_MEMORY(error);
}

static bk_status encode(const bk_reel *reel, const bk_projector *show, int height, FILE *stream,
                        bk_error *error) {
    uint8_t table[3 * BK_MOST_SWATCHES];
    for (int i = 0; i < 3 * show->swatches.count; i++) {
        table[i] = (uint8_t)bk_colour_part(show->swatches.colours[i / 3], i % 3);
    }
    CGIF *gif = cgif_newgif(&(CGIF_Config){
        .pGlobalPalette = table,
        .numGlobalPaletteEntries = (uint16_t)show->swatches.count,
        .attrFlags = CGIF_ATTR_IS_ANIMATED,
        .width = (uint16_t)show->still->width,
        .height = (uint16_t)height,
        .pWriteFn = write_bytes,
        .pContext = stream,
    });
    if (!gif) {
        return BK_FAIL_MEMORY(error);
    }
    size_t area = (size_t)show->still->width * (size_t)height;
    const screen at = {area, show->image + area, show->image + 2 * area};
    bk_status status = BK_OK;
    for (int frame = 0; status == BK_OK && frame < reel->frames; frame++) {
        status = add_frame(reel, show, &at, frame, gif, error);
    }
    if (cgif_close(gif) != CGIF_OK && status == BK_OK) {
        return BK_FAIL_MEMORY(error);
    }
    return status ? status : bk_canvas_status(show->canvas, error);
}

static bk_status project(const bk_reel *reel, cairo_t *canvas, FILE *stream, bk_error *error) {
    BK_TRY(bk_canvas_status(canvas, error));
    const bk_still *still = reel->still;
    int height = cairo_image_surface_get_height(cairo_get_target(canvas));
    bk_projector show = {still, .image = calloc((size_t)still->width * 3, (size_t)height), canvas};
    if (!show.image) {
        return BK_FAIL_MEMORY(error);
    }
    bk_swatches_choose(reel->palette, reel->tally, &show.swatches);
    copy_rows(&show, still->top + still->view.height, height, false);
    bk_status status = encode(reel, &show, height, stream, error);
    free(show.image);
    return status;
}

bk_status bk_reel_save(const bk_reel *reel, const char *path, bk_error *error) {
    bk_output output;
    BK_TRY(bk_output_open(path, &output, error));
    bk_legend legend = bk_legend_of_tally(reel->tally);
    cairo_t *canvas = bk_still_canvas(reel->still, &legend, reel->palette);
    bk_status status = project(reel, canvas, output.stream, error);
    cairo_destroy(canvas);
    return bk_output_close(&output, bk_error_in(error, status, path), error);
}
