// A regrowth, replayed from the growth that added each brick, in front of the target's ghost.
#include "render/repair.h"

#include "base/numbers.h"
#include "os/fail.h"
#include "os/text.h"
#include "render/projector.h"
#include "shape/points.h"
#include <stdlib.h>

enum { KEPT, REGROWN, FRESH, EXTRA, ABSENT, KINDS };
enum { MOST_FRAMES = 100 };

bk_status bk_palette_for_growth(bk_palette **palette, bk_error *error) {
    static const char *const names[KINDS] = {"at the start", "regrown", "just added", "extra",
                                             "missing"};
    static const uint32_t colours[KINDS] = {0xe6b478, 0x4a90f0, 0x7ff0e0, 0xe82828, 0xeeeeee};
    return bk_palette_of_colours(names, colours, KINDS, palette, error);
}

// Every place that has a brick in the end or in the target, in one grid.
typedef struct {
    const bk_repair_view *end;
    const bk_palette *palette;
    bk_shape *all;
    int32_t *built, *wanted; // for each place, its brick in either shape, or BK_NO_BRICK
    int target_bricks;
    bk_view_options options;
    bk_view ghost;
} stage;

// What stands on the stage at one moment.
typedef struct {
    bk_view view;
    int8_t *kinds; // of the view's bricks
    char caption[BK_CAPTION_ROOM];
} moment;

static bk_status build_stage(stage *set, const bk_shape *target, bk_error *error) {
    const bk_shape *shapes[2] = {set->end->shape, target};
    int32_t shifts[2][3], grid[3];
    for (int axis = 0; axis < 3; axis++) {
        shifts[0][axis] = bk_max(0, -set->end->offset[axis]);
        shifts[1][axis] = bk_max(0, set->end->offset[axis]);
        grid[axis] = bk_max(shifts[0][axis] + shapes[0]->grid[axis],
                            shifts[1][axis] + shapes[1]->grid[axis]);
    }
    bk_points points = {0};
    bk_status status = BK_OK;
    for (int i = 0; i < 2; i++) {
        for (int brick = 0; brick < shapes[i]->count && status == BK_OK; brick++) {
            const int32_t *at = shapes[i]->points[brick].at, *by = shifts[i];
            status = bk_points_add(
                &points, (bk_point){{at[0] + by[0], at[1] + by[1], at[2] + by[2]}}, error);
        }
    }
    BK_TRY(bk_points_finish(&points, status, grid, &set->all, error));
    set->built = calloc(set->all->count, sizeof *set->built);
    set->wanted = calloc(set->all->count, sizeof *set->wanted);
    if (!set->built || !set->wanted) {
        return BK_FAIL_MEMORY(error);
    }
    bk_shape_match(set->all, shapes[0], shifts[0], set->built);
    bk_shape_match(set->all, shapes[1], shifts[1], set->wanted);
    set->target_bricks = target->count;
    return BK_OK;
}

static void free_stage(stage *set) {
    bk_shape_free(set->all);
    free(set->built);
    free(set->wanted);
    bk_view_free(&set->ghost);
}

// Past the last growth, no brick is fresh.
static int kind_at(const stage *set, int place, int growths) {
    int added = set->built[place] == BK_NO_BRICK ? INT32_MAX : set->end->added[set->built[place]];
    if (added > growths) {
        return ABSENT;
    }
    if (set->wanted[place] == BK_NO_BRICK) {
        return EXTRA;
    }
    return added == 0 ? KEPT : added == growths ? FRESH : REGROWN;
}

static void write_caption(const stage *set, int growths, const int counts[KINDS], char *caption) {
    int length = snprintf(caption, BK_CAPTION_ROOM, "round %d: %d of %d bricks",
                          bk_min(growths, set->end->growths),
                          counts[KEPT] + counts[REGROWN] + counts[FRESH], set->target_bricks);
    if (counts[EXTRA]) {
        snprintf(caption + length, BK_CAPTION_ROOM - length, ", and %d extra", counts[EXTRA]);
    }
}

// The bricks that stand, or else the target's.
static bk_status view_part(const stage *set, int growths, bool of_target, bk_view *view,
                           int32_t *places, bk_error *error) {
    bk_points points = {0};
    bk_status status = BK_OK;
    for (int place = 0; place < set->all->count && status == BK_OK; place++) {
        if (of_target ? set->wanted[place] != BK_NO_BRICK
                      : kind_at(set, place, growths) != ABSENT) {
            places[points.count] = place;
            status = bk_points_add(&points, set->all->points[place], error);
        }
    }
    bk_shape *part;
    BK_TRY(bk_points_finish(&points, status, set->all->grid, &part, error));
    status = bk_view_create(part, set->options, view, error);
    bk_shape_free(part);
    return status;
}

// Free the moment even after a failure.
static bk_status take_moment(stage *set, int growths, moment *now, int64_t *tally,
                             bk_error *error) {
    int32_t *places = calloc(set->all->count, sizeof *places);
    *now = (moment){.kinds = calloc(set->all->count, 1)};
    bk_status status = places && now->kinds ? BK_OK : BK_FAIL_MEMORY(error);
    if (status == BK_OK && !set->ghost.pixels) {
        status = view_part(set, 0, true, &set->ghost, places, error);
    }
    status = status ? status : view_part(set, growths, false, &now->view, places, error);
    for (int i = 0; status == BK_OK && i < now->view.count; i++) {
        now->kinds[i] = (int8_t)kind_at(set, places[now->view.bricks[i]], growths);
    }
    free(places);
    int counts[KINDS] = {0};
    for (int place = 0; place < set->all->count; place++) {
        int kind = kind_at(set, place, growths);
        counts[kind] += kind != ABSENT || set->wanted[place] != BK_NO_BRICK;
    }
    for (int kind = 0; tally && kind < KINDS; kind++) {
        tally[kind + BK_GUESS_OFFSET] += counts[kind];
    }
    write_caption(set, growths, counts, now->caption);
    return status;
}

static void free_moment(moment *now) {
    bk_view_free(&now->view);
    free(now->kinds);
}

// How dark a pixel is where no brick stands.
static int ground_ink(const stage *set, const moment *now, int at) {
    static const int shades[3] = {18, 36, 18};
    bk_pixel ghost = set->ghost.pixels[at];
    int shade = ghost.seen == BK_NO_BRICK ? 0 : shades[bk_face_axis(ghost.face)];
    return bk_max(shade + ghost.ink / 4, now->view.pixels[at].ink);
}

static void paint(const stage *set, const moment *now, cairo_t *canvas, int left, int top) {
    for (int y = 0; y < now->view.height && bk_canvas_status(canvas, NULL) == BK_OK; y++) {
        uint32_t *row = bk_canvas_row(canvas, top + y) + left;
        for (int x = 0, at = y * now->view.width; x < now->view.width; x++, at++) {
            bk_pixel pixel = now->view.pixels[at];
            row[x] = pixel.seen == BK_NO_BRICK
                         ? bk_colour_mix(BK_WHITE, BK_INK, ground_ink(set, now, at))
                         : bk_pixel_colour(pixel,
                                           bk_palette_colour(set->palette, now->kinds[pixel.seen]));
        }
    }
    cairo_surface_mark_dirty(cairo_get_target(canvas));
}

bk_status bk_draw_growth(const bk_shape *target, const bk_repair_view *end, int growths,
                         const bk_palette *palette, bk_panel panel, int64_t tally[BK_GUESS_KINDS],
                         bk_error *error) {
    stage set = {end, palette};
    moment now = {0};
    bk_status status = build_stage(&set, target, error);
    set.options = (bk_view_options){panel.side, panel.side, panel.side / 8.0, .frame = set.all};
    growths += growths == end->growths;
    status = status ? status : take_moment(&set, growths, &now, tally, error);
    if (status == BK_OK) {
        paint(&set, &now, panel.canvas, panel.left + (panel.side - now.view.width) / 2,
              panel.top + (panel.side - now.view.height) / 2);
    }
    free_moment(&now);
    free_stage(&set);
    return status;
}

// One more frame than there were growths shows the start, and another the end.
static int frame_count(const stage *set) {
    return bk_min(set->end->growths + 2, MOST_FRAMES);
}

static bk_status draw_frame(void *context, const bk_projector *show, int frame, uint16_t *delay,
                            bk_error *error) {
    stage *set = context;
    *delay = (uint16_t)bk_clamp(800 / frame_count(set), 8, 30);
    int growths = (int)((int64_t)frame * (set->end->growths + 1) / (frame_count(set) - 1));
    moment now;
    bk_status status = take_moment(set, growths, &now, NULL, error);
    bk_projector_caption(show, now.caption);
    for (int y = 0, at = 0; status == BK_OK && y < now.view.height; y++) {
        uint8_t *row = show->image + bk_projector_place(show, 0, y);
        for (int x = 0; x < now.view.width; x++, at++) {
            bk_pixel pixel = now.view.pixels[at];
            int shade = pixel.seen == BK_NO_BRICK ? -1 : bk_swatch_shade(&show->swatches, pixel);
            row[x] = shade >= 0
                         ? show->swatches.block[now.kinds[pixel.seen] + BK_GUESS_OFFSET] + shade
                         : bk_swatch_of_ink(ground_ink(set, &now, at));
        }
    }
    free_moment(&now);
    return status;
}

static bk_status save(stage *set, const bk_still *still, bool is_film, const char *path,
                      bk_error *error) {
    int64_t tally[BK_GUESS_KINDS] = {0};
    moment last;
    bk_status status = take_moment(set, set->end->growths + 1, &last, tally, error);
    if (status == BK_OK && is_film) {
        tally[FRESH + BK_GUESS_OFFSET] = set->end->growths;
        tally[ABSENT + BK_GUESS_OFFSET] += set->end->growths;
        bk_reel reel = {still, set->palette, tally, frame_count(set), draw_frame, set};
        status = bk_reel_save(&reel, path, error);
    } else if (status == BK_OK) {
        bk_legend legend = bk_legend_of_tally(tally);
        cairo_t *canvas = bk_still_canvas(still, &legend, set->palette);
        bk_still_caption(still, canvas, last.caption);
        paint(set, &last, canvas, still->left, still->top);
        status = bk_canvas_save(canvas, BK_OK, path, error);
    }
    free_moment(&last);
    return status;
}

bk_status bk_render_growth(const bk_shape *target, const bk_repair_view *end, int width,
                           const char *path, bk_error *error) {
    bool is_film = bk_text_ends_with(path, ".gif");
    width = width ? width : is_film ? BK_FILM_WIDTH : BK_PNG_WIDTH;
    bk_palette *palette;
    BK_TRY(bk_palette_for_growth(&palette, error));
    stage set = {end, palette};
    bk_still still = {0};
    bk_status status = build_stage(&set, target, error);
    status = status ? status
                    : bk_still_create(&(bk_scene){set.all, .caption = ""}, width, &still, error);
    set.options = bk_still_view_options(width);
    set.options.frame = set.all;
    status = status ? status : save(&set, &still, is_film, path, error);
    bk_view_free(&still.view);
    free_stage(&set);
    bk_palette_free(palette);
    return status;
}
