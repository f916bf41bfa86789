// Laying the pieces of a survey over the intended shape.
#include "fleet/wiring/layout.h"

#include "base/numbers.h"
#include "base/random.h"
#include "os/fail.h"
#include <bricks/wiring.h>
#include <stdlib.h>

enum { MOST_PIECES = 16, LEAST_VOTERS = 12, VOTES = 1 << 18, LEAST_TRIED = 16, HEADINGS = 4 };

typedef struct {
    bk_point at;
    int rank; // the lower, the sooner
} ranked;

typedef struct {
    bk_point shift;
    int covered;
    int contacts; // with the rest of the shape; each would be a dead line
    bool tied;
} fit;

typedef struct {
    const bk_shape *shape;
    bool *taken;
    ranked *piece; // the most exposed bricks first, since they say most about where it lies
    int size;
    const bk_places *places;
    int number; // of the piece
} search;

static int by_rank(const void *a, const void *b) {
    const ranked *first = a, *second = b;
    int order = (first->rank > second->rank) - (first->rank < second->rank);
    for (int axis = 0; !order && axis < 3; axis++) {
        order = first->at.at[axis] - second->at.at[axis];
    }
    return order;
}

static fit score(const search *s, bk_point shift) {
    fit result = {shift};
    for (const ranked *brick = s->piece; brick < s->piece + s->size; brick++) {
        int cell = bk_shape_find(s->shape, bk_point_add(brick->at, 1, shift));
        if (cell < 0 || s->taken[cell]) {
            continue;
        }
        result.covered++;
        for (int face = 0; face < BK_FACES; face++) {
            result.contacts +=
                s->shape->neighbours[cell][face] >= 0 &&
                bk_places_get(s->places, s->number, bk_point_beyond(brick->at, face)) < 0;
        }
    }
    return result;
}

// A few bricks vote for every shift that puts them on a free cell; the winners are scored in full.
static bk_status best_fit(const search *s, fit *best, bk_error *error) {
    int cells = s->shape->count;
    int voters = bk_min(s->size, bk_max(LEAST_VOTERS, VOTES / cells));
    size_t room = (size_t)voters * cells, count = 0;
    bk_places index;
    BK_TRY(bk_places_create(room, &index, error));
    ranked *shifts = calloc(room + 1, sizeof *shifts);
    for (int cell = 0; shifts && cell < cells; cell++) {
        for (int voter = 0; voter < voters && !s->taken[cell]; voter++) {
            bk_point shift = bk_point_add(s->shape->points[cell], -1, s->piece[voter].at);
            int at = bk_places_get(&index, 0, shift);
            if (at < 0) {
                bk_places_put(&index, 0, shift, at = (int)count++);
                shifts[at] = (ranked){shift};
            }
            shifts[at].rank--;
        }
    }
    free(index.slots);
    if (!shifts) {
        return BK_FAIL_MEMORY(error);
    }
    qsort(shifts, count, sizeof *shifts, by_rank);
    *best = (fit){0};
    size_t tried = (size_t)bk_max(LEAST_TRIED, VOTES / 8 / (s->size + 1));
    for (size_t i = 0; i < count && i < tried && best->covered < cells; i++) {
        if (s->size - voters - shifts[i].rank < best->covered) {
            break; // too many voters miss, for this shift and for the rest
        }
        fit next = score(s, shifts[i].at);
        int gain = next.covered != best->covered ? next.covered - best->covered
                                                 : best->contacts - next.contacts;
        best->tied |= !gain;
        *best = gain > 0 ? next : *best;
    }
    free(shifts);
    return BK_OK;
}

static void gather(const bk_layout *layout, int number, search *s) {
    enum { SHUFFLE_BITS = 20 };
    s->size = 0;
    s->number = number;
    for (const bk_node *node = layout->nodes; node < layout->nodes + layout->count; node++) {
        int neighbours = 0;
        for (int face = 0; node->piece == number && face < BK_FACES; face++) {
            neighbours += bk_places_get(s->places, number, bk_point_beyond(node->at, face)) >= 0;
        }
        if (node->piece == number) {
            int shuffle = (int)(bk_random_key(0, (uint64_t)node->id) >> (64 - SHUFFLE_BITS));
            s->piece[s->size++] = (ranked){node->at, neighbours << SHUFFLE_BITS | shuffle};
        }
    }
    qsort(s->piece, (size_t)s->size, sizeof *s->piece, by_rank);
}

static void move_piece(bk_layout *layout, int from, int to, bk_point shift, const search *s) {
    for (bk_node *node = layout->nodes; node < layout->nodes + layout->count; node++) {
        if (node->piece == from) {
            node->piece = to;
            node->at = bk_point_add(node->at, 1, shift);
            int cell = s->shape ? bk_shape_find(s->shape, node->at) : BK_NO_BRICK;
            if (cell >= 0) {
                s->taken[cell] = true;
            }
        }
    }
}

static bk_status index_nodes(bk_layout *layout, bk_error *error) {
    free(layout->places.slots);
    BK_TRY(bk_places_create((size_t)layout->count, &layout->places, error));
    for (int node = 0; node < layout->count; node++) {
        bk_places_put(&layout->places, layout->nodes[node].piece, layout->nodes[node].at, node);
    }
    return BK_OK;
}

// A turn is believed only if it explains most of what does not fit without it.
static bk_status choose_heading(search *s, const bk_shape *intended, bk_shape **turned, int *turns,
                                fit *best, bk_error *error) {
    s->shape = intended;
    BK_TRY(best_fit(s, best, error));
    int most = bk_min(s->size, intended->count), unturned_misfit = most - best->covered;
    for (int turn = 1; turn < HEADINGS && unturned_misfit > 1 && best->covered < most; turn++) {
        bk_shape *other;
        BK_TRY(bk_shape_turn(intended, turn, false, &other, error));
        s->shape = other;
        fit next = {0};
        bk_status status = best_fit(s, &next, error);
        if (next.covered > best->covered && 2 * (most - next.covered) < unturned_misfit) {
            bk_shape *worse = *turned;
            *turned = other;
            other = worse;
            *turns = turn;
            *best = next;
        }
        bk_shape_free(other);
        s->shape = *turned ? *turned : intended;
        BK_TRY(status);
    }
    return BK_OK;
}

// `order` ranks the pieces, whose numbers stand in for x.
static bk_status align(bk_layout *layout, const ranked *order, search *s, const bk_shape *intended,
                       bk_shape **turned, int *turns, bk_error *error) {
    int main = order[0].at.at[0];
    gather(layout, main, s);
    fit best = {0};
    if (intended) {
        BK_TRY(choose_heading(s, intended, turned, turns, &best, error));
    }
    for (int axis = 0; !intended && axis < 3; axis++) {
        best.shift.at[axis] = -s->piece[0].at.at[axis];
        for (int i = 0; i < s->size; i++) {
            best.shift.at[axis] = bk_max(best.shift.at[axis], -s->piece[i].at.at[axis]);
        }
    }
    move_piece(layout, main, main, best.shift, s);
    for (int i = 1; intended && i < bk_min(layout->pieces, MOST_PIECES); i++) {
        gather(layout, order[i].at.at[0], s);
        BK_TRY(best_fit(s, &best, error));
        if (best.covered == s->size && !best.tied) {
            move_piece(layout, s->number, main, best.shift, s);
        }
    }
    return index_nodes(layout, error);
}

bk_status bk_layout_align(bk_layout *layout, const bk_shape *intended, int *main, bk_shape **turned,
                          int *turns, bk_error *error) {
    *turned = NULL;
    *turns = 0;
    if (intended && intended->count > BK_MAX_INTENDED_BRICKS) {
        return BK_FAIL(error, BK_ERROR_LIMIT, "the intended shape has %d bricks; the limit is %d",
                       intended->count, BK_MAX_INTENDED_BRICKS);
    }
    BK_TRY(index_nodes(layout, error));
    ranked *order = calloc((size_t)layout->pieces, sizeof *order);
    search s = {.taken = calloc(intended ? (size_t)intended->count : 1, sizeof *s.taken),
                .piece = calloc((size_t)layout->count, sizeof *s.piece),
                .places = &layout->places};
    bk_status status = order && s.taken && s.piece ? BK_OK : BK_FAIL_MEMORY(error);
    if (status == BK_OK) {
        for (const bk_node *node = layout->nodes; node < layout->nodes + layout->count; node++) {
            if (node->piece >= 0) {
                order[node->piece] = (ranked){{{node->piece}}, order[node->piece].rank - 1};
            }
        }
        qsort(order, (size_t)layout->pieces, sizeof *order, by_rank);
        *main = order[0].at.at[0];
        status = align(layout, order, &s, intended, turned, turns, error);
    }
    free(order);
    free(s.taken);
    free(s.piece);
    return status;
}
