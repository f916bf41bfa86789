// A small HTTP server on libmicrohttpd, with caps on bodies, connections and time. It has no thread
// of its own: handlers run inside bk_http_poll. A connection carries one request.
#ifndef BK_OS_HTTP_SERVER_H
#define BK_OS_HTTP_SERVER_H

#include <bricks/error.h>
#include <stddef.h>
#include <stdint.h>

typedef struct bk_http_server bk_http_server;

// It lasts until it is answered.
typedef struct {
    int port;            // on which it arrived
    const char *peer;    // the sender's numeric address
    const char *method;  // "GET"
    const char *path;    // decoded, without the query
    const uint8_t *body; // whole, and followed by a zero byte
    size_t size;
} bk_http_request;

// Must answer the request, at once or after any later bk_http_poll.
typedef void bk_http_handler(void *context, bk_http_request *request);

typedef struct {
    bk_http_handler *handle;
    void *context;
    size_t most_body;           // a longer one gets 413 and never reaches the handler
    int most_connections;       // more wait in the system's queue
    double most_seconds;        // from accepting a connection to the last byte of its answer
    double most_silence;        // in mid-request, while others wait for a connection
    const char *const *headers; // for every answer: name, value, ..., NULL
} bk_http_options;

bk_http_options bk_http_defaults(bk_http_handler *handle, void *context);

bk_status bk_http_create(const bk_http_options *options, bk_http_server **server, bk_error *error);
// Requests that still wait for their answer get 503.
void bk_http_free(bk_http_server *server);

// May be called for many ports. A NULL `host` is 127.0.0.1. A `*port` of 0 receives a free one.
// Against web pages that aim a browser here, a request with an Origin header must be a GET or a
// HEAD, and on loopback the Host header must be localhost or a number.
bk_status bk_http_listen(bk_http_server *server, const char *host, int *port, bk_error *error);

// Waits for at most `seconds`, or until a signal, and does the work that is ready.
void bk_http_poll(bk_http_server *server, double seconds);

// NULL if it is absent.
const char *bk_http_header(const bk_http_request *request, const char *name);

// The body is copied.
void bk_http_reply(bk_http_request *request, int code, const char *type, const void *body,
                   size_t size);
void bk_http_reply_text(bk_http_request *request, int code, const char *text);
// Closes the connection with no answer.
void bk_http_drop(bk_http_request *request);

#endif
