#include "support.h"

#include "base/random.h"
#include "model/model.h"
#include <bricks/generate.h>
#include <math.h>
#include <stdio.h>

bk_model *random_model(uint64_t seed, int hidden, int classes, bool leaky) {
    bk_classes names = {0};
    for (int i = 0, label; i < classes; i++) {
        char number[32];
        snprintf(number, sizeof number, "class %d", i);
        const char *name = i < BK_PAPER_CLASSES ? bk_paper_class_name(i) : number;
        assert_ok(bk_classes_add(&names, name, &label, &test_error));
    }
    bk_rule rule = bk_rule_of_paper(hidden, classes);
    if (leaky) {
        rule = (bk_rule){
            rule.channels, classes, rule.width + 1, rule.channels - rule.channels / 4, 0.5F,
            0.125F,        true};
    }
    bk_model *model = NULL;
    assert_ok(bk_model_create(&rule, &names, false, "a random model", &model, &test_error));
    bk_classes_free(&names);
    model->recipe = leaky ? BK_RECIPE_ROBUST : BK_RECIPE_PAPER;
    bk_random random = bk_random_stream(seed, 0);
    double reach = 1 / sqrt(rule.width);
    for (size_t i = 0; i < bk_rule_parameters(&rule); i++) {
        model->parameters[i] = (float)bk_random_real(&random, -reach, reach);
    }
    return model;
}
