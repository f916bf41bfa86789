// Compares what each face heard with what the layout puts beyond it.
#include "fleet/wiring/layout.h"

#include "base/numbers.h"
#include "os/fail.h"
#include <bricks/wiring.h>
#include <stdlib.h>

typedef struct {
    const bk_survey *survey;
    const bk_layout *layout;
    int main, last_round;
    bk_wiring *wiring;
    int room;
    bool out_of_memory;
    int unanswered; // bricks that the faults so far account for
} checker;

static void add(checker *c, bk_fault fault) {
    bk_wiring *wiring = c->wiring;
    if (wiring->fault_count == c->room) {
        bk_fault *grown = realloc(wiring->faults, (2 * (size_t)c->room + 16) * sizeof *grown);
        if (!grown) {
            c->out_of_memory = true;
            return;
        }
        wiring->faults = grown;
        c->room = 2 * c->room + 16;
    }
    wiring->faults[wiring->fault_count++] = fault;
}

static bk_fault fault_at(const checker *c, int node, bk_problem problem) {
    const bk_node *n = &c->layout->nodes[node];
    bool placed = n->piece == c->main;
    return (bk_fault){problem, n->id, BK_NO_FACE, placed, placed ? n->at : (bk_point){{0}}};
}

static int beyond(const checker *c, int node, int face) {
    const bk_node *n = &c->layout->nodes[node];
    return bk_places_get(&c->layout->places, n->piece, bk_point_beyond(n->at, face));
}

// In the brick's last round, garbled or not.
static int64_t heard_by(const checker *c, int brick, int face) {
    const bk_survey_row *row = &c->survey->rows[brick];
    return row->garbled[face] ? row->garbled[face] : row->heard[face];
}

// It hears each of its neighbours and nobody else, but not where they are.
static bool is_turned(const checker *c, int brick) {
    int unmatched = 0, misplaced = 0;
    const int32_t *hears = c->layout->nodes[brick].hears;
    for (int face = 0; face < BK_FACES; face++) {
        int neighbour = beyond(c, brick, face), times = 0;
        for (int other = 0; other < BK_FACES; other++) {
            times += (hears[other] == neighbour) - (beyond(c, brick, other) == neighbour);
        }
        unmatched += times != 0;
        misplaced += hears[face] != neighbour;
    }
    return misplaced && !unmatched;
}

static bool dropped_out(const checker *c, int node) {
    return node >= 0 && node < c->layout->bricks && c->survey->rows[node].round != c->last_round;
}

static void check_faces(checker *c, int brick) {
    const bk_layout *layout = c->layout;
    int first = c->wiring->fault_count;
    for (int face = 0; face < BK_FACES; face++) {
        int neighbour = beyond(c, brick, face);
        bk_fault fault = fault_at(c, brick, BK_PROBLEM_ONE_WAY);
        fault.face = face;
        fault.heard = heard_by(c, brick, face);
        fault.expected = neighbour < 0 ? 0 : layout->nodes[neighbour].id;
        // A brick that lost power is one fault, and not one for each line to it.
        if (fault.heard == fault.expected || (!fault.heard && dropped_out(c, neighbour))) {
            continue;
        }
        if (fault.heard == fault.brick) {
            fault.problem = BK_PROBLEM_SELF_ECHO;
        } else if (fault.heard) {
            bool known = bsearch(&fault.heard, layout->nodes, (size_t)layout->bricks,
                                 sizeof *layout->nodes, bk_compare_ids);
            fault.problem = known ? BK_PROBLEM_WRONG_ID : BK_PROBLEM_CORRUPTED_ID;
        } else if (neighbour >= layout->bricks ||
                   layout->nodes[neighbour].hears[bk_face_opposite(face)] != brick) {
            fault.problem = BK_PROBLEM_DEAD_LINE;
        }
        add(c, fault);
    }
    if (c->wiring->fault_count > first && is_turned(c, brick)) {
        c->wiring->fault_count = first;
        add(c, fault_at(c, brick, BK_PROBLEM_TURNED));
    }
}

static void check_bricks(checker *c) {
    const bk_layout *layout = c->layout;
    for (int brick = 0; brick < layout->bricks; brick++) {
        c->last_round = bk_max(c->last_round, c->survey->rows[brick].round);
    }
    for (int node = 0; node < layout->count; node++) {
        if (node < layout->bricks && !dropped_out(c, node)) {
            check_faces(c, node);
        } else if (layout->nodes[node].piece >= 0) {
            add(c, fault_at(c, node, BK_PROBLEM_ABSENT));
            c->unanswered += node >= layout->bricks;
        }
    }
}

static void check_pieces(checker *c) {
    const bk_layout *layout = c->layout;
    int *sizes = calloc((size_t)layout->pieces, sizeof *sizes);
    c->out_of_memory |= !sizes;
    for (int brick = 0; sizes && brick < layout->bricks; brick++) {
        sizes[layout->nodes[brick].piece]++;
    }
    for (int brick = 0; sizes && brick < layout->bricks; brick++) {
        int piece = layout->nodes[brick].piece;
        if (piece != c->main && sizes[piece]) {
            bk_fault fault = fault_at(c, brick, BK_PROBLEM_DETACHED);
            fault.count = sizes[piece];
            sizes[piece] = 0;
            add(c, fault);
        }
    }
    free(sizes);
}

static void compare_with(checker *c, const bk_shape *intended) {
    const bk_layout *layout = c->layout;
    for (int node = 0; node < layout->count; node++) {
        const bk_node *n = &layout->nodes[node];
        if (n->piece == c->main && bk_shape_find(intended, n->at) < 0) {
            add(c, fault_at(c, node, BK_PROBLEM_EXTRA));
        }
    }
    for (const bk_point *cell = intended->points; cell < intended->points + intended->count;
         cell++) {
        if (bk_places_get(&layout->places, c->main, *cell) >= 0) {
            continue;
        }
        bk_fault fault = {BK_PROBLEM_MISSING, 0, BK_NO_FACE, true, *cell};
        for (int face = 0; face < BK_FACES && !fault.brick; face++) {
            int beside = bk_places_get(&layout->places, c->main, bk_point_beyond(*cell, face));
            if (beside >= 0 && beside < layout->bricks) {
                fault.brick = layout->nodes[beside].id;
                fault.face = bk_face_opposite(face);
            }
        }
        add(c, fault);
        c->unanswered++;
    }
}

static void list_positions(checker *c) {
    const bk_layout *layout = c->layout;
    bk_wiring *wiring = c->wiring;
    qsort(layout->nodes, (size_t)layout->count, sizeof *layout->nodes, bk_compare_ids);
    wiring->ids = calloc((size_t)layout->count, sizeof *wiring->ids);
    wiring->positions = calloc((size_t)layout->count, sizeof *wiring->positions);
    c->out_of_memory |= !wiring->ids || !wiring->positions;
    for (int node = 0; node < layout->count && !c->out_of_memory; node++) {
        if (layout->nodes[node].piece == c->main) {
            wiring->ids[wiring->placed] = layout->nodes[node].id;
            wiring->positions[wiring->placed++] = layout->nodes[node].at;
        }
    }
}

static bk_status find_faults(checker *c, const bk_shape *intended, int turns, bk_error *error) {
    if (turns) {
        add(c, (bk_fault){BK_PROBLEM_HEADING, 0, BK_NO_FACE, .count = turns});
    }
    check_bricks(c);
    check_pieces(c);
    if (intended) {
        compare_with(c, intended);
    }
    int unaccounted = c->survey->expected - c->survey->count - c->unanswered;
    if (unaccounted > 0) {
        add(c, (bk_fault){BK_PROBLEM_ABSENT, 0, BK_NO_FACE, .count = unaccounted});
    }
    list_positions(c); // last, since it reorders the nodes
    return c->out_of_memory ? BK_FAIL_MEMORY(error) : BK_OK;
}

bk_status bk_wiring_check(const char *survey, const bk_shape *intended, bk_wiring *wiring,
                          bk_error *error) {
    bk_survey rows;
    bk_layout layout = {0};
    checker c = {&rows, &layout, .wiring = wiring};
    bk_shape *turned = NULL;
    int turns = 0;
    bk_status status = bk_survey_load(survey, &rows, error);
    *wiring = (bk_wiring){rows.count, rows.rounds};
    status = status ? status : bk_error_in(error, bk_layout_create(&rows, &layout, error), survey);
    status = status ? status : bk_layout_align(&layout, intended, &c.main, &turned, &turns, error);
    status = status ? status : find_faults(&c, turned ? turned : intended, turns, error);
    bk_shape_free(turned);
    bk_layout_free(&layout);
    free(rows.rows);
    return status;
}

void bk_wiring_free(bk_wiring *wiring) {
    free(wiring->faults);
    free(wiring->ids);
    free(wiring->positions);
    *wiring = (bk_wiring){0};
}
