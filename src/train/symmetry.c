#include "train/symmetry.h"

#include "base/numbers.h"
#include <stdlib.h>

enum { SYMMETRIES = 8, SIDE_FACES = 4 };

// The share of places in each size of orbit. Checkpoints depend on these.
typedef struct {
    double eights, fours, twos;
} orbit_shares;
static const orbit_shares sent_orbits = {0, 0.42, 0.2};
static const orbit_shares private_orbits = {0, 0.5, 0};
static const orbit_shares unit_orbits = {0.17, 0.42, 0.14};

// A symmetry's bits: flip x, flip y, and then swap the two.
static int move_face(int symmetry, int face) {
    if (face >= SIDE_FACES) {
        return face;
    }
    return face ^ (symmetry >> bk_face_axis(face) & 1) ^ (symmetry & 4 ? 2 : 0);
}

// Permutes `count` places: orbits of eight, a side face and one beside it; then orbits of four, a
// side face; then of two, an axis. The rest stay where they are.
static void move_places(int symmetry, int count, orbit_shares shares, int first, int *moved) {
    int at = first;
    for (int orbit = 0; orbit < (int)(count * shares.eights / 8); orbit++, at += 8) {
        for (int i = 0; i < 8; i++) {
            int face = i / 2;
            int beside = (~face & 2) | (i & 1);
            moved[at + i] = at + 2 * move_face(symmetry, face) + (move_face(symmetry, beside) & 1);
        }
    }
    for (int orbit = 0; orbit < (int)(count * shares.fours / 4); orbit++, at += 4) {
        for (int face = 0; face < 4; face++) {
            moved[at + face] = at + move_face(symmetry, face);
        }
    }
    for (int orbit = 0; orbit < (int)(count * shares.twos / 2); orbit++, at += 2) {
        for (int axis = 0; axis < 2; axis++) {
            moved[at + axis] = at + bk_face_axis(move_face(symmetry, 2 * axis));
        }
    }
}

static void tie_images(const bk_rule *rule, int symmetry, int *channels, int *units,
                       int32_t *ties) {
    for (int c = 0; c < rule->channels; c++) {
        channels[c] = c;
    }
    for (int unit = 0; unit < rule->width; unit++) {
        units[unit] = unit;
    }
    int hidden_end = bk_rule_first_class(rule);
    int sent_end = bk_min(rule->sent, hidden_end);
    move_places(symmetry, sent_end - 1, sent_orbits, 1, channels);
    move_places(symmetry, hidden_end - sent_end, private_orbits, sent_end, channels);
    move_places(symmetry, rule->width, unit_orbits, 0, units);
    for (int which = 0; which < BK_MATRICES; which++) {
        bk_matrix from = bk_rule_matrix(rule, which);
        bk_matrix to = bk_rule_matrix(rule, move_face(symmetry, which));
        for (int o = 0; o < from.outputs; o++) {
            int output = which == BK_OUT ? channels[o + 1] - 1 : units[o];
            for (int i = 0; i < from.inputs; i++) {
                size_t input = which <= BK_SELF ? channels[i] : units[i];
                int32_t *tie = &ties[from.first_weight + (size_t)i * from.outputs + o];
                *tie = bk_min(*tie, (int)(to.first_weight + input * to.outputs + output));
            }
            size_t biases = bk_rule_weights(rule) + from.first_unit;
            ties[biases + o] = bk_min(ties[biases + o], (int)(biases + output));
        }
    }
}

int32_t *bk_symmetry_ties(const bk_rule *rule) {
    size_t count = bk_rule_parameters(rule);
    int32_t *ties = calloc(count, sizeof *ties);
    int *moved = calloc((size_t)rule->channels + rule->width, sizeof *moved);
    if (!ties || !moved) {
        free(ties);
        free(moved);
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        ties[i] = (int32_t)i;
    }
    for (int symmetry = 1; symmetry < SYMMETRIES; symmetry++) {
        tie_images(rule, symmetry, moved, moved + rule->channels, ties);
    }
    free(moved);
    return ties;
}

void bk_symmetry_spread(const int32_t *ties, size_t count, float *values) {
    for (size_t i = 0; i < count; i++) {
        values[i] = values[ties[i]];
    }
}

void bk_symmetry_sum(const int32_t *ties, size_t count, float *values) {
    for (size_t i = 0; i < count; i++) {
        if ((size_t)ties[i] != i) {
            values[ties[i]] += values[i];
        }
    }
    bk_symmetry_spread(ties, count, values);
}
