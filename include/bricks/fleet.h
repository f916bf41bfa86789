// Drives bricks over HTTP, all at once: ours, real or virtual, and those with the authors'
// firmware. A call fails only if it could not begin. What became of each brick is in
// bk_fleet_bricks.
#ifndef BRICKS_FLEET_H
#define BRICKS_FLEET_H

#include <bricks/model.h>

enum {
    BK_MAX_FLEET = 1 << 16,
    BK_MAX_FIRMWARE_BYTES = 1 << 22,
    BK_MAX_RUN_SECONDS = 86400,
    BK_MAX_RUN_DELAY = 600,
};

typedef struct bk_fleet bk_fleet;

typedef enum {
    BK_FLEET_CLASSIFY,
    BK_FLEET_DAMAGE,
    BK_FLEET_BLUEPRINT,
    BK_FLEET_FAILED,
    BK_FLEET_SURVEY,
} bk_fleet_mode;
// By bk_fleet_mode, and ending with NULL.
extern const char *const bk_fleet_mode_names[];

typedef struct {
    char address[272]; // "host:port"
    int64_t id;        // 0 until it has answered or checked in
    char problem[200]; // why the last call failed for this brick; empty if it did not
    int retries;       // that the last call took

    // From its last answer.
    bool answered;
    bool ours; // it takes only signed changes; else it has the authors' firmware
    char firmware[40];
    bk_fleet_mode mode;
    int guess; // -1 for none
    int target;
    int64_t updates;
    int64_t heard[6]; // by face, after bk_fleet_survey
    // Ours alone.
    uint32_t model, repair_model, blueprint; // the tags of what it holds; 0 for none
    int64_t run;                             // the last that it was told to make
    bool running;
    bool unposted; // the collector has yet to take that run
    double late;   // the seconds by which bk_fleet_start_run reached it after the start
} bk_fleet_brick;

typedef struct {
    const char *key; // the file with the fleet's key, or NULL; only changes to our bricks need it
    int parallel;    // bricks at a time
    double timeout;  // seconds without progress after which a request is given up
    int retries;     // for each brick, after a failure that may pass
    void (*progress)(void *context, int done, int failed, int total);
    void *context;
} bk_fleet_options;

bk_fleet_options bk_fleet_defaults(void);
bk_status bk_fleet_create(const bk_fleet_options *options, bk_fleet **fleet, bk_error *error);
void bk_fleet_free(bk_fleet *fleet);

// `address` is HOST or HOST:PORT. Unless `id` is 0, no other brick is accepted there. An address
// that is given twice counts once.
bk_status bk_fleet_add(bk_fleet *fleet, const char *address, int64_t id, bk_error *error);
// A text file with one address a line.
bk_status bk_fleet_add_list(bk_fleet *fleet, const char *path, bk_error *error);
// The bricks that checked in with the collector that keeps this database.
bk_status bk_fleet_add_checked_in(bk_fleet *fleet, const char *database, bk_error *error);

int bk_fleet_count(const bk_fleet *fleet);
const bk_fleet_brick *bk_fleet_bricks(const bk_fleet *fleet);
// The bricks that have a `problem`.
int bk_fleet_failures(const bk_fleet *fleet);

bk_status bk_fleet_status(bk_fleet *fleet, bk_error *error);
// Writes the addresses and ids as a list. Those with a `problem` become comments.
bk_status bk_fleet_save_list(const bk_fleet *fleet, const char *path, bk_error *error);

// Puts some bricks in the failed mode and all others in `mode`.
typedef struct {
    bk_fleet_mode mode; // not BK_FLEET_SURVEY
    int target;         // of the repair model, for BK_FLEET_DAMAGE
    double faults;      // floor(faults * n) of the n bricks that answer fail, as `seed` picks them
    uint64_t seed;
    const char *failing; // or those in this file, which has one decimal id a line
} bk_fleet_modes;

bk_status bk_fleet_set_modes(bk_fleet *fleet, const bk_fleet_modes *modes, bk_error *error);
// Writes the ids of the bricks in the failed mode, as `failing` takes them.
bk_status bk_fleet_save_failing(const bk_fleet *fleet, const char *path, bk_error *error);

// Starts a survey, reads it `rounds` times, `interval` seconds apart, ends it, and writes the
// authors' CSV if any brick answered. The authors' bricks start by their button, or by a neighbour
// of ours.
bk_status bk_fleet_survey(bk_fleet *fleet, int rounds, double interval, const char *path,
                          bool *written, bk_error *error);

typedef struct {
    double seconds;
    double delay; // all bricks start together, this many seconds from now
    bool discard; // even over a run that the collector has yet to take
} bk_fleet_run;

// `id` receives what the bricks' posts will carry as `run`.
bk_status bk_fleet_start_run(bk_fleet *fleet, const bk_fleet_run *run, int64_t *id,
                             bk_error *error);
// Waits until each brick that started is back and has posted, or `patience` seconds have passed
// since the run should have ended.
bk_status bk_fleet_await_run(bk_fleet *fleet, double patience, bk_error *error);

// An integer classifier puts bricks on the fast link, and a float one on the paper's.
bk_status bk_fleet_push_model(bk_fleet *fleet, const bk_model *model, bk_error *error);
bk_status bk_fleet_push_blueprint(bk_fleet *fleet, const bk_shape *shape, bk_error *error);
// With `check`, only a whole ESP32-S2 application is sent.
bk_status bk_fleet_push_firmware(bk_fleet *fleet, const char *path, bool check, bk_error *error);

// Writes a new random key, for its owner's eyes only. A file that is there already is left alone.
bk_status bk_fleet_make_key(const char *path, bool *made, bk_error *error);

typedef struct {
    const char *key;           // the file with the fleet's key
    const char *network;       // Wi-Fi's name
    const char *password_file; // NULL for an open network
    const char *collector;     // HOST[:PORT], or NULL
    const bk_model *model;     // the classifier that a brick starts with
} bk_fleet_provision_options;

// Where in a brick's flash the image goes.
enum { BK_PROVISION_OFFSET = 0x230000 };

// Writes the flash image that every brick of a fleet gets, for its owner's eyes only.
bk_status bk_fleet_provision(const bk_fleet_provision_options *options, const char *path,
                             bk_error *error);

#endif
