// Starting a run on every brick at one moment, and waiting for its end.
#include "fleet/drive/fleet.h"
#include "os/clock.h"
#include "os/fail.h"
#include <math.h>

typedef struct {
    const bk_fleet_run *run;
    int64_t id;
    double starts; // on bk_clock_seconds
} start;

static bk_plan plan_start(void *context, bk_fleet_brick *brick, int obeyed, bk_order *order) {
    (void)obeyed;
    const start *wanted = context;
    if (!brick->ours) {
        bk_fleet_blame(brick, "the authors' firmware has no request for it: it runs at power-up");
    }
    if (!brick->ours || brick->run == wanted->id) {
        return BK_PLAN_DONE;
    }
    double delay = wanted->starts - bk_clock_seconds();
    brick->late = fmax(-delay, 0);
    *order = (bk_order){"/run", .post = true};
    snprintf(order->json, sizeof order->json,
             "{\"run\": %lld, \"delay_ms\": %ld, \"length_ms\": %ld, \"discard\": %d}",
             (long long)wanted->id, lround(1e3 * fmax(delay, 0)),
             lround(1e3 * wanted->run->seconds), wanted->run->discard);
    return BK_PLAN_LAST;
}

bk_status bk_fleet_start_run(bk_fleet *fleet, const bk_fleet_run *run, int64_t *id,
                             bk_error *error) {
    if (!(run->seconds >= 1e-3 && run->seconds <= BK_MAX_RUN_SECONDS && run->delay >= 0 &&
          run->delay <= BK_MAX_RUN_DELAY)) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "a run lasts up to %d s, and starts within %d s",
                       BK_MAX_RUN_SECONDS, BK_MAX_RUN_DELAY);
    }
    *id = fleet->run = (int64_t)(1e3 * bk_clock_date());
    start wanted = {run, fleet->run, bk_clock_seconds() + run->delay};
    bk_status status = bk_fleet_go_round(fleet, &(bk_round){plan_start, &wanted}, error);
    double latest = 0;
    for (int i = 0; i < fleet->count; i++) {
        latest = fmax(latest, fleet->bricks[i].late);
    }
    fleet->run_ends = wanted.starts + latest + run->seconds;
    return status;
}

typedef struct {
    int64_t id;
    double until;
} vigil;

static bk_plan plan_end(void *context, bk_fleet_brick *brick, int obeyed, bk_order *order) {
    (void)obeyed, (void)order;
    const vigil *wait = context;
    if (brick->run != wait->id) {
        bk_fleet_blame(brick, "it restarted, or took another order");
    } else if ((brick->running || brick->unposted) && bk_clock_seconds() < wait->until) {
        return BK_PLAN_WAIT;
    } else if (brick->running || brick->unposted) {
        bk_fleet_blame(brick, brick->running ? "its run has not ended"
                                             : "the collector has yet to take its run");
    }
    return BK_PLAN_DONE;
}

bk_status bk_fleet_await_run(bk_fleet *fleet, double patience, bk_error *error) {
    if (!fleet->run) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "no run was started");
    }
    vigil wait = {fleet->run, fleet->run_ends + patience};
    return bk_fleet_go_round(fleet, &(bk_round){plan_end, &wait, true, wait.until}, error);
}
