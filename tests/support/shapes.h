// What the tests of shape files share.
#ifndef BK_TESTS_SUPPORT_SHAPES_H
#define BK_TESTS_SUPPORT_SHAPES_H

#include "support.h"
#include <bricks/load.h>

// The file must load.
bk_shape *load_shape(const char *path, int fit, bk_up up);
// The file must be refused, with a message that names it and contains `words`.
void assert_refused(const char *path, const char *words);

// Both free `shape`. Bricks are compared after moving each bounding box to the origin.
void assert_same_bricks(bk_shape *shape, const bk_shape *expected);
void assert_bricks_are(bk_shape *shape, const bk_point *points, size_t count);
#define assert_bricks(shape, ...)                                                                  \
    assert_bricks_are(shape, (bk_point[]){__VA_ARGS__},                                            \
                      sizeof((bk_point[]){__VA_ARGS__}) / sizeof(bk_point))

void assert_extent(const bk_shape *shape, int x, int y, int z);
int count_pieces(const bk_shape *shape);

#endif
