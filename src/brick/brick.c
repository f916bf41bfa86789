#include "brick/brick.h"

enum {
    // A face is empty after this many updates without a train, or without a good frame. Rejected
    // trains keep it for longer, since noise loses several frames in a row every few minutes.
    QUIET_UPDATES = 4,
    STALE_UPDATES = 48,

    // After a fast run the last frame is repeated, so that bricks which started later, and so end
    // later, do not see the shape fall apart.
    LINGER_US = 10000000,

    FAST_SURVEY_PERIOD_US = 100000,
    FAST_SURVEY_MEMORY_US = 1000000,
    PAPER_SURVEY_MEMORY_US = 10000000,
};

static bk_time after_ms(bk_time now, uint32_t ms) {
    return now + (bk_time)ms * 1000;
}

static bool is_failed(const bk_brick *brick) {
    return brick->mode & BK_MODE_FAILED;
}

// The time that `out` takes on the wire, with the gap after it.
static uint32_t frame_us(const bk_brick *brick) {
    return bk_slots_us(bk_frame_pulses(brick->link, brick->out.size) + BK_GAP_SLOTS);
}

// It wraps within the upper half, so that a low number always names one row of the log.
static uint16_t sequence_of(uint32_t updates) {
    return (uint16_t)(updates < BK_MAX_LOG_ROWS
                          ? updates
                          : BK_MAX_LOG_ROWS + updates % (BK_NO_FRAME - BK_MAX_LOG_ROWS));
}

// Logs the state, starts sending it, and sets the time of the next update.
static void publish(bk_brick *brick, bk_time now) {
    brick->row.ms = (uint32_t)((now - brick->run.start) / 1000);
    brick->row.guess = brick->guess;
    bk_log_add(&brick->log, &brick->row, &brick->state);
    bk_message message;
    bk_program_message(&brick->program, &brick->state, &message);
    if (brick->link == BK_WIRE_PAPER) {
        brick->out.size = BK_PAPER_BYTES;
        __builtin_memcpy(brick->out.bytes, message.reals, BK_PAPER_BYTES);
        brick->update_at = after_ms(brick->update_at, BK_PAPER_CYCLE_MS);
    } else {
        bk_frame_of_packet((bk_packet){brick->program.image.tag, sequence_of(brick->updates),
                                       bk_program_message_size(&brick->program), &message},
                           &brick->out);
        // Bricks that started together then hear each other just before they update.
        brick->update_at = now + frame_us(brick);
    }
    brick->copies = is_failed(brick) ? 0 : brick->link == BK_WIRE_PAPER ? BK_PAPER_COPIES : 1;
    brick->send_at = now;
}

static void begin_run(bk_brick *brick, bk_time now) {
    brick->activity = BK_RUNNING;
    brick->unposted = false;
    brick->run.id = brick->order.id;
    brick->run.start = now;
    brick->run.end =
        brick->order.length_ms == BK_ENDLESS_MS ? BK_NEVER : after_ms(now, brick->order.length_ms);
    brick->run.image = brick->program.image;
    brick->run.mode = brick->mode;
    brick->run.damage_class = brick->damage_class;
    brick->updates = 0;
    brick->guess = -1;
    brick->update_at = now;
    brick->log.rows = 0;
    brick->log.state_size = bk_program_state_size(&brick->program);
    for (int face = 0; face < BK_FACES; face++) {
        brick->faces[face].sequence = brick->row.used[face] = BK_NO_FRAME;
    }
    bk_program_start(&brick->program, &brick->state);
    if (is_failed(brick)) {
        __builtin_memset(&brick->state, 0, sizeof brick->state);
    }
    publish(brick, now);
}

// Ends whatever is going on.
static void stop(bk_brick *brick) {
    brick->unposted |= brick->activity == BK_RUNNING;
    brick->activity = BK_IDLE;
    brick->computing = false;
    brick->copies = 0;
}

static void finish_run(bk_brick *brick) {
    stop(brick);
    if (brick->link == BK_WIRE_FAST && !is_failed(brick)) {
        brick->copies = (int)(LINGER_US / frame_us(brick));
    }
}

static void begin_survey(bk_brick *brick, bk_time now) {
    brick->activity = BK_SURVEYING;
    __builtin_memset(brick->neighbours, 0, sizeof brick->neighbours);
    bk_frame_of_survey(brick->link, brick->id, &brick->out);
    brick->copies = 1;
    brick->send_at = now;
}

void bk_brick_reload(bk_brick *brick, bk_time now) {
    stop(brick);
    bk_settings settings = bk_store_settings(brick->store);
    brick->mode = settings.mode;
    brick->damage_class = settings.damage_class;
    bk_item item = !(brick->mode & BK_MODE_DAMAGE)   ? BK_ITEM_CLASSIFIER
                   : brick->mode & BK_MODE_BLUEPRINT ? BK_ITEM_BLUEPRINT
                                                     : BK_ITEM_REPAIR;
    int target = item == BK_ITEM_REPAIR ? (int)(brick->damage_class & INT32_MAX) : 0;
    bk_image image;
    if (!bk_store_image(brick->store, item, target, &image)) {
        image = (bk_image){0};
    }
    bk_program_init(&brick->program, &image);
    brick->link = image.kind == BK_IMAGE_FLOAT ? BK_WIRE_PAPER : BK_WIRE_FAST;
    brick->guess = -1;
    if (brick->mode & BK_MODE_SURVEY) {
        begin_survey(brick, now);
    }
}

void bk_brick_boot(bk_brick *brick, const bk_brick_setup *setup, bk_time now) {
    __builtin_memset(brick, 0, sizeof *brick);
    brick->id = setup->id;
    brick->store = setup->store;
    brick->log = (bk_log){setup->log, setup->log_size};
    bk_brick_reload(brick, now);
    if (!setup->idle) {
        bk_brick_start_run(brick, (bk_run_order){0}, now);
    }
}

bk_store_result bk_brick_set_mode(bk_brick *brick, uint32_t mode, uint32_t damage_class,
                                  bk_time now) {
    if (mode == brick->mode && damage_class == brick->damage_class) {
        return BK_STORE_OK;
    }
    bk_settings settings = bk_store_settings(brick->store);
    settings.mode = mode;
    settings.damage_class = damage_class;
    bk_store_result result =
        bk_store_put(brick->store, BK_ITEM_SETTINGS, &settings, sizeof settings);
    if (result == BK_STORE_OK) {
        bk_brick_reload(brick, now);
    }
    return result;
}

bool bk_brick_start_run(bk_brick *brick, bk_run_order order, bk_time now) {
    if (brick->activity == BK_SURVEYING || !brick->program.image.kind) {
        return false;
    }
    stop(brick);
    if (!order.length_ms) {
        order.length_ms = bk_store_settings(brick->store).run_ms;
    }
    if (!order.length_ms) {
        order.length_ms = brick->link == BK_WIRE_PAPER ? BK_PAPER_RUN_MS : BK_FAST_RUN_MS;
    }
    brick->activity = BK_WAITING;
    brick->order = order;
    brick->update_at = after_ms(now, order.delay_ms);
    return true;
}

void bk_brick_posted(bk_brick *brick) {
    brick->unposted = false;
}

void bk_brick_press(bk_brick *brick, bk_time now) {
    if (brick->activity == BK_RUNNING) {
        finish_run(brick);
    } else if (brick->activity == BK_WAITING) {
        stop(brick);
    } else {
        bk_brick_set_mode(brick, brick->mode ^ BK_MODE_SURVEY, brick->damage_class, now);
    }
}

// Only a neighbour that has just begun to survey draws this brick in. Otherwise no brick could
// leave a survey before all its neighbours had.
static void hear_survey(bk_brick *brick, int face, uint64_t id, bk_time now) {
    if (now >= brick->surveying_until[face]) {
        bk_brick_set_mode(brick, brick->mode | BK_MODE_SURVEY, brick->damage_class, now);
    }
    brick->surveying_until[face] =
        now + (brick->link == BK_WIRE_PAPER ? PAPER_SURVEY_MEMORY_US : FAST_SURVEY_MEMORY_US);
    if (brick->activity == BK_SURVEYING) {
        brick->neighbours[face] = id;
    }
}

static void keep(bk_face *face, uint16_t sequence, const void *message, int size) {
    face->sequence = sequence;
    face->quiet = face->stale = 0;
    __builtin_memcpy(&face->message, message, size);
}

// False for a frame of another model.
static bool hear_state(bk_brick *brick, bk_face *face, const bk_frame *frame) {
    if (brick->link == BK_WIRE_PAPER) {
        // The first frame of a cycle counts. It has no number, so the cycle's stands in.
        if (face->sequence == BK_NO_FRAME || face->stale) {
            keep(face, sequence_of(brick->updates + brick->computing), frame->bytes, frame->size);
        }
        return true;
    }
    bk_packet packet = bk_frame_packet(frame);
    if (packet.tag != brick->program.image.tag ||
        packet.size != bk_program_message_size(&brick->program)) {
        face->sequence = BK_NO_FRAME;
        return false;
    }
    keep(face, packet.sequence, packet.message, packet.size);
    return true;
}

void bk_brick_hear(bk_brick *brick, int face, const bk_frame *frame, bk_time now) {
    uint64_t id;
    bool good = frame->size;
    brick->faces[face].quiet = 0;
    if (good && bk_frame_is_survey(brick->link, frame, &id)) {
        hear_survey(brick, face, id, now);
    } else if (good) {
        good = hear_state(brick, &brick->faces[face], frame);
    }
    brick->frames_accepted += good;
    brick->frames_rejected += !good;
}

// Settles which frame of each face the update uses.
static void begin_update(bk_brick *brick) {
    bool holds = brick->link == BK_WIRE_FAST || brick->program.image.rule.holds;
    for (int at = 0; at < BK_FACES; at++) {
        bk_face *face = &brick->faces[at];
        if (is_failed(brick) || face->quiet >= QUIET_UPDATES ||
            face->stale >= (holds ? STALE_UPDATES : 1)) {
            face->sequence = BK_NO_FRAME;
        }
        brick->row.used[at] = face->sequence;
        face->quiet++;
        face->stale++;
    }
    brick->computing = true;
}

void bk_brick_inputs(const bk_brick *brick, const bk_message *heard[BK_FACES]) {
    for (int face = 0; face < BK_FACES; face++) {
        heard[face] = brick->row.used[face] == BK_NO_FRAME ? NULL : &brick->faces[face].message;
    }
}

void bk_brick_compute(bk_brick *brick, bk_scratch *scratch) {
    const bk_message *heard[BK_FACES];
    bk_brick_inputs(brick, heard);
    bk_program_step(&brick->program, &brick->state, heard, scratch);
}

void bk_brick_computed(bk_brick *brick, bk_time now) {
    if (!brick->computing) {
        return;
    }
    unsigned empty = 0;
    for (int face = 0; face < BK_FACES; face++) {
        empty |= (unsigned)(brick->row.used[face] == BK_NO_FRAME) << face;
    }
    brick->computing = false;
    brick->updates++;
    brick->guess = is_failed(brick) ? -1 : bk_program_guess(&brick->program, &brick->state, empty);
    publish(brick, now);
}

static bool is_update_due(const bk_brick *brick, bk_time now) {
    return !brick->computing && brick->update_at <= now && brick->update_at <= brick->run.end;
}

// True when the port has to compute.
static bool advance_run(bk_brick *brick, bk_time now) {
    if (is_update_due(brick, now)) {
        begin_update(brick);
        if (!is_failed(brick)) {
            return true;
        }
        bk_brick_computed(brick, now); // a row of zeros
    }
    if (!brick->computing && now >= brick->run.end) {
        finish_run(brick);
    }
    return false;
}

static const bk_frame *send(bk_brick *brick, bk_time now) {
    brick->frames_sent++;
    brick->send_at = now + frame_us(brick);
    if (brick->activity != BK_SURVEYING) {
        brick->copies--;
        return &brick->out;
    }
    if (brick->link == BK_WIRE_FAST) {
        brick->send_at = now + FAST_SURVEY_PERIOD_US;
    }
    for (int face = 0; face < BK_FACES; face++) {
        if (now >= brick->surveying_until[face]) {
            brick->neighbours[face] = 0;
        }
    }
    return &brick->out;
}

static bk_time earlier(bk_time a, bk_time b) {
    return a < b ? a : b;
}

bk_actions bk_brick_poll(bk_brick *brick, bk_time now) {
    bk_actions todo = {.deadline = BK_NEVER, .link = brick->link};
    if (brick->activity == BK_WAITING && now >= brick->update_at) {
        begin_run(brick, now);
    }
    todo.compute = brick->activity == BK_RUNNING && advance_run(brick, now);
    if (!brick->computing) {
        todo.send = brick->copies && now >= brick->send_at ? send(brick, now) : NULL;
        todo.deadline = brick->copies ? brick->send_at : BK_NEVER;
        if (brick->activity == BK_WAITING || brick->activity == BK_RUNNING) {
            todo.deadline = earlier(todo.deadline, brick->update_at);
        }
        if (brick->activity == BK_RUNNING) {
            todo.deadline = earlier(todo.deadline, brick->run.end);
        }
    }
    todo.led = bk_brick_led(brick);
    todo.radio = brick->activity != BK_RUNNING;
    todo.post = brick->unposted;
    return todo;
}
