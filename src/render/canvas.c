#include "render/canvas.h"

#include "os/fail.h"
#include "os/file.h"
#include "os/text.h"
#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
// Fontconfig holds its settings by offsets, not pointers, so LeakSanitizer thinks them lost.
const char *bk_known_false_leaks(void) __asm__("__lsan_default_suppressions");
const char *bk_known_false_leaks(void) {
    return "leak:libfontconfig";
}

const char *bk_leak_check_options(void) __asm__("__lsan_default_options");
const char *bk_leak_check_options(void) {
    return "print_suppressions=0";
}
#endif

cairo_t *bk_canvas_create(int width, int height) {
    return bk_canvas_on(cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height));
}

cairo_t *bk_canvas_on(cairo_surface_t *surface) {
    cairo_t *canvas = cairo_create(surface);
    cairo_surface_destroy(surface);
    bk_canvas_colour(canvas, BK_WHITE);
    cairo_paint(canvas);
    // A desktop's setting would give letters coloured fringes.
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_set_font_options(canvas, options);
    cairo_font_options_destroy(options);
    return canvas;
}

static bk_status from_cairo(cairo_status_t status, bk_error *error) {
    if (status != CAIRO_STATUS_SUCCESS) {
        return BK_FAIL(error, status == CAIRO_STATUS_NO_MEMORY ? BK_ERROR_MEMORY : BK_ERROR_IO,
                       "cannot draw: %s", cairo_status_to_string(status));
    }
    return BK_OK;
}

bk_status bk_canvas_status(cairo_t *canvas, bk_error *error) {
    return from_cairo(cairo_status(canvas), error);
}

// A failed write stays on the stream, and bk_output_close reports it with its cause.
cairo_status_t bk_canvas_write_file(void *stream, const unsigned char *bytes, unsigned size) {
    fwrite(bytes, 1, size, stream);
    return CAIRO_STATUS_SUCCESS;
}

// Cairo's own writer tries five filters on every row. Flat colours pack as well with none.
static bk_status write_png(cairo_t *canvas, FILE *stream, bk_error *error) {
    BK_TRY(bk_canvas_status(canvas, error));
    cairo_surface_t *surface = cairo_get_target(canvas);
    int width = cairo_image_surface_get_width(surface);
    int height = cairo_image_surface_get_height(surface);
    uint8_t *pixels = malloc((size_t)3 * width * height), *next = pixels;
    if (!pixels) {
        return BK_FAIL_MEMORY(error);
    }
    for (int y = 0; y < height; y++) {
        const uint32_t *row = bk_canvas_row(canvas, y);
        for (int x = 0; x < width; x++, next += 3) {
            next[0] = (uint8_t)bk_colour_part(row[x], 0);
            next[1] = (uint8_t)bk_colour_part(row[x], 1);
            next[2] = (uint8_t)bk_colour_part(row[x], 2);
        }
    }
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = width,
                       .height = height,
                       .format = PNG_FORMAT_RGB,
                       .flags = PNG_IMAGE_FLAG_FAST};
    bool written = png_image_write_to_stdio(&image, stream, 0, pixels, 0, NULL);
    free(pixels);
    return written || ferror(stream)
               ? BK_OK
               : BK_FAIL(error, BK_ERROR_IO, "cannot draw: %s", image.message);
}

bk_status bk_canvas_write_png(cairo_t *canvas, FILE *stream, bk_error *error) {
    bk_status status = write_png(canvas, stream, error);
    cairo_destroy(canvas);
    return status;
}

bk_status bk_canvas_save(cairo_t *canvas, bk_status status, const char *path, bk_error *error) {
    bk_output output;
    status = status ? status : bk_output_open(path, &output, error);
    if (status != BK_OK) {
        cairo_destroy(canvas);
        return status;
    }
    status = bk_canvas_write_png(canvas, output.stream, error);
    return bk_output_close(&output, bk_error_in(error, status, path), error);
}

uint32_t *bk_canvas_row(cairo_t *canvas, int y) {
    cairo_surface_t *image = cairo_get_target(canvas);
    cairo_surface_flush(image);
    return (uint32_t *)(cairo_image_surface_get_data(image) +
                        (size_t)y * (size_t)cairo_image_surface_get_stride(image));
}

void bk_canvas_colour(cairo_t *canvas, uint32_t colour) {
    cairo_set_source_rgb(canvas, bk_colour_part(colour, 0) / 255.0,
                         bk_colour_part(colour, 1) / 255.0, bk_colour_part(colour, 2) / 255.0);
}

void bk_canvas_view(cairo_t *canvas, const bk_view *view, int left, int top) {
    for (int y = 0; y < view->height && bk_canvas_status(canvas, NULL) == BK_OK; y++) {
        uint32_t *row = bk_canvas_row(canvas, top + y) + left;
        for (int x = 0; x < view->width; x++) {
            row[x] = bk_view_pixel(view, x, y);
        }
    }
    cairo_surface_mark_dirty(cairo_get_target(canvas));
}

static double width_of(cairo_t *canvas, const char *text) {
    cairo_text_extents_t extents;
    cairo_text_extents(canvas, text, &extents);
    return extents.x_advance;
}

double bk_canvas_text(cairo_t *canvas, double x, double y, bk_type type, const char *text) {
    static const char ellipsis[] = "…";
    char line[256 + sizeof ellipsis];
    snprintf(line, sizeof line - sizeof ellipsis, "%s", text);
    bk_text_make_printable(line);
    cairo_select_font_face(canvas, "sans-serif", CAIRO_FONT_SLANT_NORMAL,
                           type.bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(canvas, type.size);
    double width = width_of(canvas, line);
    for (size_t end = strlen(line); type.room > 0 && width > type.room && end > 0;) {
        do {
            end--;
        } while (end > 0 && (line[end] & 0xc0) == 0x80);
        memcpy(line + end, ellipsis, sizeof ellipsis);
        width = width_of(canvas, line);
    }
    if (!type.hidden) {
        bk_canvas_colour(canvas, BK_INK);
        cairo_move_to(canvas, x - type.anchor * width, y + 0.36 * type.size);
        cairo_show_text(canvas, line);
        cairo_new_path(canvas);
    }
    return width;
}

void bk_flow_entry(cairo_t *canvas, bk_flow *flow, double mark, const char *text, double *x,
                   double *y) {
    double line = ceil(1.6 * flow->type.size);
    double indent = mark + 0.4 * flow->type.size;
    bk_type type = flow->type;
    type.room = flow->width - indent;
    type.hidden = true;
    double width = indent + bk_canvas_text(canvas, 0, 0, type, text);
    if (flow->height == 0 || flow->x + width > flow->width) {
        flow->x = 0;
        flow->height += line;
    }
    *x = flow->left + flow->x + mark / 2;
    *y = flow->top + flow->height - line / 2;
    type.hidden = flow->type.hidden;
    bk_canvas_text(canvas, flow->left + flow->x + indent, *y, type, text);
    flow->x += ceil(width + flow->type.size);
}

void bk_flow_more(cairo_t *canvas, bk_flow *flow, int left_out) {
    if (left_out > 0) {
        char more[32];
        double x, y;
        snprintf(more, sizeof more, "and %d more", left_out);
        bk_flow_entry(canvas, flow, 0, more, &x, &y);
    }
}

// Returns the height taken.
static double draw_legend(cairo_t *canvas, bk_flow flow, const bk_legend *legend,
                          const bk_palette *palette) {
    double side = round(flow.type.size);
    double x, y;
    for (int i = 0; i < legend->count; i++) {
        bk_flow_entry(canvas, &flow, side, bk_palette_name(palette, legend->guesses[i]), &x, &y);
        for (int inset = 0; inset < 2 && !flow.type.hidden; inset++) {
            cairo_rectangle(canvas, round(x - side / 2) + inset, round(y - side / 2) + inset,
                            side - 2 * inset, side - 2 * inset);
            bk_canvas_colour(canvas,
                             inset ? bk_palette_colour(palette, legend->guesses[i]) : BK_INK);
            cairo_fill(canvas);
        }
    }
    bk_flow_more(canvas, &flow, legend->left_out);
    return flow.height;
}

cairo_t *bk_canvas_with_legend(int width, int margin, bk_flow flow, const bk_legend *legend,
                               const bk_palette *palette) {
    flow.type.hidden = true;
    cairo_t *ruler = bk_canvas_create(1, 1);
    int height = (int)(flow.top + draw_legend(ruler, flow, legend, palette)) + margin;
    cairo_destroy(ruler);
    cairo_t *canvas = bk_canvas_create(width, height);
    flow.type.hidden = false;
    draw_legend(canvas, flow, legend, palette);
    return canvas;
}
