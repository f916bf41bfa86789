#ifndef BK_TRAIN_LOSS_H
#define BK_TRAIN_LOSS_H

#include "train/backprop.h"

#define BK_MARGIN 2.0F

// How many of the last channels the loss looks at.
static inline int bk_loss_channels(const bk_rule *rule, const bk_rollout *rollout) {
    return rollout->signs ? rule->channels : rule->classes;
}

// The loss of those channels, whose `values` lie `stride` apart, times `weight`; and its gradient,
// [bricks][bk_loss_channels].
//
// With labels, each working brick adds its cross-entropy, and `agreement` times the chance that two
// bricks drawing from their softmaxes would name different classes. Only this loss looks across the
// shape; no brick does. With signs, each channel adds the square of how far it falls short of
// BK_MARGIN on its sign's side, times the sign's size.
double bk_loss(const bk_rule *rule, const bk_rollout *rollout, const float *values, size_t stride,
               float *gradient);

#endif
