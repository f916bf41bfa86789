#include "render/floor.h"

#include <math.h>

enum { GRID = 0xdcdcdc, BELOW = 0x707070, UP = 5, OVERVIEW_PIXELS = 1100 };

static void outline_cell(cairo_t *canvas, const bk_floor *floor, double x, double y,
                         uint32_t colour) {
    cairo_rectangle(canvas, x, y, floor->cell, floor->cell);
    bk_canvas_colour(canvas, colour);
    cairo_fill_preserve(canvas);
    bk_canvas_colour(canvas, BK_INK);
    cairo_set_line_width(canvas, floor->cell / 24);
    cairo_stroke(canvas);
}

static void draw_grid(cairo_t *canvas, const bk_floor *floor) {
    const bk_box *window = &floor->window;
    double cell = floor->cell;
    for (int axis = 0; axis < 2; axis++) {
        for (int i = 0; i <= window->size[axis]; i++) {
            cairo_move_to(canvas, floor->left + axis * i * cell, floor->top + !axis * i * cell);
            cairo_rel_line_to(canvas, !axis * window->size[1] * cell,
                              axis * window->size[0] * cell);
        }
    }
    bk_canvas_colour(canvas, GRID);
    cairo_set_line_width(canvas, cell / 30);
    cairo_stroke(canvas);
    for (int axis = 0; axis < 2; axis++) {
        for (int i = 0; i < window->size[axis]; i++) {
            char number[16];
            int digits = snprintf(number, sizeof number, "%d",
                                  floor->origin.at[axis] + window->low[axis] + i);
            if (axis && digits > 2 && i % 3) {
                continue;
            }
            bk_canvas_text(canvas, floor->left + (axis ? i + 0.5 : -0.25) * cell,
                           floor->top + (axis ? -0.45 : i + 0.5) * cell,
                           (bk_type){0.48 * cell, axis ? 0.5 : 1}, number);
        }
    }
}

void bk_floor_draw(cairo_t *canvas, const bk_floor *floor, uint32_t colour) {
    const bk_box *window = &floor->window;
    draw_grid(canvas, floor);
    for (int row = 0; row < window->size[0]; row++) {
        for (int column = 0; column < window->size[1]; column++) {
            bk_point at = {{window->low[0] + row, window->low[1] + column, window->low[2]}};
            double x = floor->left + column * floor->cell, y = floor->top + row * floor->cell;
            if (bk_shape_find(floor->shape, at) != BK_NO_BRICK) {
                outline_cell(canvas, floor, x, y, colour);
            }
            at.at[2]--;
            if (bk_shape_find(floor->shape, at) != BK_NO_BRICK) {
                double side = 0.16 * floor->cell, inset = (floor->cell - side) / 2;
                cairo_rectangle(canvas, x + inset, y + inset, side, side);
                bk_canvas_colour(canvas, BELOW);
                cairo_fill(canvas);
            }
        }
    }
}

static void point_at_face(cairo_t *canvas, double x, double y, double cell, int face) {
    double bar = 0.18 * cell, far = (face & 1) * (cell - bar);
    if (bk_face_axis(face) == 0) {
        cairo_rectangle(canvas, x, y + far, cell, bar);
    } else if (bk_face_axis(face) == 1) {
        cairo_rectangle(canvas, x + far, y, bar, cell);
    } else {
        double inward = face == UP ? 1 : -1;
        cairo_move_to(canvas, x + cell / 2, y + (face == UP ? 0 : cell));
        cairo_rel_line_to(canvas, 0.3 * cell, inward * 0.25 * cell);
        cairo_rel_line_to(canvas, -0.6 * cell, 0);
    }
    bk_canvas_colour(canvas, BK_INK);
    cairo_fill(canvas);
}

void bk_floor_mark(cairo_t *canvas, const bk_floor *floor, bk_point at, uint32_t colour,
                   const char *text, int face) {
    const bk_box *window = &floor->window;
    int row = at.at[0] - window->low[0], column = at.at[1] - window->low[1];
    if (!bk_box_holds(*window, at)) {
        return;
    }
    double cell = floor->cell, x = floor->left + column * cell, y = floor->top + row * cell;
    if (colour) {
        outline_cell(canvas, floor, x, y, colour);
    }
    if (face >= 0) {
        point_at_face(canvas, x, y, cell, face);
    }
    bk_type type = {0.52 * cell, 0.5, .bold = true, .hidden = true};
    type.size *= fmin(1, 0.7 * cell / fmax(bk_canvas_text(canvas, 0, 0, type, text), 1e-9));
    type.hidden = false;
    bk_canvas_text(canvas, x + cell / 2, y + cell / 2, type, text);
}

bk_status bk_floor_overview(cairo_t *canvas, const bk_shape *shape, const uint32_t *colours,
                            double left, double top, double width, double height, bk_error *error) {
    double scale = width / OVERVIEW_PIXELS;
    bk_view view;
    bk_view_options options = {OVERVIEW_PIXELS, (int)(height / scale), OVERVIEW_PIXELS / 10.0};
    bk_status status = bk_view_create(shape, options, &view, error);
    if (status != BK_OK) {
        return status;
    }
    for (int i = 0; i < view.count; i++) {
        view.colours[i] = colours[view.bricks[i]];
    }
    cairo_t *image = bk_canvas_create(view.width, view.height);
    bk_canvas_view(image, &view, 0, 0);
    cairo_save(canvas);
    cairo_translate(canvas, left + (width - scale * view.width) / 2,
                    top + (height - scale * view.height) / 2);
    cairo_scale(canvas, scale, scale);
    cairo_set_source_surface(canvas, cairo_get_target(image), 0, 0);
    cairo_paint(canvas);
    cairo_restore(canvas);
    status = bk_canvas_status(image, error);
    cairo_destroy(image);
    bk_view_free(&view);
    return status;
}
