// What the bricks posted after one run.
#ifndef BK_FLEET_RUN_LOG_H
#define BK_FLEET_RUN_LOG_H

#include "base/face.h"
#include <bricks/error.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int64_t id;
    bool failed;
    int rows;
    float *states; // [rows][channels]
    // The rest is only in our firmware's posts.
    uint16_t (*used)[BK_FACES]; // by row: the neighbour's row that the update read, or BK_NO_FRAME
    uint32_t tag;
} bk_post;

typedef struct {
    bk_post *posts; // by id, without repeats
    int count;
    int cycles; // the most rows of any post
    int channels;
    bool fast;  // on the fast link
    int target; // of the repair model, in damage mode; else -1
} bk_run_log;

// A number, also as MongoDB writes it; NaN for anything else.
double bk_post_number(json_t *value);

// Release with bk_run_log_free, whatever the status.
bk_status bk_run_log_load(const char *path, bk_run_log *log, bk_error *error);
void bk_run_log_free(bk_run_log *log);

#endif
