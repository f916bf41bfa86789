#include "render/view.h"

#include "base/numbers.h"
#include "os/fail.h"
#include <math.h>
#include <stdlib.h>

typedef struct {
    double x, y;
} spot;

typedef struct {
    spot axes[3]; // where one step along x, y and z leads on the screen
    spot origin;
    double scale;
    double line;          // half the width of an edge, in pixels
    double outline, seam; // the ink of a face's free edge, and of one that a neighbour continues
} camera;

// Off the diagonal, so that a near corner does not hide a far one.
static const spot fine_axes[3] = {{-0.574, 0.385}, {0.819, 0.269}, {0, -0.883}};
// The 2:1 slopes of pixel art, which stay regular at two pixels to a brick.
static const spot coarse_axes[3] = {{-1, 0.5}, {1, 0.5}, {0, -1}};

static spot project(const spot axes[3], spot origin, bk_point point) {
    for (int axis = 0; axis < 3; axis++) {
        origin.x += axes[axis].x * point.at[axis];
        origin.y += axes[axis].y * point.at[axis];
    }
    return origin;
}

static void measure(const bk_shape *shape, const spot axes[3], spot *low, spot *size) {
    spot high = {-INFINITY, -INFINITY};
    *low = (spot){INFINITY, INFINITY};
    for (int brick = 0; brick < shape->count; brick++) {
        spot at = project(axes, (spot){0, 0}, shape->points[brick]);
        *low = (spot){at.x < low->x ? at.x : low->x, at.y < low->y ? at.y : low->y};
        high = (spot){at.x > high.x ? at.x : high.x, at.y > high.y ? at.y : high.y};
    }
    *low = (spot){low->x + axes[0].x, low->y + axes[2].y};
    *size = (spot){high.x + axes[1].x - low->x, high.y + axes[0].y + axes[1].y - low->y};
}

static camera aim(const bk_shape *shape, bk_view_options options, bk_view *view) {
    const spot *axes = options.coarse ? coarse_axes : fine_axes;
    int margin = options.coarse ? 0 : 2;
    spot low, size;
    measure(shape, axes, &low, &size);
    double scale = fmin(options.brick, fmin(bk_max(options.width - 2 * margin, 1) / size.x,
                                            bk_max(options.height - 2 * margin, 1) / size.y));
    scale = options.coarse && scale > 2 ? floor(scale) : scale;
    camera eye = {.origin = {margin - low.x * scale, margin - low.y * scale}, .scale = scale};
    for (int axis = 0; axis < 3; axis++) {
        eye.axes[axis] = (spot){axes[axis].x * scale, axes[axis].y * scale};
    }
    if (!options.coarse) {
        // Edges fade as bricks shrink, or they would be all that is left.
        eye.line = fmin(0.35 + scale / 100, 0.8);
        eye.outline = 255 * fmin(0.3 + scale / 16, 1);
        eye.seam = 255 * fmax(0, fmin((scale - 3) / 24, 0.55));
    }
    view->width = bk_max(1, (int)ceil(size.x * scale - 1e-6) + 2 * margin);
    view->height = bk_max(1, (int)ceil(size.y * scale - 1e-6) + 2 * margin);
    return eye;
}

// A face on the screen: a parallelogram, as the overlap of two bands.
typedef struct {
    spot corner;
    spot across[2];    // unit vectors across the bands
    double breadth[2]; // of the bands
    double ink[2][2];  // of each band's near and far border
    spot low, high;
} patch;

static patch place_face(const camera *eye, const bk_shape *shape, int brick, int axis) {
    bk_point corner = shape->points[brick];
    corner.at[axis]++;
    patch face = {.corner = project(eye->axes, eye->origin, corner)};
    face.low = face.high = face.corner;
    for (int band = 0; band < 2; band++) {
        int along = (axis + 1 + band) % 3;
        spot side = eye->axes[along];
        spot border = eye->axes[(axis + 2 - band) % 3];
        double length = sqrt(border.x * border.x + border.y * border.y);
        double breadth = (side.x * border.y - side.y * border.x) / length;
        length = copysign(length, breadth);
        face.across[band] = (spot){border.y / length, -border.x / length};
        face.breadth[band] = fabs(breadth);
        for (int end = 0; end < 2; end++) {
            bool continued = shape->neighbours[brick][2 * along + end] != BK_NO_BRICK;
            face.ink[band][end] = continued ? eye->seam : eye->outline;
        }
        *(side.x < 0 ? &face.low.x : &face.high.x) += side.x;
        *(side.y < 0 ? &face.low.y : &face.high.y) += side.y;
    }
    return face;
}

static void paint_pixel(const camera *eye, const patch *face, spot at, bk_pixel own,
                        bk_pixel *pixel) {
    double depth[2][2]; // how far inside each border the pixel's centre lies
    double least = INFINITY;
    for (int band = 0; band < 2; band++) {
        depth[band][0] = (at.x - face->corner.x) * face->across[band].x +
                         (at.y - face->corner.y) * face->across[band].y;
        depth[band][1] = face->breadth[band] - depth[band][0];
        least = depth[band][0] < least ? depth[band][0] : least;
        least = depth[band][1] < least ? depth[band][1] : least;
    }
    if (least > -1e-6) {
        *pixel = own;
    }
    double reach = eye->line + 0.5;
    for (int border = 0; border < 4 && fabs(least) < reach; border++) {
        double cover = reach - fmax(fabs(depth[border / 2][border % 2]), -least);
        int ink = (int)(fmin(cover, 1) * face->ink[border / 2][border % 2]);
        pixel->ink = (uint8_t)bk_max(pixel->ink, ink);
    }
}

static void paint_face(const camera *eye, const bk_shape *shape, int brick, int axis,
                       bk_view *view) {
    patch face = place_face(eye, shape, brick, axis);
    bk_pixel own = {brick, (uint8_t)(2 * axis + 1), 0};
    if (eye->scale < 1.5) {
        // A face this small could fall between the pixels' centres, and a thin part would vanish.
        int x = bk_clamp((int)((face.low.x + face.high.x) / 2), 0, view->width - 1);
        int y = bk_clamp((int)((face.low.y + face.high.y) / 2), 0, view->height - 1);
        bk_pixel *pixel = &view->pixels[y * view->width + x];
        *pixel = pixel->seen == BK_NO_BRICK ? own : *pixel;
    }
    int right = bk_min((int)(face.high.x + eye->line), view->width - 1);
    int bottom = bk_min((int)(face.high.y + eye->line), view->height - 1);
    for (int y = bk_max((int)(face.low.y - eye->line), 0); y <= bottom; y++) {
        for (int x = bk_max((int)(face.low.x - eye->line), 0); x <= right; x++) {
            paint_pixel(eye, &face, (spot){x + 0.5, y + 0.5}, own,
                        &view->pixels[y * view->width + x]);
        }
    }
}

// Until now a pixel has named its brick by its place in the shape. `place_of` starts as zeros.
static void list_seen(bk_view *view, int32_t *place_of) {
    for (bk_pixel *at = view->pixels; at < view->pixels + view->width * view->height; at++) {
        if (at->seen == BK_NO_BRICK) {
            continue;
        }
        if (!place_of[at->seen]) {
            view->bricks[view->count++] = at->seen;
            place_of[at->seen] = view->count;
        }
        at->seen = place_of[at->seen] - 1;
    }
}

bk_status bk_view_create(const bk_shape *shape, bk_view_options options, bk_view *view,
                         bk_error *error) {
    camera eye = aim(options.frame ? options.frame : shape, options, view);
    int area = view->width * view->height;
    view->pixels = calloc((size_t)area, sizeof *view->pixels);
    view->count = 0;
    view->bricks = calloc((size_t)bk_min(area, shape->count), sizeof *view->bricks);
    view->colours = calloc((size_t)bk_min(area, shape->count), sizeof *view->colours);
    int32_t *place_of = calloc((size_t)shape->count, sizeof *place_of);
    if (!view->pixels || !view->bricks || !view->colours || !place_of) {
        free(place_of);
        bk_view_free(view);
        return BK_FAIL_MEMORY(error);
    }
    for (int i = 0; i < area; i++) {
        view->pixels[i].seen = BK_NO_BRICK;
    }
    // From this side, the bricks' own order runs from far to near.
    for (int brick = 0; brick < shape->count; brick++) {
        for (int axis = 0; axis < 3; axis++) {
            int face = 2 * axis + 1;
            if (shape->neighbours[brick][face] == BK_NO_BRICK &&
                (!options.faces || options.faces[brick] >> face & 1)) {
                paint_face(&eye, shape, brick, axis, view);
            }
        }
    }
    list_seen(view, place_of);
    free(place_of);
    return BK_OK;
}

void bk_view_free(bk_view *view) {
    free(view->bricks);
    free(view->colours);
    free(view->pixels);
    *view = (bk_view){0};
}

uint32_t bk_face_colour(uint32_t colour, int face) {
    static const int shadow[3] = {42, 82, 0};
    return bk_colour_mix(colour, 0, shadow[bk_face_axis(face)]);
}

void bk_view_paint(const bk_view *view, const bk_scene *scene) {
    for (int i = 0; i < view->count; i++) {
        view->colours[i] =
            bk_palette_colour(scene->palette, bk_scene_guess(scene, view->bricks[i]));
    }
}

uint32_t bk_pixel_colour(bk_pixel pixel, uint32_t brick_colour) {
    uint32_t colour =
        pixel.seen == BK_NO_BRICK ? BK_WHITE : bk_face_colour(brick_colour, pixel.face);
    return pixel.ink ? bk_colour_mix(colour, BK_INK, pixel.ink) : colour;
}

uint32_t bk_view_pixel(const bk_view *view, int x, int y) {
    bk_pixel pixel = view->pixels[y * view->width + x];
    return bk_pixel_colour(pixel, pixel.seen == BK_NO_BRICK ? 0 : view->colours[pixel.seen]);
}
