// The form of a rule, and where its parameters lie in their flat arrays.
#ifndef BK_CELL_RULE_H
#define BK_CELL_RULE_H

#include "base/face.h"
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    int channels; // alpha, then the hidden ones, then the classes
    int classes;
    int width; // of the two inner layers
    int sent;  // the leading channels, which neighbours hear
    float gain, leak;
    bool holds; // a lost message reads as the last good one, not as zeros
} bk_rule;

// Matrices 0 to 5 take what the faces hear. With BK_SELF they make up the first layer.
enum { BK_SELF = BK_FACES, BK_MIX, BK_OUT, BK_MATRICES };

// The weights are all the matrices, each [inputs][outputs]. The units are the outputs of the three
// layers; each has a bias.
typedef struct {
    int inputs, outputs;
    size_t first_weight;
    int first_unit;
} bk_matrix;

static inline bk_matrix bk_rule_matrix(const bk_rule *rule, int matrix) {
    size_t width = (size_t)rule->width;
    if (matrix <= BK_SELF) {
        return (bk_matrix){matrix == BK_SELF ? rule->channels : rule->sent, rule->width,
                           width * rule->sent * matrix, 0};
    }
    size_t first_layer = width * (BK_FACES * rule->sent + rule->channels);
    if (matrix == BK_MIX) {
        return (bk_matrix){rule->width, rule->width, first_layer, rule->width};
    }
    // Alpha never changes, so it has no output.
    return (bk_matrix){rule->width, rule->channels - 1, first_layer + width * width,
                       2 * rule->width};
}

static inline size_t bk_rule_weights(const bk_rule *rule) {
    bk_matrix last = bk_rule_matrix(rule, BK_OUT);
    return last.first_weight + (size_t)last.inputs * last.outputs;
}

static inline int bk_rule_units(const bk_rule *rule) {
    return 2 * rule->width + rule->channels - 1;
}

// A float rule keeps its weights and then its biases in one array of this length.
static inline size_t bk_rule_parameters(const bk_rule *rule) {
    return bk_rule_weights(rule) + (size_t)bk_rule_units(rule);
}

static inline int bk_rule_first_class(const bk_rule *rule) {
    return rule->channels - rule->classes;
}

#endif
