#include "twin/queue.h"

#include "os/fail.h"
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

static void put(bk_queue *queue, int place, bk_due due) {
    queue->heap[place] = due;
    queue->place[due.brick] = place;
}

bk_status bk_queue_init(bk_queue *queue, int count, bk_error *error) {
    *queue = (bk_queue){calloc(count, sizeof(bk_due)), calloc(count, sizeof(int)), count};
    if (!queue->heap || !queue->place) {
        return BK_FAIL_MEMORY(error);
    }
    for (int brick = 0; brick < count; brick++) {
        put(queue, brick, (bk_due){INFINITY, brick});
    }
    return BK_OK;
}

void bk_queue_free(bk_queue *queue) {
    free(queue->heap);
    free(queue->place);
}

static bool is_before(bk_due a, bk_due b) {
    return (a.at < b.at) | ((a.at == b.at) & (a.brick < b.brick));
}

void bk_queue_move(bk_queue *queue, int brick, double at) {
    bk_due due = {at, brick};
    const bk_due *heap = queue->heap;
    int place = queue->place[brick];
    for (; place && is_before(due, heap[(place - 1) / 2]); place = (place - 1) / 2) {
        put(queue, place, heap[(place - 1) / 2]);
    }
    for (int child; (child = 2 * place + 1) < queue->count; place = child) {
        child += child + 1 < queue->count && is_before(heap[child + 1], heap[child]);
        if (!is_before(heap[child], due)) {
            break;
        }
        put(queue, place, heap[child]);
    }
    put(queue, place, due);
}
