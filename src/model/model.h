// What the library's own code sees of a model.
#ifndef BK_MODEL_MODEL_H
#define BK_MODEL_MODEL_H

#include "cell/integer_step.h"
#include "shape/classes.h"
#include <bricks/model.h>

enum { BK_PAPER_SIDE = 15 };

struct bk_model {
    bk_rule rule;
    bk_classes classes;
    float *parameters;             // NULL in an integer model
    bk_integer_parameters integer; // zeros in a float one
    int shape_side;
    int64_t updates;
    bk_recipe recipe;
    char *source;
};

// The paper's rule, at any size.
bk_rule bk_rule_of_paper(int hidden, int classes);

// Checks the rule against the limits, and gives a model whose parameters are zeros.
bk_status bk_model_create(const bk_rule *rule, const bk_classes *classes, bool integer,
                          const char *source, bk_model **model, bk_error *error);
// A model with the same rule, classes and history, and parameters of zeros.
bk_status bk_model_create_like(const bk_model *like, bool integer, bk_model **model,
                               bk_error *error);
// Refuses parameters that are not finite or, as integers, could overflow.
bk_status bk_model_check(const bk_model *model, bk_error *error);

// The float state that BK_STATE_ONE stands for.
static inline float bk_rule_bound(const bk_rule *rule) {
    return rule->gain / rule->leak;
}

// `ranges` holds the largest output expected of each unit of the first two layers.
bk_status bk_model_quantise_to(const bk_model *model, const float *ranges, bk_model **integer,
                               bk_error *error);

#endif
