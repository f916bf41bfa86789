// A run's log, in memory that the port lends. It keeps the first rows that fit.
#ifndef BK_BRICK_LOG_H
#define BK_BRICK_LOG_H

#include "base/face.h"
#include <stddef.h>
#include <stdint.h>

enum {
    BK_LOG_VERSION = 1, // of the fields that a post has beyond the authors'
    BK_NO_FRAME = 0xffff,
    BK_MAX_LOG_ROWS =
        0x8000, // below this, a frame's sequence number is its row in the sender's log
};

// Row 0 is the start, and row n what update n produced. The state follows each row.
typedef struct {
    uint32_t ms;             // since the start of the run
    uint16_t used[BK_FACES]; // the sequence number of the frame on each face, or BK_NO_FRAME
    int32_t guess;
} bk_log_row;

typedef struct {
    void *memory; // aligned to four
    size_t size;
    size_t state_size; // in bytes
    int rows;
} bk_log;

static inline size_t bk_log_row_size(size_t state_size) {
    return sizeof(bk_log_row) + (state_size + 3) / 4 * 4;
}

static inline bk_log_row *bk_log_at(const bk_log *log, int row) {
    return (bk_log_row *)((char *)log->memory + row * bk_log_row_size(log->state_size));
}

static inline void bk_log_add(bk_log *log, const bk_log_row *row, const void *state) {
    if (log->rows < BK_MAX_LOG_ROWS &&
        (log->rows + 1) * bk_log_row_size(log->state_size) <= log->size) {
        bk_log_row *kept = bk_log_at(log, log->rows++);
        *kept = *row;
        __builtin_memcpy(kept + 1, state, log->state_size);
    }
}

#endif
