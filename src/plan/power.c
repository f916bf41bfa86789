// Where a cable can reach, and the feeds of each piece in turn.
#include "plan/parts.h"

#include "os/fail.h"
#include <stdlib.h>

typedef struct {
    const bk_shape *shape;
    int axis;
    int32_t *piece_of, *order, *place;
    uint8_t *open; // a bit for each face with no brick anywhere straight ahead of it
    bk_site *sites;
} survey;

// Bricks that differ only along the axis come together.
static int across(const survey *s, int a, int b) {
    const int32_t *first = s->shape->points[a].at, *second = s->shape->points[b].at;
    int one = (s->axis + 1) % 3, other = (s->axis + 2) % 3;
    return first[one] != second[one] ? first[one] - second[one] : first[other] - second[other];
}

static int by_line(const void *a, const void *b, void *context) {
    int first = *(const int32_t *)a, second = *(const int32_t *)b;
    int order = across(context, first, second);
    return order ? order : first - second;
}

static int by_piece(const void *a, const void *b, void *piece_of) {
    int first = *(const int32_t *)a, second = *(const int32_t *)b;
    int order = ((int32_t *)piece_of)[first] - ((int32_t *)piece_of)[second];
    return order ? order : first - second;
}

static int by_brick(const void *a, const void *b) {
    return ((const bk_feed *)a)->brick - ((const bk_feed *)b)->brick;
}

static void find_open_faces(survey *s) {
    int count = s->shape->count;
    for (s->axis = 0; s->axis < 3; s->axis++) {
        qsort_r(s->order, (size_t)count, sizeof *s->order, by_line, s);
        for (int i = 0; i < count; i++) {
            int brick = s->order[i];
            bool first = i == 0 || across(s, brick, s->order[i - 1]);
            bool last = i + 1 == count || across(s, brick, s->order[i + 1]);
            s->open[brick] |= (first | last << 1) << 2 * s->axis;
        }
    }
}

// The top comes last, since a feed there sends all its current down one ribbon cable. The shape
// stands on its lowest layer.
static int face_to_feed(const survey *s, int brick, bool any) {
    bool standing = s->shape->points[brick].at[2] == s->shape->box.low[2];
    for (int face = 0; face < BK_FACES; face++) {
        bool open = s->open[brick] >> face & 1 && !(face == BK_FACE_DOWN && standing);
        if (any ? s->shape->neighbours[brick][face] == BK_NO_BRICK : open) {
            return face;
        }
    }
    return -1;
}

static bk_status feed_piece(survey *s, const int32_t *members, int count, bk_plan *plan,
                            bk_error *error) {
    int sites = 0;
    for (int any = 0; !sites; any++) { // a piece inside another has no open face
        for (int i = 0; i < count; i++) {
            s->place[members[i]] = i;
            s->sites[sites] =
                (bk_site){s->shape->points[members[i]], i, face_to_feed(s, members[i], any)};
            sites += s->sites[sites].face >= 0;
        }
    }
    bk_network network;
    int first = plan->feed_count;
    bk_status status = bk_network_create(s->shape, members, count, s->place, &network, error);
    double share = (double)count / s->shape->count;
    status = status ? status : bk_plan_feeds(&network, s->sites, sites, share, plan, error);
    bk_network_free(&network);
    for (bk_feed *feed = plan->feeds + first; feed < plan->feeds + plan->feed_count; feed++) {
        feed->brick = members[feed->brick];
    }
    return status;
}

static bk_status feed_pieces(survey *s, bk_plan *plan, bk_error *error) {
    int count = s->shape->count;
    BK_TRY(bk_shape_components(s->shape, &plan->pieces, s->piece_of, error));
    for (int brick = 0; brick < count; brick++) {
        s->order[brick] = brick;
    }
    find_open_faces(s);
    qsort_r(s->order, (size_t)count, sizeof *s->order, by_piece, s->piece_of);
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && s->piece_of[s->order[end]] == s->piece_of[s->order[first]]) {
            end++;
        }
        BK_TRY(feed_piece(s, s->order + first, end - first, plan, error));
    }
    qsort(plan->feeds, (size_t)plan->feed_count, sizeof *plan->feeds, by_brick);
    return BK_OK;
}

bk_status bk_plan_power(const bk_shape *shape, bk_plan *plan, bk_error *error) {
    size_t count = (size_t)shape->count;
    survey s = {shape,
                .piece_of = calloc(count, sizeof *s.piece_of),
                .order = calloc(count, sizeof *s.order),
                .place = calloc(count, sizeof *s.place),
                .open = calloc(count, sizeof *s.open),
                .sites = calloc(count, sizeof *s.sites)};
    plan->feeds = calloc(count, sizeof *plan->feeds);
    plan->lowest_volts = plan->options.volts;
    bk_status status = s.piece_of && s.order && s.place && s.open && s.sites && plan->feeds
                           ? feed_pieces(&s, plan, error)
                           : BK_FAIL_MEMORY(error);
    free(s.piece_of);
    free(s.order);
    free(s.place);
    free(s.open);
    free(s.sites);
    return status;
}
