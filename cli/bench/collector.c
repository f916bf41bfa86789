// Bricks that post their runs at once, to a collector on the loopback address.
#include "bench.h"

#include "base/random.h"
#include "os/clock.h"
#include "os/fail.h"
#include "os/file.h"
#include "os/team.h"
#include <bricks/collect.h>
#include <curl/curl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { CYCLES = 90, CHANNELS = 28, CLIENTS = 16, PATIENCE_SECONDS = 30 };

// A post of the paper's size, from after its id.
bk_status bench_make_post(const bench_case *job, bk_error *error) {
    json_t *times = json_array(), *guesses = json_array(), *states = json_array();
    bk_random random = bk_random_stream(0, 0);
    for (int cycle = 0; cycle < CYCLES; cycle++) {
        json_t *state = json_array();
        for (int channel = 0; channel < CHANNELS; channel++) {
            json_array_append_new(state,
                                  json_real(bk_random_int(&random, -9999999, 9999999) / 1e6));
        }
        json_array_append_new(times, json_integer(3000 * cycle));
        json_array_append_new(guesses, json_integer(0));
        json_array_append_new(states, state);
    }
    json_t *post = json_pack("{sb so so so}", "fail_state", false, "update_times", times,
                             "state_guesses", guesses, "cell_updates", states);
    int failed =
        json_dump_file(post, job->input, JSON_COMPACT | JSON_EMBED | JSON_REAL_PRECISION(7));
    json_decref(post);
    return failed ? BK_FAIL(error, BK_ERROR_IO, "%s: cannot write it", job->input) : BK_OK;
}

typedef struct {
    char url[64];
    bk_bytes fields;
    atomic_bool failed;
} crowd;

static size_t discard(char *reply, size_t size, size_t count, void *context) {
    (void)reply, (void)context;
    return size * count;
}

static void post_one(void *context, int brick, int worker) {
    (void)worker;
    crowd *bricks = context;
    char *body;
    if (bricks->failed ||
        asprintf(&body, "{\"macId\":%d,%s}", brick + 1, bricks->fields.data) < 0) {
        bricks->failed = true;
        return;
    }
    CURL *client = curl_easy_init();
    curl_easy_setopt(client, CURLOPT_URL, bricks->url);
    curl_easy_setopt(client, CURLOPT_PROXY, "");
    curl_easy_setopt(client, CURLOPT_POSTFIELDS, body);
    curl_easy_setopt(client, CURLOPT_WRITEFUNCTION, discard);
    curl_easy_setopt(client, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(client, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(client, CURLOPT_TIMEOUT, (long)PATIENCE_SECONDS);
    if (curl_easy_perform(client) != CURLE_OK) {
        bricks->failed = true;
    }
    curl_easy_cleanup(client);
    free(body);
}

static bk_status post_all(const bench_case *job, long port, bk_error *error) {
    crowd bricks = {0};
    snprintf(bricks.url, sizeof bricks.url, "http://127.0.0.1:%ld/status_result", port);
    BK_TRY(bk_file_read(job->input, BK_MAX_POST_BYTES, &bricks.fields, error));
    curl_global_init(CURL_GLOBAL_DEFAULT);
    bk_team *clients;
    bk_status status = bk_team_create(CLIENTS, &clients, error);
    if (status == BK_OK) {
        bk_team_run(clients, job->size, post_one, &bricks);
        bk_team_free(clients);
    }
    free(bricks.fields.data);
    return bricks.failed ? BK_FAIL(error, BK_ERROR_IO, "the collector did not take a post")
                         : status;
}

bk_status bench_feed_collector(const bench_case *job, bk_error *error) {
    double deadline = bk_clock_seconds() + PATIENCE_SECONDS;
    while (access("out.port", F_OK) != 0 && bk_clock_seconds() < deadline) {
        usleep(200);
    }
    bk_bytes text;
    BK_TRY(bk_file_read("out.port", 16, &text, error));
    long port = strtol((char *)text.data, NULL, 10);
    free(text.data);
    return post_all(job, port, error);
}

typedef struct {
    bk_collector *collector;
    atomic_bool done;
} server;

// A failure reaches the clients, which report it.
static void *serve(void *context) {
    server *work = context;
    while (!work->done) {
        bk_collector_step(work->collector, 0.001, NULL);
    }
    return NULL;
}

bk_status bench_collect(const bench_case *job, bk_error *error) {
    bk_collector_options options = bk_collector_defaults();
    options.port = 0;
    server work = {0};
    BK_TRY(bk_collector_create("out.db", &options, &work.collector, error));
    int port = bk_collector_count(work.collector).port;
    pthread_t thread;
    bk_status status = BK_FAIL(error, BK_ERROR_LIMIT, "cannot start a thread");
    if (pthread_create(&thread, NULL, serve, &work) == 0) {
        status = post_all(job, port, error);
        work.done = true;
        pthread_join(thread, NULL);
    }
    bk_collector_free(work.collector);
    return status;
}
