#include "report/page.h"

#include "os/fail.h"
#include "os/text.h"
#include "render/chart.h"
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static const char head[] =
    "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
    "<meta name=viewport content='width=device-width, initial-scale=1'>\n"
    "<meta http-equiv=Content-Security-Policy\n"
    "  content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n"
    "<style>\n"
    "body{font:16px/1.5 system-ui,sans-serif;color:#202020;background:#fff;max-width:84rem;"
    "margin:2rem auto;padding:0 1.5rem;overflow-wrap:break-word}\n"
    "h1{margin-bottom:.3em}h2{margin:2em 0 .3em}h3{font-size:1em;margin:1em 0 .4em}\n"
    "p,dl{max-width:52rem}.note,dt,small{color:#555;font-size:.8em}a{color:#0b5cad}\n"
    "dl{display:grid;grid-template-columns:auto minmax(0,1fr);gap:.1em 1em;align-items:baseline}\n"
    "dd{margin:0}img{max-width:100%;height:auto}\n"
    "table{border-collapse:collapse;font-variant-numeric:tabular-nums;display:block;"
    "overflow-x:auto;margin:.5em 0}\n"
    "th,td{padding:.25em .6em;text-align:right;border-bottom:1px solid #e4e4e4;font-size:.9em}\n"
    "th{font-weight:600;max-width:16em}th:first-child{text-align:left}\n"
    ".abreast{display:flex;flex-wrap:wrap;gap:0 2em;align-items:flex-start}\n"
    ".abreast>section{flex:1 1 30em;min-width:0}.abreast>img{width:26em}\n"
    ".gallery{display:flex;flex-wrap:wrap;gap:.5em}\n"
    "figure{margin:0;width:7.4em;text-align:center;line-height:1.1}figcaption{font-size:.875em}\n"
    ".file{display:inline-block;margin:0 1.5em .5em 0}.file+img{display:block}\n"
    ".legend span{margin-right:1em}.legend i{display:inline-block;width:.8em;height:.8em;"
    "margin-right:.3em;border:1px solid #202020}\n"
    "</style>\n";

bk_status bk_page_path(const bk_page *page, const char *name, char path[PATH_MAX]) {
    if (snprintf(path, PATH_MAX, "%s/%s", page->folder, name) >= PATH_MAX) {
        return BK_FAIL(page->error, BK_ERROR_LIMIT, "the path is too long: %s", page->folder);
    }
    return BK_OK;
}

bk_status bk_page_open(bk_page *page, const char *folder, const char *name, const char *title,
                       bk_error *error) {
    *page = (bk_page){folder, .error = error};
    char path[PATH_MAX];
    BK_TRY(bk_page_path(page, name, path));
    BK_TRY(bk_output_open(path, &page->output, error));
    fputs(head, page->output.stream);
    bk_page_text(page, "title", "%s", title);
    bk_page_text(page, "h1", "%s", title);
    return BK_OK;
}

bk_status bk_page_close(bk_page *page, bk_status status) {
    bk_page_markup(page, "</html>\n");
    return bk_output_close(&page->output, status ? status : page->status, page->error);
}

void bk_page_markup(bk_page *page, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vfprintf(page->output.stream, format, values);
    va_end(values);
}

static void write_escaped(bk_page *page, char *text) {
    bk_text_make_printable(text);
    for (; *text; text++) {
        bk_page_markup(page, strchr("<>&\"'", *text) ? "&#%d;" : "%c", *text);
    }
}

void bk_page_text(bk_page *page, const char *tag, const char *format, ...) {
    char text[PATH_MAX + 1024];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    bk_page_markup(page, "<%s>", tag);
    write_escaped(page, text);
    bk_page_markup(page, "</%.*s>\n", (int)strcspn(tag, " "), tag);
}

void bk_page_share(bk_page *page, double share) {
    bk_page_markup(page, "<td style='background:#%06x'>%.1f%%</td>",
                   bk_colour_mix(BK_WHITE, 0x8fc1ea, (int)(255 * share)), 100 * share);
}

void bk_page_link(bk_page *page, const char *name) {
    bk_page_markup(page, "<p class='note file'><a href='%s'>%s</a></p>\n", name, name);
}

void bk_page_legend(bk_page *page, const bk_palette *palette, bk_legend legend) {
    bk_page_markup(page, "<p class='note legend'>");
    for (int i = 0; i < legend.count; i++) {
        bk_page_markup(page, "<i style='background:#%06x'></i>",
                       bk_palette_colour(palette, legend.guesses[i]));
        bk_page_text(page, "span", "%s", bk_palette_name(palette, legend.guesses[i]));
    }
    if (legend.left_out > 0) {
        bk_page_text(page, "span", "and %d more", legend.left_out);
    }
    bk_page_markup(page, "</p>\n");
}

void bk_page_cite(bk_page *page) {
    bk_page_text(page, "dt", "Paper");
    bk_page_text(
        page, "dd",
        "Smart Cellular Bricks for Decentralized Shape Classification and Damage Recovery");
}

static void write_base64(const uint8_t *bytes, size_t size, FILE *stream) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < size; at += 3) {
        uint32_t group = 0;
        for (size_t i = at; i < at + 3; i++) {
            group = group << 8 | (i < size ? bytes[i] : 0);
        }
        for (size_t i = 0; i < 4; i++) {
            fputc(at + i <= size ? digits[group >> (18 - 6 * i) & 63] : '=', stream);
        }
    }
}

// A chart goes in as an image too, since cairo's SVG files all use the same ids.
static void embed(bk_page *page, cairo_t *canvas, const bk_chart *chart, const char *description) {
    char *bytes = NULL;
    size_t size = 0;
    bk_error *error = page->status ? NULL : page->error;
    FILE *memory = open_memstream(&bytes, &size);
    bk_status status = memory ? BK_OK : BK_FAIL_MEMORY(error);
    if (memory) {
        status = chart ? bk_chart_write_svg(chart, 1, memory, error)
                       : bk_canvas_write_png(cairo_reference(canvas), memory, error);
        status = fclose(memory) != 0 ? BK_FAIL_MEMORY(error) : status;
    }
    page->status = page->status ? page->status : status;
    char text[512];
    snprintf(text, sizeof text, "%s", description);
    bk_page_markup(page, " alt='");
    write_escaped(page, text);
    bk_page_markup(page, "' src='data:image/%s;base64,", chart ? "svg+xml" : "png");
    write_base64((const uint8_t *)bytes, status ? 0 : size, page->output.stream);
    bk_page_markup(page, "'>\n");
    free(bytes);
}

void bk_page_image(bk_page *page, cairo_t *canvas, double scale, const char *description) {
    bk_page_markup(page, "<img width=%.0f",
                   scale * cairo_image_surface_get_width(cairo_get_target(canvas)));
    embed(page, canvas, NULL, description);
    cairo_destroy(canvas);
}

void bk_page_chart(bk_page *page, const bk_chart *chart) {
    bk_page_markup(page, "<img");
    embed(page, NULL, chart, chart->title);
}
