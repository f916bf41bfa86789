// Line charts, as PNG or SVG.
#ifndef BRICKS_CHART_H
#define BRICKS_CHART_H

#include <bricks/error.h>
#include <stdbool.h>
#include <stdint.h>

enum { BK_MAX_CHART_PANELS = 4 };

// A point whose x or y is not finite is left out, and the line joins its neighbours.
typedef struct {
    const char *name; // for the legend; NULL leaves it out
    int count;
    const double *x, *y;      // x rises
    const double *low, *high; // the spread about y, drawn as a bar at each point; or NULL
    uint32_t colour;          // 0xRRGGBB; 0 takes the next of a built-in list
    bool dashed;
} bk_series;

typedef struct {
    const char *title, *x_label, *y_label; // each may be NULL
    const bk_series *series;
    int count;
    bool shares; // y runs from 0 to 1 and is shown as a percentage; else the axis fits the data
    bool log_y;  // leaves out points that are not above zero
} bk_chart;

// The panels stand side by side. The path ends in .png or .svg.
bk_status bk_chart_save(const bk_chart *panels, int count, const char *path, bk_error *error);

#endif
