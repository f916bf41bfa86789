// Every id heard is a claim that two nodes are neighbours. Claims are believed in order of trust,
// and each joins two pieces unless that would put two bricks in one place. What is left over
// contradicts the layout, and is a fault.
#include "fleet/wiring/layout.h"

#include "os/fail.h"
#include <stdlib.h>
#include <string.h>

// Pieces that clash could be compared again and again, so that work is bounded.
enum { CLASH_STEPS_PER_NODE = 256, ID_BITS = 64 };

typedef enum { MUTUAL, SECONDED, ALONE, GHOST, NOTHING } trust;

typedef struct {
    bk_layout *layout;
    int32_t *next, *size; // each piece is a ring of nodes, and is named after one of them
    int64_t clash_steps;
    size_t put, room; // of the table, which keeps what has moved away
} builder;

static int find(const bk_node *nodes, int count, int64_t id) {
    const bk_node *found = bsearch(&id, nodes, (size_t)count, sizeof *nodes, bk_compare_ids);
    return found ? (int)(found - nodes) : BK_NO_BRICK;
}

// If both ends of a line are garbled by one bit, each still gives the other away.
static int garbled_partner(const bk_survey *survey, const bk_layout *layout, int brick, int face) {
    for (int bit = 0; bit < ID_BITS; bit++) {
        uint64_t id = (uint64_t)survey->rows[brick].heard[face] ^ (uint64_t)1 << bit;
        int other = find(layout->nodes, layout->bricks, (int64_t)id);
        int64_t back = other < 0 ? 0 : survey->rows[other].heard[bk_face_opposite(face)];
        if (back && __builtin_popcountll((uint64_t)(back ^ survey->rows[brick].id)) == 1 &&
            find(layout->nodes, layout->bricks, back) < 0) {
            return other;
        }
    }
    return BK_NO_BRICK;
}

static bk_status list_nodes(const bk_survey *survey, bk_layout *layout, bk_error *error) {
    int bricks = layout->count = layout->bricks = survey->count;
    bk_node *nodes = layout->nodes = calloc((size_t)bricks * (1 + BK_FACES), sizeof *nodes);
    if (!nodes) {
        return BK_FAIL_MEMORY(error);
    }
    for (int brick = 0; brick < bricks; brick++) {
        nodes[brick].id = survey->rows[brick].id;
    }
    int ghosts = 0;
    for (int brick = 0; brick < bricks; brick++) {
        for (int face = 0; face < BK_FACES; face++) {
            int64_t id = survey->rows[brick].heard[face];
            int other = id ? find(nodes, bricks, id) : BK_NO_BRICK;
            other = id && other < 0 ? garbled_partner(survey, layout, brick, face) : other;
            nodes[brick].hears[face] = other;
            if (id && other < 0) {
                nodes[bricks + ghosts++].id = id;
            }
        }
    }
    qsort(nodes + bricks, (size_t)ghosts, sizeof *nodes, bk_compare_ids);
    for (int i = bricks; i < bricks + ghosts; i++) {
        if (nodes[i].id != nodes[layout->count - 1].id) {
            nodes[layout->count].id = nodes[i].id;
            memset(nodes[layout->count++].hears, 0xff, sizeof nodes->hears);
        }
    }
    for (int brick = 0; brick < bricks; brick++) {
        for (int face = 0; face < BK_FACES; face++) {
            int64_t id = survey->rows[brick].heard[face];
            if (id && nodes[brick].hears[face] < 0) {
                nodes[brick].hears[face] =
                    bricks + find(nodes + bricks, layout->count - bricks, id);
            }
        }
    }
    return BK_OK;
}

static void put(builder *b, int node) {
    bk_layout *layout = b->layout;
    const bk_node *n = &layout->nodes[node];
    int there = bk_places_get(&layout->places, n->piece, n->at);
    b->put += there < 0;
    if (there < 0 || node < there) { // a brick has the better right to a place than a ghost
        bk_places_put(&layout->places, n->piece, n->at, node);
    }
}

static bk_status refill_places(builder *b, bk_error *error) {
    bk_layout *layout = b->layout;
    free(layout->places.slots);
    b->room = 3 * (size_t)layout->count;
    b->put = 0;
    BK_TRY(bk_places_create(b->room, &layout->places, error));
    for (int node = 0; node < layout->count; node++) {
        put(b, node);
    }
    return BK_OK;
}

static bool clashes(builder *b, int from, int to, bk_point shift) {
    const bk_layout *layout = b->layout;
    int node = from, steps = 0;
    do {
        steps++;
        int there =
            bk_places_get(&layout->places, to, bk_point_add(layout->nodes[node].at, 1, shift));
        if (b->clash_steps < steps ||
            (node < layout->bricks && there >= 0 && there < layout->bricks)) {
            b->clash_steps -= steps;
            return true;
        }
        node = b->next[node];
    } while (node != from);
    return false;
}

// The smaller piece moves.
static bk_status join(builder *b, int brick, int face, int neighbour, bk_error *error) {
    bk_node *nodes = b->layout->nodes;
    const bk_node *other = &nodes[neighbour];
    int from = other->piece, to = nodes[brick].piece;
    bk_point shift = bk_point_add(bk_point_beyond(nodes[brick].at, face), -1, other->at);
    if (b->size[from] > b->size[to]) {
        from = to;
        to = other->piece;
        shift = bk_point_add((bk_point){{0}}, -1, shift);
    }
    if (from == to || clashes(b, from, to, shift)) {
        return BK_OK;
    }
    if (b->put + (size_t)b->size[from] > b->room) {
        BK_TRY(refill_places(b, error));
    }
    int node = from;
    do {
        nodes[node].piece = to;
        nodes[node].at = bk_point_add(nodes[node].at, 1, shift);
        put(b, node);
        node = b->next[node];
    } while (node != from);
    int after = b->next[to];
    b->next[to] = b->next[from];
    b->next[from] = after;
    b->size[to] += b->size[from];
    return BK_OK;
}

static bool hears_anywhere(const bk_node *node, int other) {
    bool heard = false;
    for (int face = 0; face < BK_FACES; face++) {
        heard |= node->hears[face] == other;
    }
    return heard;
}

// A turned brick and its neighbours hear each other on faces that do not pair. It has the most such
// faces or, on a tie, the fewest sound ones.
static int suspicion(const bk_node *nodes, int brick) {
    int sum = 0;
    for (int face = 0; face < BK_FACES; face++) {
        int other = nodes[brick].hears[face];
        if (other >= 0 && other != brick && hears_anywhere(&nodes[other], brick)) {
            sum += nodes[other].hears[bk_face_opposite(face)] == brick ? -1 : BK_FACES;
        }
    }
    return sum;
}

static trust trust_in(const bk_layout *layout, int brick, int face) {
    const bk_node *nodes = layout->nodes;
    int other = nodes[brick].hears[face];
    if (other < 0 || other == brick || other >= layout->bricks) {
        return other < layout->bricks ? NOTHING : GHOST;
    }
    int answer = nodes[other].hears[bk_face_opposite(face)];
    if (answer == brick) {
        return MUTUAL;
    }
    if (hears_anywhere(&nodes[other], brick)) {
        return suspicion(nodes, brick) < suspicion(nodes, other) ? SECONDED : ALONE;
    }
    return answer == other || answer >= layout->bricks ? SECONDED : ALONE;
}

// Numbers the pieces from 0, and drops the ghosts whose place another node has.
static void finish(builder *b) {
    bk_layout *layout = b->layout;
    int32_t *number = b->next;
    memset(number, 0xff, (size_t)layout->count * sizeof *number);
    for (int node = 0; node < layout->count; node++) {
        bk_node *n = &layout->nodes[node];
        if (bk_places_get(&layout->places, n->piece, n->at) != node) {
            n->piece = BK_NO_BRICK;
            continue;
        }
        number[n->piece] = number[n->piece] < 0 ? layout->pieces++ : number[n->piece];
        n->piece = number[n->piece];
    }
}

// A line that died during the survey still says where the piece that hung on it lies.
static bk_status join_former_neighbours(builder *b, const bk_survey *survey, bk_error *error) {
    for (int brick = 0; brick < survey->count; brick++) {
        const bk_survey_row *row = &survey->rows[brick];
        for (int face = 0; face < BK_FACES; face++) {
            int other = find(b->layout->nodes, survey->count, row->former[face]);
            if (other >= 0 && survey->rows[other].former[bk_face_opposite(face)] == row->id) {
                BK_TRY(join(b, brick, face, other, error));
            }
        }
    }
    return BK_OK;
}

static bk_status build(builder *b, const bk_survey *survey, bk_error *error) {
    bk_layout *layout = b->layout;
    for (int node = 0; node < layout->count; node++) {
        layout->nodes[node].piece = b->next[node] = node;
        b->size[node] = 1;
    }
    BK_TRY(refill_places(b, error));
    for (trust level = MUTUAL; level < NOTHING; level++) {
        for (int brick = 0; brick < layout->bricks; brick++) {
            for (int face = 0; face < BK_FACES; face++) {
                int other = layout->nodes[brick].hears[face];
                BK_TRY(trust_in(layout, brick, face) == level ? join(b, brick, face, other, error)
                                                              : BK_OK);
            }
        }
    }
    BK_TRY(join_former_neighbours(b, survey, error));
    if (b->clash_steps < 0) {
        return BK_FAIL(error, BK_ERROR_LIMIT, "contradicts itself too often to be one assembly");
    }
    finish(b);
    return BK_OK;
}

bk_status bk_layout_create(const bk_survey *survey, bk_layout *layout, bk_error *error) {
    *layout = (bk_layout){0};
    BK_TRY(list_nodes(survey, layout, error));
    builder b = {layout, calloc((size_t)layout->count, sizeof *b.next),
                 calloc((size_t)layout->count, sizeof *b.size),
                 (int64_t)CLASH_STEPS_PER_NODE * layout->count};
    bk_status status = b.next && b.size ? build(&b, survey, error) : BK_FAIL_MEMORY(error);
    free(b.next);
    free(b.size);
    return status;
}

void bk_layout_free(bk_layout *layout) {
    free(layout->nodes);
    free(layout->places.slots);
}
