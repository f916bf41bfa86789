// Seeded, buildable shapes of the paper's seven classes.
#ifndef BRICKS_GENERATE_H
#define BRICKS_GENERATE_H

#include <bricks/dataset.h>

enum { BK_PAPER_CLASSES = 7 };

// plane, chair, car, table, house, guitar, boat
const char *bk_paper_class_name(int label);

// One face-connected shape of 12 to 600 bricks, no side longer than 15. Any thread may call it.
bk_status bk_generate_shape(int label, uint64_t seed, bk_shape **shape, bk_error *error);

// `count` shapes, taking the classes in turn.
bk_status bk_generate_dataset(int count, uint64_t seed, bk_dataset **data, bk_error *error);

#endif
