// What the library's own code sees of a model.
#ifndef BK_MODEL_MODEL_H
#define BK_MODEL_MODEL_H

#include "cell/integer_step.h"
#include "shape/classes.h"
#include <bricks/model.h>

enum { BK_PAPER_SIDE = 15, BK_MAX_CHANNELS = 1 + BK_MAX_HIDDEN + BK_MAX_CLASSES };

typedef struct {
    bk_dataset *targets; // NULL in a classifier, and in the rule for one target
    int size;
    float *codes;  // [targets][size]
    float *shifts; // [units][size]: what each number of a code adds to a unit's bias
} bk_codebook;

typedef struct {
    const uint8_t *data;
    size_t size;
} bk_span;

struct bk_model {
    bk_rule rule;
    bk_classes classes;
    float *parameters;             // NULL in an integer model
    bk_integer_parameters integer; // zeros in a float one
    int shape_side;
    int64_t updates;
    bk_recipe recipe;
    char *source;
    bk_task task;
    int round, first_round;
    bk_codebook codebook;
    // A built-in model brings its integer form along, so that it is the same on every machine.
    bk_span integer_file;
};

// The paper's rule, at any size.
bk_rule bk_rule_of_paper(int hidden, int classes);

// Checks the rule against the limits, and gives a model whose parameters are zeros.
bk_status bk_model_create(const bk_rule *rule, const bk_classes *classes, bool integer,
                          const char *source, bk_model **model, bk_error *error);
// A model with the same rule, classes and history, no targets, and parameters of zeros.
bk_status bk_model_create_like(const bk_model *like, bool integer, bk_model **model,
                               bk_error *error);
// Refuses parameters that are not finite or, as integers, could overflow.
bk_status bk_model_check(const bk_model *model, bk_error *error);

// The names of a repair rule's 6 or 7 outputs.
bk_status bk_classes_add_damage(bk_classes *classes, int outputs, bk_error *error);
// Copies the targets, each moved to the corner of its grid, and gives them codes of zeros.
bk_status bk_model_set_targets(bk_model *model, const bk_dataset *targets, int code,
                               bk_error *error);
// What a code adds to one unit's bias, given that unit's row of the shifts.
float bk_code_shift(const float *shifts, const float *code, int size);
float bk_model_bias_shift(const bk_model *model, int target, int unit);

// The float state that BK_STATE_ONE stands for.
static inline float bk_rule_bound(const bk_rule *rule) {
    return rule->gain / rule->leak;
}

// `ranges` holds the largest output expected of each unit of the first two layers.
bk_status bk_model_quantise_to(const bk_model *model, const float *ranges, bk_model **integer,
                               bk_error *error);

#endif
