// The picture of a check: the assembly from outside, and then from above each layer that has a
// fault, since a fault may lie where the outside does not show it.
#include "fleet/wiring/layout.h"

#include "base/numbers.h"
#include "os/fail.h"
#include "render/floor.h"
#include <bricks/wiring.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 1200, MARGIN = 30, LINE = 24, OVERVIEW = 440, TEXT = 15 };
enum { MOST_LISTED = 24, MOST_FLOORS = 12, ACROSS = 3, FLOOR_SIDE = 15, CELL = 22 };
enum { SOUND = 0xe3ded3, FAULTY = 0xff6b5e, GAP = 0xffd34d };

typedef struct {
    const bk_wiring *wiring;
    bk_shape *shape; // of the bricks and the gaps
    bk_point origin; // where its grid begins
    bk_box windows[MOST_FLOORS];
    int floors, rows;
} picture;

static uint32_t colour_of(const bk_fault *fault) {
    return fault->problem == BK_PROBLEM_MISSING ? GAP : FAULTY;
}

static bk_status make_shape(picture *p, bk_error *error) {
    const bk_wiring *wiring = p->wiring;
    bk_point *points = calloc((size_t)wiring->placed + wiring->fault_count, sizeof *points);
    if (!points) {
        return BK_FAIL_MEMORY(error);
    }
    size_t count = (size_t)wiring->placed;
    memcpy(points, wiring->positions, count * sizeof *points);
    for (int i = 0; i < wiring->fault_count; i++) {
        if (wiring->faults[i].problem == BK_PROBLEM_MISSING) {
            points[count++] = wiring->faults[i].position;
        }
    }
    p->origin = points[0];
    for (size_t i = 0; i < count * 3; i++) {
        p->origin.at[i % 3] = bk_min(p->origin.at[i % 3], points[i / 3].at[i % 3]);
    }
    bk_status status = bk_shape_from_points(points, count, &p->shape, error);
    free(points);
    return status;
}

// Each window is around the first fault that no earlier one shows.
static void choose_windows(picture *p) {
    for (int i = 0; i < bk_min(p->wiring->fault_count, MOST_LISTED); i++) {
        const bk_fault *fault = &p->wiring->faults[i];
        bk_point at = bk_point_add(fault->position, -1, p->origin);
        bool shown = !fault->placed;
        for (int floor = 0; floor < p->floors; floor++) {
            shown |= bk_box_holds(p->windows[floor], at);
        }
        if (shown || p->floors == MOST_FLOORS) {
            continue;
        }
        bk_box *window = &p->windows[p->floors++];
        for (int axis = 0; axis < 3; axis++) {
            int side = p->shape->grid[axis];
            int size = window->size[axis] = axis == 2 ? 1 : bk_min(side, FLOOR_SIDE);
            window->low[axis] = bk_clamp(at.at[axis] - size / 2, 0, side - size);
        }
        p->rows = window->size[0];
    }
}

static void draw_floor(cairo_t *canvas, const picture *p, bk_floor floor) {
    char text[64];
    snprintf(text, sizeof text, "z = %d, from above", floor.window.low[2] + p->origin.at[2]);
    bk_canvas_text(canvas, floor.left, floor.top - 1.5 * CELL, (bk_type){TEXT, .bold = true}, text);
    bk_floor_draw(canvas, &floor, SOUND);
    // The first fault of a brick gives the number, and each adds its face.
    for (int pass = 0; pass < 2; pass++) {
        for (int i = p->wiring->fault_count - 1; i >= 0; i--) {
            const bk_fault *fault = &p->wiring->faults[i];
            snprintf(text, sizeof text, "%d", i + 1);
            if (fault->placed) {
                bk_floor_mark(canvas, &floor, bk_point_add(fault->position, -1, p->origin),
                              pass ? 0 : colour_of(fault), pass ? "" : text,
                              pass && fault->problem != BK_PROBLEM_MISSING ? fault->face : -1);
            }
        }
    }
}

static void draw_list(cairo_t *canvas, const bk_wiring *wiring, double top) {
    for (int i = 0; i <= MOST_LISTED && i < wiring->fault_count; i++) {
        char sentence[BK_FAULT_TEXT_ROOM], line[2 * BK_FAULT_TEXT_ROOM];
        bk_fault_describe(&wiring->faults[i], sentence);
        snprintf(line, sizeof line, "%d. %s", i + 1, sentence);
        if (i == MOST_LISTED) {
            snprintf(line, sizeof line, "and %d more", wiring->fault_count - i);
        }
        bk_canvas_text(canvas, MARGIN, top + i * LINE, (bk_type){TEXT, .room = WIDTH - 2 * MARGIN},
                       line);
    }
}

static bk_status draw_overview(cairo_t *canvas, const picture *p, bk_error *error) {
    uint32_t *colours = malloc((size_t)p->shape->count * sizeof *colours);
    if (!colours) {
        return BK_FAIL_MEMORY(error);
    }
    for (int brick = 0; brick < p->shape->count; brick++) {
        colours[brick] = SOUND;
    }
    for (int i = 0; i < p->wiring->fault_count; i++) {
        const bk_fault *fault = &p->wiring->faults[i];
        if (fault->placed) {
            bk_point at = bk_point_add(fault->position, -1, p->origin);
            colours[bk_shape_find(p->shape, at)] = colour_of(fault);
        }
    }
    bk_status status = bk_floor_overview(canvas, p->shape, colours, WIDTH / 4.0, 3 * MARGIN,
                                         WIDTH / 2.0, OVERVIEW, error);
    free(colours);
    return status;
}

bk_status bk_wiring_draw(const bk_wiring *wiring, const char *path, bk_error *error) {
    picture p = {wiring};
    BK_TRY(make_shape(&p, error));
    choose_windows(&p);
    int list_top = 4 * MARGIN + OVERVIEW;
    int floors_top = list_top + LINE * bk_min(wiring->fault_count, MOST_LISTED + 1);
    int floor_height = (p.rows + 3) * CELL;
    cairo_t *canvas =
        bk_canvas_create(WIDTH, floors_top + bk_divide_up(p.floors, ACROSS) * floor_height + LINE);
    char title[64];
    snprintf(title, sizeof title, "%d bricks, %d fault%s", wiring->bricks, wiring->fault_count,
             wiring->fault_count == 1 ? "" : "s");
    bk_canvas_text(canvas, MARGIN, MARGIN, (bk_type){24, .bold = true}, title);
    bk_canvas_text(canvas, MARGIN, 2 * MARGIN, (bk_type){TEXT},
                   "Seen from the south-east. In a layer, north is up, rows are x and columns y; a "
                   "bar or a wedge marks the face. Yellow is a missing brick.");
    bk_status status = draw_overview(canvas, &p, error);
    draw_list(canvas, wiring, list_top);
    for (int i = 0; i < p.floors; i++) {
        int left = 2 * MARGIN + i % ACROSS * (WIDTH - 2 * MARGIN) / ACROSS;
        int top = floors_top + i / ACROSS * floor_height + 2 * CELL;
        draw_floor(canvas, &p, (bk_floor){p.shape, p.windows[i], left, top, CELL, p.origin});
    }
    bk_shape_free(p.shape);
    return bk_canvas_save(canvas, status, path, error);
}
