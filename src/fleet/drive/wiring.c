// Taking a wiring survey.
#include "fleet/drive/fleet.h"
#include "fleet/survey.h"
#include "os/clock.h"
#include "os/fail.h"
#include "os/file.h"
#include <stdlib.h>
#include <string.h>

static bk_plan plan_start(void *context, bk_fleet_brick *brick, int obeyed, bk_order *order) {
    (void)context, (void)obeyed;
    *order = (bk_order){"/survey", .post = true};
    return brick->ours ? BK_PLAN_LAST : BK_PLAN_DONE;
}

static bk_plan plan_reading(void *context, bk_fleet_brick *brick, int obeyed, bk_order *order) {
    (void)context, (void)obeyed;
    if (brick->ours && brick->mode != BK_FLEET_SURVEY) {
        bk_fleet_blame(brick, "it is not in the survey");
        return BK_PLAN_DONE;
    }
    *order = (bk_order){"/morphology", .question = true};
    return BK_PLAN_LAST;
}

static bk_plan plan_end(void *context, bk_fleet_brick *brick, int obeyed, bk_order *order) {
    (void)context, (void)brick;
    order->path = "/clear_get_neighbors";
    return obeyed ? BK_PLAN_DONE : BK_PLAN_SEND;
}

static bk_status read_round(bk_fleet *fleet, int number, bk_survey_row *rows, FILE *stream,
                            bk_error *error) {
    bk_survey_round round = {number, fleet->count, bk_clock_date()};
    BK_TRY(bk_fleet_go_round(fleet, &(bk_round){plan_reading}, error));
    round.ended = bk_clock_date();
    int count = 0;
    for (int i = 0; i < fleet->count; i++) {
        const bk_fleet_brick *brick = &fleet->bricks[i];
        if (!*brick->problem) {
            rows[count].id = brick->id;
            memcpy(rows[count++].heard, brick->heard, sizeof brick->heard);
        }
    }
    qsort(rows, (size_t)count, sizeof *rows, bk_compare_ids);
    bk_survey_write_round(stream, round, rows, count);
    return BK_OK;
}

// A brick that misses one round is asked again in the next, so only the last counts against it.
static bk_status read_rounds(bk_fleet *fleet, int rounds, double interval, FILE *stream,
                             bk_error *error) {
    bk_survey_row *rows = calloc((size_t)fleet->count, sizeof *rows);
    bk_status status = rows ? BK_OK : BK_FAIL_MEMORY(error);
    for (int round = 0; status == BK_OK && round < rounds; round++) {
        time_t whole = (time_t)interval;
        nanosleep(&(struct timespec){whole, (long)(1e9 * (interval - (double)whole))}, NULL);
        status = read_round(fleet, round, rows, stream, error);
    }
    free(rows);
    return status;
}

// Every brick is told to leave, even one that could not be read, whose problem stays.
static bk_status end_survey(bk_fleet *fleet, bk_error *error) {
    size_t size = (size_t)fleet->count * sizeof *fleet->bricks;
    bk_fleet_brick *before = malloc(size);
    if (!before) {
        return BK_FAIL_MEMORY(error);
    }
    memcpy(before, fleet->bricks, size);
    bk_status status = bk_fleet_go_round(fleet, &(bk_round){plan_end}, error);
    for (int i = 0; i < fleet->count; i++) {
        if (*before[i].problem && !*fleet->bricks[i].problem) {
            bk_fleet_blame(&fleet->bricks[i], "%s", before[i].problem);
        }
    }
    free(before);
    return status;
}

bk_status bk_fleet_survey(bk_fleet *fleet, int rounds, double interval, const char *path,
                          bool *written, bk_error *error) {
    *written = false;
    if (rounds < 1 || !(interval >= 0 && interval <= BK_MAX_RUN_DELAY)) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "a survey has rounds, at most %d s apart",
                       BK_MAX_RUN_DELAY);
    }
    BK_TRY(bk_file_check_writable(path, error));
    BK_TRY(bk_fleet_go_round(fleet, &(bk_round){plan_start}, error));
    if (bk_fleet_failures(fleet) == fleet->count) {
        return BK_OK;
    }
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream) {
        return BK_FAIL_MEMORY(error);
    }
    bk_status status = read_rounds(fleet, rounds, interval, stream, error);
    bool whole = !ferror(stream);
    status = fclose(stream) == 0 && whole ? status : BK_FAIL_MEMORY(error);
    status = status ? status : end_survey(fleet, error);
    // An older survey is worth more than an empty one.
    *written = status == BK_OK && size;
    status = *written ? bk_file_write(path, text, size, error) : status;
    free(text);
    return status;
}
