// Schedules and probes as people type them.
#include <bricks/twin.h>

#include "base/face.h"
#include "os/fail.h"
#include "os/file.h"
#include "os/text.h"
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const bk_event_names[] = {"add", "remove", "reboot", "press",
                                      "cut", "stick",  "mend",   NULL};

static const char separators[] = " \t,;\"";
enum { LONGEST_PLACE = 100, MAX_TITLE_LINES = 2 };

static bool read_number(const char *word, double low, double high, double *number) {
    char *end = NULL;
    *number = word ? strtod(word, &end) : NAN;
    return word && !*end && *number >= low && *number <= high;
}

static int face_named(const char *word) {
    static const char *const offsets[BK_FACES] = {"-x", "+x", "-y", "+y", "-z", "+z"};
    for (int face = 0; face < BK_FACES; face++) {
        if (!strcasecmp(word, bk_face_name(face)) || !strcasecmp(word, offsets[face])) {
            return face;
        }
    }
    return -1;
}

// Takes the rest of strtok_r's words; the first is given.
static bk_status read_place(const char *word, char **rest, bk_point *brick, int *face,
                            bk_error *error) {
    for (int axis = 0; axis < 3; axis++, word = strtok_r(NULL, separators, rest)) {
        double at;
        if (!read_number(word, -BK_MAX_SIDE, BK_MAX_SIDE, &at) || at != floor(at)) {
            return BK_FAIL(error, BK_ERROR_INPUT, "needs a brick's x, y and z, as whole numbers");
        }
        brick->at[axis] = (int32_t)at;
    }
    *face = word ? face_named(word) : -1;
    if (word && *face < 0) {
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "'%.20s' is not a face: north, south, west, east, front, back, or -x to +z",
                       word);
    }
    word = strtok_r(NULL, separators, rest);
    return word ? BK_FAIL(error, BK_ERROR_INPUT, "'%.20s' is one word too many", word) : BK_OK;
}

bk_status bk_place_parse(const char *text, bk_point *brick, int *face, bk_error *error) {
    char copy[LONGEST_PLACE], *rest;
    snprintf(copy, sizeof copy, "%s", text);
    return read_place(strtok_r(copy, separators, &rest), &rest, brick, face, error);
}

static bk_status read_event(const char *first, char **rest, bk_event *event, bk_error *error) {
    if (!read_number(first, 0, BK_MAX_TWIN_SECONDS, &event->seconds)) {
        return BK_FAIL(error, BK_ERROR_INPUT, "'%.20s' is not a time from 0 to %d seconds", first,
                       BK_MAX_TWIN_SECONDS);
    }
    const char *action = strtok_r(NULL, separators, rest);
    int kind = 0;
    while (bk_event_names[kind] && (!action || strcasecmp(action, bk_event_names[kind]) != 0)) {
        kind++;
    }
    if (!bk_event_names[kind]) {
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "'%.20s' is not add, remove, reboot, press, cut, stick or mend%s",
                       action ? action : "",
                       action && isdigit((uint8_t)*action) ? "; write a time as 1.5" : "");
    }
    event->kind = kind;
    BK_TRY(read_place(strtok_r(NULL, separators, rest), rest, &event->brick, &event->face, error));
    if ((event->face >= 0) != (kind >= BK_EVENT_CUT)) {
        return BK_FAIL(error, BK_ERROR_INPUT, "'%s' %s face", action,
                       event->face >= 0 ? "takes no" : "needs a");
    }
    return BK_OK;
}

static bool names_an_action(const char *line) {
    for (int kind = 0; bk_event_names[kind]; kind++) {
        if (strcasestr(line, bk_event_names[kind]) && strpbrk(line, "0123456789")) {
            return true;
        }
    }
    return false;
}

// A spreadsheet's #REF! or #N/A in an event is no comment, and must not hide it.
static void drop_comment(char *line) {
    char *mark = line + strcspn(line, "#");
    if (*mark && (strspn(mark + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/") < 3 || !names_an_action(mark))) {
        *mark = 0;
    }
}

static bk_status read_events(char *text, bk_event *events, int *count, bk_error *error) {
    for (int number = 1, titles = 0; *text; number++) {
        char *line = bk_text_take_line(&text), *rest;
        drop_comment(line);
        bool may_be_title = !*count && titles < MAX_TITLE_LINES && !names_an_action(line);
        const char *first = strtok_r(line, separators, &rest);
        if (first && may_be_title && isalpha((uint8_t)*first)) {
            titles++;
        } else if (first) {
            bk_event event;
            char name[32];
            snprintf(name, sizeof name, "line %d", number);
            BK_TRY(bk_error_in(error, read_event(first, &rest, &event, error), name));
            events[(*count)++] = event;
        }
    }
    return *count ? BK_OK
                  : BK_FAIL(error, BK_ERROR_INPUT, "has no events, such as '2.5 remove 3 4 0'");
}

bk_status bk_schedule_load(const char *path, bk_event **events, int *count, bk_error *error) {
    *events = NULL;
    *count = 0;
    bk_bytes bytes;
    BK_TRY(bk_file_read(path, BK_MAX_SCHEDULE_BYTES, &bytes, error));
    const char *text = (const char *)bytes.data;
    size_t size = bytes.size;
    bk_status status = bk_text_begin(&text, &size, error);
    if (status == BK_OK) {
        *events = calloc(size / strlen("0 add 0 0 0") + 1, sizeof **events);
        status = *events ? read_events((char *)text, *events, count, error) : BK_FAIL_MEMORY(error);
    }
    free(bytes.data);
    return bk_error_in(error, status, path);
}
