#include "render/still.h"

#include "os/fail.h"

enum { PNG_WIDTH = 1200 };

static int margin_of(int width) {
    return width / 30;
}

bk_status bk_still_create(const bk_scene *scene, const bk_legend *legend, int width,
                          bk_still *still, bk_error *error) {
    int margin = margin_of(width);
    int inner = width - 2 * margin;
    *still = (bk_still){.width = width, .top = scene->caption ? 5 * margin / 2 : margin};
    BK_TRY(bk_view_create(scene->shape, (bk_view_options){inner, inner * 5 / 6, width / 8.0},
                          &still->view, error));
    still->left = (width - still->view.width) / 2;
    int bottom = still->top + still->view.height + margin / 2;
    bk_flow flow = {margin, bottom, inner, {0.75 * margin, .hidden = true}};
    cairo_t *ruler = bk_canvas_create(1, 1);
    still->height =
        bottom + (int)bk_canvas_legend(ruler, flow, legend, scene->palette) + margin / 2;
    cairo_destroy(ruler);
    still->canvas = bk_canvas_create(width, still->height);
    flow.type.hidden = false;
    bk_canvas_legend(still->canvas, flow, legend, scene->palette);
    bk_status status = bk_canvas_status(still->canvas, error);
    if (status != BK_OK) {
        bk_still_free(still);
    }
    return status;
}

void bk_still_caption(const bk_still *still, const char *caption) {
    int margin = margin_of(still->width);
    bk_canvas_colour(still->canvas, BK_WHITE);
    cairo_rectangle(still->canvas, 0, 0, still->width, still->top);
    cairo_fill(still->canvas);
    bk_canvas_text(still->canvas, margin, still->top / 2.0,
                   (bk_type){0.85 * margin, .room = still->width - 2 * margin}, caption);
}

void bk_still_free(bk_still *still) {
    cairo_destroy(still->canvas);
    bk_view_free(&still->view);
    *still = (bk_still){0};
}

bk_status bk_render_png(const bk_scene *scene, const char *path, bk_error *error) {
    BK_TRY(bk_scene_check(scene, error));
    bk_legend legend = bk_legend_of_scene(scene);
    bk_still still;
    BK_TRY(bk_still_create(scene, &legend, PNG_WIDTH, &still, error));
    if (scene->caption) {
        bk_still_caption(&still, scene->caption);
    }
    bk_canvas_view(still.canvas, &still.view, scene, still.left, still.top);
    bk_view_free(&still.view);
    return bk_canvas_save(still.canvas, BK_OK, path, error);
}
