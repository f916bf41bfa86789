// What a repair rule is trained on. An entry of the pool lives through an episode: a damaged target
// starts cold, settles, and then grows a round with each rollout, partly by the rule's own asking.
#ifndef BK_TRAIN_EPISODE_H
#define BK_TRAIN_EPISODE_H

#include "train/pool.h"

// Moves the entry on to its next rollout, or to a new episode.
bk_status bk_episode_advance(const bk_pool *pool, bk_entry *entry, bk_random *random,
                             bk_error *error);
// Gives the sample's rollout what each brick should answer.
bk_status bk_episode_mark(const bk_pool *pool, const bk_entry *entry, bk_sample *sample,
                          bk_error *error);

#endif
