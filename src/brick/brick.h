// The firmware's core: one brick's state machine. It never blocks, reads a clock or touches a pin.
// A port makes every call from one task, and after any of them does what bk_brick_poll asks:
//
//     for (;;) {
//         bk_actions todo = bk_brick_poll(&brick, now());
//         if (todo.compute) {
//             bk_brick_compute(&brick, &scratch);
//             bk_brick_computed(&brick, now());
//             continue;
//         }
//         encode and start todo.send; set the receivers' link, the LED and the radio;
//         wait until todo.deadline for a train (decode it: bk_brick_hear), the button or a command;
//     }
#ifndef BK_BRICK_BRICK_H
#define BK_BRICK_BRICK_H

#include "brick/log.h"
#include "brick/program.h"
#include "brick/store.h"

#define BK_FIRMWARE_VERSION "bricks-1"

// Microseconds on the brick's own clock.
typedef uint64_t bk_time;
#define BK_NEVER UINT64_MAX

// The mode is any set of these; none means classify. A survey comes before a failure, and that
// before the rest. Each is left on its own, as with the authors' bricks.
enum {
    BK_MODE_FAILED = 1,
    BK_MODE_SURVEY = 2,
    BK_MODE_DAMAGE = 4,
    BK_MODE_BLUEPRINT = 8, // with BK_MODE_DAMAGE: by the blueprint, not the repair rule
};

enum {
    BK_PAPER_CYCLE_MS = 3000,
    BK_PAPER_COPIES = 5,
    // Of a run at power-up, while the settings give no length. The paper's logs 90 rows.
    BK_FAST_RUN_MS = 60000,
    BK_PAPER_RUN_MS = 89 * BK_PAPER_CYCLE_MS,
};
#define BK_ENDLESS_MS UINT32_MAX // until the button

typedef enum {
    BK_IDLE,
    BK_WAITING, // for a run that starts later
    BK_RUNNING,
    BK_SURVEYING,
} bk_activity;

typedef struct {
    uint64_t id;
    bk_store *store; // open already
    void *log;       // aligned to four; may be NULL
    size_t log_size;
    bool idle; // waits for a command, where a real brick starts a run at power-up
} bk_brick_setup;

typedef struct {
    // If not NULL, send this on all six faces, in place of any train still going out. It lasts
    // until the next call.
    const bk_frame *send;
    bool compute;      // an update is due
    bk_time deadline;  // poll again by then
    bk_wire_link link; // of what is sent and heard; start the receivers afresh when it changes
    uint32_t led;      // 0xRRGGBB
    bool radio;        // Wi-Fi may be on
    bool post;         // a finished run waits to be posted
} bk_actions;

typedef struct {
    uint64_t id; // goes into the post; 0 for none
    uint32_t delay_ms;
    uint32_t length_ms; // 0 for the settings' or the usual length
} bk_run_order;

typedef struct {
    uint16_t sequence;    // of `message`; BK_NO_FRAME for an empty face
    uint8_t quiet, stale; // updates since any train came, and since a good frame did
    bk_message message;
} bk_face;

// Ports and commands may read the fields down to `frames_rejected`, and change none.
typedef struct {
    uint64_t id;
    bk_store *store;
    uint32_t mode, damage_class;
    bk_wire_link link;
    bk_activity activity;
    bool unposted;
    // A class, or in damage mode a bit for each face that lacks a brick; -1 for none yet.
    int guess;
    uint32_t updates;              // of this run, or the last
    uint64_t neighbours[BK_FACES]; // whom the last survey heard; 0 for nobody
    uint32_t frames_sent, frames_accepted, frames_rejected;

    bk_program program;
    bk_run_order order;
    struct {
        uint64_t id;
        bk_time start, end;
        bk_image image; // as it was, for the post: its weights may be gone
        uint32_t mode, damage_class;
    } run;
    bool computing;
    int copies; // of `out` that are still to go
    bk_time send_at, update_at;
    bk_time surveying_until[BK_FACES]; // each neighbour, for all that this brick knows
    bk_log log;
    bk_log_row row;
    bk_frame out;
    bk_face faces[BK_FACES];
    bk_state state;
} bk_brick;

void bk_brick_boot(bk_brick *brick, const bk_brick_setup *setup, bk_time now);
bk_actions bk_brick_poll(bk_brick *brick, bk_time now);

// Give it rejected frames too: they show that somebody is there.
void bk_brick_hear(bk_brick *brick, int face, const bk_frame *frame, bk_time now);
// Ends a run or a survey. An idle brick starts a survey.
void bk_brick_press(bk_brick *brick, bk_time now);

// The update itself, which takes milliseconds. Call it straight after the poll that asked. A port
// with a faster way to the same bits may instead read bk_brick_inputs and write `state`.
void bk_brick_compute(bk_brick *brick, bk_scratch *scratch);
// What each face holds, or NULL for an empty one.
void bk_brick_inputs(const bk_brick *brick, const bk_message *heard[BK_FACES]);
void bk_brick_computed(bk_brick *brick, bk_time now);

// Keeps the mode in flash, and takes it up if that worked. A change ends a run. Without the image
// that its mode needs, a brick stays idle and shows BK_LED_NO_MODEL.
bk_store_result bk_brick_set_mode(bk_brick *brick, uint32_t mode, uint32_t damage_class,
                                  bk_time now);
// Call it as soon as an image has been committed. It ends a run.
void bk_brick_reload(bk_brick *brick, bk_time now);

// Ends any run, and orders another, whose start overwrites the log. False during a survey, or
// without the image that the mode needs.
bool bk_brick_start_run(bk_brick *brick, bk_run_order order, bk_time now);

// Writes the finished run as the JSON that goes to the collector, in pieces of at most 64 bytes. It
// may be called again, as to count the bytes first, until the next run starts.
typedef void bk_put_text(void *context, const char *text, size_t size);
void bk_brick_write_post(const bk_brick *brick, bk_put_text *put, void *context);
// The collector has answered 201.
void bk_brick_posted(bk_brick *brick);

enum { BK_LED_OFF = 0, BK_LED_FAILED = 0xff0000, BK_LED_NO_MODEL = 0xff4000 };
uint32_t bk_brick_led(const bk_brick *brick);

#endif
