// Seeded shapes and models. This needs no cmocka, so that it builds for other processors too.
#ifndef BK_TESTS_RANDOM_H
#define BK_TESTS_RANDOM_H

#include <bricks/model.h>

void must_succeed(bk_status status);

// A face-connected, lopsided shape.
bk_shape *random_shape(uint64_t seed, int bricks);

// Weights that are all random, for classes that are the paper's or, past seven, numbered. A leaky
// model is like a robust one: it holds lost messages and keeps some channels to itself.
bk_model *random_model(uint64_t seed, int hidden, int classes, bool leaky);

#endif
