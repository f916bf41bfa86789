// The sockets are accepted here and handed to one daemon, so that hundreds of ports share one set
// of caps, and a client that trickles bytes cannot stretch its time as it could an idle time-out.
#include "os/http_server.h"

#include "base/numbers.h"
#include "os/clock.h"
#include "os/fail.h"
#include <arpa/inet.h>
#include <errno.h>
#include <math.h>
#include <microhttpd.h>
#include <netdb.h>
#include <poll.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/queue.h>
#include <unistd.h>

typedef struct {
    int socket, port;
    bool loopback;
} listener;

typedef struct visit {
    bk_http_request request; // first, so that a request leads back to its visit
    TAILQ_ENTRY(visit) link;
    bk_http_server *server;
    struct MHD_Connection *connection;
    int socket;
    double deadline, heard_at;
    char peer[NI_MAXHOST];
    uint8_t *body;
    size_t room;
    struct MHD_Response *response;
    int code;
    bool loopback, too_long, handled, answered, suspended;
} visit;

struct bk_http_server {
    bk_http_options options;
    struct MHD_Daemon *daemon;
    int daemon_events;
    int listener_events;
    listener *listeners;
    int listener_count;
    TAILQ_HEAD(, visit) visits; // oldest first
    int visit_count;
    visit *arriving;      // while the daemon takes its socket over
    double accept_again;  // after the process ran out of descriptors
    bool answers_waiting; // for the daemon's next turn
};

bk_http_options bk_http_defaults(bk_http_handler *handle, void *context) {
    return (bk_http_options){
        handle,           context, .most_body = 1 << 16, .most_connections = 64, .most_seconds = 30,
        .most_silence = 5};
}

const char *bk_http_header(const bk_http_request *request, const char *name) {
    return MHD_lookup_connection_value(((const visit *)request)->connection, MHD_HEADER_KIND, name);
}

void bk_http_drop(bk_http_request *request) {
    visit *v = (visit *)request;
    v->answered = true;
    if (v->suspended) {
        v->suspended = false;
        v->server->answers_waiting = true;
        MHD_resume_connection(v->connection);
    }
}

void bk_http_reply(bk_http_request *request, int code, const char *type, const void *body,
                   size_t size) {
    visit *v = (visit *)request;
    v->code = code;
    v->response = MHD_create_response_from_buffer(size, (void *)body, MHD_RESPMEM_MUST_COPY);
    if (v->response) {
        MHD_add_response_header(v->response, "Content-Type", type);
        MHD_add_response_header(v->response, "X-Content-Type-Options", "nosniff");
        MHD_add_response_header(v->response, "Connection", "close");
        for (const char *const *pair = v->server->options.headers; pair && *pair; pair += 2) {
            MHD_add_response_header(v->response, pair[0], pair[1]);
        }
    }
    bk_http_drop(request);
}

void bk_http_reply_text(bk_http_request *request, int code, const char *text) {
    bk_http_reply(request, code, "text/plain; charset=utf-8", text, strlen(text));
}

static bool is_from_foreign_page(const visit *v) {
    const char *method = v->request.method;
    if (bk_http_header(&v->request, "Origin") && strcmp(method, "GET") != 0 &&
        strcmp(method, "HEAD") != 0) {
        return true;
    }
    const char *host = bk_http_header(&v->request, "Host");
    if (!v->loopback || !host || *host == '[') {
        return false;
    }
    size_t length = strcspn(host, ":");
    return strspn(host, "0123456789.") != length &&
           !(length == strlen("localhost") && strncasecmp(host, "localhost", length) == 0);
}

static void refuse_length(visit *v) {
    char text[64];
    snprintf(text, sizeof text, "the body is over %zu bytes", v->server->options.most_body);
    bk_http_reply_text(&v->request, MHD_HTTP_CONTENT_TOO_LARGE, text);
}

static void check_headers(visit *v) {
    const char *length = bk_http_header(&v->request, "Content-Length");
    if (is_from_foreign_page(v)) {
        bk_http_reply_text(&v->request, MHD_HTTP_FORBIDDEN, "other sites may not send this");
    } else if (length && strtoull(length, NULL, 10) > v->server->options.most_body) {
        refuse_length(v);
    }
}

static bool keep_bytes(visit *v, const char *data, size_t size) {
    size_t most = v->server->options.most_body;
    size_t needed = v->request.size + size;
    // The daemon takes no answer in the middle of a body, so the rest is read and thrown away.
    v->too_long = v->too_long || needed > most;
    if (v->too_long) {
        return true;
    }
    if (needed > v->room) {
        v->room = needed > most / 2 ? most : 2 * needed;
        uint8_t *grown = realloc(v->body, v->room + 1);
        if (!grown) {
            return false;
        }
        v->request.body = v->body = grown;
    }
    memcpy(v->body + v->request.size, data, size);
    v->body[needed] = 0;
    v->request.size = needed;
    return true;
}

static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *data, size_t *size, void **begun) {
    (void)version;
    bk_http_server *server = context;
    visit *v =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    v->heard_at = bk_clock_seconds();
    if (!*begun) {
        *begun = v;
        v->request.method = method;
        v->request.path = path;
        check_headers(v);
    } else if (*size) {
        size_t given = *size;
        *size = 0;
        return keep_bytes(v, data, given) ? MHD_YES : MHD_NO;
    } else if (v->too_long) {
        refuse_length(v);
    } else if (!v->handled) {
        v->handled = true;
        server->options.handle(server->options.context, &v->request);
        if (!v->answered) {
            v->suspended = true;
            MHD_suspend_connection(connection);
        }
    }
    if (!v->answered) {
        return MHD_YES;
    }
    return v->response ? MHD_queue_response(connection, (unsigned)v->code, v->response) : MHD_NO;
}

static void on_connection(void *context, struct MHD_Connection *connection, void **own,
                          enum MHD_ConnectionNotificationCode event) {
    bk_http_server *server = context;
    if (event == MHD_CONNECTION_NOTIFY_STARTED) {
        *own = server->arriving;
        server->arriving->connection = connection;
        TAILQ_INSERT_TAIL(&server->visits, server->arriving, link);
        server->visit_count++;
        server->arriving = NULL;
        return;
    }
    visit *v = *own;
    TAILQ_REMOVE(&server->visits, v, link);
    server->visit_count--;
    if (v->response) {
        MHD_destroy_response(v->response);
    }
    free(v->body);
    free(v);
}

bk_status bk_http_create(const bk_http_options *options, bk_http_server **server, bk_error *error) {
    bk_http_server *made = *server = calloc(1, sizeof *made);
    if (!made) {
        return BK_FAIL_MEMORY(error);
    }
    made->options = *options;
    TAILQ_INIT(&made->visits);
    made->listener_events = epoll_create1(EPOLL_CLOEXEC);
    made->daemon = MHD_start_daemon(
        MHD_USE_EPOLL | MHD_USE_NO_LISTEN_SOCKET | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL,
        on_request, made, MHD_OPTION_NOTIFY_CONNECTION, on_connection, made,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)options->most_connections + 1, MHD_OPTION_END);
    if (!made->daemon || made->listener_events < 0) {
        bk_status status =
            BK_FAIL(error, BK_ERROR_IO, "cannot start a server: %s", strerror(errno));
        bk_http_free(made);
        *server = NULL;
        return status;
    }
    made->daemon_events = MHD_get_daemon_info(made->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
    return BK_OK;
}

void bk_http_free(bk_http_server *server) {
    if (!server) {
        return;
    }
    visit *v;
    TAILQ_FOREACH(v, &server->visits, link) {
        if (v->suspended) {
            bk_http_reply_text(&v->request, MHD_HTTP_SERVICE_UNAVAILABLE, "the server is stopping");
        }
    }
    if (server->daemon) {
        MHD_run(server->daemon);
        MHD_stop_daemon(server->daemon);
    }
    for (int i = 0; i < server->listener_count; i++) {
        close(server->listeners[i].socket);
    }
    close(server->listener_events);
    free(server->listeners);
    free(server);
}

static bool open_listener(bk_http_server *server, const struct addrinfo *address, listener *made) {
    made->socket = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    union {
        struct sockaddr any;
        struct sockaddr_in four;
        struct sockaddr_in6 six;
    } bound = {0};
    socklen_t size = sizeof bound;
    struct epoll_event event = {EPOLLIN, {.u32 = (uint32_t)server->listener_count}};
    if (made->socket < 0 ||
        setsockopt(made->socket, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(made->socket, address->ai_addr, address->ai_addrlen) != 0 ||
        listen(made->socket, SOMAXCONN) != 0 || getsockname(made->socket, &bound.any, &size) != 0 ||
        epoll_ctl(server->listener_events, EPOLL_CTL_ADD, made->socket, &event) != 0) {
        return false;
    }
    bool six = address->ai_family == AF_INET6;
    made->port = ntohs(six ? bound.six.sin6_port : bound.four.sin_port);
    made->loopback = six ? IN6_IS_ADDR_LOOPBACK(&bound.six.sin6_addr)
                         : ntohl(bound.four.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
    return true;
}

bk_status bk_http_listen(bk_http_server *server, const char *host, int *port, bk_error *error) {
    listener *all = realloc(server->listeners, (size_t)(server->listener_count + 1) * sizeof *all);
    if (!all) {
        return BK_FAIL_MEMORY(error);
    }
    server->listeners = all;
    listener *made = &all[server->listener_count];
    host = host ? host : "127.0.0.1";
    char service[16];
    snprintf(service, sizeof service, "%d", *port);
    struct addrinfo *address;
    int unknown =
        getaddrinfo(host, service, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &address);
    if (unknown) {
        return BK_FAIL(error, BK_ERROR_IO, "cannot listen on %s: %s", host, gai_strerror(unknown));
    }
    bk_status status = BK_OK;
    if (open_listener(server, address, made)) {
        *port = made->port;
        server->listener_count++;
    } else {
        status = BK_FAIL(error, BK_ERROR_IO, "cannot listen on %s, port %d: %s", host, *port,
                         strerror(errno));
        close(made->socket);
    }
    freeaddrinfo(address);
    return status;
}

static bool has_room(const bk_http_server *server) {
    return server->visit_count < server->options.most_connections &&
           bk_clock_seconds() >= server->accept_again;
}

static bool accept_one(bk_http_server *server, const listener *from) {
    struct sockaddr_storage storage;
    struct sockaddr *address = (struct sockaddr *)&storage;
    socklen_t size = sizeof storage;
    int socket = accept4(from->socket, address, &size, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (socket < 0) {
        server->accept_again = errno == EMFILE || errno == ENFILE ? bk_clock_seconds() + 0.05 : 0;
        return false;
    }
    visit *v = server->arriving = malloc(sizeof *v);
    if (!v) {
        close(socket);
        return false;
    }
    *v = (visit){{from->port, v->peer, .body = (const uint8_t *)""},
                 .server = server,
                 .socket = socket,
                 .deadline = bk_clock_seconds() + server->options.most_seconds,
                 .heard_at = bk_clock_seconds(),
                 .loopback = from->loopback};
    getnameinfo(address, size, v->peer, sizeof v->peer, NULL, 0, NI_NUMERICHOST);
    MHD_add_connection(server->daemon, socket, address, size);
    free(server->arriving); // if the daemon refused it, and closed the socket
    server->arriving = NULL;
    return true;
}

// Returns the seconds until the next deadline.
static double cut_off_late_visits(bk_http_server *server) {
    double now = bk_clock_seconds();
    visit *v;
    TAILQ_FOREACH(v, &server->visits, link) {
        if (v->deadline > now) {
            return v->deadline - now;
        }
        shutdown(v->socket, SHUT_RDWR);
    }
    return INFINITY;
}

// Bricks that lose power in mid-request must not keep the rest waiting.
static void cut_off_silent_visits(bk_http_server *server) {
    if (server->visit_count < server->options.most_connections ||
        poll(&(struct pollfd){server->listener_events, POLLIN}, 1, 0) < 1) {
        return;
    }
    double since = bk_clock_seconds() - server->options.most_silence;
    visit *v;
    TAILQ_FOREACH(v, &server->visits, link) {
        if (!v->handled && v->heard_at < since) {
            shutdown(v->socket, SHUT_RDWR);
        }
    }
}

void bk_http_poll(bk_http_server *server, double seconds) {
    seconds = fmin(seconds, cut_off_late_visits(server));
    MHD_UNSIGNED_LONG_LONG due;
    if (MHD_get_timeout(server->daemon, &due) == MHD_YES) {
        seconds = fmin(seconds, 1e-3 * (double)due);
    }
    double pause = server->accept_again - bk_clock_seconds();
    seconds = server->answers_waiting ? 0 : fmin(seconds, pause > 0 ? pause : 3600);
    struct pollfd watched[] = {{server->daemon_events, POLLIN}, {server->listener_events, POLLIN}};
    poll(watched, has_room(server) ? 2 : 1, (int)ceil(1e3 * fmax(seconds, 0)));

    struct epoll_event ready[256];
    int count = watched[1].revents ? epoll_wait(watched[1].fd, ready, BK_LENGTH(ready), 0) : 0;
    for (int i = 0; i < count; i++) {
        while (has_room(server) && accept_one(server, &server->listeners[ready[i].data.u32])) {
        }
    }
    server->answers_waiting = false;
    MHD_run(server->daemon);
    cut_off_silent_visits(server);
}
