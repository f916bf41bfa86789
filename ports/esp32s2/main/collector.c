// Checks in on each new connection, and posts each finished run until the collector has it.
#include "port.h"

#include <esp_http_client.h>
#include <esp_random.h>
#include <stdio.h>
#include <string.h>

enum { STACK_BYTES = 6144, PIECE_BYTES = 1400, CREATED = 201 };
enum { LOOK_MS = 250, TIMEOUT_MS = 5000, LONGEST_PAUSE_MS = 30000 };

// A body on its way out, or with no client, being counted.
typedef struct {
    const bk_brick *brick;
    esp_http_client_handle_t client;
    bool failed;
    size_t total, size;
    char piece[PIECE_BYTES];
} body;

// A run that was ordered over this log waits for the post to let go, so the post gives up.
static void flush(body *out) {
    out->failed |= __atomic_load_n(&out->brick->activity, __ATOMIC_RELAXED) == BK_WAITING;
    if (!out->failed && out->client) {
        out->failed = esp_http_client_write(out->client, out->piece, out->size) != (int)out->size;
    } else if (!out->failed) {
        vTaskDelay(1); // counting takes seconds, and the idle task feeds the watchdog
    }
    out->total += out->size;
    out->size = 0;
}

static void put(void *context, const char *text, size_t size) {
    body *out = context;
    if (out->size + size > sizeof out->piece) {
        flush(out);
    }
    memcpy(out->piece + out->size, text, size);
    out->size += size;
}

// The check-in, or for NULL the run.
static void write_body(body *out, const char *check_in) {
    if (check_in) {
        put(out, check_in, strlen(check_in));
    } else {
        bk_brick_write_post(out->brick, put, out);
    }
    flush(out);
}

static bool post(const bk_brick *brick, const char *collector, const char *check_in) {
    char url[sizeof(bk_provision)];
    snprintf(url, sizeof url, "%s/%s", collector, check_in ? "check_in" : "status_result");
    body out = {brick};
    write_body(&out, check_in);
    esp_http_client_config_t config = {
        .url = url, .method = HTTP_METHOD_POST, .timeout_ms = TIMEOUT_MS};
    if (out.failed || !(out.client = esp_http_client_init(&config))) {
        return false;
    }
    esp_http_client_set_header(out.client, "Content-Type", "application/json");
    bool opened = esp_http_client_open(out.client, out.total) == ESP_OK;
    if (opened) {
        write_body(&out, check_in);
    }
    bool stored = opened && !out.failed && esp_http_client_fetch_headers(out.client) >= 0 &&
                  esp_http_client_get_status_code(out.client) == CREATED;
    esp_http_client_cleanup(out.client);
    return stored;
}

// False if a post failed. The core goes on meanwhile: only a new run would touch what is read here.
static bool post_run(shared_brick *shared, const char *collector) {
    bk_brick *brick = &shared->brick;
    port_lock(shared->core);
    if (!bk_brick_owes_post(brick) || brick->activity == BK_WAITING) {
        port_unlock(shared->core);
        return true;
    }
    bk_time started = brick->run.start;
    port_lock(shared->log);
    port_unlock(shared->core);
    bool stored = post(brick, collector, NULL);
    port_unlock(shared->log);

    port_lock(shared->core);
    if (stored && brick->run.start == started) {
        bk_brick_posted(brick);
    }
    port_unlock(shared->core);
    return stored;
}

static bool check_in(shared_brick *shared, const char *collector) {
    char text[BK_CHECK_IN_ROOM];
    port_lock(shared->core);
    bk_service_check_in(&shared->service, SERVER_PORT, text);
    port_unlock(shared->core);
    return post(&shared->brick, collector, text);
}

// Pauses grow with each failure and are random, so that a fleet does not retry in step.
static void tend(void *context) {
    shared_brick *shared = context;
    const char *collector = bk_store_provision(shared->brick.store)->collector;
    uint32_t checked_in = 0, pause_ms = LOOK_MS;
    for (;; vTaskDelay(pdMS_TO_TICKS(pause_ms / 2 + esp_random() % pause_ms))) {
        uint32_t connection = wifi_connection();
        if (connection && connection != checked_in && check_in(shared, collector)) {
            checked_in = connection;
        }
        // The authors' collector knows no check-in, but still takes runs.
        bool content = !connection || (post_run(shared, collector) && checked_in == connection);
        pause_ms = content ? LOOK_MS : pause_ms < LONGEST_PAUSE_MS / 2 ? 2 * pause_ms : pause_ms;
    }
}

void collector_start(shared_brick *shared) {
    if (bk_store_provision(shared->brick.store)->collector[0]) {
        port_start_task(tend, "collector", STACK_BYTES, shared, PRIORITY_COLLECTOR);
    }
}
