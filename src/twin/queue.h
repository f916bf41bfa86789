// When each brick next needs attention: a binary heap with one entry for each. Ties go by number.
#ifndef BK_TWIN_QUEUE_H
#define BK_TWIN_QUEUE_H

#include <bricks/error.h>

typedef struct {
    double at;
    int brick;
} bk_due;

typedef struct {
    bk_due *heap; // the earliest first
    int *place;   // of each brick in it
    int count;
} bk_queue;

// Every brick starts as due never. Release with bk_queue_free either way.
bk_status bk_queue_init(bk_queue *queue, int count, bk_error *error);
void bk_queue_free(bk_queue *queue);
void bk_queue_move(bk_queue *queue, int brick, double at);

#endif
