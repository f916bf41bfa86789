// Damaged faces, from two opposite corners, so that each face is turned to one of them.
#include "render/repair.h"

#include "base/numbers.h"
#include "os/fail.h"
#include "render/still.h"
#include "shape/damage.h"
#include "shape/points.h"
#include <stdlib.h>

enum { BRICK, UNSURE = BK_BRICK_UNSURE, LOST = BK_BRICK_LOST, FOUND, MISSED, FALSE_ALARM, KINDS };
enum { DIVIDER = 0xd8d8d8 };
enum { SHOWS_THROUGH = 110 }; // of 255: a marked face behind other bricks

bk_status bk_palette_for_damage(bk_palette **palette, bk_error *error) {
    static const char *const names[KINDS] = {"brick",        "not settled",   "fits nowhere",
                                             "damage found", "damage missed", "false alarm"};
    static const uint32_t colours[KINDS] = {0xf3ead9, 0xa8a8a8, 0xf5a9c8,
                                            0x2a7cf6, 0xe82828, 0xffb000};
    return bk_palette_of_colours(names, colours, KINDS, palette, error);
}

typedef struct {
    const bk_repair_view *now;
    const bk_palette *palette;
    const uint8_t *damaged;
    // The far side is drawn as the shape turned through its centre, which reverses the order of its
    // bricks, and then upside down.
    bool far_side;
} survey;

static int own_brick(const survey *all, int brick) {
    return all->far_side ? all->now->shape->count - 1 - brick : brick;
}

static int kind_of(const survey *all, int brick, int face) {
    bool asked = all->now->asks[brick] >> face & 1;
    if (all->damaged[brick] >> face & 1) {
        return asked ? FOUND : MISSED;
    }
    return asked ? FALSE_ALARM : all->now->certainty[brick];
}

static uint32_t colour_at(const survey *all, const bk_view *view, int at) {
    bk_pixel pixel = view->pixels[at];
    int kind = pixel.seen == BK_NO_BRICK ? BRICK
                                         : kind_of(all, own_brick(all, view->bricks[pixel.seen]),
                                                   pixel.face ^ all->far_side);
    // Light falls from above, whichever side is seen.
    uint32_t colour = bk_palette_colour(all->palette, kind);
    bool is_underside = all->far_side && bk_face_axis(pixel.face) == 2;
    return bk_pixel_colour(pixel, is_underside ? bk_colour_mix(colour, 0, 96) : colour);
}

static void paint(const survey *all, const bk_view *solid, const bk_view *marked, bk_panel panel) {
    int left = panel.left + all->far_side * panel.side + (panel.side - solid->width) / 2;
    int top = panel.top + (panel.side - solid->height) / 2;
    for (int y = 0; y < solid->height; y++) {
        uint32_t *row =
            bk_canvas_row(panel.canvas, top + (all->far_side ? solid->height - 1 - y : y));
        for (int x = 0, at = y * solid->width; x < solid->width; x++, at++) {
            row[left + x] = colour_at(all, solid, at);
            if (marked->pixels[at].seen != BK_NO_BRICK) {
                row[left + x] =
                    bk_colour_mix(row[left + x], colour_at(all, marked, at), SHOWS_THROUGH);
            }
        }
    }
    cairo_surface_mark_dirty(cairo_get_target(panel.canvas));
}

static bk_status draw_side(const survey *all, const bk_shape *shape, bk_panel panel, uint8_t *marks,
                           bk_error *error) {
    for (int brick = 0; brick < shape->count; brick++) {
        int own = own_brick(all, brick);
        marks[brick] = (all->now->asks[own] | all->damaged[own]) << all->far_side;
    }
    int inner = panel.side - panel.side / 20;
    bk_view_options options = {inner, inner, panel.side / 8.0};
    bk_view solid, marked;
    BK_TRY(bk_view_create(shape, options, &solid, error));
    options.faces = marks;
    bk_status status = bk_view_create(shape, options, &marked, error);
    if (status == BK_OK) {
        paint(all, &solid, &marked, panel);
        bk_view_free(&marked);
    }
    bk_view_free(&solid);
    return status;
}

static bk_status turn_through_centre(const bk_shape *shape, bk_shape **turned, bk_error *error) {
    bk_points points = {0};
    bk_status status = BK_OK;
    for (int brick = shape->count - 1; brick >= 0 && status == BK_OK; brick--) {
        const int32_t *at = shape->points[brick].at;
        status = bk_points_add(&points, (bk_point){{-at[0], -at[1], -at[2]}}, error);
    }
    return bk_points_finish(&points, status, NULL, turned, error);
}

bk_status bk_draw_damage(const bk_shape *target, const bk_repair_view *now,
                         const bk_palette *palette, bk_panel panel, int64_t tally[BK_GUESS_KINDS],
                         bk_error *error) {
    BK_TRY(bk_canvas_status(panel.canvas, error));
    uint8_t *damaged = calloc(now->shape->count, 2);
    if (!damaged) {
        return BK_FAIL_MEMORY(error);
    }
    uint8_t *marks = damaged + now->shape->count;
    bk_shape_damaged_faces(now->shape, target, now->offset, damaged);
    survey all = {now, palette, damaged};
    for (int face = 0; face < BK_FACES * now->shape->count; face++) {
        tally[kind_of(&all, face / BK_FACES, face % BK_FACES) + BK_GUESS_OFFSET]++;
    }
    bk_canvas_colour(panel.canvas, DIVIDER);
    cairo_rectangle(panel.canvas, panel.left + panel.side, panel.top, 1, panel.side);
    cairo_fill(panel.canvas);
    bk_shape *turned = NULL;
    bk_status status = draw_side(&all, now->shape, panel, marks, error);
    status = status ? status : turn_through_centre(now->shape, &turned, error);
    all.far_side = true;
    status = status ? status : draw_side(&all, turned, panel, marks, error);
    bk_shape_free(turned);
    free(damaged);
    return status;
}

// The legend's size is known only once the panels are drawn.
static bk_status save_with_legend(cairo_t *panels, const bk_still *still, const bk_legend *legend,
                                  const bk_palette *palette, const char *caption, const char *path,
                                  bk_error *error) {
    cairo_t *canvas = bk_still_canvas(still, legend, palette);
    bk_still_caption(still, canvas, caption ? caption : "");
    cairo_set_source_surface(canvas, cairo_get_target(panels), 0, still->top);
    cairo_paint(canvas);
    return bk_canvas_save(canvas, BK_OK, path, error);
}

bk_status bk_render_damage(const bk_shape *target, const bk_repair_view *now, const char *caption,
                           int width, const char *path, bk_error *error) {
    bk_still still;
    bk_palette *palette;
    BK_TRY(bk_still_lay_out(width ? width : BK_PNG_WIDTH, caption != NULL, &still, error));
    BK_TRY(bk_palette_for_damage(&palette, error));
    int side = still.width / 2, labels = side / 12;
    still.view.height = side + labels;
    bk_panel panel = {bk_canvas_create(still.width, still.view.height), 0, 0, side};
    int64_t tally[BK_GUESS_KINDS] = {0};
    bk_status status = bk_draw_damage(target, now, palette, panel, tally, error);
    for (int far_side = 0; far_side < 2; far_side++) {
        bk_canvas_text(panel.canvas, (far_side + 0.5) * side, side + labels / 3.0,
                       (bk_type){labels / 2.2, 0.5},
                       far_side ? "from behind and below" : "from above");
    }
    bk_legend legend = bk_legend_of_tally(tally);
    status = status
                 ? status
                 : save_with_legend(panel.canvas, &still, &legend, palette, caption, path, error);
    cairo_destroy(panel.canvas);
    bk_palette_free(palette);
    return status;
}
