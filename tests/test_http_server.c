// The server's caps. The test is its own client, and turns the server while it waits.
#include "support/support.h"

#include "os/http_server.h"
#include <arpa/inet.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

static struct {
    bk_http_server *server;
    int port;
    int handled;
    bk_http_request *held;
} site;

static void handle(void *context, bk_http_request *request) {
    (void)context;
    site.handled++;
    if (strcmp(request->path, "/hold") == 0) {
        site.held = request;
    } else {
        bk_http_reply(request, 200, "text/plain", request->body, request->size);
    }
}

static void open_site(int connections, double seconds, double silence) {
    memset(&site, 0, sizeof site);
    bk_http_options options = bk_http_defaults(handle, NULL);
    options.most_body = 8;
    options.most_connections = connections;
    options.most_seconds = seconds;
    options.most_silence = silence;
    assert_ok(bk_http_create(&options, &site.server, &test_error));
    assert_ok(bk_http_listen(site.server, NULL, &site.port, &test_error));
}

static int close_site(void **state) {
    (void)state;
    bk_http_free(site.server);
    return 0;
}

static int dial(const char *text) {
    int client = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in address = {AF_INET, htons((uint16_t)site.port), {htonl(INADDR_LOOPBACK)}};
    assert_int_equal(connect(client, (struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(send(client, text, strlen(text), MSG_NOSIGNAL), strlen(text));
    return client;
}

// All that comes before the server hangs up. Meanwhile, `drip` is sent again and again.
static const char *hear(int client, const char *drip) {
    static char text[1024];
    size_t size = 0;
    for (ssize_t got = -1; got != 0; size += got > 0 ? (size_t)got : 0) {
        send(client, drip, strlen(drip), MSG_NOSIGNAL);
        if (site.server) {
            bk_http_poll(site.server, 0.01);
        }
        got = recv(client, text + size, sizeof text - 1 - size, MSG_DONTWAIT);
        got = got < 0 && errno != EAGAIN ? 0 : got;
    }
    close(client);
    text[size] = 0;
    return text;
}

static void expect(const char *request, const char *answer) {
    assert_contains(hear(dial(request), ""), answer);
}

static void test_bodies_are_capped(void **state) {
    (void)state;
    open_site(4, 3600, 3600);
    expect("POST / HTTP/1.1\r\nContent-Length: 9\r\n\r\n", " 413 ");
    expect("POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n"
           "5\r\n12345\r\n4\r\n6789\r\n0\r\n\r\n",
           " 413 ");
    assert_int_equal(site.handled, 0);
    expect("POST / HTTP/1.1\r\nContent-Length: 8\r\n\r\n12345678", "\r\n\r\n12345678");
    expect(
        "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n7\r\nbcdefgh\r\n0\r\n\r\n",
        "\r\n\r\nabcdefgh");
}

static void test_a_client_that_trickles_is_cut_off(void **state) {
    (void)state;
    open_site(4, 0.1, 3600);
    assert_string_equal(hear(dial("POST / HTTP/1.1\r\nSlow: "), "a"), "");
    assert_string_equal(hear(dial(""), ""), "");
    assert_int_equal(site.handled, 0);
}

static void test_connections_wait_their_turn(void **state) {
    (void)state;
    open_site(1, 3600, 3600);
    int first = dial("GET /hold HTTP/1.1\r\n\r\n");
    int second = dial("GET /hold HTTP/1.1\r\n\r\n");
    for (int turns = 0; !site.held || turns < 10; turns++) {
        bk_http_poll(site.server, 0.001);
    }
    assert_int_equal(site.handled, 1);
    bk_http_reply_text(site.held, 201, "at last");
    assert_contains(hear(first, ""), "at last");
    while (site.handled < 2) {
        bk_http_poll(site.server, 0.01);
    }
    bk_http_free(site.server);
    site.server = NULL;
    assert_contains(hear(second, ""), " 503 ");
}

static void test_silent_clients_give_way_to_those_that_wait(void **state) {
    (void)state;
    open_site(2, 3600, 0);
    int held = dial("GET /hold HTTP/1.1\r\n\r\n");
    while (!site.held) {
        bk_http_poll(site.server, 0.01);
    }
    int silent = dial("POST / HTTP/1.1\r\nContent-Length: 8\r\n\r\n1234");
    expect("GET / HTTP/1.1\r\n\r\n", " 200 ");
    assert_string_equal(hear(silent, ""), "");
    bk_http_reply_text(site.held, 201, "at last");
    assert_contains(hear(held, ""), "at last");
}

static void test_other_sites_are_refused(void **state) {
    (void)state;
    open_site(4, 3600, 3600);
    expect("GET / HTTP/1.1\r\nHost: 127.0.0.1.site.test\r\n\r\n", " 403 ");
    expect("POST / HTTP/1.1\r\nHost: localhost\r\nOrigin: http://site.test\r\n\r\n", " 403 ");
    assert_int_equal(site.handled, 0);
    expect("GET / HTTP/1.1\r\nHost: LocalHost:80\r\nOrigin: http://localhost\r\n\r\n", " 200 ");
    int taken = site.port;
    assert_fails(bk_http_listen(site.server, NULL, &taken, &test_error), "already in use");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(test_bodies_are_capped, close_site),
        cmocka_unit_test_teardown(test_a_client_that_trickles_is_cut_off, close_site),
        cmocka_unit_test_teardown(test_connections_wait_their_turn, close_site),
        cmocka_unit_test_teardown(test_silent_clients_give_way_to_those_that_wait, close_site),
        cmocka_unit_test_teardown(test_other_sites_are_refused, close_site),
    };
    return cmocka_run_group_tests_name("http_server", tests, NULL, NULL);
}
