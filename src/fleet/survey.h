// A wiring survey: whom each brick hears on each face.
#ifndef BK_FLEET_SURVEY_H
#define BK_FLEET_SURVEY_H

#include "base/face.h"
#include <bricks/error.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
    int64_t id;
    int64_t heard[BK_FACES]; // 0 for nobody
    // The rest is set by loading.
    int round, line;
    int expected, answered;    // bricks, in that round
    int64_t garbled[BK_FACES]; // the id that gave way, or 0
    int64_t former[BK_FACES];  // the neighbour last heard in an earlier round, or 0
} bk_survey_row;

// One row for each brick, by id: its last round. An id that no brick has, as when a bit flipped on
// the wire, gives way to the last sound one heard on that face. Of surveys that were appended to
// one file, the last is read.
typedef struct {
    bk_survey_row *rows;
    int count;
    int rounds;
    int expected; // the bricks that the last round was told to expect
} bk_survey;

// The caller frees the rows, whatever the status.
bk_status bk_survey_load(const char *path, bk_survey *survey, bk_error *error);

typedef struct {
    int round;           // from 0
    int expected;        // the bricks that were asked
    double began, ended; // seconds since 1970, written as UTC
} bk_survey_round;

// Appends one round in the authors' format: a line with the `id` and `heard` of each brick that
// answered. The stream keeps any failure, for bk_output_close.
void bk_survey_write_round(FILE *stream, bk_survey_round round, const bk_survey_row *rows,
                           int count);

// Orders, and finds with bsearch, anything that begins with an id.
int bk_compare_ids(const void *a, const void *b);

#endif
