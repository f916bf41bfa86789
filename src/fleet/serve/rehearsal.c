#include "fleet/serve/rehearsal.h"

#include "base/random.h"
#include "fleet/provision.h"
#include "os/clock.h"
#include "os/fail.h"
#include "os/file.h"
#include "twin/port.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { REQUEST_SECONDS = 60, LATE_ORDER_SECONDS = 2, TROUBLE_STREAM = 0x7b };

bk_rehearsal_options bk_rehearsal_defaults(void) {
    bk_rehearsal_options options = {bk_twin_defaults(), .speed = 1};
    options.twin.level = BK_LEVEL_FRAME;
    options.twin.log_bytes = 1 << 18;
    return options;
}

// A brick whose clock has gone back was rebooted by the schedule.
static void look_at(bk_rehearsal *rehearsal, int index, bool rebooted) {
    bk_actor *actor = &rehearsal->actors[index];
    bk_time before = actor->now;
    bk_brick *core = bk_twin_core(rehearsal->twin, index, &actor->now);
    if (rebooted || core != actor->board.service.brick || actor->now < before) {
        bk_rehearsal_hang_up(rehearsal, actor);
        bk_board_boot(&actor->board, core, &rehearsal->crypto);
        actor->checked_in = false;
    }
}

// A twin that cannot keep up falls behind the clock rather than stop answering.
static void keep_pace(bk_rehearsal *rehearsal) {
    double now = bk_clock_seconds();
    double speed = now > rehearsal->hurry_from ? rehearsal->options.speed : 1;
    rehearsal->seconds += fmin(speed * (now - rehearsal->paced_at), 1);
    rehearsal->paced_at = now;
    bk_twin_advance(rehearsal->twin, rehearsal->seconds);
}

static void take_stock(bk_rehearsal *rehearsal) {
    bk_rehearsal_tally *tally = &rehearsal->tally;
    tally->running = tally->checked_in = 0;
    int on_air = 0;
    for (int i = 0; i < tally->bricks; i++) {
        const bk_actor *actor = &rehearsal->actors[i];
        look_at(rehearsal, i, false);
        on_air += bk_actor_is_on_air(actor);
        tally->running += actor->board.service.brick && !bk_actor_is_on_air(actor);
        tally->checked_in += actor->checked_in;
    }
    // Only a run goes faster, and not while late orders to join it may still be on their way.
    double from = bk_clock_seconds() + (on_air ? LATE_ORDER_SECONDS : 0);
    rehearsal->hurry_from = tally->running ? fmin(rehearsal->hurry_from, from) : INFINITY;
}

// Each request that is held has a connection, so there is room.
static void hold(bk_rehearsal *rehearsal, bk_http_request *request, double seconds, bool hung) {
    rehearsal->held[rehearsal->held_count++] =
        (struct bk_held){request, bk_clock_seconds() + seconds, hung};
}

// The brick's sender has given up on an upload that it hung over before.
static void hang(bk_rehearsal *rehearsal, bk_http_request *request) {
    for (struct bk_held *held = rehearsal->held; held < rehearsal->held + rehearsal->held_count;
         held++) {
        held->until = held->hung && held->request->port == request->port ? 0 : held->until;
    }
    hold(rehearsal, request, REQUEST_SECONDS, true);
}

static void obey(bk_rehearsal *rehearsal, bk_http_request *request) {
    int index = rehearsal->actor_at[request->port];
    bk_actor *actor = &rehearsal->actors[index];
    keep_pace(rehearsal);
    look_at(rehearsal, index, false);
    if (!bk_actor_is_on_air(actor)) {
        bk_http_drop(request);
        return;
    }
    bk_service *service = &actor->board.service;
    bk_request_head head = {request->method, request->path,
                            bk_http_header(request, "Authorization"),
                            bk_http_header(request, "Content-Type"), request->size};
    bool uploads = bk_service_begin(service, &head, actor->now) && bk_service_is_upload(service);
    bk_trouble trouble = uploads ? actor->trouble : BK_SOUND;
    bk_service_feed(service, request->body, trouble ? request->size / 2 : request->size);
    bk_answer answer = bk_service_finish(service, actor->now);
    bk_twin_wake(rehearsal->twin, index);
    rehearsal->tally.requests++;
    rehearsal->tally.refused += answer.code != BK_DONE;
    if (trouble == BK_HANGS) {
        hang(rehearsal, request);
    } else if (trouble == BK_DIES) {
        bk_http_drop(request);
    } else {
        bk_http_reply(request, answer.code, answer.type, answer.text, strlen(answer.text));
    }
    if (answer.reboot || trouble == BK_DIES) {
        bk_twin_act(rehearsal->twin, index, BK_EVENT_REBOOT);
        look_at(rehearsal, index, true);
    }
}

static void on_request(void *context, bk_http_request *request) {
    bk_rehearsal *rehearsal = context;
    if (rehearsal->options.lag > 0 && strcmp(request->method, "POST") == 0) {
        hold(rehearsal, request, rehearsal->options.lag, false);
    } else {
        obey(rehearsal, request);
    }
}

static void release_held(bk_rehearsal *rehearsal) {
    double now = bk_clock_seconds();
    for (int i = rehearsal->held_count - 1; i >= 0; i--) {
        struct bk_held held = rehearsal->held[i];
        if (held.until > now) {
            continue;
        }
        rehearsal->held[i] = rehearsal->held[--rehearsal->held_count];
        if (held.hung) {
            bk_http_drop(held.request);
        } else {
            obey(rehearsal, held.request);
        }
    }
}

void bk_rehearsal_step(bk_rehearsal *rehearsal) {
    bool busy = rehearsal->call_count || rehearsal->held_count;
    bk_http_poll(rehearsal->server, busy ? 0.002 : 0.02);
    release_held(rehearsal);
    keep_pace(rehearsal);
    take_stock(rehearsal);
    bk_rehearsal_call_collector(rehearsal);
}

static bk_status provide(bk_rehearsal *rehearsal, bk_error *error) {
    bk_fleet_provision_options options = {rehearsal->options.key, "rehearsal",
                                          .collector = rehearsal->options.collector};
    bk_provision provision = {0};
    bk_status status = bk_provision_describe(&options, &provision, error);
    for (int i = 0; status == BK_OK && i < rehearsal->tally.bricks; i++) {
        // Through the flash, since a brick that comes later has no core yet.
        bk_time now;
        bk_store unpowered;
        bk_brick *core = bk_twin_core(rehearsal->twin, i, &now);
        if (!core) {
            bk_store_open(&unpowered, bk_emulated_flash_port(bk_twin_flash(rehearsal->twin, i)));
        }
        if (bk_store_put(core ? core->store : &unpowered, BK_ITEM_PROVISION, &provision,
                         sizeof provision) != BK_STORE_OK) {
            status = BK_FAIL_MEMORY(error);
        }
    }
    explicit_bzero(&provision, sizeof provision);
    return status;
}

static void deal_troubles(bk_rehearsal *rehearsal) {
    int hanging = rehearsal->options.hanging;
    int dying = rehearsal->options.dying;
    bk_random random = bk_random_stream(rehearsal->options.twin.seed, TROUBLE_STREAM);
    for (int i = 0; i < rehearsal->tally.bricks; i++) {
        int draw = bk_random_int(&random, 1, rehearsal->tally.bricks - i);
        bk_trouble trouble = draw <= hanging           ? BK_HANGS
                             : draw <= hanging + dying ? BK_DIES
                                                       : BK_SOUND;
        rehearsal->actors[i].trouble = trouble;
        hanging -= trouble == BK_HANGS;
        dying -= trouble == BK_DIES;
    }
}

static bk_status open_ports(bk_rehearsal *rehearsal, bk_error *error) {
    bk_http_options options = bk_http_defaults(on_request, rehearsal);
    options.most_body = BK_APPLICATION_SLOT + 2 * BK_FORM_LONGEST_OPENING;
    options.most_connections = BK_REHEARSAL_CONNECTIONS;
    options.most_seconds = REQUEST_SECONDS;
    BK_TRY(bk_http_create(&options, &rehearsal->server, error));
    int first = rehearsal->options.first_port;
    for (int i = 0; i < rehearsal->tally.bricks; i++) {
        int *port = &rehearsal->actors[i].port;
        *port = first ? first + i : 0;
        BK_TRY(bk_http_listen(rehearsal->server, rehearsal->options.host, port, error));
        rehearsal->actor_at[*port] = (uint16_t)i;
    }
    return BK_OK;
}

static bk_status check_options(const bk_rehearsal_options *options, int bricks, bk_error *error) {
    if (bricks > BK_MAX_REHEARSAL_BRICKS) {
        return BK_FAIL(error, BK_ERROR_LIMIT, "there are %d bricks; at most %d can be served",
                       bricks, BK_MAX_REHEARSAL_BRICKS);
    }
    if (options->first_port < 0 || options->first_port > UINT16_MAX + 1 - bricks) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "%d ports do not fit from %d on", bricks,
                       options->first_port);
    }
    if (options->hanging < 0 || options->dying < 0 || options->hanging > bricks - options->dying) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "only %d bricks are there to hang or die", bricks);
    }
    if (!options->key || !(options->speed > 0) ||
        !(options->lag >= 0 && options->lag < REQUEST_SECONDS)) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT,
                       "a rehearsal needs a key, a speed above 0 and a lag under %d s",
                       REQUEST_SECONDS);
    }
    return BK_OK;
}

static bk_status stage(bk_rehearsal *rehearsal, const bk_model *classifier, const bk_shape *shape,
                       bk_error *error) {
    bk_rehearsal_options *options = &rehearsal->options;
    options->twin.idle = true;
    snprintf(rehearsal->host, sizeof rehearsal->host, "%s", options->host ? options->host : "");
    BK_TRY(check_options(options, bk_shape_count(shape), error));
    BK_TRY(bk_twin_create(classifier, shape, &options->twin, &rehearsal->twin, error));
    int bricks = bk_shape_count(bk_twin_shape(rehearsal->twin));
    BK_TRY(check_options(options, bricks, error)); // with those that a schedule adds
    rehearsal->actors = calloc((size_t)bricks, sizeof *rehearsal->actors);
    rehearsal->calls = curl_multi_init();
    rehearsal->headers = curl_slist_append(NULL, "Expect:");
    if (!bk_crypto_mbedtls(&rehearsal->digest, &rehearsal->crypto) || !rehearsal->actors ||
        !rehearsal->calls || !rehearsal->headers) {
        return BK_FAIL_MEMORY(error);
    }
    rehearsal->tally.bricks = bricks;
    deal_troubles(rehearsal);
    bk_twin_advance(rehearsal->twin, 0);
    BK_TRY(provide(rehearsal, error));
    BK_TRY(open_ports(rehearsal, error));
    rehearsal->paced_at = bk_clock_seconds();
    take_stock(rehearsal);
    return BK_OK;
}

bk_status bk_rehearsal_create(const bk_model *classifier, const bk_shape *shape,
                              const bk_rehearsal_options *options, bk_rehearsal **rehearsal,
                              bk_error *error) {
    *rehearsal = calloc(1, sizeof **rehearsal);
    if (!*rehearsal) {
        return BK_FAIL_MEMORY(error);
    }
    (*rehearsal)->options = *options;
    bk_status status = stage(*rehearsal, classifier, shape, error);
    if (status != BK_OK) {
        bk_rehearsal_free(*rehearsal);
        *rehearsal = NULL;
    }
    return status;
}

void bk_rehearsal_free(bk_rehearsal *rehearsal) {
    if (!rehearsal) {
        return;
    }
    bk_http_free(rehearsal->server);
    for (int i = 0; i < rehearsal->tally.bricks; i++) {
        bk_rehearsal_hang_up(rehearsal, &rehearsal->actors[i]);
    }
    curl_multi_cleanup(rehearsal->calls);
    curl_slist_free_all(rehearsal->headers);
    mbedtls_md_free(&rehearsal->digest);
    bk_twin_free(rehearsal->twin);
    free(rehearsal->actors);
    free(rehearsal);
}

bk_rehearsal_tally bk_rehearsal_count(const bk_rehearsal *rehearsal) {
    return rehearsal->tally;
}

bk_status bk_rehearsal_save_list(const bk_rehearsal *rehearsal, const char *path, bk_error *error) {
    static const char *const troubles[] = {"", ", hangs", ", dies"};
    const char *host = *rehearsal->host ? rehearsal->host : "127.0.0.1";
    bool six = strchr(host, ':');
    bk_output output;
    BK_TRY(bk_output_open(path, &output, error));
    for (int i = 0; i < rehearsal->tally.bricks; i++) {
        const bk_actor *actor = &rehearsal->actors[i];
        bk_point place = bk_twin_place(rehearsal->twin, i);
        fprintf(output.stream, "%s%s%s:%d # %lld at %d %d %d%s\n", six ? "[" : "", host,
                six ? "]" : "", actor->port, (long long)bk_twin_id(rehearsal->twin, i), place.at[0],
                place.at[1], place.at[2], troubles[actor->trouble]);
    }
    return bk_output_close(&output, BK_OK, error);
}
