// Three bricks in a row, each the whole core, that hear each other through pulses.
#include "checks.h"

#include "base/crc32.h"
#include "brick/brick.h"

enum { BRICKS = 3, TICK_US = 400, LOG_WORDS = 2048, UPDATES = 6, SPOILED_TRAIN = 2 };
enum { MOST_RAM = 16 * 1024, PAINTED = 12 * 1024, UNPAINTED = 256, PAINT = 0xa5 };

// All that a port keeps for the core, but for the log.
typedef struct {
    bk_brick brick;
    bk_store store;
    bk_scratch scratch;
    bk_receiver receivers[BK_FACES];
    bk_train train;
} brick_memory;

static struct {
    brick_memory own;
    bk_time sent_at;
    int edges; // of the train, that have gone out
    uint32_t log[LOG_WORDS];
} bricks[BRICKS];

static void take(brick_memory *own, int face, const bk_train *train, bk_time now) {
    if (train) {
        bk_frame frame;
        bk_frame_decode(own->brick.link, train, &frame);
        bk_brick_hear(&own->brick, face, &frame, now);
    }
}

// One train of the first brick's has a pulse of the wrong width.
static void carry_edges(int from, bk_time now) {
    const brick_memory *sender = &bricks[from].own;
    for (int *edge = &bricks[from].edges; *edge < 2 * sender->train.count; ++*edge) {
        bool spoiled = from == 0 && sender->brick.frames_sent == SPOILED_TRAIN && *edge == 41;
        int symbol = bk_train_symbol(&sender->train, *edge / 2);
        uint32_t width = *edge % 2 ? bk_symbol_us(spoiled ? !symbol : symbol) : 0;
        bk_time at = bricks[from].sent_at + bk_slots_us(*edge / 2) + width;
        if (at > now) {
            return;
        }
        for (int face = 0; face < 2; face++) {
            int to = from - bk_face_sign(face);
            if (to >= 0 && to < BRICKS) {
                brick_memory *own = &bricks[to].own;
                take(own, face, bk_receiver_edge(&own->receivers[face], !width, (uint32_t)at), now);
            }
        }
    }
}

static void attend(int which, bk_time now) {
    brick_memory *own = &bricks[which].own;
    for (int face = 0; face < BK_FACES; face++) {
        take(own, face, bk_receiver_poll(&own->receivers[face], (uint32_t)now), now);
    }
    bk_actions todo = bk_brick_poll(&own->brick, now);
    if (todo.compute) {
        bk_brick_compute(&own->brick, &own->scratch);
        bk_brick_computed(&own->brick, now);
    } else if (todo.send) {
        bk_frame_encode(todo.link, todo.send, &own->train);
        bricks[which].sent_at = now;
        bricks[which].edges = 0;
    }
}

// The clock starts just before its low 32 bits wrap.
static __attribute__((noinline)) void run_row(const bk_store *store) {
    bk_time now = UINT32_MAX - 100000;
    for (int i = 0; i < BRICKS; i++) {
        brick_memory *own = &bricks[i].own;
        own->store = *store;
        own->train.count = 0;
        bk_brick_setup setup = {i + 1, &own->store, bricks[i].log, sizeof bricks[i].log};
        bk_brick_boot(&own->brick, &setup, now);
        for (int face = 0; face < BK_FACES; face++) {
            own->receivers[face] = (bk_receiver){own->brick.link};
        }
    }
    for (; bricks[1].own.brick.updates < UPDATES; now += TICK_US) {
        for (int i = 0; i < 2 * BRICKS; i++) {
            (i < BRICKS ? carry_edges : attend)(i % BRICKS, now);
        }
    }
}

static __attribute__((noinline)) size_t stack_used_by_row(const bk_store *store) {
    volatile uint8_t *top = __builtin_frame_address(0);
    for (int depth = UNPAINTED; depth <= PAINTED; depth++) {
        top[-depth] = PAINT;
    }
    run_row(store);
    int depth = PAINTED;
    while (top[-depth] == PAINT) {
        depth--;
    }
    return depth;
}

void check_core(const bk_store *store, const char *what) {
    size_t stack = stack_used_by_row(store);
    const bk_brick *middle = &bricks[1].own.brick;
    require(middle->frames_accepted >= 2 * UPDATES - 1, "hearing both neighbours");
    // The paper's frames have no checksum, and its states depend on the last bits of tanhf.
    if (middle->link == BK_WIRE_FAST) {
        require(middle->frames_rejected == 1, "rejecting the spoiled train, and no other");
        report_bits(what, bk_crc32(0, bricks[1].log, sizeof bricks[1].log));
    }
    require(middle->guess >= 0, "reaching a guess");
    report_figure(what, "bytes of stack", 100 * stack, 0);
    report_figure(what, "bytes of RAM with the stack", 100 * (stack + sizeof(brick_memory)),
                  MOST_RAM);
}
