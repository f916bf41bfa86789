// An HTML page in a folder. Like a stream, it keeps its first failure, and reports it when closed.
#ifndef BK_REPORT_PAGE_H
#define BK_REPORT_PAGE_H

#include "os/file.h"
#include "render/canvas.h"
#include <bricks/chart.h>
#include <limits.h>

typedef struct {
    const char *folder;
    bk_output output;
    bk_status status;
    bk_error *error;
} bk_page;

bk_status bk_page_open(bk_page *page, const char *folder, const char *name, const char *title,
                       bk_error *error);
// The page appears only if nothing has failed, `status` included.
bk_status bk_page_close(bk_page *page, bk_status status);
// The path of a file beside the page.
bk_status bk_page_path(const bk_page *page, const char *name, char path[PATH_MAX]);

// Markup of our own. Users' text never goes through here.
__attribute__((format(printf, 2, 3))) void bk_page_markup(bk_page *page, const char *format, ...);
// An element that holds only text. `tag` may carry attributes: "p class=note".
__attribute__((format(printf, 3, 4))) void bk_page_text(bk_page *page, const char *tag,
                                                        const char *format, ...);
// A table cell with a share as a percentage, shaded by its size.
void bk_page_share(bk_page *page, double share);
void bk_page_link(bk_page *page, const char *name);
void bk_page_legend(bk_page *page, const bk_palette *palette, bk_legend legend);
// Names the paper, as an entry of a definition list.
void bk_page_cite(bk_page *page);

// Both go into the page itself. The first releases the canvas, and shows it at `scale`.
void bk_page_image(bk_page *page, cairo_t *canvas, double scale, const char *description);
void bk_page_chart(bk_page *page, const bk_chart *chart);

#endif
