#include "brick/command.h"

bk_outcome bk_store_outcome(bk_store_result result) {
    if (result == BK_STORE_OK) {
        return BK_OUTCOME_OK;
    }
    return (bk_outcome){result == BK_STORE_TOO_LARGE     ? BK_TOO_LARGE
                        : result == BK_STORE_FLASH_FAULT ? BK_BROKEN
                                                         : BK_MALFORMED,
                        bk_store_explain(result)};
}

bool bk_brick_owes_post(const bk_brick *brick) {
    const bk_provision *provision = bk_store_provision(brick->store);
    return brick->unposted && provision && *provision->collector;
}

uint64_t bk_brick_latest_run(const bk_brick *brick) {
    return brick->activity == BK_WAITING ? brick->order.id : brick->run.id;
}

// NULL if the brick has what that damage mode needs.
static const char *lack_for(const bk_brick *brick, uint32_t mode, uint32_t target) {
    bk_image image;
    if (mode & BK_MODE_BLUEPRINT) {
        return bk_store_image(brick->store, BK_ITEM_BLUEPRINT, 0, &image) ? NULL
                                                                          : "it has no blueprint";
    }
    if (!bk_store_image(brick->store, BK_ITEM_REPAIR, 0, &image)) {
        return "it has no repair model";
    }
    return target < (uint32_t)image.targets ? NULL : "its repair model has no such target";
}

bk_outcome bk_command_mode(bk_brick *brick, bk_mode_change change, bk_time now) {
    uint32_t mode = (brick->mode & ~change.leave) | change.enter;
    uint32_t target = change.aims ? change.target : brick->damage_class;
    const char *lack = change.enter & BK_MODE_DAMAGE ? lack_for(brick, mode, target) : NULL;
    if (lack) {
        return (bk_outcome){BK_NOT_NOW, lack};
    }
    return bk_store_outcome(bk_brick_set_mode(brick, mode, target, now));
}

bk_outcome bk_command_run(bk_brick *brick, bk_run_order order, bool discard, bk_time now) {
    if (order.id && order.id == bk_brick_latest_run(brick)) {
        return BK_OUTCOME_OK;
    }
    if (!discard && bk_brick_owes_post(brick)) {
        return (bk_outcome){BK_NOT_NOW, "the collector has yet to take its last run"};
    }
    if (!bk_brick_start_run(brick, order, now)) {
        return (bk_outcome){BK_NOT_NOW, brick->mode & BK_MODE_SURVEY
                                            ? "it is in a survey"
                                            : "it lacks the model that its mode needs"};
    }
    return BK_OUTCOME_OK;
}

bk_outcome bk_command_commit(bk_brick *brick, bk_store_writer *writer, bk_time now) {
    bk_store_result result = bk_store_commit(brick->store, writer);
    if (result == BK_STORE_OK) {
        bk_brick_reload(brick, now);
    }
    return bk_store_outcome(result);
}
