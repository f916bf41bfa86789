// Starting, editing and stepping the bricks. Points come in C order.
#include "running.h"

web_running web_bricks;

void web_stop(void) {
    bk_run_free(web_bricks.run);
    bk_repair_free(web_bricks.repair);
    bk_shape_free(web_bricks.shape);
    web_bricks = (web_running){0};
}

// `next` replaces the running bricks if it was made, and is otherwise freed.
static bk_status take_over(web_running next, bk_status status) {
    web_running before = web_bricks;
    web_bricks = status == BK_OK ? before : next;
    web_stop();
    web_bricks = status == BK_OK ? next : before;
    return status;
}

static bk_status inherit(const web_running *next, const web_running *old) {
    const bk_engine *engine = next->run->shop.engine;
    int32_t offset[3];
    for (int axis = 0; axis < 3; axis++) {
        offset[axis] = old->origin.at[axis] - next->origin.at[axis];
    }
    BK_TRY(bk_states_inherit(next->shape, next->run->states, old->shape, old->run->states,
                             engine->row, offset, &web_error));
    if (next->run->held && old->run->held) {
        BK_TRY(bk_states_inherit(next->shape, next->run->held, old->shape, old->run->held,
                                 BK_FACES * engine->row_words, offset, &web_error));
    }
    next->run->step = old->run->step;
    bk_run_resend(next->run);
    return BK_OK;
}

// Unless they start `cold`, bricks that were there before keep their states.
bk_status EXPORT(classify)(const bk_point *points, size_t count, double fire_rate, double drop,
                           bool cold) {
    bk_run_options options = {.fire_rate = fire_rate, .drop = drop};
    web_running next = {0};
    BK_TRY(bk_shape_from_points(points, count, &next.shape, &web_error));
    for (int axis = 0; axis < 3; axis++) {
        next.origin.at[axis] = points[0].at[axis] - next.shape->points[0].at[axis];
    }
    bk_status status =
        bk_run_create(web_model(BK_TASK_CLASSIFY), next.shape, &options, &next.run, &web_error);
    if (status == BK_OK && !cold && web_bricks.run) {
        status = inherit(&next, &web_bricks);
    }
    return take_over(next, status);
}

// The target's bounding box starts at the origin.
bk_status EXPORT(start_repair)(const bk_point *points, size_t count, const bk_point *target,
                               size_t target_count, double fire_rate, double drop, bool learned) {
    bk_run_options options = {.fire_rate = fire_rate, .drop = drop};
    const bk_model *model = learned ? web_model(BK_TASK_REPAIR) : NULL;
    bk_model_info info = model ? bk_model_describe(model) : (bk_model_info){0};
    web_running next = {
        .first_round = info.first_round, .round = info.round, .wait = info.first_round};
    BK_TRY(bk_shape_from_points(target, target_count, &next.shape, &web_error));
    bk_status status =
        bk_repair_create(model, next.shape, points, count, &options, &next.repair, &web_error);
    return take_over(next, status);
}

bk_status EXPORT(edit_repair)(const bk_point *points, size_t count) {
    web_bricks.wait = web_bricks.first_round;
    return bk_repair_edit(web_bricks.repair, points, count, &web_error);
}

void EXPORT(step)(void) {
    if (web_bricks.repair) {
        bk_repair_step(web_bricks.repair, 1);
        web_bricks.wait -= web_bricks.wait > 0;
    } else {
        bk_run_step(web_bricks.run, 1);
    }
}

// Adds the bricks that are asked for, if a round is over. Gives all the points if there are new
// ones, and else none.
bk_status EXPORT(grow)(void) {
    bk_repair_view now = bk_repair_now(web_bricks.repair);
    bool due = web_bricks.wait == 0;
    web_bricks.wait = due ? web_bricks.round : web_bricks.wait;
    if (!due || !now.asking || now.shape->count > BK_OVERGROWTH * web_bricks.shape->count) {
        return web_give("", 0);
    }
    BK_TRY(bk_repair_grow(web_bricks.repair, &web_error));
    now = bk_repair_now(web_bricks.repair);
    return web_give_points(now.shape, now.offset);
}
