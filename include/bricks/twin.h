// A twin runs the firmware's core once for each brick of a shape, in virtual time, joined by wires
// that can be as bad as real ones.
#ifndef BRICKS_TWIN_H
#define BRICKS_TWIN_H

#include <bricks/run.h>

enum {
    BK_MAX_TWIN_BRICKS = 250000,
    BK_MAX_TWIN_SECONDS = 10000000,
    BK_MAX_TWIN_LOG_BYTES = 1 << 21,
    BK_MAX_SCHEDULE_BYTES = 1 << 26,
    BK_MAX_TRACE_EDGES = 1 << 24,
    BK_MAX_DRIFT_PPM = 100000,
    BK_MAX_EDGE_US = 1000, // of jitter, and of latency
    BK_MAX_COMPUTE_US = 1000000,
    BK_PULSE_LEVEL_BRICKS = 1000, // BK_LEVEL_AUTO goes by frames past this
};

#define BK_MAX_PULSE_MISHAPS 0.5 // of bit errors, and of slips

typedef struct bk_twin bk_twin;

typedef enum { BK_LINK_FAST, BK_LINK_PAPER } bk_link;
// At pulse level every edge goes through the receiver. Frame level skips that wherever the outcome
// is certain, and so is neither chosen nor allowed when jitter, latency or drift can spoil a pulse.
typedef enum { BK_LEVEL_AUTO, BK_LEVEL_PULSE, BK_LEVEL_FRAME } bk_level;
typedef enum { BK_TWIN_CLASSIFY, BK_TWIN_DAMAGE, BK_TWIN_BLUEPRINT } bk_twin_mode;

typedef enum {
    BK_EVENT_ADD, // a brick whose first event this is starts out absent, and need not be in the
                  // shape
    BK_EVENT_REMOVE,
    BK_EVENT_REBOOT,
    BK_EVENT_PRESS, // its button
    // These act on the line into a face.
    BK_EVENT_CUT,
    BK_EVENT_STICK, // high
    BK_EVENT_MEND,
} bk_event_kind;

// Each by its enum, and ending with NULL.
extern const char *const bk_link_names[], *const bk_level_names[], *const bk_twin_mode_names[],
                                                                       *const bk_event_names[];

typedef struct {
    double seconds;
    bk_event_kind kind;
    bk_point brick; // in the shape's grid
    int face;       // -x, +x, -y, +y, -z, +z are 0 to 5
} bk_event;

// Reads lines of "SECONDS ACTION X Y Z [FACE]". The caller frees the events, whatever the status.
bk_status bk_schedule_load(const char *path, bk_event **events, int *count, bk_error *error);
// Reads "X,Y,Z" or "X,Y,Z,FACE". The face is -1 if there is none.
bk_status bk_place_parse(const char *text, bk_point *brick, int *face, bk_error *error);

typedef struct {
    uint64_t seed;
    bk_link link; // on the fast link, a float model is rounded as by bk_model_quantise with seed 0
    bk_level level;

    bk_twin_mode mode;
    const bk_model *repair;    // in every brick's flash, if not NULL
    int target;                // of the repair model
    const bk_shape *blueprint; // likewise
    double faults;             // floor(faults * bricks) random bricks are in the failed mode
    bool idle;                 // bricks wait for a command, and do not run from power-up on
    size_t log_bytes;          // for each brick

    double bit_errors; // the chance that a pulse arrives with another width
    double slips;      // the chance that it is lost, or that an extra one follows it
    double drift_ppm;  // each clock is off by up to this, either way
    double stagger;    // bricks power up within this many seconds
    double jitter_us;  // each edge is sent up to this early or late
    double latency_us; // and is seen up to this late
    double compute_us; // for one update; 0 for an estimate of the ESP32-S2's

    const bk_event *events; // in any order
    int event_count;
} bk_twin_options;

bk_twin_options bk_twin_defaults(void);

// Nothing that is passed need outlive the call. `options` may be NULL, and so may the classifier
// in a damage mode.
bk_status bk_twin_create(const bk_model *classifier, const bk_shape *shape,
                         const bk_twin_options *options, bk_twin **twin, bk_error *error);
void bk_twin_free(bk_twin *twin);

// Runs until this virtual time. How the time is cut into calls does not change the result.
void bk_twin_advance(bk_twin *twin, double seconds);

// An onlooker's summary.
typedef struct {
    double seconds;
    bk_level level;
    int present;            // bricks that have power
    bk_verdict verdict;     // of those that have not failed; no label in a damage mode
    int damaged_faces;      // in a damage mode, where they ask for a brick
    double settled_seconds; // no working brick has changed its guess since
    int64_t updates;
    int64_t frames_sent; // one for each line that a frame went out on to a neighbour
    int64_t frames_accepted, frames_rejected; // of those that arrived, whole or in part
    int64_t frames_undetected;                // accepted, though not what was sent
} bk_twin_report;

bk_twin_report bk_twin_describe(const bk_twin *twin);

// Every place that has a brick at some time. Bricks are numbered in its order.
const bk_shape *bk_twin_shape(const bk_twin *twin);
// In the grid of the shape that the twin was given.
bk_point bk_twin_place(const bk_twin *twin, int brick);
int64_t bk_twin_id(const bk_twin *twin, int brick);
bool bk_twin_is_present(const bk_twin *twin, int brick);
// A class, or in a damage mode a bit for each damaged face. BK_GUESS_SILENT for a brick that has
// failed or is absent.
void bk_twin_guesses(const bk_twin *twin, int16_t *guesses);

// What the present bricks would post now, as a run log.
bk_status bk_twin_save_log(const bk_twin *twin, const char *path, bk_error *error);
// Drops the rest of the schedule, starts a survey by a brick's button, and waits for it to spread.
void bk_twin_survey(bk_twin *twin);
// Whom each present brick heard in its last survey, as the authors' CSV.
bk_status bk_twin_save_survey(bk_twin *twin, const char *path, bk_error *error);

// Records both lines across a face, or across all six for face -1, from now until `seconds`.
bk_status bk_twin_probe(bk_twin *twin, bk_point place, int face, double seconds, bk_error *error);
// Ends the recording.
bk_status bk_twin_save_vcd(bk_twin *twin, const char *path, bk_error *error);

#endif
