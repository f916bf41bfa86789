#include "brick/command_http.h"

#include "base/numbers.h"
#include "brick/command_report.h"

enum {
    SETTABLE_MODES = BK_MODE_FAILED | BK_MODE_DAMAGE | BK_MODE_BLUEPRINT,
    EVERY_MODE = SETTABLE_MODES | BK_MODE_SURVEY,
};

// What a route does with its body. All but QUESTION must be signed.
typedef enum { QUESTION, ORDER, IMAGE, APPLICATION } route_kind;

typedef struct bk_route {
    const char *method, *path;
    bk_outcome (*act)(bk_service *service, bk_time now);
    route_kind kind;
    bk_mode_change change;
    bk_item item;
} route;

static const bk_outcome bad_json = {BK_MALFORMED, "the body lacks a number, or has a wrong one"};
static const bk_outcome bad_form = {BK_MALFORMED, "the body is not a form of MD5 and firmware"};

static int64_t milliseconds(bk_time time) {
    return (int64_t)(time / 1000);
}

static bk_outcome tell_state(bk_service *service, bk_time now) {
    const uint8_t *challenge =
        bk_guard_challenge(&service->guard, &service->port.crypto, milliseconds(now));
    if (!challenge) {
        return (bk_outcome){BK_BROKEN, "it has no random numbers"};
    }
    bk_pen pen = bk_pen_open(service->text, sizeof service->text);
    bk_report_state(&pen, service, challenge);
    return (bk_outcome){BK_DONE, service->text};
}

static bk_outcome tell_neighbours(bk_service *service, bk_time now) {
    (void)now;
    bk_pen pen = bk_pen_open(service->text, sizeof service->text);
    bk_report_neighbours(&pen, service->brick);
    return (bk_outcome){BK_DONE, service->text};
}

// Negative unless the body has one number from 0 to `most` there.
static int64_t number_at(bk_service *service, const char *key, int64_t most) {
    int count = service->port.numbers(service->text, service->received, key, service->numbers, 1);
    return count == 1 && service->numbers[0] <= most ? service->numbers[0] : -1;
}

static bk_outcome change_mode(bk_service *service, bk_time now) {
    return bk_command_mode(service->brick, service->route->change, now);
}

static bk_outcome fail_if_listed(bk_service *service, bk_time now) {
    int count = service->port.numbers(service->text, service->received, "macs", service->numbers,
                                      BK_SERVICE_MOST_NUMBERS);
    for (int i = 0; i < count; i++) {
        if ((uint64_t)service->numbers[i] == service->brick->id) {
            return change_mode(service, now);
        }
    }
    return count < 0 ? bad_json : BK_OUTCOME_OK;
}

static bk_outcome aim(bk_service *service, bk_mode_change change, bk_time now) {
    int64_t target = number_at(service, "damage_class", BK_IMAGE_MAX_TARGETS - 1);
    change.aims = true;
    change.target = (uint32_t)target;
    return target < 0 ? bad_json : bk_command_mode(service->brick, change, now);
}

static bk_outcome enter_damage(bk_service *service, bk_time now) {
    return aim(service, service->route->change, now);
}

static bk_outcome replace_mode(bk_service *service, bk_time now) {
    int64_t mode = number_at(service, "mode", EVERY_MODE);
    if (mode < 0 || (mode & ~SETTABLE_MODES) ||
        ((mode & BK_MODE_BLUEPRINT) && !(mode & BK_MODE_DAMAGE))) {
        return bad_json;
    }
    return aim(service, (bk_mode_change){EVERY_MODE, (uint32_t)mode}, now);
}

static bk_outcome start_run(bk_service *service, bk_time now) {
    int64_t id = number_at(service, "run", (INT64_C(1) << 53) - 1);
    int64_t delay = number_at(service, "delay_ms", INT32_MAX);
    int64_t length = number_at(service, "length_ms", INT32_MAX);
    if (id < 0 || delay < 0 || length < 0) {
        return bad_json;
    }
    bk_run_order order = {(uint64_t)id, (uint32_t)delay, (uint32_t)length};
    return bk_command_run(service->brick, order, number_at(service, "discard", 1) == 1, now);
}

static bk_outcome commit_image(bk_service *service, bk_time now) {
    return bk_command_commit(service->brick, &service->writer, now);
}

// The form's MD5 is not read, since the signed digest has just proved more.
static bk_outcome commit_application(bk_service *service, bk_time now) {
    (void)now;
    bool kept = service->updating && service->port.update_end(service->port.context, true);
    service->updating = false;
    return kept ? BK_OUTCOME_OK : (bk_outcome){BK_MALFORMED, "the firmware is not a sound image"};
}

static const route routes[] = {
    // The authors'.
    {"GET", "/state_guess", tell_state, QUESTION},
    {"GET", "/morphology", tell_neighbours, QUESTION},
    {"POST", "/mac_search", fail_if_listed, ORDER, {.enter = BK_MODE_FAILED}},
    {"GET", "/clear_fail", change_mode, ORDER, {.leave = BK_MODE_FAILED}},
    {"GET", "/clear_damage", change_mode, ORDER, {.leave = BK_MODE_DAMAGE | BK_MODE_BLUEPRINT}},
    {"GET", "/clear_get_neighbors", change_mode, ORDER, {.leave = BK_MODE_SURVEY}},
    {"POST", "/damage_mode", enter_damage, ORDER, {BK_MODE_BLUEPRINT, BK_MODE_DAMAGE}},
    {"POST", "/update", commit_application, APPLICATION},
    // Ours.
    {"POST", "/mode", replace_mode, ORDER},
    {"POST", "/survey", change_mode, ORDER, {.enter = BK_MODE_SURVEY}},
    {"POST", "/run", start_run, ORDER},
    {"POST", "/model", commit_image, IMAGE, .item = BK_ITEM_CLASSIFIER},
    {"POST", "/repair_model", commit_image, IMAGE, .item = BK_ITEM_REPAIR},
    {"POST", "/blueprint", commit_image, IMAGE, .item = BK_ITEM_BLUEPRINT},
};

static const route *find_route(const char *path) {
    for (int i = 0; i < BK_LENGTH(routes); i++) {
        const char *rest = bk_after_word(path, routes[i].path);
        if (rest && (!*rest || *rest == '?')) {
            return &routes[i];
        }
    }
    return NULL;
}

static size_t longest_body(const route *to) {
    return to->kind == APPLICATION ? BK_SERVICE_LONGEST_UPDATE
           : to->kind == IMAGE     ? bk_store_capacity(to->item)
                                   : BK_SERVICE_LONGEST_JSON;
}

static bk_outcome authenticate(bk_service *service, const char *authorization, bk_time now) {
    static const bk_outcome outcomes[] = {
        [BK_AUTH_GOOD] = {BK_DONE, "OK"},
        [BK_AUTH_ABSENT] = {BK_FORBIDDEN, "the request is not signed"},
        [BK_AUTH_WRONG] = {BK_FORBIDDEN, "the signature is wrong; is it the fleet's key?"},
        [BK_AUTH_STALE] = {BK_STALE, "the challenge is used up"},
    };
    const bk_provision *provision = bk_store_provision(service->brick->store);
    if (!provision) {
        return (bk_outcome){BK_FORBIDDEN, "it has no key"};
    }
    return outcomes[bk_guard_check(&service->guard, &service->port.crypto, provision->key,
                                   authorization, milliseconds(now), &service->claim)];
}

static bk_outcome admit(bk_service *service, const bk_request_head *head, bk_time now) {
    const route *to = service->route = find_route(head->path);
    if (!to) {
        return (bk_outcome){BK_UNKNOWN, "there is no such route"};
    }
    if (!bk_same_text(head->method, to->method)) {
        return (bk_outcome){BK_WRONG_METHOD, "that route takes another method"};
    }
    if (head->length > longest_body(to)) {
        return (bk_outcome){BK_TOO_LARGE, "the body is too large"};
    }
    service->claim = (bk_claim){service->brick->id, to->method, to->path, (uint32_t)head->length};
    // Before the body, so that a stranger cannot wear the flash out.
    bk_outcome outcome =
        to->kind == QUESTION ? BK_OUTCOME_OK : authenticate(service, head->authorization, now);
    if (outcome.code != BK_DONE) {
        return outcome;
    }
    service->port.crypto.digest_begin(service->port.crypto.context);
    if (to->kind == IMAGE) {
        return bk_store_outcome(
            bk_store_begin(service->brick->store, &service->writer, to->item, head->length));
    }
    bool readable = to->kind != APPLICATION ||
                    bk_form_begin(&service->form, head->content_type, service->claim.length);
    return readable ? outcome : bad_form;
}

bool bk_service_begin(bk_service *service, const bk_request_head *head, bk_time now) {
    service->received = 0;
    service->text[0] = 0;
    service->outcome = admit(service, head, now);
    return service->outcome.code == BK_DONE;
}

bool bk_service_is_upload(const bk_service *service) {
    return service->route->kind == IMAGE || service->route->kind == APPLICATION;
}

static bk_outcome take_application(bk_service *service, const uint8_t *data, size_t size) {
    const bk_service_port *port = &service->port;
    bk_form *form = &service->form;
    if (!bk_form_feed(form, &data, &size)) {
        return bad_form;
    }
    if (size && !service->updating) {
        service->updating = port->update_begin(port->context, form->file_end - form->file_start);
        if (!service->updating) {
            return (bk_outcome){BK_MALFORMED, "the firmware does not fit, or cannot be taken now"};
        }
    }
    bool written = !size || port->update_write(port->context, data, size);
    return written ? BK_OUTCOME_OK : (bk_outcome){BK_BROKEN, "the firmware could not be written"};
}

static bk_outcome take(bk_service *service, const uint8_t *data, size_t size) {
    if (size > service->claim.length - service->received) {
        return (bk_outcome){BK_TOO_LARGE, "the body is longer than was announced"};
    }
    service->port.crypto.digest_add(service->port.crypto.context, data, size);
    service->received += (uint32_t)size;
    if (service->route->kind == IMAGE) {
        return bk_store_outcome(
            bk_store_append(service->brick->store, &service->writer, data, size));
    }
    if (service->route->kind == APPLICATION) {
        return take_application(service, data, size);
    }
    char *text_end = service->text + service->received;
    __builtin_memcpy(text_end - size, data, size);
    *text_end = 0;
    return BK_OUTCOME_OK;
}

bool bk_service_feed(bk_service *service, const void *data, size_t size) {
    if (service->outcome.code == BK_DONE) {
        service->outcome = take(service, data, size);
    }
    return service->outcome.code == BK_DONE;
}

static bk_outcome conclude(bk_service *service, bk_time now) {
    uint8_t digest[BK_DIGEST_SIZE];
    service->port.crypto.digest_end(service->port.crypto.context, digest);
    if (service->received != service->claim.length) {
        return (bk_outcome){BK_MALFORMED, "the body was cut short"};
    }
    if (service->route->kind != QUESTION &&
        !bk_same_secret(digest, service->claim.digest, sizeof digest)) {
        return (bk_outcome){BK_FORBIDDEN, "the body is not the one that was signed"};
    }
    return service->route->act(service, now);
}

static const char *status_of(bk_outcome_code code) {
    switch (code) {
    case BK_DONE:
        return "200 OK";
    case BK_MALFORMED:
        return "400 Bad Request";
    case BK_FORBIDDEN:
        return "403 Forbidden";
    case BK_UNKNOWN:
        return "404 Not Found";
    case BK_WRONG_METHOD:
        return "405 Method Not Allowed";
    case BK_STALE:
        return "409 Conflict";
    case BK_TOO_LARGE:
        return "413 Content Too Large";
    case BK_NOT_NOW:
        return "422 Unprocessable Content";
    default:
        return "500 Internal Server Error";
    }
}

bk_answer bk_service_finish(bk_service *service, bk_time now) {
    bk_outcome outcome =
        service->outcome.code == BK_DONE ? conclude(service, now) : service->outcome;
    service->outcome = (bk_outcome){BK_BROKEN, "no request has begun"};
    if (service->updating) {
        service->port.update_end(service->port.context, false);
        service->updating = false;
    }
    bool done = outcome.code == BK_DONE;
    return (bk_answer){outcome.code, status_of(outcome.code),
                       done && service->route->kind == QUESTION ? "application/json" : "text/plain",
                       outcome.text, done && service->route->kind == APPLICATION};
}
