// The six faces of a brick: -x, +x, -y, +y, -z, +z.
#ifndef BK_BASE_FACE_H
#define BK_BASE_FACE_H

enum { BK_FACES = 6 };

static inline int bk_face_opposite(int face) {
    return face ^ 1;
}

static inline int bk_face_axis(int face) {
    return face >> 1;
}

static inline int bk_face_sign(int face) {
    return (face & 1) ? 1 : -1;
}

// The authors' name, which logs, surveys and weight files use.
static inline const char *bk_face_name(int face) {
    static const char *const names[BK_FACES] = {"north", "south", "west", "east", "front", "back"};
    return names[face];
}

#endif
