// Ties a rule's weights so that it cannot tell a shape from its turns about z or its mirror images.
//
// The square's eight symmetries permute the four side faces. They are made to permute the hidden
// channels and the units too, in small orbits, and weights that they carry into each other are kept
// equal. A channel in an orbit of four can then mean "towards this face". The model stays an
// ordinary one, and each shape teaches it what eight would.
#ifndef BK_TRAIN_SYMMETRY_H
#define BK_TRAIN_SYMMETRY_H

#include "cell/rule.h"
#include <stdint.h>

// For each parameter, the first of those that it is tied to. NULL if there is no memory.
int32_t *bk_symmetry_ties(const bk_rule *rule);

// Gives each value that of the first in its tie.
void bk_symmetry_spread(const int32_t *ties, size_t count, float *values);
// Gives each value the sum over its tie.
void bk_symmetry_sum(const int32_t *ties, size_t count, float *values);

#endif
