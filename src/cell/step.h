// One update of one brick, in plain C. This is the definition that the vector kernels must match.
#ifndef BK_CELL_STEP_H
#define BK_CELL_STEP_H

#include "cell/rule.h"

// `heard` holds each neighbour's state, or NULL for an empty face. `units` receives every layer's
// outputs. `next` may be `state`.
void bk_cell_step(const bk_rule *rule, const float *parameters, const float *state,
                  const float *const heard[BK_FACES], float *units, float *next);

// The largest class channel, the first on a tie; -1 while all are zero.
int bk_cell_guess(const bk_rule *rule, const float *state);

#endif
