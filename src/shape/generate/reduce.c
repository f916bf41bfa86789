// Reduces a sculpture's parts to bricks. As with a mesh, a cell that a part touches becomes a
// brick, so thin parts survive, and are one or two bricks thick as they happen to fall on the grid.
#include "shape/generate/sculpt.h"

#include <limits.h>
#include <stdlib.h>

enum { CELL = 256 }; // fixed-point steps in a brick

typedef struct {
    int low, high;
} span;

// Where the model lies on the grid. Places are measured from the grid's centre, so that rounding
// towards zero treats mirror images alike.
typedef struct {
    span bounds[3];
    int size[3];  // in bricks
    int scale[3]; // steps per unit, times CELL
    int shift[3];
    int graze; // how far a part may reach into a cell without filling it
} frame;

typedef struct {
    int along, u, v;
} axes;

static axes axes_of(const bk_part *part) {
    int along = part->style & 3;
    return (axes){along, along == 0, along == 2 ? 1 : 2};
}

static bool removes(const bk_part *part) {
    return part->style & (BK_CARVE | BK_SCOOP | BK_HOLLOW);
}

static void widen(span *bounds, int a, int b) {
    *bounds = (span){bk_min(bounds->low, bk_min(a, b)), bk_max(bounds->high, bk_max(a, b))};
}

static frame choose_frame(bk_sculpture *s, int longest) {
    frame f = {.bounds = {{INT_MAX, INT_MIN}, {INT_MAX, INT_MIN}, {INT_MAX, INT_MIN}}};
    for (const bk_part *part = s->parts; part < s->parts + s->part_count; part++) {
        axes a = axes_of(part);
        if (!removes(part)) {
            widen(&f.bounds[a.along], part->from.at, part->to.at);
            widen(&f.bounds[a.u], part->from.u_low, part->from.u_high);
            widen(&f.bounds[a.u], part->to.u_low, part->to.u_high);
            widen(&f.bounds[a.v], part->from.v_low, part->from.v_high);
            widen(&f.bounds[a.v], part->to.v_low, part->to.v_high);
        }
    }
    int extent = 1;
    for (int axis = 0; axis < 3; axis++) {
        extent = bk_max(extent, f.bounds[axis].high - f.bounds[axis].low);
    }
    f.graze = 1 + bk_maybe(s, 85, 0, CELL * 3 / 10);
    bool stretched = bk_odds(s, 15); // to whole bricks, which gives cleaner walls and legs
    for (int axis = 0; axis < 3; axis++) {
        int units = bk_max(f.bounds[axis].high - f.bounds[axis].low, 1);
        int steps = units * longest * CELL / extent;
        f.size[axis] = bk_max(bk_divide_up(steps - 1, CELL), 1);
        steps = stretched ? f.size[axis] * CELL : steps;
        f.scale[axis] = steps * CELL / units;
        int slack = bk_max(f.size[axis] * CELL - steps, 0) / 2;
        f.shift[axis] =
            bk_odds(s, 12) ? bk_roll(s, -slack, slack) : bk_maybe(s, 55, -CELL / 10, CELL / 10);
    }
    return f;
}

static int place(const frame *f, int axis, int value) {
    int doubled = 2 * value - f->bounds[axis].low - f->bounds[axis].high;
    return doubled * f->scale[axis] / (2 * CELL) + f->shift[axis];
}

static bk_cut place_cut(const frame *f, axes a, bk_cut cut) {
    return (bk_cut){place(f, a.along, cut.at), place(f, a.u, cut.u_low), place(f, a.u, cut.u_high),
                    place(f, a.v, cut.v_low), place(f, a.v, cut.v_high)};
}

static int cell_start(const frame *f, int axis, int cell) {
    return cell * CELL - f->size[axis] * CELL / 2;
}

// The cells, both ends included, that a stretch reaches into. What adds bricks always gets one;
// what removes them must cover a cell's centre.
static span cells_of(const frame *f, int axis, int low, int high, bool removing) {
    int graze = removing ? CELL / 2 : f->graze;
    int middle = (low + high) / 2;
    low = removing ? low + graze : bk_min(low + graze, middle - 1);
    high = removing ? high - graze : bk_max(high - graze, middle + 1);
    int origin = cell_start(f, axis, 0), last = f->size[axis] - 1;
    span cells = {(low - origin) / CELL, (high - 1 - origin + CELL) / CELL - 1};
    if (removing) {
        return (span){bk_max(cells.low, 0), bk_min(cells.high, last)};
    }
    return (span){bk_clamp(cells.low, 0, last), bk_clamp(cells.high, 0, last)};
}

static bk_cut cut_at(bk_cut from, bk_cut to, int at) {
    int length = to.at - from.at;
    int b = bk_clamp(at - from.at, 0, length), a = length - b;
    if (length == 0) {
        return from;
    }
    return (bk_cut){
        at, (from.u_low * a + to.u_low * b) / length, (from.u_high * a + to.u_high * b) / length,
        (from.v_low * a + to.v_low * b) / length, (from.v_high * a + to.v_high * b) / length};
}

// How far a cell's near side is from the middle of a stretch, where CELL is the stretch's end.
static int off_centre(const frame *f, int axis, int cell, int low, int high) {
    int doubled = abs(2 * cell_start(f, axis, cell) + CELL - low - high) - CELL + 2 * f->graze;
    return bk_clamp(doubled * CELL / bk_max(high - low, CELL), 0, CELL);
}

static span join(span a, span b) {
    if (a.low > a.high || b.low > b.high) {
        return a.low > a.high ? b : a;
    }
    return (span){bk_min(a.low, b.low), bk_max(a.high, b.high)};
}

// Marks the cells of both cuts, and those between them.
static void mark_layer(const frame *f, const bk_part *part, int layer, bk_cut near, bk_cut far,
                       bk_clay *marks) {
    axes a = axes_of(part);
    span us = join(cells_of(f, a.u, near.u_low, near.u_high, removes(part)),
                   cells_of(f, a.u, far.u_low, far.u_high, removes(part)));
    span vs = join(cells_of(f, a.v, near.v_low, near.v_high, removes(part)),
                   cells_of(f, a.v, far.v_low, far.v_high, removes(part)));
    bk_cut cut = {0, bk_min(near.u_low, far.u_low), bk_max(near.u_high, far.u_high),
                  bk_min(near.v_low, far.v_low), bk_max(near.v_high, far.v_high)};
    for (int u = us.low; u <= us.high; u++) {
        for (int v = vs.low; v <= vs.high; v++) {
            if (part->style & BK_ROUND) {
                int du = off_centre(f, a.u, u, cut.u_low, cut.u_high);
                int dv = off_centre(f, a.v, v, cut.v_low, cut.v_high);
                if (du * du + dv * dv > CELL * CELL) {
                    continue;
                }
            }
            int at[3] = {0};
            at[a.along] = layer;
            at[a.u] = u;
            at[a.v] = v;
            marks->columns[at[0]][at[1]] |= 1U << at[2];
        }
    }
}

static bool is_stout(bk_cut cut) {
    return bk_min(cut.u_high - cut.u_low, cut.v_high - cut.v_low) > CELL * 3 / 2;
}

static void mark_part(const frame *f, const bk_part *part, bk_clay *marks) {
    axes a = axes_of(part);
    bk_cut from = place_cut(f, a, part->from), to = place_cut(f, a, part->to);
    span layers = cells_of(f, a.along, from.at, to.at, removes(part));
    int trim = is_stout(from) || is_stout(to) ? f->graze : 0;
    for (int layer = layers.low; layer <= layers.high; layer++) {
        // A thin part takes all that it sweeps in the layer, so that it holds together on a slant.
        int start = cell_start(f, a.along, layer);
        bk_cut near = cut_at(from, to, layer == layers.low && !trim ? from.at : start + trim);
        bk_cut far = cut_at(from, to, layer == layers.high && !trim ? to.at : start + CELL - trim);
        mark_layer(f, part, layer, near, far, marks);
    }
}

static void remove_part(const frame *f, const bk_part *part, bk_clay *clay) {
    bk_clay marks = {0}, before = *clay;
    mark_part(f, part, &marks);
    for (int x = 0; x < f->size[0]; x++) {
        for (int y = 0; y < f->size[1]; y++) {
            uint16_t gone = marks.columns[x][y];
            if (gone && !(part->style & BK_CARVE)) {
                uint16_t inside = bk_clay_inside(&before, x, y);
                gone &= part->style & BK_HOLLOW ? inside & inside >> 1 : inside;
            }
            clay->columns[x][y] &= ~gone;
        }
    }
}

void bk_sculpt_reduce(bk_sculpture *s, int longest, int roughness) {
    frame f = choose_frame(s, longest);
    s->clay = (bk_clay){0};
    for (const bk_part *part = s->parts; part < s->parts + s->part_count; part++) {
        if (removes(part)) {
            remove_part(&f, part, &s->clay);
        } else {
            mark_part(&f, part, &s->clay);
        }
    }
    int tries = f.size[0] * f.size[1] * f.size[2] * bk_maybe(s, 60, 0, roughness) / 100;
    bool mirrored = bk_odds(s, 55);
    bk_clay_roughen(&s->clay, f.size, tries, mirrored, &s->random);
    if (bk_odds(s, 2)) {
        bk_clay_swivel(&s->clay, f.size, bk_roll(s, 10, 41));
    }
}
