// The server that bricks post to. Requests that are complete at the same time share a transaction,
// so the slower the disk, the more each of its flushes carries.
#include "fleet/collect/runs.h"

#include "os/clock.h"
#include "os/fail.h"
#include "os/http_server.h"
#include <stdlib.h>
#include <string.h>

enum { MOST_CONNECTIONS = 256, MOST_SECONDS = 60, AUTHORS_PORT = 8000 };

typedef struct {
    bk_http_request *request;
    bool check_in;
    const char *refusal; // or NULL
} arrival;

struct bk_collector {
    bk_runs *runs;
    bk_http_server *server;
    double gap;
    double able_since; // a run is not quiet while its posts cannot be taken
    bk_collector_tally tally;
    arrival waiting[MOST_CONNECTIONS];
    int count;
};

bk_collector_options bk_collector_defaults(void) {
    return (bk_collector_options){.port = AUTHORS_PORT, .gap = 120};
}

static void receive(void *context, bk_http_request *request) {
    bk_collector *collector = context;
    bool check_in = strcmp(request->path, "/check_in") == 0;
    if (!check_in && strcmp(request->path, "/status_result") != 0) {
        collector->tally.refused++;
        bk_http_reply_text(request, 404, "bricks post to /status_result and /check_in\n");
    } else if (strcmp(request->method, "POST") != 0) {
        collector->tally.refused++;
        bk_http_reply_text(request, 405, "only POST is taken here\n");
    } else if (collector->count == MOST_CONNECTIONS) {
        collector->tally.deferred++;
        bk_http_reply_text(request, 503, "busy; post again\n");
    } else {
        collector->waiting[collector->count++] = (arrival){request, check_in};
    }
}

static void end_quiet_runs(const bk_collector *collector) {
    if (bk_clock_seconds() - collector->able_since >= collector->gap) {
        bk_runs_end_quiet(collector->runs, bk_runs_now(collector->runs) - collector->gap);
    }
}

// Returns why it was refused, or NULL.
static const char *store(bk_runs *runs, const arrival *next, bk_collector_tally *tally) {
    const bk_http_request *request = next->request;
    bk_posted post;
    if (bk_posted_read(runs, (const char *)request->body, request->size, &post, NULL) != BK_OK) {
        return "the body is not a JSON object with a whole number as its macId\n";
    }
    if (next->check_in ? post.port < 1 || post.port > UINT16_MAX : !post.cycles) {
        return next->check_in ? "the port is not from 1 to 65535\n"
                              : "the post has no state_guesses or cell_updates\n";
    }
    // The authors' bricks never check in, but their posts show where they are.
    if (next->check_in || !*post.tag) {
        bk_runs_query(runs,
                      "INSERT INTO check_ins VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE"
                      " SET address = ?2, port = iif(?5, ?3, port), seen = ?4",
                      "lsidi", post.brick, request->peer, next->check_in ? post.port : 80,
                      bk_runs_now(runs), next->check_in);
    }
    if (next->check_in) {
        tally->check_ins++;
    } else {
        ++*(bk_runs_add(runs, &post, "", &tally->run) ? &tally->stored : &tally->repeats);
    }
    return NULL;
}

bk_status bk_collector_step(bk_collector *collector, double seconds, bk_error *error) {
    bk_http_poll(collector->server, seconds);
    if (!collector->count) {
        return BK_OK;
    }
    bk_collector_tally tally = collector->tally;
    bk_runs_begin(collector->runs, true);
    end_quiet_runs(collector);
    for (arrival *next = collector->waiting; next < collector->waiting + collector->count; next++) {
        next->refusal = store(collector->runs, next, &tally);
        tally.refused += next->refusal != NULL;
    }
    bk_status status = bk_runs_end(collector->runs, BK_OK, error);
    if (status == BK_OK) {
        tally.commits++;
        collector->tally = tally;
    } else {
        collector->tally.deferred += collector->count;
        collector->able_since = bk_clock_seconds();
    }
    for (arrival *next = collector->waiting; next < collector->waiting + collector->count; next++) {
        if (status != BK_OK) {
            bk_http_reply_text(next->request, 503, "not stored; post again\n");
        } else {
            bk_http_reply_text(next->request, next->refusal ? 400 : 201,
                               next->refusal ? next->refusal : "stored\n");
        }
    }
    collector->count = 0;
    return status;
}

bk_collector_tally bk_collector_count(const bk_collector *collector) {
    return collector->tally;
}

bk_status bk_collector_create(const char *path, const bk_collector_options *options,
                              bk_collector **collector, bk_error *error) {
    bk_collector_options chosen = options ? *options : bk_collector_defaults();
    if (!(chosen.gap >= 0)) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "the gap between runs cannot be %g", chosen.gap);
    }
    bk_collector *made = calloc(1, sizeof *made);
    if (!made) {
        return BK_FAIL_MEMORY(error);
    }
    made->gap = chosen.gap;
    made->able_since = bk_clock_seconds();
    made->tally.port = chosen.port;
    bk_http_options caps = bk_http_defaults(receive, made);
    caps.most_body = BK_MAX_POST_BYTES;
    caps.most_connections = MOST_CONNECTIONS;
    caps.most_seconds = MOST_SECONDS;
    bk_status status = bk_http_create(&caps, &made->server, error);
    status = status ? status : bk_http_listen(made->server, chosen.host, &made->tally.port, error);
    status = status ? status : bk_runs_open(path, true, &made->runs, error);
    if (status != BK_OK) {
        bk_collector_free(made);
        return status;
    }
    *collector = made;
    return BK_OK;
}

void bk_collector_free(bk_collector *collector) {
    if (!collector) {
        return;
    }
    if (collector->runs) {
        bk_runs_begin(collector->runs, true);
        end_quiet_runs(collector);
        bk_runs_end(collector->runs, BK_OK, NULL);
    }
    bk_http_free(collector->server);
    bk_runs_close(collector->runs);
    free(collector);
}
