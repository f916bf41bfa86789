// Labels in a text or CSV file.
#include "shape/formats/labels.h"

#include "os/fail.h"
#include "os/text.h"
#include <csv.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TITLE_ROWS = 3 };

// The fields that are not blank, each ended by a zero, with a record of where rows end.
typedef struct {
    char *fields, *end;
    int count, rows;
    int in_row, in_last_row;
    int in_first_rows[MAX_TITLE_ROWS];
    bool comment;
} table;

static void add_field(void *field, size_t size, void *context) {
    table *read = context;
    read->comment |= size && !read->in_row && *(char *)field == '#';
    if (size && !read->comment) {
        read->end = mempcpy(read->end, field, size);
        *read->end++ = '\0';
        read->count++;
        read->in_row++;
    }
}

static void end_row(int ending, void *context) {
    (void)ending;
    table *read = context;
    if (read->in_row) {
        if (read->rows < MAX_TITLE_ROWS) {
            read->in_first_rows[read->rows] = read->in_row;
        }
        read->rows++;
        read->in_last_row = read->in_row;
    }
    read->in_row = 0;
    read->comment = false;
}

static bk_status split(const char *text, size_t size, table *read, bk_error *error) {
    struct csv_parser parser;
    csv_init(&parser, 0);
    bool good = csv_parse(&parser, text, size, add_field, end_row, read) == size &&
                csv_fini(&parser, add_field, end_row, read) == 0;
    csv_free(&parser);
    return good ? BK_OK : BK_FAIL_MEMORY(error);
}

static const char *next_field(const char *field) {
    return field + strlen(field) + 1;
}

static bool is_number(const char *field) {
    char *end;
    strtod(field, &end);
    return *end == '\0' && strchr("+-.0123456789", *field);
}

static bool is_heading(const char *field) {
    static const char *const words[] = {"label", "class", "categor", "target", "name"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (strcasestr(field, words[i])) {
            return true;
        }
    }
    return false;
}

// Steps over title rows. They are told from labels by being too many, and by their last being a
// usual heading, or words above numbers.
static bk_status find_labels(const table *read, int shapes, const char **first, bk_error *error) {
    int titles = read->rows == 1 ? 0 : read->rows - shapes;
    int count = read->count;
    const char *heading = NULL;
    *first = read->fields;
    for (int row = 0; row < titles && titles <= MAX_TITLE_ROWS; row++) {
        for (int i = 0; i < read->in_first_rows[row]; i++, count--) {
            heading = *first;
            *first = next_field(*first);
        }
    }
    if (read->rows > 1 && read->in_last_row > 1) {
        return BK_FAIL(error, BK_ERROR_INPUT, "has %d columns; keep only the column of labels",
                       read->in_last_row);
    }
    if (count != shapes ||
        (heading && !is_heading(heading) && (is_number(heading) || !is_number(*first)))) {
        return BK_FAIL(error, BK_ERROR_INPUT, "has %d labels for %d shapes", read->count, shapes);
    }
    return BK_OK;
}

static bk_status set_labels(const table *read, bk_labels *labels, bk_error *error) {
    const char *field;
    BK_TRY(find_labels(read, labels->count, &field, error));
    bool numbers = is_number(field);
    for (int shape = 0; shape < labels->count; shape++, field = next_field(field)) {
        if (strpbrk(field, ";\t")) {
            return BK_FAIL(error, BK_ERROR_INPUT,
                           "\"%.40s\" is more than one column; keep only the labels", field);
        }
        if (is_number(field) != numbers) {
            return BK_FAIL(error, BK_ERROR_INPUT, "mixes numbers and names, at \"%.40s\"", field);
        }
        BK_TRY(numbers ? bk_labels_set_number(labels, shape, strtod(field, NULL), error)
                       : bk_classes_add(&labels->classes, field, &labels->of_shape[shape], error));
    }
    return BK_OK;
}

bk_status bk_labels_read_text(const char *text, size_t size, bk_labels *labels, bk_error *error) {
    BK_TRY(bk_text_begin(&text, &size, error));
    table read = {.fields = calloc(size + 2, 1)};
    read.end = read.fields;
    bk_status status = read.fields ? split(text, size, &read, error) : BK_FAIL_MEMORY(error);
    if (status == BK_OK) {
        status = set_labels(&read, labels, error);
    }
    free(read.fields);
    return status;
}
