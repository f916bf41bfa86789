// Joining pieces that touch only at an edge or a corner, which bricks cannot do.
#include "shape/fit/cells.h"

#include "os/fail.h"
#include "os/memory.h"
#include "shape/shape.h"
#include <stdlib.h>

typedef struct {
    const bk_cells *cells;
    const bk_shape *shape;
    int32_t *piece_of, *joined_to;
    int pieces;
} joining;

static int32_t group_of(const joining *state, int brick) {
    int32_t piece = state->piece_of[brick], *joined_to = state->joined_to;
    while (joined_to[piece] != piece) {
        joined_to[piece] = joined_to[joined_to[piece]];
        piece = joined_to[piece];
    }
    return piece;
}

static void join_towards(joining *state, int brick, const int step[3]) {
    bk_point from = state->shape->points[brick], to = from;
    for (int axis = 0; axis < 3; axis++) {
        to.at[axis] += step[axis];
        int face = 2 * axis + (step[axis] > 0);
        if (step[axis] && state->shape->neighbours[brick][face] != BK_NO_BRICK) {
            return; // that neighbour is nearer
        }
    }
    bool empty = *bk_cells_at_point(state->cells, to) & BK_CELL_OUTSIDE;
    int other = empty ? BK_NO_BRICK : bk_shape_find(state->shape, to);
    if (other == BK_NO_BRICK || group_of(state, brick) == group_of(state, other)) {
        return;
    }
    state->joined_to[group_of(state, brick)] = group_of(state, other);
    state->pieces--;
    for (int axis = 0; axis < 3; axis++) {
        from.at[axis] += step[axis];
        *bk_cells_at_point(state->cells, from) &= (uint8_t)~BK_CELL_OUTSIDE;
    }
}

static void join_pieces(joining *state) {
    // Edges first: they take one brick, and corners two.
    static const int steps[][3] = {{1, 1, 0},  {1, -1, 0}, {1, 0, 1},  {1, 0, -1}, {0, 1, 1},
                                   {0, 1, -1}, {1, 1, 1},  {1, 1, -1}, {1, -1, 1}, {1, -1, -1}};
    for (int piece = 0; piece < state->pieces; piece++) {
        state->joined_to[piece] = piece;
    }
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        for (int brick = 0; brick < state->shape->count && state->pieces > 1; brick++) {
            join_towards(state, brick, steps[i]);
        }
    }
}

bk_status bk_cells_bridge(const bk_cells *cells, const bk_shape *shape, bool *changed,
                          bk_error *error) {
    int32_t *room = bk_allocate_to_fill((size_t)shape->count * 2 * sizeof *room);
    if (!room) {
        return BK_FAIL_MEMORY(error);
    }
    int pieces;
    bk_status status = bk_shape_components(shape, &pieces, room, error);
    if (status == BK_OK) {
        joining state = {cells, shape, room, room + shape->count, pieces};
        join_pieces(&state);
        *changed = state.pieces < pieces;
    }
    free(room);
    return status;
}
