// Reads back the pictures that the tests make.
#ifndef BK_TESTS_PICTURES_H
#define BK_TESTS_PICTURES_H

#include "support/support.h"

#include "os/file.h"
#include <cairo/cairo.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int width, height;
    int frames;
    uint32_t *pixels; // 0xRRGGBB; the caller frees them
} picture;

static inline picture read_png(const char *path) {
    cairo_surface_t *image = cairo_image_surface_create_from_png(path);
    assert_int_equal(cairo_surface_status(image), CAIRO_STATUS_SUCCESS);
    picture read = {cairo_image_surface_get_width(image), cairo_image_surface_get_height(image), 1};
    read.pixels = calloc((size_t)read.width * (size_t)read.height, sizeof *read.pixels);
    const uint32_t *data = (const uint32_t *)cairo_image_surface_get_data(image);
    for (int i = 0; i < read.width * read.height; i++) {
        read.pixels[i] = data[i] & 0xffffff;
    }
    cairo_surface_destroy(image);
    return read;
}

static inline int count_colour(picture read, uint32_t colour) {
    int count = 0;
    for (int i = 0; i < read.width * read.height; i++) {
        count += read.pixels[i] == colour;
    }
    return count;
}

static inline int gif_word(const uint8_t *at) {
    return at[0] | at[1] << 8;
}

// Joins a chain of sub-blocks in place, and returns what follows it.
static inline uint8_t *gif_join_blocks(uint8_t *at) {
    uint8_t *to = at;
    for (int size; (size = *at++) != 0; at += size, to += size) {
        memmove(to, at, (size_t)size);
    }
    return at;
}

// LZW, with each code kept as a stretch of the output so far.
static inline void gif_expand(const uint8_t *bytes, int least_bits, uint8_t *out, int size) {
    int start[4097] = {0}, length[4097] = {0};
    int clear = 1 << least_bits, next = clear + 1, bits = least_bits + 1;
    for (int bit = 0, done = 0; done < size;) {
        int code = 0;
        for (int i = 0; i < bits; i++, bit++) {
            code |= (bytes[bit / 8] >> bit % 8 & 1) << i;
        }
        if (code == clear) {
            next = clear + 1;
            bits = least_bits + 1;
            continue;
        }
        int count = code < clear ? 1 : length[code];
        assert_in_range(count, 1, size - done);
        for (int i = 0; i < count; i++) {
            out[done + i] = code < clear ? (uint8_t)code : out[start[code] + i];
        }
        if (next < 4096) {
            start[++next] = done;
            length[next] = count + 1;
            bits += next == 1 << bits && bits < 12;
        }
        done += count;
    }
}

// What a viewer shows at frame `wanted`, or at the last if there are fewer.
static inline picture read_gif(const char *path, int wanted) {
    bk_bytes file;
    assert_ok(bk_file_read(path, SIZE_MAX, &file, &test_error));
    assert_memory_equal(file.data, "GIF89a", 6);
    picture read = {gif_word(file.data + 6), gif_word(file.data + 8)};
    read.pixels = calloc((size_t)read.width * (size_t)read.height, sizeof *read.pixels);
    uint8_t *indices = calloc((size_t)read.width, (size_t)read.height);
    uint8_t *table = file.data + 13, *at = table + 3 * (2 << (file.data[10] & 7));
    for (int transparent = -1; *at != ';';) {
        if (*at == '!') {
            transparent = at[1] == 0xf9 && (at[3] & 1) ? at[6] : -1;
            at = gif_join_blocks(at + 2);
            continue;
        }
        int width = gif_word(at + 5), area = width * gif_word(at + 7);
        uint32_t *corner = read.pixels + gif_word(at + 3) * read.width + gif_word(at + 1);
        uint8_t *after = gif_join_blocks(at + 11);
        gif_expand(at + 11, at[10], indices, area);
        for (int i = 0; i < area && read.frames <= wanted; i++) {
            const uint8_t *rgb = table + 3 * indices[i];
            if (indices[i] != transparent) {
                corner[i / width * read.width + i % width] = rgb[0] << 16 | rgb[1] << 8 | rgb[2];
            }
        }
        read.frames++;
        at = after;
    }
    free(indices);
    free(file.data);
    return read;
}

#endif
