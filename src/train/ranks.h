// One update shared among ranks. Every rank keeps the whole pool and prepares every sample, so the
// shares can go to whoever has least to do, and a checkpoint knows nothing of the ranks. With one
// rank, these do nothing.
#ifndef BK_TRAIN_RANKS_H
#define BK_TRAIN_RANKS_H

#include "train/trainer.h"

// Gives each share a rank, and leaves `work` only for this rank's own.
void bk_ranks_deal(bk_trainer *trainer, int64_t *work);
// Tells every rank what came of the others' shares, but for their gradients.
bk_status bk_ranks_exchange(bk_trainer *trainer, bk_error *error);
// Adds the ranks' sums of the rule's gradient, for rank 0.
void bk_ranks_sum(const bk_trainer *trainer);
// Hands out rank 0's weights. Processors of different kinds would otherwise drift apart.
void bk_ranks_follow(const bk_trainer *trainer);

#endif
