// The twin as a port: virtual time, clocks, power and the schedule.
#include "twin/twin.h"

#include <math.h>

// The ESP32-S2 at 240 MHz. The float figure is from the real bricks' logs, whose updates end 18 ms
// into a cycle; the others are estimates.
#define FLOAT_US_PER_MULTIPLY_ADD 0.7
#define INTEGER_US_PER_MULTIPLY_ADD (6 / 240.0)
enum { BLUEPRINT_US = 200, REBOOT_US = 300000 };

static double compute_us(const bk_twin *twin, const bk_image *image) {
    if (twin->options.compute_us > 0) {
        return twin->options.compute_us;
    }
    return image->kind == BK_IMAGE_BLUEPRINT
               ? BLUEPRINT_US
               : (double)bk_rule_weights(&image->rule) *
                     (image->parameters ? FLOAT_US_PER_MULTIPLY_ADD : INTEGER_US_PER_MULTIPLY_ADD);
}

static void requeue(bk_twin *twin, int brick) {
    const bk_node *node = &twin->nodes[brick];
    double at = node->powered ? node->wake_at : node->power_at;
    bk_queue_move(&twin->queue, brick, node->sending.end < at ? node->sending.end : at);
}

void bk_twin_wake(bk_twin *twin, int brick) {
    bk_node *node = &twin->nodes[brick];
    if (!node->powered) {
        return;
    }
    bk_actions todo = bk_brick_poll(&node->core, bk_node_clock(node, twin->now));
    if (todo.compute) {
        node->ticket = bk_batch_add(twin->batch, &node->core);
        node->wake_at = twin->now + compute_us(twin, &node->core.program.image);
    } else if (!node->core.computing) {
        // A little late, so that rounding cannot leave the clock short of the deadline.
        node->wake_at = todo.deadline == BK_NEVER
                            ? INFINITY
                            : node->booted + ((double)todo.deadline + 0.25) / node->rate;
    }
    if (todo.send) {
        bk_twin_begin_train(twin, brick, todo.send, todo.link);
    }
    if (node->guess != node->core.guess) {
        node->guess = node->core.guess;
        twin->settled = twin->now;
    }
    requeue(twin, brick);
}

static void power_up(bk_twin *twin, int brick) {
    bk_node *node = &twin->nodes[brick];
    if (node->booted >= 0) { // at its first power-up, the store is a fresh copy
        bk_store_open(&node->store, node->store.flash);
    }
    node->powered = true;
    node->booted = twin->now;
    node->guess = BK_GUESS_NONE;
    bk_brick_setup setup = {(uint64_t)bk_twin_id(twin, brick), &node->store, node->log,
                            twin->options.log_bytes, twin->options.idle};
    bk_brick_boot(&node->core, &setup, 0);
    bk_twin_wake(twin, brick);
}

static void power_down(bk_twin *twin, int brick, double until) {
    bk_node *node = &twin->nodes[brick];
    bk_twin_end_train(twin, brick);
    for (int face = 0; face < BK_FACES; face++) {
        int other = twin->shape->neighbours[brick][face];
        if (other != BK_NO_BRICK && node->powered) {
            bk_twin_drain_line(twin, other, bk_face_opposite(face));
        }
    }
    node->powered = false;
    node->power_at = until;
    requeue(twin, brick);
}

bk_brick *bk_twin_core(bk_twin *twin, int brick, bk_time *now) {
    bk_node *node = &twin->nodes[brick];
    bk_batch_flush(twin->batch);
    *now = bk_node_clock(node, twin->now);
    return node->powered ? &node->core : NULL;
}

bk_emulated_flash *bk_twin_flash(bk_twin *twin, int brick) {
    return &twin->nodes[brick].flash;
}

void bk_twin_act(bk_twin *twin, int brick, bk_event_kind kind) {
    bk_time now;
    bk_brick *core = bk_twin_core(twin, brick, &now);
    if (kind == BK_EVENT_ADD && !core) {
        power_up(twin, brick);
    } else if (kind == BK_EVENT_REMOVE) {
        power_down(twin, brick, INFINITY);
    } else if (kind == BK_EVENT_REBOOT && core) {
        power_down(twin, brick, twin->now + REBOOT_US);
    } else if (kind == BK_EVENT_PRESS && core) {
        bk_brick_press(core, now);
        bk_twin_wake(twin, brick);
    }
}

static void carry_out(bk_twin *twin, const bk_planned *event) {
    if (event->kind < BK_EVENT_CUT) {
        bk_twin_act(twin, event->brick, event->kind);
        return;
    }
    int sender = twin->shape->neighbours[event->brick][event->face];
    int face = bk_face_opposite(event->face);
    bk_line *line = &twin->nodes[sender].lines[face];
    if (line->broken || event->kind != BK_EVENT_MEND) {
        bk_twin_drain_line(twin, sender, face);
        line->broken = event->kind != BK_EVENT_MEND;
        bk_twin_trace_edge(twin, line->probe, event->kind == BK_EVENT_STICK, twin->now);
    }
}

static void attend(bk_twin *twin, int brick) {
    bk_node *node = &twin->nodes[brick];
    if (!node->powered) {
        power_up(twin, brick);
    } else if (node->sending.end <= twin->now) {
        bk_twin_end_train(twin, brick);
        requeue(twin, brick);
    } else {
        if (node->core.computing) {
            bk_batch_await(twin->batch, node->ticket);
            bk_brick_computed(&node->core, bk_node_clock(node, twin->now));
            twin->counts.updates++;
        }
        bk_twin_wake(twin, brick);
    }
}

void bk_twin_advance(bk_twin *twin, double seconds) {
    double until = fmin(seconds, BK_MAX_TWIN_SECONDS) * BK_US_PER_SECOND;
    while (!isnan(seconds)) {
        bk_due next = twin->queue.heap[0];
        bool planned = twin->done < twin->planned && twin->plan[twin->done].at <= next.at;
        double at = planned ? twin->plan[twin->done].at : next.at;
        if (at > until) {
            twin->now = fmax(twin->now, until);
            break;
        }
        twin->now = at;
        if (planned) {
            carry_out(twin, &twin->plan[twin->done++]);
        } else {
            attend(twin, next.brick);
        }
    }
    bk_batch_flush(twin->batch);
}
