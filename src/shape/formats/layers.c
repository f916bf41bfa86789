// The text form that a person can type: layers from the bottom up, each drawn as seen from above.
#include "shape/formats/formats.h"

#include "base/numbers.h"
#include "os/fail.h"
#include "os/text.h"
#include "shape/points.h"
#include "shape/shape.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BRICKS "#Xx1*"
#define GAPS ".0_"
#define SPACES " \t,;|\""

typedef struct {
    bk_points points; // y counts rows down the page, until the depth is known
    int line;
    int width, depth; // of every layer, once one is complete
    int rows;         // so far in this layer
    int z, top;
    bool numbered; // once layers have headings, blank lines mean nothing
    bool has_dot, has_zero;
    uint8_t taken[BK_MAX_SIDE / 8]; // a bit for each z
} page;

static bk_status end_layer(page *read, bk_error *error) {
    if (read->rows == 0) {
        return BK_OK;
    }
    if (read->depth && read->rows != read->depth) {
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "the layer that ends here has %d rows, but the first has %d", read->rows,
                       read->depth);
    }
    uint8_t bit = (uint8_t)(1 << read->z % 8);
    if (read->taken[read->z / 8] & bit) {
        return BK_FAIL(error, BK_ERROR_INPUT, "layer %d, which ends here, is given twice", read->z);
    }
    read->taken[read->z / 8] |= bit;
    read->depth = read->rows;
    read->rows = 0;
    read->top = bk_max(read->top, read->z++);
    return BK_OK;
}

static bk_status read_cell(page *read, char mark, int x, bk_error *error) {
    read->has_dot |= mark == '.';
    read->has_zero |= mark == '0';
    if (read->has_dot && read->has_zero) {
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "both . and 0 are used; a cell is one character, not a decimal number");
    }
    if (x >= BK_MAX_SIDE || read->rows >= BK_MAX_SIDE || read->z >= BK_MAX_SIDE) {
        return BK_FAIL(error, BK_ERROR_LIMIT, "longer than the limit of %d cells", BK_MAX_SIDE);
    }
    if (strchr(GAPS, mark)) {
        return BK_OK;
    }
    if (!strchr(BRICKS, mark)) {
        return BK_FAIL(error, BK_ERROR_INPUT, "'%c' is neither a brick (#) nor a gap (.)", mark);
    }
    return bk_points_add(&read->points, (bk_point){{x, read->rows, read->z}}, error);
}

static bk_status read_row(page *read, const char *line, bk_error *error) {
    int x = 0, commas = 0;
    for (; *line; line++) {
        commas += *line == ',' || *line == ';';
        if (strchr(SPACES, *line)) {
            continue;
        }
        if (commas > x) {
            return BK_FAIL(error, BK_ERROR_INPUT, "a cell is blank; put . or 0 in each gap");
        }
        BK_TRY(read_cell(read, *line, x++, error));
    }
    if (read->width && x != read->width) {
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "this row has %d cells, but the first has %d; put a . in each gap", x,
                       read->width);
    }
    read->width = x;
    read->rows++;
    return BK_OK;
}

// The number in a line such as "Layer 2:" or "# z = 0", or else -1.
static long heading_number(const char *line) {
    static const char *const words[] = {"layer", "level", "z"};
    line += strspn(line, SPACES "#-=[");
    for (int i = 0; i < BK_LENGTH(words); i++) {
        size_t length = strlen(words[i]);
        if (strncasecmp(line, words[i], length) == 0) {
            const char *number = line + length + strspn(line + length, SPACES "=:");
            return isdigit((unsigned char)*number) ? strtol(number, NULL, 10) : -1;
        }
    }
    return -1;
}

// Two letters together, which no row has, even with one slip of the finger.
static bool has_word(const char *line) {
    for (int letters = 0; *line; line++) {
        bool letter = (isalpha((unsigned char)*line) || *line & 0x80) && !strchr(BRICKS, *line);
        letters = letter ? letters + 1 : 0;
        if (letters == 2) {
            return true;
        }
    }
    return false;
}

static bk_status read_line(page *read, char *line, bk_error *error) {
    char *comment = strstr(line, "//");
    if (comment) {
        *comment = '\0';
    }
    long number = heading_number(line);
    if (number >= 0) {
        BK_TRY(end_layer(read, error));
        read->numbered = true;
        read->z = number < BK_MAX_SIDE ? (int)number : BK_MAX_SIDE;
        return BK_OK;
    }
    if (line[strspn(line, SPACES "-=`")] == '\0') {
        return read->numbered || comment ? BK_OK : end_layer(read, error);
    }
    bool may_be_title = !read->width && !strchr(GAPS "1", line[0]);
    bool remark = (may_be_title || (line[0] == '#' && line[1] == ' ')) && has_word(line);
    return remark ? BK_OK : read_row(read, line, error);
}

static bk_status read_lines(page *read, char *text, bk_error *error) {
    while (*text) {
        read->line++;
        BK_TRY(read_line(read, bk_text_take_line(&text), error));
    }
    return end_layer(read, error);
}

bk_status bk_layers_read(bk_bytes file, bk_shape **shape, bk_error *error) {
    const char *text = (const char *)file.data;
    BK_TRY(bk_text_begin(&text, &file.size, error));
    page *read = calloc(1, sizeof *read);
    if (!read) {
        return BK_FAIL_MEMORY(error);
    }
    bk_status status = read_lines(read, (char *)text, error);
    char place[32];
    snprintf(place, sizeof place, "line %d", read->line);
    bk_error_in(error, status, place);
    if (status == BK_OK && !read->width) {
        status = BK_FAIL(error, BK_ERROR_INPUT, "has no rows of bricks (#) and gaps (.)");
    }
    // People number layers from 0 or from 1.
    int bottom = !(read->taken[0] & 1);
    for (size_t i = 0; i < read->points.count; i++) {
        int32_t *at = read->points.at[i].at;
        at[1] = read->depth - 1 - at[1];
        at[2] -= bottom;
    }
    const int32_t grid[3] = {read->width, read->depth, read->top + 1 - bottom};
    status = bk_points_finish(&read->points, status, grid, shape, error);
    free(read);
    return status;
}

bk_status bk_layers_write(const bk_shape *shape, FILE *stream, bk_error *error) {
    const bk_box box = shape->box;
    size_t row = (size_t)box.size[0] + 1, layer = row * box.size[1];
    if ((double)(layer + 32) * box.size[2] > BK_MAX_TEXT_FILE - 128) {
        return BK_FAIL(error, BK_ERROR_LIMIT, "as text it would pass the limit of %d MiB",
                       BK_MAX_TEXT_FILE >> 20);
    }
    char *cells = malloc(layer * box.size[2]);
    if (!cells) {
        return BK_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < layer * box.size[2]; i++) {
        cells[i] = i % row == row - 1 ? '\n' : '.';
    }
    for (int i = 0; i < shape->count; i++) {
        const int32_t *at = shape->points[i].at;
        int down = box.low[1] + box.size[1] - 1 - at[1];
        cells[(at[2] - box.low[2]) * layer + down * row + at[0] - box.low[0]] = '#';
    }
    fputs("// Layers from the bottom up, each seen from above: x runs right, y up the page.\n",
          stream);
    for (int z = 0; z < box.size[2]; z++) {
        fprintf(stream, "\nlayer %d\n", z + 1);
        fwrite(cells + z * layer, 1, layer, stream);
    }
    free(cells);
    return BK_OK;
}
