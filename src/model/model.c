#include "model/model.h"

#include "os/fail.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const bk_recipe_names[] = {"robust", "paper", NULL};
const char *const bk_task_names[] = {"classify", "repair", NULL};

bk_rule bk_rule_of_paper(int hidden, int classes) {
    int channels = 1 + hidden + classes;
    return (bk_rule){channels, classes, .width = 3 * channels, .sent = channels, .gain = 1};
}

static bk_status check_rule(const bk_rule *rule, bool integer, bk_error *error) {
    int hidden = bk_rule_first_class(rule) - 1;
    if (rule->classes < 1 || hidden < 0 || hidden > BK_MAX_HIDDEN) {
        return BK_FAIL(error, BK_ERROR_LIMIT,
                       "a rule has at least one class and 0 to %d hidden channels, not %d and %d",
                       BK_MAX_HIDDEN, rule->classes, hidden);
    }
    if (rule->width < 1 || rule->width > BK_MAX_WIDTH) {
        return BK_FAIL(error, BK_ERROR_LIMIT, "a rule is 1 to %d units wide, not %d", BK_MAX_WIDTH,
                       rule->width);
    }
    if (rule->sent < 1 || rule->sent > rule->channels) {
        return BK_FAIL(error, BK_ERROR_INPUT, "a rule of %d channels cannot send %d",
                       rule->channels, rule->sent);
    }
    if (!(rule->gain > 0 && rule->gain <= 1e3F && rule->leak >= 0 && rule->leak <= 1)) {
        return BK_FAIL(
            error, BK_ERROR_INPUT,
            "a rule has a gain above 0 and up to 1000, and a leak of 0 to 1, not %g and %g",
            rule->gain, rule->leak);
    }
    if (integer && rule->leak < 1e-3F) {
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "its states grow without bound, so it has no integer form; train with the "
                       "robust recipe");
    }
    return BK_OK;
}

bk_status bk_model_create(const bk_rule *rule, const bk_classes *classes, bool integer,
                          const char *source, bk_model **model, bk_error *error) {
    BK_TRY(check_rule(rule, integer, error));
    bk_model *made = calloc(1, sizeof *made);
    if (!made) {
        return BK_FAIL_MEMORY(error);
    }
    *made = (bk_model){.rule = *rule,
                       .shape_side = BK_PAPER_SIDE,
                       .recipe = BK_RECIPE_PAPER,
                       .source = strdup(source)};
    if (integer) {
        made->integer = (bk_integer_parameters){
            .weights = calloc(bk_rule_weights(rule), 1),
            .biases = calloc(bk_rule_units(rule), sizeof(int32_t)),
            .multipliers = calloc(bk_rule_units(rule), sizeof(int32_t)),
            .leak = (int32_t)lroundf(rule->leak * (1 << BK_LEAK_SHIFT)),
        };
    } else {
        made->parameters = calloc(bk_rule_parameters(rule), sizeof(float));
    }
    const bk_integer_parameters *whole = &made->integer;
    bool allocated = made->parameters || (whole->weights && whole->biases && whole->multipliers);
    bk_status status = made->source && allocated ? bk_classes_copy(classes, &made->classes, error)
                                                 : BK_FAIL_MEMORY(error);
    if (status != BK_OK) {
        bk_model_free(made);
        return status;
    }
    *model = made;
    return BK_OK;
}

bk_status bk_model_create_like(const bk_model *like, bool integer, bk_model **model,
                               bk_error *error) {
    BK_TRY(bk_model_create(&like->rule, &like->classes, integer, like->source, model, error));
    (*model)->shape_side = like->shape_side;
    (*model)->updates = like->updates;
    (*model)->recipe = like->recipe;
    (*model)->task = like->task;
    (*model)->round = like->round;
    (*model)->first_round = like->first_round;
    return BK_OK;
}

void bk_model_free(bk_model *model) {
    if (!model) {
        return;
    }
    bk_classes_free(&model->classes);
    free(model->parameters);
    free(model->integer.weights);
    free(model->integer.biases);
    free(model->integer.multipliers);
    bk_dataset_free(model->codebook.targets);
    free(model->codebook.codes);
    free(model->codebook.shifts);
    free(model->source);
    free(model);
}

static bool are_finite(const float *values, size_t count) {
    bool finite = true;
    for (size_t i = 0; values && i < count; i++) {
        finite &= isfinite(values[i]) != 0;
    }
    return finite;
}

bk_status bk_model_check(const bk_model *model, bk_error *error) {
    const bk_codebook *book = &model->codebook;
    if (!are_finite(model->parameters, bk_rule_parameters(&model->rule)) ||
        !are_finite(book->codes, (size_t)bk_model_describe(model).targets * book->size) ||
        !are_finite(book->shifts, (size_t)bk_rule_units(&model->rule) * book->size)) {
        return BK_FAIL(error, BK_ERROR_INPUT, "has a weight that is not finite");
    }
    for (int unit = 0; !model->parameters && unit < bk_rule_units(&model->rule); unit++) {
        int32_t multiplier = model->integer.multipliers[unit];
        if (multiplier < 1 || multiplier > BK_MAX_MULTIPLIER ||
            llabs(model->integer.biases[unit]) > BK_MAX_INTEGER_BIAS) {
            return BK_FAIL(error, BK_ERROR_INPUT, "has a bias or a multiplier out of range");
        }
    }
    return BK_OK;
}

bk_model_info bk_model_describe(const bk_model *model) {
    const bk_rule *rule = &model->rule;
    return (bk_model_info){
        .channels = rule->channels,
        .hidden = bk_rule_first_class(rule) - 1,
        .classes = rule->classes,
        .width = rule->width,
        .sent = rule->sent,
        .gain = rule->gain,
        .leak = rule->leak,
        .holds = rule->holds,
        .integer = !model->parameters,
        .shape_side = model->shape_side,
        .parameters = (int64_t)bk_rule_parameters(rule),
        .multiply_adds = (int64_t)bk_rule_weights(rule),
        .updates = model->updates,
        .recipe = bk_recipe_names[model->recipe],
        .source = model->source,
        .task = model->task,
        .targets = model->codebook.targets ? bk_dataset_count(model->codebook.targets) : 0,
        .code = model->codebook.size,
        .round = model->round,
        .first_round = model->first_round,
        .cold_rounds = model->task == BK_TASK_REPAIR && model->recipe == BK_RECIPE_PAPER,
    };
}

const char *bk_model_class_name(const bk_model *model, int label) {
    return label >= 0 && label < model->classes.count ? model->classes.names[label] : NULL;
}

bk_status bk_model_expect(const bk_model *model, bk_task task, bk_error *error) {
    if (model->task != task) {
        return BK_FAIL(error, BK_ERROR_INPUT, "%s: is a model to %s with, not to %s with",
                       model->source, bk_task_names[model->task], bk_task_names[task]);
    }
    return BK_OK;
}
