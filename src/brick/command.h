// What each command does to a brick, wherever it came from. command_http.h makes them of requests.
#ifndef BK_BRICK_COMMAND_H
#define BK_BRICK_COMMAND_H

#include "brick/brick.h"

// Numbered as HTTP numbers them.
typedef enum {
    BK_DONE = 200,
    BK_MALFORMED = 400,
    BK_FORBIDDEN = 403,
    BK_UNKNOWN = 404,
    BK_WRONG_METHOD = 405,
    BK_STALE = 409,
    BK_TOO_LARGE = 413,
    BK_NOT_NOW = 422,
    BK_BROKEN = 500,
} bk_outcome_code;

typedef struct {
    bk_outcome_code code;
    const char *text;
} bk_outcome;

#define BK_OUTCOME_OK ((bk_outcome){BK_DONE, "OK"})

typedef struct {
    uint32_t leave, enter; // BK_MODE_ bits, in that order
    bool aims;             // at `target` of the repair rule; else the target stays
    uint32_t target;
} bk_mode_change;

bk_outcome bk_command_mode(bk_brick *brick, bk_mode_change change, bk_time now);
// The order that was last obeyed is not obeyed again, so a sender may repeat it. Without `discard`,
// no run starts over a log that the collector has yet to take.
bk_outcome bk_command_run(bk_brick *brick, bk_run_order order, bool discard, bk_time now);
// Puts an image that has arrived whole to use.
bk_outcome bk_command_commit(bk_brick *brick, bk_store_writer *writer, bk_time now);

bk_outcome bk_store_outcome(bk_store_result result);
// The id of the run that it waits for, or else of the last that it began.
uint64_t bk_brick_latest_run(const bk_brick *brick);
// A finished run waits, and there is a collector to take it.
bool bk_brick_owes_post(const bk_brick *brick);

#endif
