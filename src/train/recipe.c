#include "train/recipe.h"

#include "base/numbers.h"
#include "model/model.h"
#include "nca/assembly.h"
#include "os/fail.h"
#include <bricks/run.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

// What a brick's chip can send in one message, and compute in one update.
enum { MESSAGE_BYTES = 32, MOST_MULTIPLY_ADDS = 100000 };

const char *const bk_part_names[] = {"pool",      "swaps",  "headings",  "symmetry",
                                     "stretches", "faults", "firing",    "balance",
                                     "agreement", "muon",   "averaging", NULL};

typedef struct {
    const char *name;
    size_t offset;
    double low, high;
    double by_recipe[2]; // robust, paper
    bool real;
    bool may_change; // on resuming
} setting;

#define AT(field) #field, offsetof(bk_train_options, field)
static const setting settings[] = {
    {AT(recipe), 0, 1, {BK_RECIPE_ROBUST, BK_RECIPE_PAPER}},
    {AT(hidden), 0, BK_MAX_HIDDEN, {40, 20}},
    {AT(width), 1, BK_MAX_WIDTH, {BK_UNSET, BK_UNSET}},
    {AT(batch), 1, BK_MAX_BATCH, {8, 10}},
    {AT(steps), 0, BK_MAX_TRAIN_STEPS, {0, 0}},
    {AT(without), 0, (1 << BK_PARTS) - 1, {0, 0}},
    {AT(bf16), 0, 1, {1, 1}, .may_change = true},
    {AT(learning_rate), 0, 1e38, {3e-3, 1e-4}, .real = true, .may_change = true},
    {AT(generated), 0, 1, {0, 0}, .real = true},
    {AT(holdout), 0, 0.5, {0.05, 0.05}, .real = true},
};

static double get(const bk_train_options *options, const setting *which) {
    const void *field = (const char *)options + which->offset;
    return which->real ? *(const double *)field : *(const int *)field;
}

static bk_status set(bk_train_options *options, const setting *which, double value,
                     bk_error *error) {
    if (!(value >= which->low && value <= which->high)) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "the setting %s is from %g to %g, not %g",
                       which->name, which->low, which->high, value);
    }
    void *field = (char *)options + which->offset;
    if (which->real) {
        *(double *)field = value;
    } else {
        *(int *)field = (int)value;
    }
    return BK_OK;
}

bk_train_options bk_train_defaults(void) {
    return (bk_train_options){BK_UNSET, BK_UNSET, BK_UNSET, BK_UNSET, BK_UNSET,
                              BK_UNSET, BK_UNSET, BK_UNSET, BK_UNSET, BK_UNSET};
}

// The paper's three units for each channel, or for the robust recipe as many as the chip allows.
static int usual_width(bk_train_options options, int classes) {
    options.width = bk_rule_of_paper(options.hidden, classes).width;
    bk_rule rule = bk_recipe_rule(&options, classes);
    while (bk_is_robust(&options) && bk_rule_weights(&rule) > MOST_MULTIPLY_ADDS) {
        rule.width--;
    }
    return rule.width;
}

bk_status bk_recipe_complete(bk_train_options *options, int classes, bool has_data,
                             bk_error *error) {
    bk_recipe recipe = options->recipe == BK_RECIPE_PAPER ? BK_RECIPE_PAPER : BK_RECIPE_ROBUST;
    options->generated = has_data ? options->generated : 1;
    for (const setting *which = settings; which < settings + BK_LENGTH(settings); which++) {
        double value = get(options, which);
        value = value == BK_UNSET ? which->by_recipe[recipe] : value;
        if (value == BK_UNSET) { // only the width, which follows from the settings before it
            value = usual_width(*options, classes);
        }
        BK_TRY(set(options, which, value, error));
    }
    BK_TRY(bk_run_options_check(&(bk_run_options){.threads = options->threads}, error));
    if (options->without && !bk_is_robust(options)) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "only the robust recipe has parts to leave out");
    }
    return BK_OK;
}

bk_rule bk_recipe_rule(const bk_train_options *options, int classes) {
    bk_rule rule = bk_rule_of_paper(options->hidden, classes);
    rule.width = options->width;
    if (bk_is_robust(options)) {
        rule.sent = bk_min(rule.channels, MESSAGE_BYTES);
        rule.gain = 0.5F;
        rule.leak = 0.125F;
        rule.holds = true;
    }
    return rule;
}

json_t *bk_recipe_to_json(const bk_train_options *options) {
    // The seed is text, because JSON's integers stop short of 2^64.
    json_t *saved = json_pack("{so}", "seed", json_sprintf("%" PRIu64, options->seed));
    for (const setting *which = settings; which < settings + BK_LENGTH(settings); which++) {
        json_object_set_new(saved, which->name, json_real(get(options, which)));
    }
    return saved;
}

bk_status bk_recipe_adopt(bk_train_options *options, const json_t *saved, bk_error *error) {
    for (const setting *which = settings; which < settings + BK_LENGTH(settings); which++) {
        const json_t *number = json_object_get(saved, which->name);
        double given = get(options, which);
        if (given != BK_UNSET && which->may_change) {
            continue;
        }
        BK_TRY(
            set(options, which, json_is_number(number) ? json_number_value(number) : NAN, error));
        if (given != BK_UNSET && given != get(options, which)) {
            return which == settings
                       ? BK_FAIL(error, BK_ERROR_INPUT, "was trained with the %s recipe",
                                 bk_recipe_names[options->recipe])
                       : BK_FAIL(error, BK_ERROR_INPUT, "was trained with %s %g, not %g",
                                 which->name, get(options, which), given);
        }
    }
    const char *text = json_string_value(json_object_get(saved, "seed"));
    uint64_t seed = strtoull(text ? text : "", NULL, 10);
    if (options->seed && options->seed != seed) {
        return BK_FAIL(error, BK_ERROR_INPUT, "was trained with seed %" PRIu64 ", not %" PRIu64,
                       seed, options->seed);
    }
    options->seed = seed;
    return BK_OK;
}
