// One thread drives every brick through libcurl. A brick tells its state, with a fresh challenge,
// before each order. So a retry simply begins again there, and no brick waits for another.
#include "base/numbers.h"
#include "brick/command.h"
#include "fleet/address.h"
#include "fleet/drive/fleet.h"
#include "os/clock.h"
#include "os/fail.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

enum {
    LONGEST_ANSWER = 8192,
    SLOWEST_BYTES_A_SECOND = 1000,
    // Small, so that the bytes that have left say how an upload gets on. An ESP32's window is less.
    SEND_BUFFER = 32768,
};

// A place for one brick at a time.
typedef struct {
    bk_fleet_brick *brick; // NULL while it is free
    CURL *transfer;        // NULL during a pause
    struct curl_slist *headers;
    bool ordering; // else it asks for the state
    bool last;
    int obeyed, pauses;
    bk_order order;
    double wake_at, moved_at;
    curl_off_t moved;
    size_t size;
    char answer[LONGEST_ANSWER + 1];
} lane;

typedef struct {
    bk_fleet *fleet;
    const bk_round *round;
    CURLM *multi;
    lane *lanes;
    int lane_count;
    int next, done, failed;
} driver;

static size_t keep_answer(char *data, size_t one, size_t size, void *context) {
    (void)one;
    lane *way = context;
    if (size > LONGEST_ANSWER - way->size) {
        return 0;
    }
    memcpy(way->answer + way->size, data, size);
    way->size += size;
    return size;
}

static int limit_buffer(void *context, curl_socket_t socket, curlsocktype purpose) {
    (void)context, (void)purpose;
    setsockopt(socket, SOL_SOCKET, SO_SNDBUF, &(int){SEND_BUFFER}, sizeof(int));
    return CURL_SOCKOPT_OK;
}

static void hang_up(driver *d, lane *way) {
    curl_multi_remove_handle(d->multi, way->transfer);
    curl_easy_cleanup(way->transfer);
    curl_slist_free_all(way->headers);
    way->transfer = NULL;
    way->headers = NULL;
}

static void count_done(driver *d, const bk_fleet_brick *brick) {
    d->done++;
    d->failed += *brick->problem != 0;
    const bk_fleet_options *options = &d->fleet->options;
    if (options->progress) {
        options->progress(options->context, d->done, d->failed, d->fleet->count);
    }
}

static void finish(driver *d, lane *way) {
    count_done(d, way->brick);
    way->brick = NULL;
}

static bool add_header(lane *way, const char *name, const char *value) {
    char line[256];
    snprintf(line, sizeof line, "%s: %s", name, value);
    struct curl_slist *longer = curl_slist_append(way->headers, line);
    way->headers = longer ? longer : way->headers;
    return longer != NULL;
}

// `body` is NULL for a GET.
static void call(driver *d, lane *way, const char *path, const bk_payload *body) {
    char url[BK_HOST_PORT_ROOM + 64];
    snprintf(url, sizeof url, "http://%s%s", way->brick->address, path);
    double allowance = body ? (double)body->size / SLOWEST_BYTES_A_SECOND : 0;
    CURL *transfer = way->transfer =
        bk_transfer_open(url, 2 * d->fleet->options.timeout + allowance);
    way->size = 0;
    way->moved = 0;
    way->moved_at = bk_clock_seconds();
    // Small servers do not answer "Expect: 100-continue".
    bool good =
        transfer &&
        (!body || (add_header(way, "Content-Type", body->type) && add_header(way, "Expect", "")));
    if (good && body) {
        curl_easy_setopt(transfer, CURLOPT_POSTFIELDS, body->data);
        curl_easy_setopt(transfer, CURLOPT_POSTFIELDSIZE, (long)body->size);
    }
    if (good) {
        curl_easy_setopt(transfer, CURLOPT_HTTPHEADER, way->headers);
        curl_easy_setopt(transfer, CURLOPT_WRITEFUNCTION, keep_answer);
        curl_easy_setopt(transfer, CURLOPT_WRITEDATA, way);
        curl_easy_setopt(transfer, CURLOPT_SOCKOPTFUNCTION, limit_buffer);
        curl_easy_setopt(transfer, CURLOPT_PRIVATE, way);
    }
    if (!good || curl_multi_add_handle(d->multi, transfer) != CURLM_OK) {
        hang_up(d, way);
        bk_fleet_blame(way->brick, "out of memory");
        finish(d, way);
    }
}

static void ask_state(driver *d, lane *way) {
    way->ordering = false;
    call(d, way, "/state_guess", NULL);
}

static bool sign(const bk_fleet *fleet, lane *way, const bk_payload *body, bk_claim *claim) {
    claim->brick = (uint64_t)way->brick->id;
    claim->method = way->order.post ? "POST" : "GET";
    claim->path = way->order.path;
    claim->length = (uint32_t)body->size;
    memcpy(claim->digest, body->digest, sizeof claim->digest);
    char authorization[BK_AUTHORIZATION_ROOM];
    return bk_claim_sign(claim, &fleet->crypto, fleet->key, authorization) &&
           add_header(way, "Authorization", authorization);
}

void bk_payload_digest(bk_payload *payload, const bk_crypto *crypto) {
    crypto->digest_begin(crypto->context);
    crypto->digest_add(crypto->context, payload->data, payload->size);
    crypto->digest_end(crypto->context, payload->digest);
}

static void send_order(driver *d, lane *way, bk_claim *claim) {
    const bk_order *order = &way->order;
    bk_payload json = {"application/json", (const uint8_t *)order->json, strlen(order->json)};
    bk_payload_digest(&json, &d->fleet->crypto);
    const bk_payload *body = order->payload ? order->payload : &json;
    if (way->brick->ours && !order->question &&
        !(d->fleet->keyed && sign(d->fleet, way, body, claim))) {
        bk_fleet_blame(way->brick, d->fleet->keyed ? "out of memory" : "it needs the fleet's key");
        finish(d, way);
        return;
    }
    way->ordering = true;
    call(d, way, order->path, order->post ? body : NULL);
}

static void pause_lane(lane *way) {
    way->wake_at = bk_clock_seconds() + fmin(0.1 * pow(2, way->pauses++), 1.6);
}

static void take_state(driver *d, lane *way) {
    bk_claim claim = {0};
    bk_answer_read_state(way->answer, way->size, way->brick, claim.challenge);
    way->order = (bk_order){0};
    bk_plan plan = *way->brick->problem || !d->round->plan
                       ? BK_PLAN_DONE
                       : d->round->plan(d->round->context, way->brick, way->obeyed, &way->order);
    way->last = plan == BK_PLAN_LAST;
    if (plan == BK_PLAN_DONE) {
        finish(d, way);
    } else if (plan == BK_PLAN_WAIT) {
        pause_lane(way);
    } else {
        send_order(d, way, &claim);
    }
}

static void take_obedience(driver *d, lane *way) {
    way->obeyed++;
    if (way->order.question) {
        bk_answer_read_neighbours(way->answer, way->size, way->brick);
    }
    if (way->last || *way->brick->problem) {
        finish(d, way);
    } else {
        ask_state(d, way);
    }
}

static void take_failure(driver *d, lane *way, bool passing, const char *cause) {
    bool patient = bk_clock_seconds() < d->round->patient_until;
    if (passing && (patient || way->brick->retries < d->fleet->options.retries)) {
        way->brick->retries += !patient;
        way->pauses = bk_max(way->pauses, 2 * way->brick->retries);
        pause_lane(way);
    } else {
        bk_fleet_blame(way->brick, "%s", cause);
        finish(d, way);
    }
}

static const char *explain(CURLcode result, long system_error) {
    switch (result) {
    case CURLE_OPERATION_TIMEDOUT:
        return "timed out";
    case CURLE_GOT_NOTHING:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
    case CURLE_PARTIAL_FILE:
        return "the connection broke before it had answered";
    case CURLE_WRITE_ERROR:
        return "its answer is too long for a brick's";
    default:
        return system_error ? strerror((int)system_error) : curl_easy_strerror(result);
    }
}

static void take_result(driver *d, lane *way, CURLcode result) {
    long code = 0;
    long system_error = 0;
    curl_easy_getinfo(way->transfer, CURLINFO_RESPONSE_CODE, &code);
    curl_easy_getinfo(way->transfer, CURLINFO_OS_ERRNO, &system_error);
    hang_up(d, way);
    way->answer[way->size] = 0;
    const char *path = way->ordering ? way->order.path : "/state_guess";
    char cause[sizeof way->brick->problem];
    // A brick that refuses an upload says why and hangs up, which also fails the transfer.
    if (code >= 300) {
        snprintf(cause, sizeof cause, "%s: %ld %.*s", path, code,
                 bk_min((int)strcspn(way->answer, "\r\n"), 120), way->answer);
        take_failure(d, way, code == BK_STALE || code == 408 || code >= 500, cause);
    } else if (result != CURLE_OK) {
        snprintf(cause, sizeof cause, "%s: %s", path, explain(result, system_error));
        take_failure(d, way, result != CURLE_WRITE_ERROR, cause);
    } else {
        (way->ordering ? take_obedience : take_state)(d, way);
    }
}

static bool is_stalled(const driver *d, lane *way, double now) {
    curl_off_t sent = 0;
    curl_easy_getinfo(way->transfer, CURLINFO_SIZE_UPLOAD_T, &sent);
    if (sent != way->moved) {
        way->moved = sent;
        way->moved_at = now;
    }
    return now - way->moved_at > d->fleet->options.timeout;
}

static void fill(driver *d, lane *way) {
    while (!way->brick && d->next < d->fleet->count) {
        bk_fleet_brick *brick = &d->fleet->bricks[d->next++];
        if (d->round->keep_problems && *brick->problem) {
            count_done(d, brick);
            continue;
        }
        *brick->problem = 0;
        brick->retries = d->round->keep_problems ? brick->retries : 0;
        way->brick = brick;
        way->obeyed = way->pauses = 0;
        ask_state(d, way);
    }
}

static void tend(driver *d, lane *way, double now) {
    if (way->transfer && is_stalled(d, way, now)) {
        take_result(d, way, CURLE_OPERATION_TIMEDOUT);
    } else if (way->brick && !way->transfer && now >= way->wake_at) {
        ask_state(d, way);
    }
    fill(d, way);
}

static CURLMcode turn(driver *d) {
    int count;
    CURLMcode result = curl_multi_perform(d->multi, &count);
    double now = bk_clock_seconds();
    for (const CURLMsg *message; (message = curl_multi_info_read(d->multi, &count));) {
        char *way;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &way);
        take_result(d, (lane *)way, message->data.result);
    }
    for (int i = 0; i < d->lane_count; i++) {
        tend(d, &d->lanes[i], now);
    }
    return result || d->done == d->fleet->count ? result
                                                : curl_multi_poll(d->multi, NULL, 0, 50, NULL);
}

// A brick that is listed by name and by number must count once, in a share and in a survey.
static void blame_doubles(bk_fleet *fleet) {
    json_t *addresses = json_object();
    for (bk_fleet_brick *brick = fleet->bricks; brick < fleet->bricks + fleet->count; brick++) {
        char id[24];
        snprintf(id, sizeof id, "%lld", (long long)brick->id);
        const char *first = json_string_value(json_object_get(addresses, id));
        if (first && !*brick->problem) {
            bk_fleet_blame(brick, "the same brick answers at %s; list it once", first);
            brick->answered = false;
        } else if (!*brick->problem) {
            json_object_set_new(addresses, id, json_string(brick->address));
        }
    }
    json_decref(addresses);
}

bk_status bk_fleet_go_round(bk_fleet *fleet, const bk_round *round, bk_error *error) {
    if (!fleet->count) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "the fleet has no bricks");
    }
    int lanes = bk_min(fleet->options.parallel, fleet->count);
    driver d = {fleet, round, curl_multi_init(), calloc((size_t)lanes, sizeof(lane)), lanes};
    CURLMcode result = d.multi && d.lanes ? CURLM_OK : CURLM_OUT_OF_MEMORY;
    while (result == CURLM_OK && d.done < fleet->count) {
        result = turn(&d);
    }
    for (int i = 0; d.lanes && i < lanes; i++) {
        hang_up(&d, &d.lanes[i]);
    }
    curl_multi_cleanup(d.multi);
    free(d.lanes);
    blame_doubles(fleet);
    return result ? BK_FAIL(error, BK_ERROR_IO, "%s", curl_multi_strerror(result)) : BK_OK;
}

bk_status bk_fleet_status(bk_fleet *fleet, bk_error *error) {
    return bk_fleet_go_round(fleet, &(bk_round){0}, error);
}
