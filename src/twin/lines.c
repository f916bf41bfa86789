// What happens to a train between one brick's core and the next one's.
#include "twin/twin.h"

#include "base/random.h"
#include <math.h>
#include <string.h>

// Any this many wrong widths are sure to be rejected; tests/test_wire.c holds the check to that.
enum { SURELY_REJECTED = 3, EXTRA_PULSE_AFTER_US = 300 };

typedef enum { NEXT_WIDTH = 1, PREVIOUS_WIDTH, LOST, EXTRA } mishap;

// One train on its way along one line.
typedef struct {
    bk_twin *twin;
    const bk_node *sender;
    bk_line *line;
    int listener, face; // where it arrives
    bool heard;         // or only traced
    bk_train *train;    // shared by the sender's lines; empty until one needs it
    bk_random random;
    int mishaps, slips;
    struct {
        uint16_t pulse, what;
    } list[BK_MAX_PULSES + 1];
} passage;

void bk_twin_begin_train(bk_twin *twin, int sender, const bk_frame *frame, bk_wire_link link) {
    bk_twin_end_train(twin, sender);
    bk_node *node = &twin->nodes[sender];
    node->sending.frame = *frame;
    node->sending.link = link;
    node->sending.number++;
    node->sending.start = twin->now;
    // A port polls once a slot, and so may notice the end of a fast train that much later.
    uint32_t length = bk_slots_us(bk_frame_pulses(link, frame->size)) +
                      (link == BK_WIRE_FAST ? BK_TRAIN_END_US : 0);
    node->sending.end = twin->now + length / node->rate;
}

// Skips from one mishap to the next, so that clean pulses cost nothing.
static void draw_mishaps(passage *way, int pulses) {
    const bk_twin_options *options = &way->twin->options;
    double chance = options->bit_errors + options->slips;
    way->mishaps = way->slips = 0;
    for (double at = 0; chance > 0; way->mishaps++) {
        at += floor(log(1 - bk_random_real(&way->random, 0, 1)) / way->twin->log_of_clean);
        if (at >= pulses) {
            break;
        }
        bool slip = bk_random_real(&way->random, 0, chance) < options->slips;
        way->slips += slip;
        way->list[way->mishaps].pulse = (uint16_t)at++;
        way->list[way->mishaps].what =
            (slip ? LOST : NEXT_WIDTH) + bk_random_int(&way->random, 0, 1);
    }
    way->list[way->mishaps].pulse = UINT16_MAX;
}

static void hear(const passage *way, const bk_frame *frame) {
    bk_twin *twin = way->twin;
    bk_node *node = &twin->nodes[way->listener];
    uint32_t accepted = node->core.frames_accepted;
    bk_activity activity = node->core.activity;
    bk_brick_hear(&node->core, way->face, frame, bk_node_clock(node, twin->now));
    if (node->core.frames_accepted != accepted) {
        const bk_frame *sent = &way->sender->sending.frame;
        twin->counts.frames_accepted++;
        twin->counts.frames_undetected +=
            frame != sent &&
            (frame->size != sent->size || memcmp(frame->bytes, sent->bytes, sent->size) != 0);
    }
    if (node->core.activity != activity) {
        // Soon and not now, since that could start a train while this one is being delivered.
        node->wake_at = twin->now;
        bk_queue_move(&twin->queue, way->listener, twin->now);
    }
}

static void take_train(const passage *way, bk_wire_link link, const bk_train *train) {
    if (way->heard) {
        bk_frame frame;
        bk_frame_decode(link, train, &frame);
        hear(way, &frame);
    }
}

// The listener's pin and its edge interrupt.
typedef struct {
    bk_receiver receiver;
    double booted, rate; // of its clock
    double jitter, latency;
    double last_edge, last_seen;
} pin;

// `noise` has 16 random bits for the jitter and 16 for the latency.
static inline __attribute__((always_inline)) void edge(const passage *way, pin *in, bool high,
                                                       double at, uint32_t noise) {
    at += in->jitter * (int16_t)noise * 0x1p-15;
    at = in->last_edge = at > in->last_edge ? at : in->last_edge;
    if (way->line->probe) {
        bk_twin_trace_edge(way->twin, way->line->probe, high, at);
    }
    at += in->latency * (int32_t)(noise >> 16) * 0x1p-16;
    at = in->last_seen = at > in->last_seen ? at : in->last_seen;
    uint32_t clock = (uint32_t)(int64_t)((at - in->booted) * in->rate);
    const bk_train *finished = bk_receiver_edge(&in->receiver, high, clock);
    if (finished) {
        take_train(way, in->receiver.link, finished);
    }
}

// Sends the pulses that begin from `since` until now through the listener's receiver. False if
// there are none.
static bool pass_pulses(passage *way, double since) {
    const bk_twin *twin = way->twin;
    const bk_node *sender = way->sender, *listener = &twin->nodes[way->listener];
    if (!way->train->count) {
        bk_frame_encode(sender->sending.link, &sender->sending.frame, way->train);
    }
    double blur = twin->options.level == BK_LEVEL_PULSE;
    pin in = {{listener->core.link},
              listener->booted,
              listener->rate,
              blur * twin->options.jitter_us,
              blur * twin->options.latency_us,
              since};
    double us = 1 / sender->rate;
    uint64_t key = bk_random_next(&way->random);
    for (int i = 0, next = 0, count = way->train->count; i < count; i++) {
        double rise = sender->sending.start + us * bk_slots_us(i);
        int what = way->list[next].pulse == i ? way->list[next++].what : 0;
        if (rise < since || rise >= twin->now || what == LOST) {
            continue;
        }
        int symbol = bk_train_symbol(way->train, i);
        symbol = what && what < LOST ? (symbol + what) % BK_SYMBOLS : symbol;
        double fall = rise + us * bk_symbol_us(symbol);
        uint64_t noise = bk_random_key(key, i);
        edge(way, &in, true, rise, (uint32_t)noise);
        edge(way, &in, false, fall < twin->now ? fall : twin->now, (uint32_t)(noise >> 32));
        if (what == EXTRA && rise + EXTRA_PULSE_AFTER_US + BK_SHORT_US < twin->now) {
            edge(way, &in, true, rise + EXTRA_PULSE_AFTER_US, 0);
            edge(way, &in, false, rise + EXTRA_PULSE_AFTER_US + BK_SHORT_US, 0);
        }
    }
    const bk_train *last = bk_receiver_poll(&in.receiver, in.receiver.rose_at + BK_TRAIN_END_US);
    if (last) {
        take_train(way, in.receiver.link, last);
    }
    return in.last_seen > 0;
}

static void pass(bk_twin *twin, int brick, int face, bk_train *train, bool heard) {
    int other = twin->shape->neighbours[brick][face];
    bk_node *sender = &twin->nodes[brick];
    bk_line *line = &sender->lines[face];
    if (other == BK_NO_BRICK || isinf(sender->sending.end) || !twin->nodes[other].powered ||
        line->broken) {
        return;
    }
    const bk_node *listener = &twin->nodes[other];
    double since = line->since > listener->booted ? line->since : listener->booted;
    bk_wire_link link = sender->sending.link;
    passage way; // too large to clear each time
    way.twin = twin;
    way.sender = sender;
    way.line = line;
    way.listener = other;
    way.face = bk_face_opposite(face);
    way.heard = heard;
    way.train = train;
    way.random = bk_random_stream(bk_random_key(twin->noise_key, (uint64_t)brick * BK_FACES + face),
                                  sender->sending.number);
    draw_mishaps(&way, bk_frame_pulses(link, sender->sending.frame.size));
    bool plain = twin->options.level == BK_LEVEL_FRAME && !line->probe &&
                 since <= sender->sending.start && twin->now >= sender->sending.end &&
                 link == listener->core.link;
    int64_t accepted = twin->counts.frames_accepted;
    bool arrived = true;
    if (plain && !way.mishaps) {
        hear(&way, &sender->sending.frame);
    } else if (plain && link == BK_WIRE_FAST && way.mishaps <= SURELY_REJECTED && !way.slips) {
        hear(&way, &(bk_frame){0});
    } else {
        arrived = pass_pulses(&way, since);
    }
    // Once, however many pieces the receiver made of it.
    twin->counts.frames_rejected += heard && arrived && twin->counts.frames_accepted == accepted;
}

// In a large twin, waiting for each neighbour's memory in turn takes longer than all the rest.
static inline __attribute__((always_inline)) void fetch_listener(const bk_twin *twin, int sender,
                                                                 int face) {
    int other = twin->shape->neighbours[sender][face];
    const bk_node *node = &twin->nodes[other == BK_NO_BRICK ? sender : other];
    __builtin_prefetch(node);
    __builtin_prefetch(&node->core.frames_accepted);
    __builtin_prefetch(&node->core.program.image.rule);
    __builtin_prefetch(&node->core.faces[bk_face_opposite(face)]);
}

void bk_twin_end_train(bk_twin *twin, int sender) {
    bk_node *node = &twin->nodes[sender];
    if (isinf(node->sending.end)) {
        return;
    }
    for (int face = 0; face < BK_FACES; face++) {
        fetch_listener(twin, sender, face);
    }
    bk_train train;
    train.count = 0;
    for (int face = 0; face < BK_FACES; face++) {
        int other = twin->shape->neighbours[sender][face];
        twin->counts.frames_sent += other != BK_NO_BRICK && twin->nodes[other].powered;
        pass(twin, sender, face, &train, true);
    }
    node->sending.end = INFINITY;
}

void bk_twin_drain_line(bk_twin *twin, int sender, int face) {
    pass(twin, sender, face, &(bk_train){0}, true);
    twin->nodes[sender].lines[face].since = twin->now;
}

void bk_twin_trace_line(bk_twin *twin, int sender, int face) {
    pass(twin, sender, face, &(bk_train){0}, false);
}
