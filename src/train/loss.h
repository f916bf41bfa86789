#ifndef BK_TRAIN_LOSS_H
#define BK_TRAIN_LOSS_H

#include "train/backprop.h"

// The loss of the rollout's states as they stand, and its gradient for the class channels,
// [bricks][classes]. Each working brick adds, times `weight`, its cross-entropy, and `agreement`
// times the chance that two bricks drawing from their softmaxes would name different classes.
// Only this loss looks across the shape; no brick does.
double bk_loss(const bk_engine *engine, const bk_rollout *rollout, float *gradient);

#endif
