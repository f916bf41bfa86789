#include "render/chart.h"

#include "base/numbers.h"
#include "os/fail.h"
#include "os/file.h"
#include "os/text.h"
#include "render/axis.h"
#include "render/canvas.h"
#include <cairo/cairo-svg.h>
#include <math.h>

// In points; a PNG has ZOOM pixels to each.
enum { WIDTH = 480, LEFT = 66, RIGHT = 22, TOP = 34, PLOT_HEIGHT = 230, BELOW = 48, ZOOM = 2 };
enum { PLOT_WIDTH = WIDTH - LEFT - RIGHT, LEGEND_MARK = 20, MOST_DOTS = 20, GRID = 0xe4e4e4 };

typedef struct {
    cairo_t *canvas;
    const bk_chart *chart;
    bk_axis x, y;
} plot;

static bool is_drawn(const bk_chart *chart, const bk_series *series, int i) {
    return isfinite(series->x[i]) && isfinite(series->y[i]) && (!chart->log_y || series->y[i] > 0);
}

static plot fit_axes(cairo_t *canvas, const bk_chart *chart) {
    double left = INFINITY, right = -INFINITY, low = INFINITY, high = -INFINITY;
    for (const bk_series *series = chart->series; series < chart->series + chart->count; series++) {
        for (int i = 0; i < series->count; i++) {
            if (is_drawn(chart, series, i)) {
                left = fmin(left, series->x[i]);
                right = fmax(right, series->x[i]);
                low = fmin(low, series->low ? series->low[i] : series->y[i]);
                high = fmax(high, series->high ? series->high[i] : series->y[i]);
            }
        }
    }
    // Counts of steps or updates that start just after zero read better from zero.
    left = left > 0 && left <= right / 5 ? 0 : left;
    return (plot){canvas, chart, bk_axis_fit(left, right, false, false),
                  chart->shares ? bk_axis_fit(0, 1, false, true)
                                : bk_axis_fit(low, high, chart->log_y, true)};
}

static double x_of(const plot *area, double value) {
    return LEFT + PLOT_WIDTH * bk_axis_place(&area->x, value);
}

static double y_of(const plot *area, double value) {
    return TOP + PLOT_HEIGHT * (1 - bk_axis_place(&area->y, value));
}

static void stroke(cairo_t *canvas, double x, double y, double dx, double dy) {
    cairo_move_to(canvas, x, y);
    cairo_rel_line_to(canvas, dx, dy);
    cairo_stroke(canvas);
}

static void draw_axes(const plot *area) {
    cairo_t *canvas = area->canvas;
    char label[32];
    cairo_set_line_width(canvas, 1);
    for (const double *tick = area->y.ticks; tick < area->y.ticks + area->y.count; tick++) {
        bk_canvas_colour(canvas, GRID);
        stroke(canvas, LEFT, y_of(area, *tick), PLOT_WIDTH, 0);
        snprintf(label, sizeof label, area->chart->shares ? "%g%%" : "%g",
                 *tick * (area->chart->shares ? 100 : 1));
        bk_canvas_text(canvas, LEFT - 7, y_of(area, *tick), (bk_type){11, 1}, label);
    }
    bk_canvas_colour(canvas, BK_INK);
    stroke(canvas, LEFT, TOP + PLOT_HEIGHT, PLOT_WIDTH, 0);
    stroke(canvas, LEFT, TOP, 0, PLOT_HEIGHT);
    for (const double *tick = area->x.ticks; tick < area->x.ticks + area->x.count; tick++) {
        stroke(canvas, x_of(area, *tick), TOP + PLOT_HEIGHT, 0, 4);
        snprintf(label, sizeof label, "%g", *tick);
        bk_canvas_text(canvas, x_of(area, *tick), TOP + PLOT_HEIGHT + 14, (bk_type){11, 0.5},
                       label);
    }
}

static void draw_labels(cairo_t *canvas, const bk_chart *chart) {
    if (chart->title) {
        bk_canvas_text(canvas, LEFT, TOP / 2.0, (bk_type){13, 0, PLOT_WIDTH, true}, chart->title);
    }
    if (chart->x_label) {
        bk_canvas_text(canvas, LEFT + PLOT_WIDTH / 2.0, TOP + PLOT_HEIGHT + 34,
                       (bk_type){12, 0.5, PLOT_WIDTH}, chart->x_label);
    }
    if (chart->y_label) {
        cairo_save(canvas);
        cairo_rotate(canvas, -M_PI / 2);
        bk_canvas_text(canvas, -TOP - PLOT_HEIGHT / 2.0, 12, (bk_type){12, 0.5, PLOT_HEIGHT},
                       chart->y_label);
        cairo_restore(canvas);
    }
}

static void take_pen(cairo_t *canvas, const bk_chart *chart, const bk_series *series) {
    // Okabe and Ito's, which colour-blind readers can tell apart.
    static const uint32_t colours[] = {0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9};
    uint32_t colour =
        series->colour ? series->colour : colours[(series - chart->series) % BK_LENGTH(colours)];
    // Pale colours would vanish on white.
    int light = (bk_colour_part(colour, 0) + 2 * bk_colour_part(colour, 1)) / 3;
    bk_canvas_colour(canvas, bk_colour_mix(colour, 0, bk_max(0, 2 * (light - 200))));
    cairo_set_line_width(canvas, 1.8);
    cairo_set_line_join(canvas, CAIRO_LINE_JOIN_ROUND);
    cairo_set_dash(canvas, (const double[]){5, 3}, series->dashed ? 2 : 0, 0);
}

// Of the points that share a column of pixels, only the highest and the lowest are drawn, so that
// a line of a million points costs little more than one of a thousand. Returns how many columns.
static int draw_line(const plot *area, const bk_series *series) {
    int columns = 0;
    double x = NAN, top = 0, bottom = 0;
    for (int i = 0; i < series->count; i++) {
        if (!is_drawn(area->chart, series, i)) {
            continue;
        }
        double next_x = x_of(area, series->x[i]), y = y_of(area, series->y[i]);
        if (fabs(next_x - x) < 1.0 / ZOOM) {
            top = fmin(top, y);
            bottom = fmax(bottom, y);
            continue;
        }
        if (top < bottom) {
            cairo_line_to(area->canvas, x, top);
            cairo_line_to(area->canvas, x, bottom);
        }
        cairo_line_to(area->canvas, next_x, y);
        x = next_x;
        top = bottom = y;
        columns++;
    }
    if (top < bottom) {
        cairo_line_to(area->canvas, x, top);
        cairo_line_to(area->canvas, x, bottom);
    }
    cairo_stroke(area->canvas);
    return columns;
}

static void draw_series(const plot *area, const bk_series *series) {
    cairo_t *canvas = area->canvas;
    take_pen(canvas, area->chart, series);
    bool dots = draw_line(area, series) <= MOST_DOTS;
    cairo_set_dash(canvas, NULL, 0, 0);
    cairo_set_line_width(canvas, 1);
    for (int i = 0; i < series->count; i++) {
        bool drawn = is_drawn(area->chart, series, i);
        if (drawn && series->low && series->high && isfinite(series->low[i])) {
            double x = x_of(area, series->x[i]);
            double top = y_of(area, series->high[i]), bottom = y_of(area, series->low[i]);
            stroke(canvas, x, top, 0, bottom - top);
            stroke(canvas, x - 4, top, 8, 0);
            stroke(canvas, x - 4, bottom, 8, 0);
        }
        if (drawn && dots) {
            cairo_arc(canvas, x_of(area, series->x[i]), y_of(area, series->y[i]), 2.6, 0, 2 * M_PI);
            cairo_fill(canvas);
        }
    }
}

// Returns the height of the panel.
static int draw_legend(cairo_t *canvas, const bk_chart *chart, bool hidden) {
    bk_flow flow = {LEFT, TOP + PLOT_HEIGHT + BELOW, PLOT_WIDTH, {11, .hidden = hidden}};
    int named = 0;
    for (const bk_series *series = chart->series; series < chart->series + chart->count; series++) {
        if (series->name && named++ < BK_LEGEND_ROOM) {
            double x, y;
            bk_flow_entry(canvas, &flow, LEGEND_MARK, series->name, &x, &y);
            take_pen(canvas, chart, series);
            stroke(canvas, x - LEGEND_MARK / 2.0, y, hidden ? 0 : LEGEND_MARK, 0);
        }
    }
    bk_flow_more(canvas, &flow, named - BK_LEGEND_ROOM);
    return (int)(flow.top + flow.height) + 6;
}

static int measure(const bk_chart *panels, int count) {
    cairo_t *ruler = bk_canvas_create(1, 1);
    int height = 0;
    for (int i = 0; i < count; i++) {
        height = bk_max(height, draw_legend(ruler, &panels[i], true));
    }
    cairo_destroy(ruler);
    return height;
}

static void draw_panels(cairo_t *canvas, const bk_chart *panels, int count) {
    for (const bk_chart *chart = panels; chart < panels + count; chart++) {
        cairo_save(canvas);
        cairo_translate(canvas, (double)(chart - panels) * WIDTH, 0);
        plot area = fit_axes(canvas, chart);
        draw_axes(&area);
        draw_labels(canvas, chart);
        for (int i = 0; i < chart->count; i++) {
            draw_series(&area, &chart->series[i]);
        }
        draw_legend(canvas, chart, false);
        cairo_restore(canvas);
    }
}

bk_status bk_chart_write_svg(const bk_chart *panels, int count, FILE *stream, bk_error *error) {
    cairo_t *canvas = bk_canvas_on(cairo_svg_surface_create_for_stream(
        bk_canvas_write_file, stream, count * WIDTH, measure(panels, count)));
    draw_panels(canvas, panels, count);
    bk_status status = bk_canvas_status(canvas, error);
    cairo_destroy(canvas);
    return status;
}

bk_status bk_chart_save(const bk_chart *panels, int count, const char *path, bk_error *error) {
    if (count < 1 || count > BK_MAX_CHART_PANELS) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "%s: a chart has 1 to %d panels, not %d", path,
                       BK_MAX_CHART_PANELS, count);
    }
    if (bk_text_ends_with(path, ".svg")) {
        bk_output output;
        BK_TRY(bk_output_open(path, &output, error));
        bk_status status = bk_chart_write_svg(panels, count, output.stream, error);
        return bk_output_close(&output, bk_error_in(error, status, path), error);
    }
    if (!bk_text_ends_with(path, ".png")) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "%s: a chart's name ends in .png or .svg", path);
    }
    cairo_t *canvas = bk_canvas_create(ZOOM * count * WIDTH, ZOOM * measure(panels, count));
    cairo_scale(canvas, ZOOM, ZOOM);
    draw_panels(canvas, panels, count);
    return bk_canvas_save(canvas, BK_OK, path, error);
}
