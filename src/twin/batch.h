// Integer updates on the host's vector kernels, which give the plain rule's bits. An update takes
// milliseconds of virtual time, so many bricks' can wait and be done together.
#ifndef BK_TWIN_BATCH_H
#define BK_TWIN_BATCH_H

#include "brick/brick.h"
#include <bricks/error.h>

typedef struct bk_batch bk_batch;

bk_status bk_batch_create(bk_batch **batch, bk_error *error);
void bk_batch_free(bk_batch *batch);

// Stands in for bk_brick_compute, but the state may change only at the next flush. Returns the
// ticket for bk_batch_await.
uint64_t bk_batch_add(bk_batch *batch, bk_brick *brick);
void bk_batch_await(bk_batch *batch, uint64_t ticket);
void bk_batch_flush(bk_batch *batch);

#endif
