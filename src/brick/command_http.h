// A brick's HTTP interface, above the port's server: routes, signatures and answers. docs/http.md
// lists them. For each request, one at a time, and never while another call on the brick is made:
//
//     bool wanted = bk_service_begin(service, &head, now);
//     while (wanted && more of the body arrives) {
//         wanted = bk_service_feed(service, piece, size);
//     }
//     bk_answer answer = bk_service_finish(service, now);   // also if the connection broke
//
// Then send the answer, close the connection, and poll the brick.
#ifndef BK_BRICK_COMMAND_HTTP_H
#define BK_BRICK_COMMAND_HTTP_H

#include "brick/command.h"
#include "brick/command_auth.h"
#include "brick/command_form.h"

enum {
    BK_SERVICE_LONGEST_JSON = 4608, // a list of 256 ids
    BK_SERVICE_MOST_NUMBERS = 256,
    BK_SERVICE_LONGEST_UPDATE = 1 << 22,
    BK_CHECK_IN_ROOM = 128,
};

typedef struct {
    bk_crypto crypto;
    // Reads the whole number, or the array of them, that a JSON object has under `key`. Returns how
    // many there are, or -1 for anything else or more than `room`. A zero byte follows the text.
    int (*numbers)(const char *json, size_t size, const char *key, int64_t *numbers, int room);

    // A new application. Each begin that returned true is followed by one end, which with `keep`
    // checks the image and makes it the one to boot.
    void *context;
    bool (*update_begin)(void *context, uint32_t size);
    bool (*update_write)(void *context, const void *data, size_t size);
    bool (*update_end)(void *context, bool keep);
} bk_service_port;

// The texts need last only for bk_service_begin. An absent header is NULL or empty.
typedef struct {
    const char *method;
    const char *path; // a query is ignored
    const char *authorization, *content_type;
    size_t length;
} bk_request_head;

typedef struct {
    bk_outcome_code code;
    const char *status; // "200 OK"
    const char *type;
    const char *text; // lasts until the next request
    bool reboot;      // once it is sent
} bk_answer;

// A port sets the first three fields, and the rest to zeros, at every boot.
typedef struct {
    bk_brick *brick;
    bk_service_port port;
    const char *firmware; // its version

    bk_guard guard;
    const struct bk_route *route;
    bk_outcome outcome; // so far
    bk_claim claim;
    uint32_t received;
    bk_store_writer writer;
    bk_form form;
    bool updating;
    char text[BK_SERVICE_LONGEST_JSON + 1]; // the body, and then the answer
    int64_t numbers[BK_SERVICE_MOST_NUMBERS];
} bk_service;

// Both return false once the request is refused. Nothing changes before bk_service_finish.
bool bk_service_begin(bk_service *service, const bk_request_head *head, bk_time now);
bool bk_service_feed(bk_service *service, const void *data, size_t size);
bk_answer bk_service_finish(bk_service *service, bk_time now);

// Whether the request that was let begin carries an image or firmware, and so may take long.
bool bk_service_is_upload(const bk_service *service);

// The JSON to POST to the collector's /check_in on joining the network. `port` is the server's.
void bk_service_check_in(const bk_service *service, int port, char text[BK_CHECK_IN_ROOM]);

#endif
