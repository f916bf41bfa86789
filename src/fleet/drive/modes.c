// Switching modes, and choosing the bricks that fail.
#include "base/random.h"
#include "brick/brick.h"
#include "fleet/drive/fleet.h"
#include "fleet/survey.h"
#include "os/fail.h"
#include "os/file.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const bk_fleet_modes *modes;
    int64_t *ids; // of the bricks that answered, in order
    bool *fails;  // by place in `ids`
    int count;
} choice;

static bool *verdict_on(const choice *chosen, int64_t id) {
    const int64_t *found =
        bsearch(&id, chosen->ids, (size_t)chosen->count, sizeof id, bk_compare_ids);
    return found ? &chosen->fails[found - chosen->ids] : NULL;
}

static void draw_failing(choice *chosen) {
    // The nudge makes 0.29 of 100 bricks 29, as it was meant.
    int left = (int)(chosen->modes->faults * chosen->count * (1 + 1e-12));
    bk_random random = bk_random_stream(chosen->modes->seed, 0);
    for (int i = 0; i < chosen->count; i++) {
        chosen->fails[i] = bk_random_int(&random, 1, chosen->count - i) <= left;
        left -= chosen->fails[i];
    }
}

// A first line with an id in it is never passed over. A date has at most eight digits in a row.
static bool is_title(const char *line) {
    for (const char *at = line; *at; at++) {
        if (strspn(at, "0123456789") > (at == line ? 0 : 8)) {
            return false;
        }
    }
    return true;
}

static bk_status take_failing(void *chosen, const char *line, bk_error *error) {
    char *end;
    errno = 0;
    int64_t id = strtoll(line, &end, 10);
    if (*end || errno) {
        return BK_FAIL(error, BK_ERROR_INPUT, "'%.40s' is not an id with all its digits", line);
    }
    bool *fails = verdict_on(chosen, id);
    if (!fails) {
        return BK_FAIL(error, BK_ERROR_INPUT, "no brick with the id %s answers", line);
    }
    *fails = true;
    return BK_OK;
}

// Their bricks have one request for each flag.
static bk_plan plan_for_theirs(const bk_fleet_modes *modes, bool fails, bk_fleet_brick *brick,
                               int obeyed, bk_order *order) {
    if (modes->mode == BK_FLEET_BLUEPRINT) {
        bk_fleet_blame(brick, "the authors' firmware has no blueprint mode");
        return BK_PLAN_DONE;
    }
    if (obeyed == 0 && modes->mode == BK_FLEET_DAMAGE) {
        *order = (bk_order){"/damage_mode", .post = true};
        snprintf(order->json, sizeof order->json, "{\"damage_class\": %d}", modes->target);
    } else if (obeyed == 0) {
        order->path = "/clear_damage";
    } else if (obeyed == 1) {
        order->path = "/clear_get_neighbors";
    } else if (fails) {
        *order = (bk_order){"/mac_search", .post = true};
        snprintf(order->json, sizeof order->json, "{\"macs\": [%lld]}", (long long)brick->id);
    } else {
        order->path = "/clear_fail";
    }
    return obeyed < 3 ? BK_PLAN_SEND : BK_PLAN_DONE;
}

static bk_plan plan_mode(void *context, bk_fleet_brick *brick, int obeyed, bk_order *order) {
    static const unsigned bits[] = {
        [BK_FLEET_DAMAGE] = BK_MODE_DAMAGE,
        [BK_FLEET_BLUEPRINT] = BK_MODE_DAMAGE | BK_MODE_BLUEPRINT,
        [BK_FLEET_FAILED] = BK_MODE_FAILED,
    };
    const bk_fleet_modes *modes = ((const choice *)context)->modes;
    const bool *verdict = verdict_on(context, brick->id);
    bool fails = modes->mode == BK_FLEET_FAILED || (verdict && *verdict);
    if (!brick->ours) {
        return plan_for_theirs(modes, fails, brick, obeyed, order);
    }
    if (obeyed && brick->mode != (fails ? BK_FLEET_FAILED : modes->mode)) {
        bk_fleet_blame(brick, "it took the order, but its mode is now '%s'",
                       bk_fleet_mode_names[brick->mode]);
    }
    *order = (bk_order){"/mode", .post = true};
    snprintf(order->json, sizeof order->json, "{\"mode\": %u, \"damage_class\": %d}",
             bits[modes->mode] | (fails ? BK_MODE_FAILED : 0), modes->target);
    return obeyed ? BK_PLAN_DONE : BK_PLAN_SEND;
}

static bk_status choose(bk_fleet *fleet, choice *chosen, bk_error *error) {
    BK_TRY(bk_fleet_status(fleet, error));
    for (int i = 0; i < fleet->count; i++) {
        if (!*fleet->bricks[i].problem) {
            chosen->ids[chosen->count++] = fleet->bricks[i].id;
        }
    }
    qsort(chosen->ids, (size_t)chosen->count, sizeof *chosen->ids, bk_compare_ids);
    if (!chosen->modes->failing) {
        draw_failing(chosen);
        return BK_OK;
    }
    return bk_list_read(chosen->modes->failing, &(bk_list_reader){is_title, take_failing, chosen},
                        error);
}

bk_status bk_fleet_set_modes(bk_fleet *fleet, const bk_fleet_modes *modes, bk_error *error) {
    if ((unsigned)modes->mode > BK_FLEET_FAILED || modes->target < 0 ||
        !(modes->faults >= 0 && modes->faults <= 1) || (modes->faults > 0 && modes->failing)) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT,
                       "give a mode but the survey, and a share from 0 to 1 or a list");
    }
    size_t room = (size_t)fleet->count + 1;
    choice chosen = {modes, calloc(room, sizeof(int64_t)), calloc(room, sizeof(bool))};
    bool some_fail = modes->faults > 0 || modes->failing;
    bk_status status = !chosen.ids || !chosen.fails ? BK_FAIL_MEMORY(error)
                       : some_fail                  ? choose(fleet, &chosen, error)
                                                    : BK_OK;
    if (status == BK_OK) {
        status = bk_fleet_go_round(fleet, &(bk_round){plan_mode, &chosen, some_fail}, error);
    }
    free(chosen.ids);
    free(chosen.fails);
    return status;
}

bk_status bk_fleet_save_failing(const bk_fleet *fleet, const char *path, bk_error *error) {
    bk_output output;
    BK_TRY(bk_output_open(path, &output, error));
    // So that the file is never empty, which reads as damage.
    bool any = false;
    for (const bk_fleet_brick *brick = fleet->bricks; brick < fleet->bricks + fleet->count;
         brick++) {
        if (brick->answered && brick->mode == BK_FLEET_FAILED) {
            fprintf(output.stream, "%lld\n", (long long)brick->id);
            any = true;
        }
    }
    fputs(any ? "" : "\n", output.stream);
    return bk_output_close(&output, BK_OK, error);
}
