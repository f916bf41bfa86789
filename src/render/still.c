#include "render/still.h"

#include "os/fail.h"

static int margin_of(int width) {
    return width / 30;
}

bk_status bk_still_lay_out(int width, bool has_caption, bk_still *still, bk_error *error) {
    if (width < BK_MIN_PICTURE_WIDTH || width > BK_MAX_PICTURE_WIDTH) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "a picture is %d to %d pixels wide, not %d",
                       BK_MIN_PICTURE_WIDTH, BK_MAX_PICTURE_WIDTH, width);
    }
    int margin = margin_of(width);
    *still = (bk_still){.width = width, .top = has_caption ? 5 * margin / 2 : margin};
    return BK_OK;
}

bk_view_options bk_still_view_options(int width) {
    int inner = width - 2 * margin_of(width);
    return (bk_view_options){inner, inner * 5 / 6, width / 8.0};
}

bk_status bk_still_create(const bk_scene *scene, int width, bk_still *still, bk_error *error) {
    BK_TRY(bk_still_lay_out(width, scene->caption != NULL, still, error));
    BK_TRY(bk_view_create(scene->shape, bk_still_view_options(width), &still->view, error));
    still->left = (width - still->view.width) / 2;
    return BK_OK;
}

cairo_t *bk_still_canvas(const bk_still *still, const bk_legend *legend,
                         const bk_palette *palette) {
    int margin = margin_of(still->width);
    int bottom = still->top + still->view.height + margin / 2;
    bk_flow flow = {margin, bottom, still->width - 2 * margin, {0.75 * margin}};
    return bk_canvas_with_legend(still->width, margin / 2, flow, legend, palette);
}

void bk_still_caption(const bk_still *still, cairo_t *canvas, const char *caption) {
    int margin = margin_of(still->width);
    bk_canvas_colour(canvas, BK_WHITE);
    cairo_rectangle(canvas, 0, 0, still->width, still->top);
    cairo_fill(canvas);
    bk_canvas_text(canvas, margin, still->top / 2.0,
                   (bk_type){0.85 * margin, .room = still->width - 2 * margin}, caption);
}

bk_status bk_render_png(const bk_scene *scene, const char *path, bk_error *error) {
    return bk_render_png_at(scene, 0, path, error);
}

bk_status bk_render_png_at(const bk_scene *scene, int width, const char *path, bk_error *error) {
    BK_TRY(bk_scene_check(scene, error));
    bk_still still;
    BK_TRY(bk_still_create(scene, width ? width : BK_PNG_WIDTH, &still, error));
    bk_legend legend = bk_legend_of_scene(scene);
    cairo_t *canvas = bk_still_canvas(&still, &legend, scene->palette);
    bk_still_caption(&still, canvas, scene->caption ? scene->caption : "");
    bk_view_paint(&still.view, scene);
    bk_canvas_view(canvas, &still.view, still.left, still.top);
    bk_view_free(&still.view);
    return bk_canvas_save(canvas, BK_OK, path, error);
}
