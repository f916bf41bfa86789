// What a repair rule's outputs mean. Six outputs speak for a face each; the paper's seven are one
// label: no damage, or the lowest damaged face.
#ifndef BK_CELL_ASKS_H
#define BK_CELL_ASKS_H

#include "cell/rule.h"

enum { BK_DAMAGE_LABELS = 1 + BK_FACES };

// The paper's label for a mask of damaged faces.
static inline int bk_damage_label(unsigned faces) {
    return faces ? 1 + __builtin_ctz(faces) : 0;
}

// A bit for each face at which the brick asks for a neighbour. `outputs` are the rule's last
// channels, at any scale, and `empty` has a bit for each face that hears nobody.
static inline unsigned bk_cell_asks(const bk_rule *rule, const float *outputs, unsigned empty) {
    unsigned asks = 0;
    if (rule->classes == BK_DAMAGE_LABELS) {
        int best = 0;
        for (int label = 1; label < BK_DAMAGE_LABELS; label++) {
            best = outputs[label] > outputs[best] ? label : best;
        }
        asks = 1U << best >> 1;
    } else {
        for (int face = 0; face < BK_FACES; face++) {
            asks |= (unsigned)(outputs[face] > 0) << face;
        }
    }
    return asks & empty;
}

#endif
