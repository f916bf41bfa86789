// Binary STL: two triangles for each bare face of a brick, one unit long.
#include "shape/formats/formats.h"

#include "shape/formats/bytes.h"
#include "shape/shape.h"
#include <string.h>

static void put_vector(FILE *stream, bk_point vector) {
    for (int axis = 0; axis < 3; axis++) {
        float value = (float)vector.at[axis];
        uint32_t bits;
        memcpy(&bits, &value, sizeof bits);
        bk_bytes_put_u32(stream, bits);
    }
}

static void put_face(FILE *stream, bk_point brick, int face) {
    int axis = bk_face_axis(face);
    bool high = bk_face_sign(face) > 0;
    bk_point normal = {{0}};
    normal.at[axis] = bk_face_sign(face);
    brick.at[axis] += high;
    // Anticlockwise from outside.
    int first = (axis + (high ? 1 : 2)) % 3, second = 3 - axis - first;
    bk_point corners[4] = {brick, brick, brick, brick};
    corners[1].at[first]++;
    corners[2].at[first]++;
    corners[2].at[second]++;
    corners[3].at[second]++;
    for (int half = 0; half < 2; half++) {
        put_vector(stream, normal);
        put_vector(stream, corners[0]);
        put_vector(stream, corners[1 + half]);
        put_vector(stream, corners[2 + half]);
        fwrite("\0", 1, 2, stream);
    }
}

bk_status bk_stl_write(const bk_shape *shape, FILE *stream, bk_error *error) {
    (void)error;
    uint32_t triangles = 0;
    for (int i = 0; i < shape->count * BK_FACES; i++) {
        triangles += 2 * (shape->neighbours[i / BK_FACES][i % BK_FACES] == BK_NO_BRICK);
    }
    fprintf(stream, "%-80s", "Bricks: one unit is one brick, and z is up");
    bk_bytes_put_u32(stream, triangles);
    for (int i = 0; i < shape->count * BK_FACES; i++) {
        if (shape->neighbours[i / BK_FACES][i % BK_FACES] == BK_NO_BRICK) {
            put_face(stream, shape->points[i / BK_FACES], i % BK_FACES);
        }
    }
    return BK_OK;
}
