// What the two recipes come to, once the caller's options are taken in.
#ifndef BK_TRAIN_RECIPE_H
#define BK_TRAIN_RECIPE_H

#include "cell/rule.h"
#include <bricks/train.h>
#include <jansson.h>

static inline bool bk_is_robust(const bk_train_options *options) {
    return options->recipe == BK_RECIPE_ROBUST;
}

static inline bool bk_repairs(const bk_train_options *options) {
    return options->task == BK_TASK_REPAIR;
}

// A bit for each part that the task's robust recipe has.
static inline int bk_parts_of(const bk_train_options *options) {
    const int own = 1 << BK_PART_PLACES | 1 << BK_PART_GROWTH;
    const int shared =
        1 << BK_PART_POOL | 1 << BK_PART_FIRING | 1 << BK_PART_MUON | 1 << BK_PART_AVERAGING;
    return bk_repairs(options) ? own | shared : (1 << BK_PARTS) - 1 - own;
}

static inline bool bk_uses(const bk_train_options *options, bk_part part) {
    int without = options->without | ~bk_parts_of(options);
    without |= without >> BK_PART_POOL & 1 ? 1 << BK_PART_SWAPS : 0;
    without |= without >> BK_PART_HEADINGS & 1 ? 1 << BK_PART_SYMMETRY : 0;
    return bk_is_robust(options) && !(without >> part & 1);
}

// `classes` are the data's; a repair rule has outputs of its own.
// Gives every unset option the recipe's value, and checks the rest.
bk_status bk_recipe_complete(bk_train_options *options, int classes, bool has_data,
                             bk_error *error);
bk_rule bk_recipe_rule(const bk_train_options *options, int classes);

typedef struct {
    int least, most;        // of a rollout
    int round, first_round; // of regrowth
} bk_steps;
bk_steps bk_recipe_steps(const bk_train_options *options);

// The options that decide the weights, for a checkpoint.
json_t *bk_recipe_to_json(const bk_train_options *options);
// Fills the unset options from a checkpoint's, and refuses set ones that may not differ.
bk_status bk_recipe_adopt(bk_train_options *options, const json_t *saved, bk_error *error);

#endif
