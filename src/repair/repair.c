#include "repair/method.h"

#include "base/numbers.h"
#include "nca/assembly.h"
#include "os/fail.h"
#include "shape/damage.h"
#include <stdlib.h>
#include <string.h>

struct bk_repair {
    bk_method *method;
    int target_bricks;
    bk_repair_view view; // it owns what this points to
};

static void free_view(const bk_repair_view *view) {
    bk_shape_free((bk_shape *)view->shape);
    free((void *)view->asks);
    free((void *)view->certainty);
    free((void *)view->added);
}

// Takes the shape over. New bricks count as added by `growth`.
static bk_status move_to(bk_repair *repair, bk_shape *shape, const int32_t offset[3], int growth,
                         bk_error *error) {
    bk_repair_view *old = &repair->view;
    int32_t *earlier = malloc(shape->count * sizeof *earlier);
    int32_t *added = malloc(shape->count * sizeof *added);
    bk_repair_view next = {
        shape, {offset[0], offset[1], offset[2]},      malloc(shape->count), malloc(shape->count),
        added, .growths = bk_max(growth, old->growths)};
    bk_status status =
        earlier && added && next.asks && next.certainty ? BK_OK : BK_FAIL_MEMORY(error);
    if (status == BK_OK) {
        if (old->shape) {
            int32_t moved[3] = {offset[0] - old->offset[0], offset[1] - old->offset[1],
                                offset[2] - old->offset[2]};
            bk_shape_match(shape, old->shape, moved, earlier);
        }
        for (int brick = 0; brick < shape->count; brick++) {
            earlier[brick] = old->shape ? earlier[brick] : BK_NO_BRICK;
            added[brick] = earlier[brick] == BK_NO_BRICK ? growth : old->added[earlier[brick]];
        }
        status = repair->method->reshape(repair->method, shape, earlier, error);
    }
    free(earlier);
    free_view(status == BK_OK ? old : &next);
    *old = status == BK_OK ? next : *old;
    return status;
}

bk_status bk_repair_edit(bk_repair *repair, const bk_point *bricks, size_t count, bk_error *error) {
    int32_t offset[3] = {INT32_MIN, INT32_MIN, INT32_MIN};
    for (size_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            int32_t at = bricks[i].at[axis];
            if (at < -BK_MAX_SIDE || at > 2 * BK_MAX_SIDE) {
                return BK_FAIL(error, BK_ERROR_LIMIT, "a brick lies over %d from the target's grid",
                               BK_MAX_SIDE);
            }
            offset[axis] = bk_max(offset[axis], -at);
        }
    }
    bk_shape *shape;
    BK_TRY(bk_shape_from_points(bricks, count, &shape, error));
    return move_to(repair, shape, offset, 0, error);
}

bk_status bk_repair_create(const bk_model *model, const bk_shape *target, const bk_point *bricks,
                           size_t count, const bk_run_options *options, bk_repair **repair,
                           bk_error *error) {
    bk_run_options run = options ? *options : bk_run_defaults();
    BK_TRY(bk_run_options_check(&run, error));
    if (run.faults > 0 || run.fire_rate < BK_LEAST_FIRE_RATE || run.drop > BK_MOST_DROP) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT,
                       "a repair takes no faults, a fire rate from %g, and a drop up to %g",
                       BK_LEAST_FIRE_RATE, BK_MOST_DROP);
    }
    bk_repair *made = calloc(1, sizeof *made);
    if (!made) {
        return BK_FAIL_MEMORY(error);
    }
    made->target_bricks = target->count;
    bk_status status = model ? bk_method_learned(model, target, &run, &made->method, error)
                             : bk_method_blueprint(target, &run, &made->method, error);
    status = status ? status : bk_repair_edit(made, bricks, count, error);
    if (status != BK_OK) {
        bk_repair_free(made);
        return status;
    }
    *repair = made;
    return BK_OK;
}

void bk_repair_free(bk_repair *repair) {
    if (!repair) {
        return;
    }
    if (repair->method) {
        repair->method->free(repair->method);
    }
    free_view(&repair->view);
    free(repair);
}

bk_method *bk_repair_method(const bk_repair *repair) {
    return repair->method;
}

void bk_repair_step(bk_repair *repair, int steps) {
    repair->method->step(repair->method, bk_max(steps, 0));
}

bool bk_repair_round(bk_repair *repair) {
    if (repair->view.shape->count > BK_OVERGROWTH * repair->target_bricks) {
        return false;
    }
    repair->method->round(repair->method);
    return bk_repair_now(repair).asking > 0;
}

bk_status bk_repair_grow(bk_repair *repair, bk_error *error) {
    bk_repair_view now = bk_repair_now(repair);
    if (!now.asking) {
        return BK_OK;
    }
    bk_shape *grown;
    BK_TRY(bk_shape_grow(now.shape, now.asks, &grown, now.offset, error));
    return move_to(repair, grown, now.offset, now.growths + 1, error);
}

bk_repair_view bk_repair_now(bk_repair *repair) {
    bk_repair_view now = repair->view;
    repair->method->read(repair->method, (uint8_t *)now.asks, (uint8_t *)now.certainty);
    for (int brick = 0; brick < now.shape->count; brick++) {
        now.asking += now.asks[brick] != 0;
        now.unsure += now.certainty[brick] == BK_BRICK_UNSURE;
        now.lost += now.certainty[brick] == BK_BRICK_LOST;
    }
    now.step = repair->method->steps;
    return now;
}

bk_repair_view bk_repair_finish(bk_repair *repair) {
    bk_repair_view last = bk_repair_now(repair);
    repair->view = (bk_repair_view){0};
    bk_repair_free(repair);
    return last;
}

void bk_outcomes_free(bk_outcomes *outcomes) {
    for (int i = 0; i < outcomes->count; i++) {
        free_view(&outcomes->views[i]);
    }
    free(outcomes->views);
    *outcomes = (bk_outcomes){0};
}
