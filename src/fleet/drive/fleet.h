// The inside of a bk_fleet, and the rounds of requests that its calls are made of.
#ifndef BK_FLEET_DRIVE_FLEET_H
#define BK_FLEET_DRIVE_FLEET_H

#include "fleet/crypto.h"
#include <bricks/fleet.h>
#include <jansson.h>

struct bk_fleet {
    bk_fleet_options options;
    bool keyed;
    uint8_t key[BK_FLEET_KEY_SIZE];
    mbedtls_md_context_t digest;
    bk_crypto crypto;
    bk_fleet_brick *bricks;
    int count, room;
    json_t *addresses; // as a set
    int64_t run;
    double run_ends; // on bk_clock_seconds
};

// One request to one brick.
typedef struct {
    const char *path;
    bool post;
    bool question;  // needs no signature, and is answered with the brick's neighbours
    char json[160]; // the body, unless there is a payload
    const struct bk_payload *payload;
} bk_order;

// A large body, which all bricks share.
typedef struct bk_payload {
    const char *type;
    const uint8_t *data;
    size_t size;
    uint8_t digest[BK_DIGEST_SIZE];
} bk_payload;

void bk_payload_digest(bk_payload *payload, const bk_crypto *crypto);

typedef enum {
    BK_PLAN_DONE, // or failed, if the brick now has a `problem`
    BK_PLAN_SEND,
    BK_PLAN_LAST, // send, and do not ask again
    BK_PLAN_WAIT, // look at the brick again in a while
} bk_plan;

typedef struct {
    // Asked each time that a brick has told its state, with the number of orders that it has obeyed
    // in this round. NULL only reads the state.
    bk_plan (*plan)(void *context, bk_fleet_brick *brick, int obeyed, bk_order *order);
    void *context;
    bool keep_problems;   // bricks that have one sit this round out
    double patient_until; // on bk_clock_seconds; so long, a silent brick uses up no retries
} bk_round;

// Takes every brick through the round, each at its own pace.
bk_status bk_fleet_go_round(bk_fleet *fleet, const bk_round *round, bk_error *error);

__attribute__((format(printf, 2, 3))) void bk_fleet_blame(bk_fleet_brick *brick, const char *format,
                                                          ...);

// Each takes a brick's JSON into `brick`, or blames it.
void bk_answer_read_state(const char *text, size_t size, bk_fleet_brick *brick, uint8_t *challenge);
void bk_answer_read_neighbours(const char *text, size_t size, bk_fleet_brick *brick);

// Calls `take` with each line of a list that people keep, without blanks, quotes and comments. A
// first line that `is_title` is passed over. Errors gain the path and the line.
typedef struct {
    bool (*is_title)(const char *line);
    bk_status (*take)(void *context, const char *line, bk_error *error);
    void *context;
} bk_list_reader;

bk_status bk_list_read(const char *path, const bk_list_reader *reader, bk_error *error);

#endif
