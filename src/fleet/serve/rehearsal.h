// The inside of a bk_rehearsal.
#ifndef BK_FLEET_SERVE_REHEARSAL_H
#define BK_FLEET_SERVE_REHEARSAL_H

#include "fleet/address.h"
#include "fleet/crypto.h"
#include "fleet/serve/board.h"
#include "os/http_server.h"
#include <bricks/rehearsal.h>

enum { BK_REHEARSAL_CONNECTIONS = 512 };

typedef enum { BK_SOUND, BK_HANGS, BK_DIES } bk_trouble;

typedef struct {
    bk_board board; // its service has no brick while there is no power
    bk_time now;    // on its own clock
    int port;
    bk_trouble trouble;
    bool checked_in;

    // Its call to the collector.
    CURL *call;
    char *body;
    bool posting;      // else it checks in
    bk_time run_start; // of the run that it posts
    double call_again;
} bk_actor;

struct bk_rehearsal {
    bk_rehearsal_options options;
    char host[BK_HOST_PORT_ROOM]; // empty for loopback
    bk_twin *twin;
    double seconds;              // of the twin
    double paced_at, hurry_from; // on bk_clock_seconds
    bk_actor *actors;
    bk_rehearsal_tally tally;
    mbedtls_md_context_t digest;
    bk_crypto crypto;

    bk_http_server *server;
    uint16_t actor_at[UINT16_MAX + 1]; // by port
    struct bk_held {
        bk_http_request *request;
        double until;
        bool hung;
    } held[BK_REHEARSAL_CONNECTIONS];
    int held_count;

    CURLM *calls;
    struct curl_slist *headers;
    int call_count;
};

// Lets each brick with its radio on check in with its collector, and post what it owes.
void bk_rehearsal_call_collector(bk_rehearsal *rehearsal);
void bk_rehearsal_hang_up(bk_rehearsal *rehearsal, bk_actor *actor);

static inline bool bk_actor_is_on_air(const bk_actor *actor) {
    const bk_brick *core = actor->board.service.brick;
    return core && core->activity != BK_RUNNING;
}

#endif
