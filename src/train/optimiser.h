// From a gradient to the next weights.
#ifndef BK_TRAIN_OPTIMISER_H
#define BK_TRAIN_OPTIMISER_H

#include "kernel/kernel.h"
#include "os/team.h"
#include "train/recipe.h"

enum { BK_RULE_LAYERS = 3, BK_MAX_EXTRAS = 4 };

// A tensor that lies behind the rule's parameters, and is trained with them.
typedef struct {
    int rows, columns;
    double reach; // its first values are uniform up to this size
    double rate;  // times the learning rate
    bool muon;
    size_t first;
} bk_extra;

typedef struct {
    bk_extra at[BK_MAX_EXTRAS];
    int count;
    size_t parameters;
} bk_extras;

typedef struct {
    const bk_train_options *options;
    bk_rule rule;
    bk_extras extras;
    size_t count; // with the extras
    float *weights;
    float *gradient;      // the caller fills it; a step spoils it
    float *mean, *square; // running means of the gradient
    int32_t *ties;        // NULL without the symmetry
    const bk_kernels *fp32;
    bk_word *muon_room[BK_RULE_LAYERS + BK_MAX_EXTRAS]; // NULL without Muon
    int64_t update;                                     // the one under way, from 1
} bk_optimiser;

// Draws the first weights. Release with bk_optimiser_free either way.
bk_status bk_optimiser_init(bk_optimiser *optimiser, const bk_train_options *options,
                            const bk_rule *rule, const bk_extras *extras, uint64_t key,
                            bk_error *error);
void bk_optimiser_free(bk_optimiser *optimiser);

// Moves the weights, and brings `model`, the parameters that users get, up to date.
void bk_optimiser_step(bk_optimiser *optimiser, int64_t update, bk_team *team, float *model);

double bk_norm(const float *values, size_t count);

#endif
