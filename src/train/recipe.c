#include "train/recipe.h"

#include "base/numbers.h"
#include "cell/asks.h"
#include "model/model.h"
#include "nca/assembly.h"
#include "os/fail.h"
#include <bricks/run.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

// What a brick's chip can send in one message, and compute in one update.
enum { MESSAGE_BYTES = 32 };
static const size_t most_multiply_adds[] = {[BK_TASK_CLASSIFY] = 100000, [BK_TASK_REPAIR] = 500000};

const char *const bk_part_names[] = {"pool",      "swaps",  "headings", "symmetry",  "stretches",
                                     "faults",    "firing", "balance",  "agreement", "muon",
                                     "averaging", "places", "growth",   NULL};

typedef struct {
    const char *name;
    size_t offset;
    double low, high;
    double usual[2][2]; // by task and recipe
    bool real;
    bool may_change; // on resuming
    bool later;      // than the first checkpoints, which lack it
} setting;

#define AT(field) #field, offsetof(bk_train_options, field)
static const setting settings[] = {
    {AT(recipe), 0, 1, {{BK_RECIPE_ROBUST, BK_RECIPE_PAPER}, {BK_RECIPE_ROBUST, BK_RECIPE_PAPER}}},
    {AT(task), 0, 1, {{BK_TASK_CLASSIFY, BK_TASK_CLASSIFY}}, .later = true},
    {AT(hidden), 0, BK_MAX_HIDDEN, {{40, 20}, {57, 20}}},
    {AT(width), 1, BK_MAX_WIDTH, {{BK_UNSET, BK_UNSET}, {BK_UNSET, BK_UNSET}}},
    {AT(code), 0, BK_MAX_HIDDEN, {{0, 0}, {64, 0}}, .later = true},
    {AT(batch), 1, BK_MAX_BATCH, {{8, 10}, {32, 12}}},
    {AT(steps), 0, BK_MAX_TRAIN_STEPS},
    {AT(without), 0, (1 << BK_PARTS) - 1},
    {AT(bf16), 0, 1, {{1, 1}, {1, 1}}, .may_change = true},
    {AT(learning_rate), 0, 1e38, {{3e-3, 1e-4}, {3e-3, 1e-4}}, .real = true, .may_change = true},
    {AT(generated), 0, 1, .real = true},
    {AT(holdout), 0, 0.5, {{0.05, 0.05}}, .real = true},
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
    return (bk_train_options){BK_UNSET, BK_UNSET, BK_UNSET,         BK_UNSET,
                              BK_UNSET, BK_UNSET, BK_UNSET,         BK_UNSET,
                              BK_UNSET, BK_UNSET, .task = BK_UNSET, .code = BK_UNSET};
}

// The paper's three units for each channel, or for the robust recipe as many as the chip allows.
static int usual_width(bk_train_options options, int classes) {
    bk_rule rule = bk_recipe_rule(&options, classes);
    rule.width = bk_rule_of_paper(options.hidden, rule.classes).width;
    while (bk_is_robust(&options) && bk_rule_weights(&rule) > most_multiply_adds[options.task]) {
        rule.width--;
    }
    return rule.width;
}

static bk_status check_task(const bk_train_options *options, bool has_data, bk_error *error) {
    int foreign = options->without & ~bk_parts_of(options);
    if (foreign) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "the recipe to %s has no part %s",
                       bk_task_names[options->task], bk_part_names[__builtin_ctz(foreign)]);
    }
    if (bk_repairs(options) && (options->holdout || (has_data && options->generated))) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT,
                       "a repair model trains on all of its targets and on nothing else, so none "
                       "are held out or mixed in");
    }
    if ((options->code > 0) != (bk_repairs(options) && bk_is_robust(options))) {
        return BK_FAIL(
            error, BK_ERROR_ARGUMENT,
            "the robust recipe to repair, and no other, has a code of at least one number");
    }
    return BK_OK;
}

bk_status bk_recipe_complete(bk_train_options *options, int classes, bool has_data,
                             bk_error *error) {
    bk_recipe recipe = options->recipe == BK_RECIPE_PAPER ? BK_RECIPE_PAPER : BK_RECIPE_ROBUST;
    options->generated = has_data ? options->generated : 1;
    for (const setting *which = settings; which < settings + BK_LENGTH(settings); which++) {
        double value = get(options, which);
        value = value == BK_UNSET ? which->usual[bk_repairs(options)][recipe] : value;
        if (value == BK_UNSET) { // only the width, which follows from the settings before it
            value = usual_width(*options, classes);
        }
        BK_TRY(set(options, which, value, error));
    }
    BK_TRY(bk_run_options_check(&(bk_run_options){.threads = options->threads}, error));
    if (options->without && !bk_is_robust(options)) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "only the robust recipe has parts to leave out");
    }
    return check_task(options, has_data, error);
}

bk_rule bk_recipe_rule(const bk_train_options *options, int classes) {
    int faces = bk_is_robust(options) ? BK_FACES : BK_DAMAGE_LABELS;
    bk_rule rule = bk_rule_of_paper(options->hidden, bk_repairs(options) ? faces : classes);
    rule.width = options->width;
    if (bk_is_robust(options)) {
        rule.sent = bk_min(rule.channels, MESSAGE_BYTES);
        rule.gain = bk_repairs(options) ? 1 : 0.5F;
        rule.leak = rule.gain / 4;
        rule.holds = true;
    }
    return rule;
}

bk_steps bk_recipe_steps(const bk_train_options *options) {
    const bk_steps by_task_and_recipe[2][2] = {{{20, 30}, {60, 120}},
                                               {{9, 13, 20, 60}, {64, 96, 80, 80}}};
    return by_task_and_recipe[options->task][options->recipe];
}

json_t *bk_recipe_to_json(const bk_train_options *options) {
    // The seed is text, because JSON's integers stop short of 2^64.
    json_t *saved = json_pack("{so}", "seed", json_sprintf("%" PRIu64, options->seed));
    for (const setting *which = settings; which < settings + BK_LENGTH(settings); which++) {
        json_object_set_new(saved, which->name, json_real(get(options, which)));
    }
    return saved;
}

static bk_status refuse_change(const bk_train_options *saved, const setting *which, double given,
                               bk_error *error) {
    if (which->offset == offsetof(bk_train_options, recipe)) {
        return BK_FAIL(error, BK_ERROR_INPUT, "was trained with the %s recipe",
                       bk_recipe_names[saved->recipe]);
    }
    if (which->offset == offsetof(bk_train_options, task)) {
        return BK_FAIL(error, BK_ERROR_INPUT, "was trained to %s", bk_task_names[saved->task]);
    }
    return BK_FAIL(error, BK_ERROR_INPUT, "was trained with %s %g, not %g", which->name,
                   get(saved, which), given);
}

bk_status bk_recipe_adopt(bk_train_options *options, const json_t *saved, bk_error *error) {
    for (const setting *which = settings; which < settings + BK_LENGTH(settings); which++) {
        const json_t *number = json_object_get(saved, which->name);
        double given = get(options, which);
        if (given != BK_UNSET && which->may_change) {
            continue;
        }
        double absent = which->later && !number ? which->usual[0][0] : NAN;
        BK_TRY(set(options, which, json_is_number(number) ? json_number_value(number) : absent,
                   error));
        if (given != BK_UNSET && given != get(options, which)) {
            return refuse_change(options, which, given, error);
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
