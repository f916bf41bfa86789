// The assembly sheet. Every layer is drawn in the same frame; one too large for a page is cut into
// tiles, and tiles without a brick are left out. Marks are letters as well as colours, for printers
// that have only black.
#include "plan/summary.h"

#include "base/numbers.h"
#include "os/fail.h"
#include "os/file.h"
#include "render/floor.h"
#include <cairo/cairo-pdf.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// In points: the width of A4 and the height of Letter.
enum { WIDTH = 595, HEIGHT = 792, MARGIN = 40, HEAD = 56, FOOT = 34, LINE = 13, LABEL = 24 };
enum { TILE_ROWS = 64, TILE_COLUMNS = 48, LISTED = 8, MOST_TILES = 2000 };
enum { PLAIN = 0xe3ded3, FED = 0x7fd68a, CUTTING = 0xffd34d, CHANGING = 0xff8a7a };

typedef struct {
    int32_t key[3]; // z, then the tile's row and column
    int32_t brick;
} entry;

typedef struct {
    const bk_plan *plan;
    const bk_shape *shape;
    const char *title;
    cairo_t *canvas;
    uint32_t *colours; // [bricks]
    int32_t *feed_of;  // [bricks]: from 1, or 0
    entry *entries;
    int tile[2], page;
} sheet;

static int by_tile(const void *a, const void *b) {
    int order = 0;
    for (int i = 0; i < 3 && !order; i++) {
        order = ((const entry *)a)->key[i] - ((const entry *)b)->key[i];
    }
    return order;
}

static int by_tile_then_brick(const void *a, const void *b) {
    int order = by_tile(a, b);
    return order ? order : ((const entry *)a)->brick - ((const entry *)b)->brick;
}

static bk_status sort_bricks(sheet *s, bk_error *error) {
    const bk_box *box = &s->shape->box;
    for (int axis = 0; axis < 2; axis++) {
        int tiles = bk_divide_up(box->size[axis], axis ? TILE_COLUMNS : TILE_ROWS);
        s->tile[axis] = bk_divide_up(box->size[axis], tiles);
    }
    for (int brick = 0; brick < s->shape->count; brick++) {
        const int32_t *at = s->shape->points[brick].at;
        s->entries[brick] = (entry){
            {at[2], (at[0] - box->low[0]) / s->tile[0], (at[1] - box->low[1]) / s->tile[1]}, brick};
        s->colours[brick] = PLAIN;
    }
    qsort(s->entries, (size_t)s->shape->count, sizeof *s->entries, by_tile_then_brick);
    int tiles = 1;
    for (int i = 1; i < s->shape->count; i++) {
        tiles += by_tile(&s->entries[i - 1], &s->entries[i]) != 0;
    }
    for (const bk_weak_brick *weak = s->plan->weak; weak < s->plan->weak + s->plan->weak_count;
         weak++) {
        s->colours[weak->brick] = weak->label >= 0 ? CHANGING : CUTTING;
    }
    for (int i = 0; i < s->plan->feed_count; i++) {
        s->colours[s->plan->feeds[i].brick] = FED;
        s->feed_of[s->plan->feeds[i].brick] = i + 1;
    }
    return tiles <= MOST_TILES
               ? BK_OK
               : BK_FAIL(error, BK_ERROR_LIMIT, "the sheet would need %d drawings; the limit is %d",
                         tiles, MOST_TILES);
}

static void begin_page(sheet *s) {
    char number[32];
    snprintf(number, sizeof number, "page %d", ++s->page);
    bk_canvas_text(s->canvas, MARGIN, MARGIN, (bk_type){15, .room = 440, .bold = true}, s->title);
    bk_canvas_text(s->canvas, WIDTH - MARGIN, MARGIN, (bk_type){9, 1}, number);
    bk_canvas_text(s->canvas, MARGIN, HEIGHT - FOOT, (bk_type){7.5, .room = WIDTH - 2 * MARGIN},
                   "From above, north up: rows are x, columns y. Dot: a brick lies below. P: feed, "
                   "on the side with the bar, or on top or under at the wedge.");
    bk_canvas_text(
        s->canvas, MARGIN, HEIGHT - FOOT + 10, (bk_type){7.5},
        "If this brick fails, x: the shape is cut; !: the class changes. All bricks face "
        "the same way.");
}

static bk_status draw_summary(sheet *s, const bk_model *model, bk_error *error) {
    char *text = NULL, *rest;
    size_t size;
    FILE *memory = open_memstream(&text, &size);
    if (!memory) {
        return BK_FAIL_MEMORY(error);
    }
    bk_plan_write_summary(s->plan, s->shape, model, LISTED, memory);
    if (fclose(memory) != 0) {
        free(text);
        return BK_FAIL_MEMORY(error);
    }
    begin_page(s);
    double y = HEAD + LINE;
    rest = text;
    for (bool heading = true; rest; y += LINE) {
        const char *line = strsep(&rest, "\n");
        bk_canvas_text(s->canvas, MARGIN, y, (bk_type){9.5, 0, WIDTH - 2 * MARGIN, heading}, line);
        heading = !*line;
    }
    free(text);
    bk_canvas_text(
        s->canvas, WIDTH / 2.0, HEIGHT - FOOT - 2 * LINE, (bk_type){9, 0.5},
        "From the south-east. Green: feed. Yellow: cuts the shape. Red: changes the class.");
    return bk_floor_overview(s->canvas, s->shape, s->colours, MARGIN, y, WIDTH - 2 * MARGIN,
                             HEIGHT - FOOT - 3 * LINE - y, error);
}

static void draw_tile(const sheet *s, bk_floor floor, const entry *first, int count) {
    const bk_box *box = &s->shape->box;
    floor.window = (bk_box){{box->low[0] + first->key[1] * s->tile[0],
                             box->low[1] + first->key[2] * s->tile[1], first->key[0]},
                            {s->tile[0], s->tile[1], 1}};
    bool whole = s->tile[0] == box->size[0] && s->tile[1] == box->size[1];
    char text[96];
    snprintf(text, sizeof text, "Layer %d (z = %d)%s: %d brick%s", first->key[0] - box->low[2] + 1,
             first->key[0], whole ? "" : ", part", count, count == 1 ? "" : "s");
    bk_canvas_text(s->canvas, floor.left, floor.top - floor.cell - 7, (bk_type){9, .bold = true},
                   text);
    bk_floor_draw(s->canvas, &floor, PLAIN);
    for (const entry *next = first; next < first + count; next++) {
        uint32_t colour = s->colours[next->brick];
        int feed = s->feed_of[next->brick];
        snprintf(text, sizeof text, feed ? "P%d" : colour == CUTTING ? "x" : "!", feed);
        if (colour != PLAIN) {
            bk_floor_mark(s->canvas, &floor, s->shape->points[next->brick], colour, text,
                          feed ? s->plan->feeds[feed - 1].face : -1);
        }
    }
}

static void draw_layers(sheet *s) {
    double width = WIDTH - 2 * MARGIN, height = HEIGHT - HEAD - FOOT - LINE;
    double cell = fmin(12.5, fmin(width / (s->tile[1] + 2), (height - LABEL) / (s->tile[0] + 1)));
    double tile_height = (s->tile[0] + 1) * cell + LABEL;
    int across = bk_max(1, (int)(width / fmax((s->tile[1] + 2) * cell, 170)));
    int per_page = across * bk_max(1, (int)(height / tile_height));
    const entry *first = s->entries, *end = first + s->shape->count;
    for (int drawn = 0, count; first < end; drawn++, first += count) {
        for (count = 1; first + count < end && !by_tile(first, first + count);) {
            count++;
        }
        if (drawn % per_page == 0) {
            cairo_show_page(s->canvas);
            begin_page(s);
        }
        int row = drawn % per_page / across, column = drawn % across;
        draw_tile(s,
                  (bk_floor){s->shape, .left = MARGIN + column * width / across + 1.25 * cell,
                             .top = HEAD + row * tile_height + LABEL + cell, .cell = cell},
                  first, count);
    }
}

static bk_status write_sheet(sheet *s, const bk_model *model, const char *path, bk_error *error) {
    BK_TRY(bk_error_in(error, sort_bricks(s, error), path));
    bk_output output;
    BK_TRY(bk_output_open(path, &output, error));
    s->canvas = bk_canvas_on(
        cairo_pdf_surface_create_for_stream(bk_canvas_write_file, output.stream, WIDTH, HEIGHT));
    bk_status status = draw_summary(s, model, error);
    draw_layers(s);
    status = status ? status : bk_canvas_status(s->canvas, error);
    cairo_destroy(s->canvas);
    return bk_output_close(&output, status, error);
}

bk_status bk_plan_save_sheet(const bk_plan *plan, const bk_shape *shape, const bk_model *model,
                             const char *title, const char *path, bk_error *error) {
    size_t count = (size_t)shape->count;
    sheet s = {plan,
               shape,
               title,
               .colours = calloc(count, sizeof *s.colours),
               .feed_of = calloc(count, sizeof *s.feed_of),
               .entries = calloc(count, sizeof *s.entries)};
    bk_status status = s.colours && s.feed_of && s.entries ? write_sheet(&s, model, path, error)
                                                           : BK_FAIL_MEMORY(error);
    free(s.colours);
    free(s.feed_of);
    free(s.entries);
    return status;
}
