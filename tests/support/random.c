#include "random.h"

#include "base/random.h"
#include "model/model.h"
#include <bricks/generate.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void must_succeed(bk_status status) {
    if (status != BK_OK) {
        abort();
    }
}

bk_shape *random_shape(uint64_t seed, int bricks) {
    bk_random random = bk_random_stream(seed, 0);
    bk_point *points = calloc((size_t)bricks, sizeof *points);
    for (int count = 1; count < bricks;) {
        bk_point point = points[bk_random_int(&random, count / 2, count - 1)];
        int face = bk_random_int(&random, 0, BK_FACES - 1);
        point.at[bk_face_axis(face)] += bk_face_sign(face);
        int other = 0;
        while (other < count && memcmp(&points[other], &point, sizeof point) != 0) {
            other++;
        }
        if (other == count) {
            points[count++] = point;
        }
    }
    bk_shape *shape = NULL;
    must_succeed(bk_shape_from_points(points, (size_t)bricks, &shape, NULL));
    free(points);
    return shape;
}

bk_model *random_model(uint64_t seed, int hidden, int classes, bool leaky) {
    bk_classes names = {0};
    for (int i = 0, label; i < classes; i++) {
        char number[32];
        snprintf(number, sizeof number, "class %d", i);
        const char *name = i < BK_PAPER_CLASSES ? bk_paper_class_name(i) : number;
        must_succeed(bk_classes_add(&names, name, &label, NULL));
    }
    bk_rule rule = bk_rule_of_paper(hidden, classes);
    if (leaky) {
        rule = (bk_rule){
            rule.channels, classes, rule.width + 1, rule.channels - rule.channels / 4, 0.5F,
            0.125F,        true};
    }
    bk_model *model = NULL;
    must_succeed(bk_model_create(&rule, &names, false, "a random model", &model, NULL));
    bk_classes_free(&names);
    model->recipe = leaky ? BK_RECIPE_ROBUST : BK_RECIPE_PAPER;
    bk_random random = bk_random_stream(seed, 0);
    double reach = 1 / sqrt(rule.width);
    for (size_t i = 0; i < bk_rule_parameters(&rule); i++) {
        model->parameters[i] = (float)bk_random_real(&random, -reach, reach);
    }
    return model;
}
