// What bricks say of themselves. The authors' firmware may give a number as a number or as text.
#include "brick/command_report.h"
#include "fleet/drive/fleet.h"
#include "os/text.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

const char *const bk_fleet_mode_names[] = {"classify", "damage", "blueprint",
                                           "failed",   "survey", NULL};

// -1 unless it is a whole number or a truth value.
static int64_t number_at(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    if (json_is_string(value)) {
        char *end;
        errno = 0;
        int64_t number = strtoll(json_string_value(value), &end, 10);
        return *end || errno || end == json_string_value(value) ? -1 : number;
    }
    return json_is_integer(value)   ? json_integer_value(value)
           : json_is_boolean(value) ? json_is_true(value)
                                    : -1;
}

// From its eight bytes, each under `name` and its number; -1 if one is missing.
static int64_t id_at(const json_t *object, const char *name) {
    uint64_t id = 0;
    for (int i = 0; i < 8; i++) {
        char key[16];
        snprintf(key, sizeof key, "%s%d", name, i);
        int64_t byte = number_at(object, key);
        if (byte < 0 || byte > UINT8_MAX) {
            return -1;
        }
        id |= (uint64_t)byte << 8 * i;
    }
    // A flipped top bit still has to read as some wrong id.
    return id > INT64_MAX ? INT64_MAX : (int64_t)id;
}

static bool is_expected(bk_fleet_brick *brick, int64_t id) {
    if (id <= 0) {
        bk_fleet_blame(brick, "what answers is not a brick");
    } else if (brick->id && id != brick->id) {
        bk_fleet_blame(brick, "another brick answers there, %lld", (long long)id);
    } else {
        brick->id = id;
    }
    return id > 0 && id == brick->id;
}

static bk_fleet_mode mode_of(const json_t *state, bool ours) {
    int64_t bits = ours ? number_at(state, "mode") : 0;
    return bits & BK_MODE_SURVEY                 ? BK_FLEET_SURVEY
           : number_at(state, "fail_state") > 0  ? BK_FLEET_FAILED
           : bits & BK_MODE_BLUEPRINT            ? BK_FLEET_BLUEPRINT
           : number_at(state, "damage_mode") > 0 ? BK_FLEET_DAMAGE
                                                 : BK_FLEET_CLASSIFY;
}

static void read_our_part(const json_t *state, bk_fleet_brick *brick, uint8_t *challenge) {
    brick->model = (uint32_t)number_at(state, "model");
    brick->repair_model = (uint32_t)number_at(state, "repair_model");
    brick->blueprint = (uint32_t)number_at(state, "blueprint");
    brick->run = number_at(state, "run");
    brick->running = number_at(state, "running") > 0;
    brick->unposted = number_at(state, "unposted") > 0;
    if (number_at(state, "protocol") != BK_PROTOCOL ||
        !bk_after_hex(json_string_value(json_object_get(state, "challenge")), challenge,
                      BK_CHALLENGE_SIZE)) {
        bk_fleet_blame(brick, "its firmware speaks a protocol that this version does not know");
    }
}

void bk_answer_read_state(const char *text, size_t size, bk_fleet_brick *brick,
                          uint8_t *challenge) {
    json_t *state = json_loadb(text, size, 0, NULL);
    if (is_expected(brick, number_at(state, "macId"))) {
        const char *firmware = json_string_value(json_object_get(state, "firmware"));
        snprintf(brick->firmware, sizeof brick->firmware, "%s", firmware ? firmware : "?");
        bk_text_make_printable(brick->firmware);
        int64_t guess = number_at(state, "state_guess");
        brick->answered = true;
        brick->ours = json_object_get(state, "protocol") != NULL;
        brick->mode = mode_of(state, brick->ours);
        brick->guess = guess < 0 || guess >= BK_NO_GUESS ? -1 : (int)guess;
        brick->target = (int)number_at(state, "damage_class");
        brick->updates = number_at(state, "update_num");
        if (brick->ours) {
            read_our_part(state, brick, challenge);
        }
    }
    json_decref(state);
}

void bk_answer_read_neighbours(const char *text, size_t size, bk_fleet_brick *brick) {
    json_t *neighbours = json_loadb(text, size, 0, NULL);
    bool sound = is_expected(brick, number_at(neighbours, "MyID"));
    for (int face = 0; sound && face < BK_FACES; face++) {
        brick->heard[face] = id_at(neighbours, bk_report_face(face));
        if (brick->heard[face] < 0) {
            bk_fleet_blame(brick, "its answer lacks the %s face", bk_face_name(face));
        }
    }
    json_decref(neighbours);
}
