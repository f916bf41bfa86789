#include "plan/parts.h"

#include "os/fail.h"
#include <stdlib.h>

bk_plan_options bk_plan_defaults(void) {
    return (bk_plan_options){.draw = 0.025,
                             .limit = 3,
                             .volts = 30,
                             .link_ohms = 0.02,
                             .lead_ohms = 0.05,
                             .steps = 60,
                             .tries = BK_TRIES_AUTOMATIC};
}

static bool within(double value, double low, double high) {
    return value >= low && value <= high;
}

bk_status bk_plan_make(const bk_shape *shape, const bk_model *model, const bk_plan_options *options,
                       bk_plan *plan, bk_error *error) {
    *plan = (bk_plan){options ? *options : bk_plan_defaults(), .label = -1};
    options = &plan->options;
    if (!within(options->draw, 1e-3, 100) || !within(options->limit, 1e-3, 100) ||
        !within(options->volts, BK_LEAST_VOLTS + 0.01, 1e3) ||
        !within(options->link_ohms, 1e-4, 10) || !within(options->lead_ohms, 0, 10) ||
        options->steps < 1) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT,
                       "a plan takes a draw and a limit of 0.001 to 100 A, more than %g V, links "
                       "of 0.0001 to 10 ohms, leads of up to 10, and at least one step",
                       BK_LEAST_VOLTS);
    }
    if (shape->count > BK_MAX_PLAN_BRICKS) {
        return BK_FAIL(error, BK_ERROR_LIMIT, "the shape has %d bricks; a plan takes at most %d",
                       shape->count, BK_MAX_PLAN_BRICKS);
    }
    BK_TRY(bk_plan_power(shape, plan, error));
    return bk_plan_weak_bricks(shape, model, plan, error);
}

void bk_plan_free(bk_plan *plan) {
    free(plan->feeds);
    free(plan->weak);
    *plan = (bk_plan){0};
}
