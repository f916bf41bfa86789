// Addresses as users type them, and the requests that go to them.
#ifndef BK_FLEET_ADDRESS_H
#define BK_FLEET_ADDRESS_H

#include <bricks/error.h>
#include <curl/curl.h>

enum { BK_HOST_PORT_ROOM = 272, BK_BRICK_PORT = 80, BK_COLLECTOR_PORT = 8000 };

// Takes HOST, HOST:PORT or either as an http URL with nothing after it, and gives "host:port".
bk_status bk_address_read(const char *text, int default_port, char address[BK_HOST_PORT_ROOM],
                          bk_error *error);

// A transfer that goes to `url` and nowhere else: no proxy, whatever the environment says, and no
// redirect. NULL without memory.
CURL *bk_transfer_open(const char *url, double most_seconds);

#endif
