// What the bricks posted after one run.
#ifndef BK_FLEET_RUN_LOG_H
#define BK_FLEET_RUN_LOG_H

#include <bricks/error.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int64_t id;
    bool failed;
    float *states; // [cycles][channels]
} bk_post;

typedef struct {
    bk_post *posts; // by id, without repeats
    int count;
    int cycles, channels;
} bk_run_log;

// Release with bk_run_log_free, whatever the status.
bk_status bk_run_log_load(const char *path, bk_run_log *log, bk_error *error);
void bk_run_log_free(bk_run_log *log);

#endif
