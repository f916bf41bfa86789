// Virtual bricks as clients of the collector.
#include "fleet/serve/rehearsal.h"
#include "os/clock.h"
#include <stdlib.h>
#include <string.h>

enum { MOST_CALLS = 128, CALL_SECONDS = 30, CREATED = 201 };

void bk_rehearsal_hang_up(bk_rehearsal *rehearsal, bk_actor *actor) {
    if (actor->call) {
        curl_multi_remove_handle(rehearsal->calls, actor->call);
        curl_easy_cleanup(actor->call);
        rehearsal->call_count--;
    }
    free(actor->body);
    actor->call = NULL;
    actor->body = NULL;
}

static void put_text(void *stream, const char *text, size_t size) {
    fwrite(text, 1, size, stream);
}

static size_t ignore_answer(char *data, size_t one, size_t size, void *context) {
    (void)data, (void)one, (void)context;
    return size;
}

static bool write_body(bk_actor *actor, size_t *size) {
    FILE *stream = open_memstream(&actor->body, size);
    if (!stream) {
        return false;
    }
    if (actor->posting) {
        bk_brick_write_post(actor->board.service.brick, put_text, stream);
    } else {
        char text[BK_CHECK_IN_ROOM];
        bk_service_check_in(&actor->board.service, actor->port, text);
        fputs(text, stream);
    }
    bool whole = !ferror(stream);
    return fclose(stream) == 0 && whole;
}

static void dial(bk_rehearsal *rehearsal, bk_actor *actor, const char *collector) {
    actor->posting = actor->checked_in;
    actor->run_start = actor->board.service.brick->run.start;
    char url[sizeof(bk_provision)];
    snprintf(url, sizeof url, "%s/%s", collector, actor->posting ? "status_result" : "check_in");
    size_t size = 0;
    CURL *call = actor->call =
        write_body(actor, &size) ? bk_transfer_open(url, CALL_SECONDS) : NULL;
    if (call) {
        rehearsal->call_count++;
        curl_easy_setopt(call, CURLOPT_POSTFIELDS, actor->body);
        curl_easy_setopt(call, CURLOPT_POSTFIELDSIZE, (long)size);
        curl_easy_setopt(call, CURLOPT_HTTPHEADER, rehearsal->headers);
        curl_easy_setopt(call, CURLOPT_WRITEFUNCTION, ignore_answer);
        curl_easy_setopt(call, CURLOPT_PRIVATE, actor);
        // The collector notes where a check-in came from.
        curl_easy_setopt(call, CURLOPT_INTERFACE, *rehearsal->host ? rehearsal->host : NULL);
    }
    if (!call || curl_multi_add_handle(rehearsal->calls, call) != CURLM_OK) {
        bk_rehearsal_hang_up(rehearsal, actor);
    }
}

static void take_result(bk_rehearsal *rehearsal, bk_actor *actor, CURLcode result) {
    long code = 0;
    curl_easy_getinfo(actor->call, CURLINFO_RESPONSE_CODE, &code);
    bk_rehearsal_hang_up(rehearsal, actor);
    bk_rehearsal_tally *tally = &rehearsal->tally;
    bk_brick *core = actor->board.service.brick;
    *tally->collector_problem = 0;
    if (code != CREATED) {
        actor->call_again = bk_clock_seconds() + 1;
        if (code) {
            snprintf(tally->collector_problem, sizeof tally->collector_problem, "it answers %ld",
                     code);
        } else {
            snprintf(tally->collector_problem, sizeof tally->collector_problem, "%s",
                     curl_easy_strerror(result));
        }
    } else if (!actor->posting) {
        actor->checked_in = true;
    } else if (core && core->run.start == actor->run_start) {
        bk_brick_posted(core);
        tally->posts++;
    }
}

void bk_rehearsal_call_collector(bk_rehearsal *rehearsal) {
    double now = bk_clock_seconds();
    for (int i = 0; i < rehearsal->tally.bricks && rehearsal->call_count < MOST_CALLS; i++) {
        bk_actor *actor = &rehearsal->actors[i];
        const bk_brick *core = actor->board.service.brick;
        const bk_provision *provision = core ? bk_store_provision(core->store) : NULL;
        if (provision && *provision->collector && bk_actor_is_on_air(actor) && !actor->call &&
            now >= actor->call_again && (!actor->checked_in || bk_brick_owes_post(core))) {
            dial(rehearsal, actor, provision->collector);
        }
    }
    int count;
    curl_multi_perform(rehearsal->calls, &count);
    for (const CURLMsg *message; (message = curl_multi_info_read(rehearsal->calls, &count));) {
        char *actor;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &actor);
        take_result(rehearsal, (bk_actor *)actor, message->data.result);
    }
}
