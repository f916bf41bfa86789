#ifndef BK_RENDER_CHART_H
#define BK_RENDER_CHART_H

#include <bricks/chart.h>
#include <stdio.h>

bk_status bk_chart_write_svg(const bk_chart *panels, int count, FILE *stream, bk_error *error);

#endif
