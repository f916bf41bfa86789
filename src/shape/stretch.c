#include "shape/stretch.h"

#include "base/numbers.h"
#include "os/fail.h"
#include "shape/shape.h"
#include <stdlib.h>

// Counts the points that the bricks become, and writes them if there is somewhere to.
static size_t spread_bricks(const bk_shape *shape, const double scale[3], const double phase[3],
                            bk_point *points) {
    size_t count = 0;
    for (int brick = 0; brick < shape->count; brick++) {
        int low[3], end[3];
        for (int axis = 0; axis < 3; axis++) {
            int slice = shape->points[brick].at[axis] - shape->box.low[axis];
            low[axis] = (int)(slice * scale[axis] + phase[axis]);
            end[axis] = bk_max(low[axis] + 1, (int)((slice + 1) * scale[axis] + phase[axis]));
        }
        for (int x = low[0]; x < end[0]; x++) {
            for (int y = low[1]; y < end[1]; y++) {
                for (int z = low[2]; z < end[2]; z++, count++) {
                    if (points) {
                        points[count] = (bk_point){{x, y, z}};
                    }
                }
            }
        }
    }
    return count;
}

bk_status bk_shape_stretch(const bk_shape *shape, const double scale[3], const double phase[3],
                           bk_shape **stretched, bk_error *error) {
    bk_point *points = calloc(spread_bricks(shape, scale, phase, NULL) + 1, sizeof *points);
    if (!points) {
        return BK_FAIL_MEMORY(error);
    }
    size_t count = spread_bricks(shape, scale, phase, points);
    bk_status status = bk_shape_from_points(points, count, stretched, error);
    free(points);
    return status;
}
