// A wiring survey: whom each brick hears on each face.
#ifndef BK_FLEET_SURVEY_H
#define BK_FLEET_SURVEY_H

#include "base/face.h"
#include <bricks/error.h>
#include <stdint.h>

typedef struct {
    int64_t id;
    int64_t heard[BK_FACES]; // 0 for nobody
    int round, line;
} bk_survey_row;

// One row for each brick, by id: its last round. An id that no brick has, as when a bit flipped on
// the wire, gives way to the last sound one heard on that face.
typedef struct {
    bk_survey_row *rows;
    int count;
} bk_survey;

// The caller frees the rows, whatever the status.
bk_status bk_survey_load(const char *path, bk_survey *survey, bk_error *error);

// Orders, and finds with bsearch, anything that begins with an id.
int bk_compare_ids(const void *a, const void *b);

#endif
