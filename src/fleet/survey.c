#include "fleet/survey.h"

#include "base/numbers.h"
#include "os/fail.h"
#include "os/file.h"
#include "os/text.h"
#include <bricks/replay.h>
#include <csv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    ID_BYTES = 8,
    FIRST_BYTE = 3,
    ROUND = FIRST_BYTE + 7 * ID_BYTES,
    ANSWERED = ROUND + 2,
    COLUMNS
};
enum { MAX_TITLE_LINES = 10 };

// The order of the faces' columns: west, east, north, south, front, back.
static const int face_order[BK_FACES] = {2, 3, 0, 1, 4, 5};

typedef struct {
    bk_survey *survey;
    int line, column, filled; // `filled` counts up to the last column that is not blank
    int bad_column;           // the first, from 1; or 0
    int bytes;                // columns of the row that hold one
    uint64_t ids[1 + BK_FACES];
    int counts[3];    // the round, the bricks expected and those that answered
    int restart_line; // the last whose round is lower than the one before
    bk_status status;
    bk_error *error;
} reader;

static void read_field(void *field, size_t size, void *context) {
    reader *read = context;
    int column = read->column++;
    read->filled = size ? read->column : read->filled;
    if (column < FIRST_BYTE || column >= COLUMNS) {
        return;
    }
    // The id is taken from its bytes, since a spreadsheet rounds the decimal one.
    const char *text = size ? field : "";
    bool hexadecimal = strncasecmp(text, "0x", 2) == 0;
    char *end;
    double value = strtod(text, &end); // takes 0x6f, and the 3.0 that pandas writes
    bool good =
        end != text && !*end && value >= 0 && value == floor(value) &&
        (column < ROUND ? value <= UINT8_MAX && (hexadecimal || !value) : value <= INT32_MAX);
    read->bytes += hexadecimal;
    if (!good) {
        read->bad_column = read->bad_column ? read->bad_column : column + 1;
    } else if (column < ROUND) {
        int at = column - FIRST_BYTE;
        read->ids[at / ID_BYTES] |= (uint64_t)value << at % ID_BYTES * 8;
    } else {
        read->counts[column - ROUND] = (int)value;
    }
}

static bk_status keep_row(reader *read) {
    bk_survey *survey = read->survey;
    if (!read->filled || (!survey->count && !read->bytes && read->line <= MAX_TITLE_LINES)) {
        return BK_OK;
    }
    if (read->filled != COLUMNS) {
        return BK_FAIL(read->error, BK_ERROR_INPUT,
                       "row %d is cut off or is not a survey's: it has %d columns, not %d",
                       read->line, read->filled, COLUMNS);
    }
    if (read->bad_column || !read->ids[0]) {
        int column = read->bad_column ? read->bad_column : FIRST_BYTE + 1;
        return BK_FAIL(read->error, BK_ERROR_INPUT, "row %d, column %d is not %s", read->line,
                       column,
                       column <= ROUND ? "a byte of an id, such as 0x6f" : "a whole number");
    }
    bk_survey_row *row = &survey->rows[survey->count++];
    *row = (bk_survey_row){(int64_t)read->ids[0], .round = read->counts[0], read->line,
                           read->counts[1], read->counts[2]};
    for (int i = 0; i < BK_FACES; i++) {
        row->heard[face_order[i]] = (int64_t)read->ids[1 + i];
    }
    if (survey->count > 1 && row->round < row[-1].round) {
        read->restart_line = read->line;
    }
    return BK_OK;
}

static void end_row(int ending, void *context) {
    (void)ending;
    reader *read = context;
    read->line++;
    read->status = read->status ? read->status : keep_row(read);
    read->column = read->filled = read->bad_column = read->bytes = 0;
    memset(read->ids, 0, sizeof read->ids);
}

// Whatever stands between the bytes of an id.
static unsigned char separator_of(const char *text) {
    const char *byte = strcasestr(text, "0x");
    const char *after = byte ? strpbrk(byte, ",;\t|") : NULL;
    return after ? (unsigned char)*after : ',';
}

int bk_compare_ids(const void *a, const void *b) {
    int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

static int by_id_then_time(const void *a, const void *b) {
    const bk_survey_row *first = a, *second = b;
    int order = bk_compare_ids(a, b);
    return order                           ? order
           : first->round != second->round ? first->round - second->round
                                           : first->line - second->line;
}

// Rounds also go back in a file that a spreadsheet sorted, but there no brick has a round twice.
static void keep_last_survey(bk_survey *survey, int restart_line) {
    bk_survey_row *rows = survey->rows;
    bool appended = false;
    for (int i = 1; i < survey->count; i++) {
        appended |= rows[i].id == rows[i - 1].id && rows[i].round == rows[i - 1].round &&
                    rows[i - 1].line < restart_line && rows[i].line >= restart_line;
    }
    int kept = 0;
    for (int i = 0; i < survey->count; i++) {
        if (!appended || rows[i].line >= restart_line) {
            rows[kept++] = rows[i];
        }
    }
    survey->count = kept;
}

static bk_status check_whole(bk_survey *survey, bk_error *error) {
    const bk_survey_row *first = survey->rows, *last = first, *end = first + survey->count;
    for (const bk_survey_row *row = survey->rows; row < end; row++) {
        first = row->round < first->round ? row : first;
        last = row->round > last->round ? row : last;
    }
    int first_rows = 0, last_rows = 0;
    for (const bk_survey_row *row = survey->rows; row < end; row++) {
        first_rows += row->round == first->round;
        last_rows += row->round == last->round;
    }
    survey->expected = last->expected;
    // If the first round lacks as many rows, they were taken out, and their bricks count as absent.
    bool edited = first != last && first->answered - first_rows == last->answered - last_rows;
    if (last_rows < last->answered && !edited) {
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "is cut off: round %d has %d of the %d bricks that answered", last->round,
                       last_rows, last->answered);
    }
    return BK_OK;
}

static bk_status read_rows(const char *text, size_t size, bk_survey *survey, bk_error *error) {
    BK_TRY(bk_text_begin(&text, &size, error));
    survey->rows = calloc(size / COLUMNS + 1, sizeof *survey->rows);
    reader read = {survey, .error = error};
    struct csv_parser parser;
    csv_init(&parser, CSV_APPEND_NULL);
    csv_set_delim(&parser, separator_of(text));
    bool parsed = survey->rows &&
                  csv_parse(&parser, text, size, read_field, end_row, &read) == size &&
                  csv_fini(&parser, read_field, end_row, &read) == 0;
    csv_free(&parser);
    BK_TRY(parsed ? read.status : BK_FAIL_MEMORY(error));
    if (!survey->count) {
        return BK_FAIL(error, BK_ERROR_INPUT, "has no rows of a wiring survey");
    }
    qsort(survey->rows, survey->count, sizeof *survey->rows, by_id_then_time);
    keep_last_survey(survey, read.restart_line);
    return check_whole(survey, error);
}

static bool is_brick(const bk_survey *survey, int64_t id) {
    return bsearch(&id, survey->rows, survey->count, sizeof *survey->rows, bk_compare_ids);
}

static void recall(const bk_survey *survey, bk_survey_row *row, const bk_survey_row *before) {
    for (int face = 0; face < BK_FACES; face++) {
        int64_t was = before->heard[face], *heard = &row->heard[face];
        bool sound = is_brick(survey, was);
        row->former[face] = sound && was != row->id ? was : before->former[face];
        if (sound && *heard && !is_brick(survey, *heard)) {
            row->garbled[face] = *heard;
            *heard = was;
        }
    }
}

static void keep_last_rounds(bk_survey *survey) {
    bk_survey_row *rows = survey->rows;
    for (int i = 0, rounds = 0; i < survey->count; i++) {
        bool same = i && rows[i].id == rows[i - 1].id;
        if (same) {
            recall(survey, &rows[i], &rows[i - 1]);
        }
        rounds = same ? rounds + (rows[i].round != rows[i - 1].round) : 1;
        survey->rounds = bk_max(survey->rounds, rounds);
    }
    int kept = 0;
    for (int i = 0; i < survey->count; i++) {
        if (i + 1 == survey->count || rows[i + 1].id != rows[i].id) {
            rows[kept++] = rows[i];
        }
    }
    survey->count = kept;
}

bk_status bk_survey_load(const char *path, bk_survey *survey, bk_error *error) {
    *survey = (bk_survey){0};
    bk_bytes bytes;
    BK_TRY(bk_file_read(path, BK_MAX_SURVEY_BYTES, &bytes, error));
    bk_status status = read_rows((const char *)bytes.data, bytes.size, survey, error);
    free(bytes.data);
    if (status == BK_OK) {
        keep_last_rounds(survey);
    }
    return bk_error_in(error, status, path);
}

static void write_time(FILE *stream, double seconds) {
    time_t whole = (time_t)seconds;
    struct tm parts;
    char text[32];
    strftime(text, sizeof text, "%F %T", gmtime_r(&whole, &parts));
    fprintf(stream, "%s.%06d,", text, (int)((seconds - (double)whole) * 1e6));
}

static void write_id(FILE *stream, int64_t id) {
    for (int i = 0; i < ID_BYTES; i++) {
        fprintf(stream, "0x%x,", (unsigned)((uint64_t)id >> 8 * i & UINT8_MAX));
    }
}

void bk_survey_write_round(FILE *stream, bk_survey_round round, const bk_survey_row *rows,
                           int count) {
    for (const bk_survey_row *row = rows; row < rows + count; row++) {
        write_time(stream, round.began);
        write_time(stream, round.ended);
        fprintf(stream, "%lld,", (long long)row->id);
        write_id(stream, row->id);
        for (int i = 0; i < BK_FACES; i++) {
            write_id(stream, row->heard[face_order[i]]);
        }
        fprintf(stream, "%d,%d,%d\n", round.round, round.expected, count);
    }
}
