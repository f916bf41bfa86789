#include "render/letters.h"

#include "base/numbers.h"
#include "os/fail.h"
#include "shape/shape.h"
#include <stdlib.h>
#include <string.h>

enum { GAP = 3, TITLE = 6, VIEWS = 3 };

typedef struct {
    const char *title;
    int across, up; // axes
    bool backwards; // `across` runs to the left
} side;

// All are seen from the high end of the third axis, so that later bricks cover earlier ones.
static const side sides[VIEWS] = {{"top", 0, 1}, {"+y end", 0, 2, true}, {"+x end", 1, 2}};

typedef struct {
    const bk_scene *scene;
    bk_box box;
    int shrink; // bricks to a cell, along each axis
    int cell;   // characters to a cell: two are about square
    int columns;
    char *text; // rows of `columns` characters
} board;

static int cells(const board *page, int axis) {
    return bk_divide_up(page->box.size[axis], page->shrink);
}

static int width_of(const board *page, const side *from) {
    return bk_max(cells(page, from->across) * page->cell, TITLE) + GAP;
}

static int views_height(const board *page) {
    return 1 + bk_max(cells(page, 1), cells(page, 2));
}

static bool views_fit(const board *page, int rows) {
    int width = -GAP;
    for (int i = 0; i < VIEWS; i++) {
        width += width_of(page, &sides[i]);
    }
    return width <= page->columns && views_height(page) <= rows;
}

static void put_title(board *page, int left, int top, const char *title) {
    memcpy(page->text + top * page->columns + left, title, strnlen(title, TITLE));
}

static void put_brick(board *page, int left, int top, const side *from, int brick) {
    const int32_t *at = page->scene->shape->points[brick].at;
    int x = (at[from->across] - page->box.low[from->across]) / page->shrink;
    int y = cells(page, from->up) - (at[from->up] - page->box.low[from->up]) / page->shrink;
    x = from->backwards ? cells(page, from->across) - 1 - x : x;
    memset(page->text + (top + y) * page->columns + left + x * page->cell,
           bk_palette_letter(page->scene->palette, bk_scene_guess(page->scene, brick)),
           (size_t)page->cell);
}

static void put_views(board *page) {
    for (int i = 0, left = 0; i < VIEWS; left += width_of(page, &sides[i++])) {
        put_title(page, left, 0, sides[i].title);
        for (int brick = 0; brick < page->scene->shape->count; brick++) {
            put_brick(page, left, 0, &sides[i], brick);
        }
    }
}

// Layers are set out like words, from the bottom one up, each row after a blank line.
static void place_layer(const board *page, int layer, int *left, int *top) {
    int abreast = (page->columns + GAP) / width_of(page, sides);
    *left = layer % abreast * width_of(page, sides);
    *top = views_height(page) + 1 + layer / abreast * (cells(page, 1) + 2);
}

static void put_layers(board *page) {
    int left, top;
    for (int layer = 0; layer < page->box.size[2]; layer++) {
        char title[16];
        snprintf(title, sizeof title, "z=%d", layer);
        place_layer(page, layer, &left, &top);
        put_title(page, left, top, title);
    }
    for (int brick = 0; brick < page->scene->shape->count; brick++) {
        place_layer(page, page->scene->shape->points[brick].at[2] - page->box.low[2], &left, &top);
        put_brick(page, left, top, sides, brick);
    }
}

// Gives up first the square cells, and then single bricks.
static bool fit(board *page, int rows) {
    enum { MOST_VIEW_ROWS = 64 };
    if (page->columns < VIEWS * (TITLE + GAP) || rows < 2) {
        return false;
    }
    while (!views_fit(page, bk_min(rows, MOST_VIEW_ROWS))) {
        page->shrink += page->cell == 1 ? 1 + page->shrink / 16 : 0;
        page->cell = 3 - page->cell;
    }
    return true;
}

bk_status bk_letters_write(const bk_scene *scene, int columns, int rows, FILE *stream,
                           bk_error *error) {
    board page = {scene, scene->shape->box, 1, 2, columns};
    if (!fit(&page, rows)) {
        return BK_OK;
    }
    int left, top;
    place_layer(&page, page.shrink == 1 ? page.box.size[2] - 1 : 0, &left, &top);
    int full_height = top + 1 + cells(&page, 1);
    bool layers = page.shrink == 1 && page.box.size[2] > 1 && full_height <= rows;
    int height = layers ? full_height : views_height(&page);
    page.text = malloc((size_t)height * (size_t)columns);
    if (!page.text) {
        return BK_FAIL_MEMORY(error);
    }
    memset(page.text, ' ', (size_t)height * (size_t)columns);
    put_views(&page);
    if (layers) {
        put_layers(&page);
    }
    for (const char *row = page.text; row < page.text + height * columns; row += columns) {
        int length = columns;
        while (length > 0 && row[length - 1] == ' ') {
            length--;
        }
        fprintf(stream, "%.*s\n", length, row);
    }
    free(page.text);
    return BK_OK;
}
