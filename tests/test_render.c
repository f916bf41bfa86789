#include "pictures.h"

#include "base/numbers.h"
#include "base/random.h"
#include "render/view.h"
#include <bricks/generate.h>

static bk_palette *numbered_palette(int count) {
    static char text[BK_MAX_CLASSES][24];
    const char *names[BK_MAX_CLASSES];
    for (int i = 0; i < count; i++) {
        snprintf(text[i], sizeof text[i], "kind %d", i);
        names[i] = text[i];
    }
    bk_palette *palette;
    assert_ok(bk_palette_create(names, count, &palette, &test_error));
    return palette;
}

static bk_shape *slab(int32_t x, int32_t y, int32_t z) {
    uint8_t *cells = malloc((size_t)x * (size_t)y * (size_t)z);
    memset(cells, 1, (size_t)x * (size_t)y * (size_t)z);
    bk_shape *shape;
    assert_ok(bk_shape_from_grid(cells, (int32_t[]){x, y, z}, &shape, &test_error));
    free(cells);
    return shape;
}

static void colours_follow_names_and_never_repeat(void **state) {
    (void)state;
    bk_palette *few, *many = numbered_palette(BK_MAX_CLASSES);
    assert_ok(bk_palette_create((const char *[]){"mug", "Table", "plane"}, 3, &few, &test_error));
    uint32_t yellow = bk_palette_colour(few, 1), green = bk_palette_colour(few, 2);
    assert_true(bk_colour_part(yellow, 0) > 200 && bk_colour_part(yellow, 1) > 200 &&
                bk_colour_part(yellow, 2) < 80);
    assert_true(bk_colour_part(green, 1) > 2 * bk_colour_part(green, 0));
    for (int a = BK_GUESS_SILENT; a < BK_MAX_CLASSES; a++) {
        for (int b = BK_GUESS_SILENT; b < a; b++) {
            assert_int_not_equal(bk_palette_colour(many, a), bk_palette_colour(many, b));
        }
    }
    bk_palette_free(few);
    bk_palette_free(many);
}

static void a_view_shows_the_near_faces_unmirrored(void **state) {
    (void)state;
    bk_shape *cube = slab(3, 3, 3);
    bk_view view;
    assert_ok(bk_view_create(cube, (bk_view_options){200, 200, 100}, &view, &test_error));
    assert_int_equal(view.count, 27 - 8);
    int sum[BK_FACES] = {0}, count[BK_FACES] = {0};
    for (int i = 0; i < view.width * view.height; i++) {
        bk_pixel pixel = view.pixels[i];
        if (pixel.seen != BK_NO_BRICK) {
            assert_int_equal(cube->points[view.bricks[pixel.seen]].at[bk_face_axis(pixel.face)], 2);
            sum[pixel.face] += i % view.width;
            count[pixel.face]++;
        }
    }
    // With z up and the eye between +x and +y, a right-handed frame has +x on the left.
    assert_true((double)sum[1] * count[3] < (double)sum[3] * count[1]);
    bk_view_free(&view);
    bk_shape_free(cube);
}

static void a_png_has_the_guesses_and_their_legend(void **state) {
    (void)state;
    bk_palette *palette = numbered_palette(3);
    bk_shape *shape = slab(2, 1, 1);
    bk_scene scene = {shape, palette, (int16_t[]){2, BK_GUESS_SILENT}, .caption = "\xff\n"};
    assert_ok(bk_render_png_at(&scene, 400, scratch_path("a.png"), &test_error));
    picture read = read_png(scratch_path("a.png"));
    assert_int_equal(read.width, 400);
    assert_true(count_colour(read, bk_palette_colour(palette, 2)) > 500);
    assert_true(count_colour(read, bk_palette_colour(palette, BK_GUESS_SILENT)) > 500);
    assert_int_equal(count_colour(read, bk_palette_colour(palette, 0)), 0);
    picture legend = {read.width, 20, .pixels = read.pixels + (read.height - 20) * read.width};
    assert_true(count_colour(legend, bk_palette_colour(palette, 2)) > 0);
    assert_fails(bk_render_png(&scene, scratch_path("no/a.png"), &test_error), "no/a.png");
    assert_fails(bk_render_png_at(&scene, 5, scratch_path("a.png"), &test_error), "pixels wide");
    scene.guesses = (int16_t[]){0, 3};
    assert_fails(bk_render_png(&scene, scratch_path("a.png"), &test_error), "class 3");
    free(read.pixels);
    bk_shape_free(shape);
    bk_palette_free(palette);
}

static void a_rod_thinner_than_a_pixel_is_still_seen(void **state) {
    (void)state;
    bk_shape *rod = slab(1, 1, 20000);
    bk_view view;
    assert_ok(bk_view_create(rod, (bk_view_options){100, 100, 10}, &view, &test_error));
    assert_in_range(view.count, 90, 200);
    bk_view_free(&view);
    bk_shape_free(rod);
}

static void measure_text(const char *text, int *columns, int *rows) {
    *columns = *rows = 0;
    for (int used = 0; *text; text++) {
        if (*text == '\033') {
            text += strcspn(text, "m");
        } else if (*text == '\n') {
            used = 0;
            ++*rows;
        } else if ((*text & 0xc0) != 0x80) {
            *columns = bk_max(*columns, ++used);
        }
    }
}

static void text_fits_any_terminal(void **state) {
    (void)state;
    bk_palette *palette = numbered_palette(40);
    bk_random random = bk_random_stream(1, 0);
    for (int trial = 0; trial < 200; trial++) {
        int bricks = bk_random_int(&random, 1, 300);
        bk_shape *shape = trial % 20 ? random_shape((uint64_t)trial, bricks) : slab(1, bricks, 1);
        int16_t guesses[300];
        for (int i = 0; i < bricks; i++) {
            guesses[i] = (int16_t)bk_random_int(&random, BK_GUESS_SILENT, 39);
        }
        bk_terminal terminal = {bk_random_int(&random, 4, 150), .colours = trial % 3};
        terminal.rows = bk_random_int(&random, 1, 60);
        char *text;
        bk_scene scene = {shape, palette, guesses, .caption = "a caption with \033[2J in it"};
        assert_ok(bk_render_text(&scene, terminal, &text, &test_error));
        int columns, rows;
        measure_text(text, &columns, &rows);
        assert_in_range(columns, 1, terminal.columns);
        assert_in_range(rows, 1, terminal.rows);
        assert_null(strstr(text, terminal.colours ? "\033[2J" : "\033"));
        free(text);
        bk_shape_free(shape);
    }
    bk_palette_free(palette);
}

static void plain_text_has_a_letter_for_each_guess(void **state) {
    (void)state;
    bk_palette *palette;
    assert_ok(bk_palette_create((const char *[]){"chair", "car"}, 2, &palette, &test_error));
    bk_shape *shape = slab(3, 1, 1);
    char *text;
    bk_scene scene = {shape, palette, (int16_t[]){0, 1, BK_GUESS_SILENT}};
    assert_ok(bk_render_text(&scene, (bk_terminal){80}, &text, &test_error));
    assert_contains(text, "CCAAxx   xxAACC");
    assert_contains(text, "CC chair  AA car  xx silent");
    free(text);
    bk_shape_free(shape);
    bk_palette_free(palette);
}

static void a_sheet_shows_every_class(void **state) {
    (void)state;
    bk_dataset *data;
    assert_ok(bk_generate_dataset(14, 0, &data, &test_error));
    assert_ok(bk_render_sheet(data, scratch_path("sheet.png"), &test_error));
    bk_palette *palette;
    assert_ok(bk_palette_for_dataset(data, &palette, &test_error));
    picture read = read_png(scratch_path("sheet.png"));
    for (int label = 0; label < BK_PAPER_CLASSES; label++) {
        assert_true(count_colour(read, bk_palette_colour(palette, label)) > 20);
    }
    free(read.pixels);
    bk_palette_free(palette);
    bk_dataset_free(data);
}

static int colour_gap(uint32_t a, uint32_t b) {
    int gap = 0;
    for (int part = 0; part < 3; part++) {
        gap = bk_max(gap, abs(bk_colour_part(a, part) - bk_colour_part(b, part)));
    }
    return gap;
}

static void each_frame_of_a_film_looks_like_its_png(void **state) {
    (void)state;
    enum { BRICKS = 60, FRAMES = 4, WIDTH = 240 };
    bk_palette *palette = numbered_palette(5);
    bk_shape *shape = random_shape(3, BRICKS);
    int16_t guesses[FRAMES][BRICKS];
    const char *captions[FRAMES] = {"first, and long", "second", "third", ""};
    bk_film *film;
    assert_ok(bk_film_create(shape, palette, WIDTH, &film, &test_error));
    assert_fails(bk_film_save(film, scratch_path("a.gif"), &test_error), "no frames");
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int i = 0; i < BRICKS; i++) {
            guesses[frame][i] = (int16_t)((i + (frame + 1) / 2) % 7 + BK_GUESS_SILENT);
        }
        assert_ok(bk_film_add(film, guesses[frame], captions[frame], &test_error));
    }
    assert_ok(bk_film_save(film, scratch_path("a.gif"), &test_error));
    for (int frame = 0; frame < FRAMES; frame++) {
        bk_scene scene = {shape, palette, guesses[frame], .caption = captions[frame]};
        assert_ok(bk_render_png_at(&scene, WIDTH, scratch_path("a.png"), &test_error));
        picture png = read_png(scratch_path("a.png")), gif = read_gif(scratch_path("a.gif"), frame);
        assert_int_equal(gif.frames, FRAMES);
        assert_int_equal(gif.height, png.height);
        for (int i = 0; i < WIDTH * png.height; i++) {
            assert_in_range(colour_gap(png.pixels[i], gif.pixels[i]), 0, 24);
        }
        free(png.pixels);
        free(gif.pixels);
    }
    bk_film_free(film);
    bk_shape_free(shape);
    bk_palette_free(palette);
}

static void a_film_takes_more_classes_than_a_gif_has_colours(void **state) {
    (void)state;
    bk_palette *palette = numbered_palette(300);
    bk_shape *shape = slab(20, 20, 1);
    int16_t guesses[400];
    for (int i = 0; i < 400; i++) {
        guesses[i] = (int16_t)bk_min(i, 299);
    }
    bk_film *film;
    assert_ok(bk_film_create(shape, palette, 300, &film, &test_error));
    assert_ok(bk_film_add(film, guesses, NULL, &test_error));
    assert_ok(bk_film_save(film, scratch_path("b.gif"), &test_error));
    picture read = read_gif(scratch_path("b.gif"), 0);
    assert_true(count_colour(read, bk_palette_colour(palette, 299)) > 2000);
    free(read.pixels);
    bk_film_free(film);
    bk_shape_free(shape);
    bk_palette_free(palette);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colours_follow_names_and_never_repeat),
        cmocka_unit_test(a_view_shows_the_near_faces_unmirrored),
        cmocka_unit_test(a_png_has_the_guesses_and_their_legend),
        cmocka_unit_test(a_rod_thinner_than_a_pixel_is_still_seen),
        cmocka_unit_test(text_fits_any_terminal),
        cmocka_unit_test(plain_text_has_a_letter_for_each_guess),
        cmocka_unit_test(a_sheet_shows_every_class),
        cmocka_unit_test(each_frame_of_a_film_looks_like_its_png),
        cmocka_unit_test(a_film_takes_more_classes_than_a_gif_has_colours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
