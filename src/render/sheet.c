// Contact sheets: for each class, a heading and rows of small views.
#include "base/numbers.h"
#include "os/fail.h"
#include "render/canvas.h"
#include <stdlib.h>

enum { MOST_SHAPES = 700, COLUMNS = 24, TILE = 120, HEADING = 40, MARGIN = 12 };

typedef struct {
    int shapes, shown;
    int seen, drawn;
    int left, top;
} group;

typedef struct {
    int columns; // of a group
    int width, height;
    group groups[BK_MAX_CLASSES];
} layout;

// Small groups stand side by side, so that a thousand classes still fit one image.
static void arrange(const bk_dataset *data, layout *sheet) {
    int classes = bk_dataset_class_count(data);
    int share = bk_max(MOST_SHAPES / classes, 2);
    share = share > COLUMNS ? share / COLUMNS * COLUMNS : share;
    for (int i = 0; i < bk_dataset_count(data); i++) {
        group *own = &sheet->groups[bk_dataset_label(data, i)];
        own->shown = bk_min(++own->shapes, share);
        sheet->columns = bk_clamp(own->shown, bk_max(sheet->columns, 2), COLUMNS);
    }
    int abreast = classes > COLUMNS / 2 ? COLUMNS / sheet->columns : 1;
    int top = 0;
    for (int label = 0; label < classes; label++) {
        group *own = &sheet->groups[label];
        top = label % abreast ? top : sheet->height;
        own->left = MARGIN + label % abreast * sheet->columns * TILE;
        own->top = top + HEADING;
        sheet->height =
            bk_max(sheet->height, own->top + bk_divide_up(own->shown, sheet->columns) * TILE);
    }
    sheet->width = abreast * sheet->columns * TILE + 2 * MARGIN;
    sheet->height += MARGIN;
}

static void draw_heading(cairo_t *canvas, const group *own, const char *name, int width) {
    char count[48];
    if (own->shown < own->shapes) {
        snprintf(count, sizeof count, "%d of %d", own->shown, own->shapes);
    } else {
        snprintf(count, sizeof count, "%d", own->shapes);
    }
    double y = own->top - HEADING * 0.4;
    double used = bk_canvas_text(canvas, own->left, y,
                                 (bk_type){20, .room = width - 100, .bold = true}, name);
    bk_canvas_text(canvas, own->left + used + 10, y, (bk_type){15}, count);
}

static bk_status draw_groups(cairo_t *canvas, const bk_dataset *data, const bk_palette *palette,
                             layout *sheet, bk_error *error) {
    for (int label = 0; label < bk_dataset_class_count(data); label++) {
        draw_heading(canvas, &sheet->groups[label], bk_palette_name(palette, label),
                     sheet->columns * TILE);
    }
    for (int i = 0; i < bk_dataset_count(data); i++) {
        bk_scene scene = {bk_dataset_shape(data, i), palette, .label = bk_dataset_label(data, i)};
        group *own = &sheet->groups[scene.label];
        if ((int64_t)own->seen++ * own->shown < (int64_t)own->drawn * own->shapes) {
            continue;
        }
        bk_view view;
        BK_TRY(
            bk_view_create(scene.shape, (bk_view_options){TILE - 8, TILE - 8, 14}, &view, error));
        bk_view_paint(&view, &scene);
        bk_canvas_view(canvas, &view,
                       own->left + own->drawn % sheet->columns * TILE + (TILE - view.width) / 2,
                       own->top + own->drawn / sheet->columns * TILE + (TILE - view.height) / 2);
        bk_view_free(&view);
        own->drawn++;
    }
    return BK_OK;
}

bk_status bk_render_sheet(const bk_dataset *data, const char *path, bk_error *error) {
    if (bk_dataset_count(data) == 0) {
        return BK_FAIL(error, BK_ERROR_INPUT, "%s: there are no shapes to draw",
                       bk_dataset_source(data));
    }
    bk_palette *palette;
    BK_TRY(bk_palette_for_dataset(data, &palette, error));
    layout sheet = {.columns = 1};
    arrange(data, &sheet);
    cairo_t *canvas = bk_canvas_create(sheet.width, sheet.height);
    bk_status status = draw_groups(canvas, data, palette, &sheet, error);
    bk_palette_free(palette);
    return bk_canvas_save(canvas, status, path, error);
}
