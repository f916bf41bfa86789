// Each map has a scale of its own, written under it: the paper's states grow without bound, and
// one scale would leave the early steps blank.
#include "render/heat.h"

#include "base/numbers.h"
#include "os/fail.h"
#include <math.h>
#include <stdlib.h>

enum { COLUMNS = 8, TILE = 150, LABEL = 110, HEADING = 36, FOOT = 26, MARGIN = 14, BAR = 160 };

typedef struct {
    float low, high; // over all working bricks, in sight or not
} range;

typedef struct {
    int step;
    int16_t *guesses; // [seen]
    float *values;    // [hidden][seen]
    range *ranges;    // [hidden]
} column;

struct bk_heat {
    const bk_palette *palette;
    bk_view view;
    int channels, hidden, steps;
    int64_t tally[BK_GUESS_KINDS];
    int count;
    column columns[COLUMNS];
};

// Spaced by equal ratios, but at least a step apart: 1, 2, 3, 6, 10, 19, 33 and 60.
bool bk_heat_has_column(int step, int steps) {
    for (int i = 0, at = 0; i < COLUMNS; i++) {
        at = bk_min(bk_max(at + 1, (int)lround(pow(steps, i / (COLUMNS - 1.0)))), steps);
        if (at >= step) {
            return at == step;
        }
    }
    return false;
}

bk_status bk_heat_create(const bk_model *model, const bk_shape *shape, const bk_palette *palette,
                         int steps, bk_heat **heat, bk_error *error) {
    bk_view view;
    BK_TRY(bk_view_create(shape, (bk_view_options){TILE - 10, TILE - 10, 20}, &view, error));
    *heat = malloc(sizeof **heat);
    if (!*heat) {
        bk_view_free(&view);
        return BK_FAIL_MEMORY(error);
    }
    bk_model_info info = bk_model_describe(model);
    **heat = (bk_heat){palette, view, info.channels, info.hidden, steps};
    return BK_OK;
}

static void free_column(column *own) {
    free(own->guesses);
    free(own->values);
    free(own->ranges);
}

void bk_heat_free(bk_heat *heat) {
    if (heat) {
        for (int i = 0; i < heat->count; i++) {
            free_column(&heat->columns[i]);
        }
        bk_view_free(&heat->view);
        free(heat);
    }
}

static void fill_column(const bk_heat *heat, const bk_moment *now, const float *states,
                        const column *own) {
    for (int channel = 0; channel < heat->hidden; channel++) {
        own->ranges[channel] = (range){INFINITY, -INFINITY};
    }
    for (int brick = 0; brick < now->shape->count; brick++) {
        const float *hidden = states + (size_t)brick * (size_t)heat->channels + 1;
        for (int i = 0; i < heat->hidden && now->guesses[brick] != BK_GUESS_SILENT; i++) {
            range *span = &own->ranges[i];
            span->low = hidden[i] < span->low ? hidden[i] : span->low;
            span->high = hidden[i] > span->high ? hidden[i] : span->high;
        }
    }
    for (int seen = 0; seen < heat->view.count; seen++) {
        size_t brick = (size_t)heat->view.bricks[seen];
        own->guesses[seen] = now->guesses[brick];
        for (int i = 0; i < heat->hidden; i++) {
            own->values[i * heat->view.count + seen] = states[brick * heat->channels + 1 + i];
        }
    }
}

bk_status bk_heat_add(bk_heat *heat, const bk_moment *now, bk_error *error) {
    if (heat->count == COLUMNS || !bk_heat_has_column(now->step, heat->steps)) {
        return BK_OK;
    }
    bk_scene scene = {now->shape, heat->palette, now->guesses};
    BK_TRY(bk_scene_check(&scene, error));
    size_t seen = (size_t)heat->view.count, rows = (size_t)heat->hidden + 1;
    column own = {now->step, calloc(seen, sizeof(int16_t)), calloc(seen * rows, sizeof(float)),
                  calloc(rows, sizeof(range))};
    float *states = calloc((size_t)now->shape->count * (size_t)heat->channels, sizeof *states);
    if (!states || !own.guesses || !own.values || !own.ranges) {
        free(states);
        free_column(&own);
        return BK_FAIL_MEMORY(error);
    }
    bk_run_states(now->run, states);
    fill_column(heat, now, states, &own);
    free(states);
    bk_scene_tally(&scene, heat->tally);
    heat->columns[heat->count++] = own;
    return BK_OK;
}

// The variance across the bricks in sight, at the last step.
static double variation(const bk_heat *heat, int channel) {
    const column *last = &heat->columns[heat->count - 1];
    double count = 0, sum = 0, squares = 0;
    for (int seen = 0; seen < heat->view.count; seen++) {
        double value = last->values[(channel - 1) * heat->view.count + seen];
        if (last->guesses[seen] != BK_GUESS_SILENT && isfinite(value)) {
            count++;
            sum += value;
            squares += value * value;
        }
    }
    return count > 0 ? squares / count - sum / count * sum / count : 0;
}

// In rising order. Returns how many.
static int choose_channels(const bk_heat *heat, int most, int *channels) {
    double scores[BK_MAX_HIDDEN];
    for (int i = 0; i < heat->hidden; i++) {
        scores[i] = variation(heat, i + 1);
    }
    int count = 0;
    for (int i = 0; i < heat->hidden; i++) {
        int ahead = 0;
        for (int other = 0; other < heat->hidden; other++) {
            ahead += scores[other] > scores[i] || (scores[other] == scores[i] && other < i);
        }
        if (ahead < most) {
            channels[count++] = i + 1;
        }
    }
    return count;
}

// From dark blue to yellow, rising evenly in lightness, and with no red, which means silent.
static uint32_t heat_colour(double place) {
    static const uint32_t stops[] = {0x46247a, 0x3b5a9b, 0x21918c, 0x5ec962, 0xfde725};
    double at = fmin(fmax(place, 0), 1) * (BK_LENGTH(stops) - 1);
    int stop = bk_min((int)at, BK_LENGTH(stops) - 2);
    return bk_colour_mix(stops[stop], stops[stop + 1], (int)(255 * (at - stop)));
}

// Channel 0 stands for the guesses.
static void draw_tile(const bk_heat *heat, cairo_t *canvas, const column *own, int channel,
                      int left, int top) {
    const bk_view *view = &heat->view;
    range span = channel ? own->ranges[channel - 1] : (range){1, 0};
    for (int seen = 0; seen < view->count; seen++) {
        if (channel && own->guesses[seen] != BK_GUESS_SILENT) {
            float above = own->values[(channel - 1) * view->count + seen] - span.low;
            view->colours[seen] =
                heat_colour(span.high > span.low ? above / (span.high - span.low) : 0.5);
        } else {
            view->colours[seen] = bk_palette_colour(heat->palette, own->guesses[seen]);
        }
    }
    bk_canvas_view(canvas, view, left + (TILE - view->width) / 2, top);
    if (span.low <= span.high) {
        char text[64];
        snprintf(text, sizeof text, "%.3g to %.3g", span.low, span.high);
        bk_canvas_text(canvas, left + TILE / 2.0, top + view->height + 9, (bk_type){11, 0.5, TILE},
                       text);
    }
}

static void draw_row(const bk_heat *heat, cairo_t *canvas, int channel, int top) {
    char text[32];
    snprintf(text, sizeof text, "channel %d", channel);
    bk_canvas_text(canvas, MARGIN, top + heat->view.height / 2.0, (bk_type){15},
                   channel ? text : "guess");
    for (int i = 0; i < heat->count; i++) {
        draw_tile(heat, canvas, &heat->columns[i], channel, LABEL + i * TILE, top);
    }
}

static void draw_scale(cairo_t *canvas, int top) {
    double left = MARGIN + bk_canvas_text(canvas, MARGIN, top, (bk_type){14}, "lowest") + 8;
    for (int x = 0; x < BAR; x++) {
        bk_canvas_colour(canvas, heat_colour(x / (BAR - 1.0)));
        cairo_rectangle(canvas, round(left) + x, top - 7, 1, 14);
        cairo_fill(canvas);
    }
    bk_canvas_text(canvas, left + BAR + 8, top, (bk_type){14}, "highest, as given under each map");
}

static cairo_t *draw_grid(const bk_heat *heat, const int *channels, int count) {
    int row = heat->view.height + FOOT;
    int width = LABEL + bk_max(heat->count, 3) * TILE + MARGIN;
    int bottom = HEADING + (count + 1) * row + MARGIN;
    bk_legend legend = bk_legend_of_tally(heat->tally);
    bk_flow flow = {MARGIN, bottom + MARGIN, width - 2 * MARGIN, {14}};
    cairo_t *canvas = bk_canvas_with_legend(width, MARGIN, flow, &legend, heat->palette);
    for (int i = 0; i < heat->count; i++) {
        char text[32];
        snprintf(text, sizeof text, "step %d", heat->columns[i].step);
        bk_canvas_text(canvas, LABEL + (i + 0.5) * TILE, HEADING / 2.0, (bk_type){15, 0.5}, text);
    }
    for (int i = 0; i <= count; i++) {
        draw_row(heat, canvas, i ? channels[i - 1] : 0, HEADING + i * row);
    }
    draw_scale(canvas, bottom);
    return canvas;
}

bk_status bk_heat_draw(const bk_heat *heat, const int *channels, int count, bool narrow,
                       cairo_t **canvas, bk_error *error) {
    if (heat->count == 0 || count < 0 || count > BK_MAX_HEAT_ROWS) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "heat maps take a step and at most %d channels",
                       BK_MAX_HEAT_ROWS);
    }
    for (int i = 0; channels && i < count; i++) {
        if (channels[i] < 1 || channels[i] > heat->hidden) {
            return BK_FAIL(error, BK_ERROR_ARGUMENT, "the hidden channels are 1 to %d, not %d",
                           heat->hidden, channels[i]);
        }
    }
    int chosen[BK_MAX_HEAT_ROWS];
    count = channels ? count : choose_channels(heat, count, chosen);
    bk_heat shown = *heat;
    if (narrow && heat->count > COLUMNS / 2) {
        shown.count = 0;
        for (int i = (heat->count - 1) % 2; i < heat->count; i += 2) {
            shown.columns[shown.count++] = heat->columns[i];
        }
    }
    *canvas = draw_grid(&shown, channels ? channels : chosen, count);
    return BK_OK;
}

bk_status bk_heat_save(const bk_heat *heat, const int *channels, int count, const char *path,
                       bk_error *error) {
    cairo_t *canvas = NULL;
    bk_status status = bk_heat_draw(heat, channels, count, false, &canvas, error);
    return bk_canvas_save(canvas, bk_error_in(error, status, path), path, error);
}
