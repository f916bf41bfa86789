#include <bricks/replay.h>

#include "cell/step.h"
#include "fleet/run_log.h"
#include "fleet/survey.h"
#include "model/model.h"
#include "os/fail.h"
#include "os/team.h"
#include <float.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    bool checked;
    const bk_post *neighbours[BK_FACES]; // NULL where nothing is heard
} wired_post;

typedef struct {
    float error;
    const char *lost_face;
} outcome;

typedef struct {
    const bk_model *model;
    bk_run_log log;
    bk_survey survey;
    wired_post *wired; // by post
    outcome *outcomes; // [posts][cycles]
    float *scratch;    // for each thread, the units and then a state
    bk_team *team;
} replay;

static const bk_post *post_of(const replay *work, int64_t id) {
    return bsearch(&id, work->log.posts, work->log.count, sizeof(bk_post), bk_compare_ids);
}

static void note_if_missing(const replay *work, int64_t id, bk_replay_report *report) {
    if (id && !post_of(work, id)) {
        report->missing[report->missing_count++] = id;
    }
}

static void list_missing(const replay *work, bk_replay_report *report) {
    for (const bk_survey_row *row = work->survey.rows; row < work->survey.rows + work->survey.count;
         row++) {
        note_if_missing(work, row->id, report);
        for (int face = 0; face < BK_FACES; face++) {
            note_if_missing(work, row->heard[face], report);
        }
    }
    qsort(report->missing, report->missing_count, sizeof *report->missing, bk_compare_ids);
    int kept = 0;
    for (int i = 0; i < report->missing_count; i++) {
        if (!kept || report->missing[i] != report->missing[kept - 1]) {
            report->missing[kept++] = report->missing[i];
        }
    }
    report->missing_count = kept;
}

// False if the survey does not know the brick.
static bool wire_post(const replay *work, int index, bk_replay_report *report) {
    const bk_post *post = &work->log.posts[index];
    const bk_survey_row *row =
        bsearch(&post->id, work->survey.rows, work->survey.count, sizeof *row, bk_compare_ids);
    if (!row) {
        return false;
    }
    wired_post *wired = &work->wired[index];
    wired->checked = !post->failed;
    for (int face = 0; face < BK_FACES; face++) {
        const bk_post *other = post_of(work, row->heard[face]);
        wired->neighbours[face] = other && !other->failed ? other : NULL;
        wired->checked &= other || !row->heard[face];
    }
    report->failed += post->failed;
    report->working += !post->failed;
    report->unchecked += !post->failed && !wired->checked;
    return true;
}

// How far the logged update is from the rule's, if the frame on face `lost` did not arrive.
static float error_of(const replay *work, int index, int cycle, int lost, float *scratch) {
    const bk_rule *rule = &work->model->rule;
    size_t before = (size_t)(cycle - 1) * rule->channels;
    const float *heard[BK_FACES];
    for (int face = 0; face < BK_FACES; face++) {
        const bk_post *other = work->wired[index].neighbours[face];
        heard[face] = other ? other->states + before : NULL;
        if (other && face == lost) {
            heard[face] = rule->holds && cycle > 1 ? heard[face] - rule->channels : NULL;
        }
    }
    const float *state = work->log.posts[index].states + before;
    float *next = scratch + bk_rule_units(rule);
    bk_cell_step(rule, work->model->parameters, state, heard, scratch, next);
    float largest = 0;
    for (int c = 0; c < rule->channels; c++) {
        // fminf turns an overflow's NaN into the largest error.
        largest = fmaxf(largest, fminf(fabsf(next[c] - state[rule->channels + c]), FLT_MAX));
    }
    return largest;
}

static size_t scratch_size(const bk_rule *rule) {
    return (size_t)bk_rule_units(rule) + rule->channels + 16; // the margin keeps cache lines apart
}

static void check_post(void *context, int index, int worker) {
    const replay *work = context;
    float *scratch = work->scratch + worker * scratch_size(&work->model->rule);
    for (int cycle = 1; cycle < work->log.cycles && work->wired[index].checked; cycle++) {
        outcome *found = &work->outcomes[(size_t)index * work->log.cycles + cycle];
        found->error = error_of(work, index, cycle, -1, scratch);
        float best = BK_REPLAY_TOLERANCE;
        for (int face = 0; face < BK_FACES && found->error > BK_REPLAY_TOLERANCE; face++) {
            float error = work->wired[index].neighbours[face]
                              ? error_of(work, index, cycle, face, scratch)
                              : INFINITY;
            if (error <= best) {
                best = error;
                found->lost_face = bk_face_name(face);
            }
        }
    }
}

static void gather(const replay *work, bk_replay_report *report) {
    report->cycles = work->log.cycles;
    report->updates = (int64_t)(report->working - report->unchecked) * (report->cycles - 1);
    for (int cycle = 1; cycle < report->cycles; cycle++) {
        for (int index = 0; index < work->log.count; index++) {
            const outcome *found = &work->outcomes[(size_t)index * report->cycles + cycle];
            report->max_error = fmax(report->max_error, found->error);
            if (found->error > BK_REPLAY_TOLERANCE) {
                report->mismatches[report->mismatch_count++] =
                    (bk_mismatch){work->log.posts[index].id, cycle, found->lost_face, found->error};
            }
        }
    }
    report->matches = !report->mismatch_count && !report->missing_count;
}

static bk_status check(replay *work, const char *log, const char *wiring, int threads,
                       bk_replay_report *report, bk_error *error) {
    const bk_model *model = work->model;
    if (!model->parameters) {
        return BK_FAIL(error, BK_ERROR_INPUT, "%s: is in integers, and run logs hold floats",
                       model->source);
    }
    BK_TRY(bk_run_log_load(log, &work->log, error));
    BK_TRY(bk_survey_load(wiring, &work->survey, error));
    if (work->log.channels != model->rule.channels) {
        return BK_FAIL(
            error, BK_ERROR_INPUT,
            "%s: has states of %d channels, and %s has %d; name the model that the bricks ran", log,
            work->log.channels, model->source, model->rule.channels);
    }
    if (work->log.cycles < 2) {
        return BK_FAIL(error, BK_ERROR_INPUT, "%s: has only start states, and no update to check",
                       log);
    }
    BK_TRY(bk_team_create(threads, &work->team, error));
    size_t rows = (size_t)work->log.count * work->log.cycles;
    work->wired = calloc(work->log.count, sizeof *work->wired);
    work->outcomes = calloc(rows, sizeof *work->outcomes);
    work->scratch = calloc(bk_team_size(work->team), scratch_size(&model->rule) * sizeof(float));
    report->mismatches = calloc(rows, sizeof *report->mismatches);
    report->missing = calloc(work->survey.count, (1 + BK_FACES) * sizeof *report->missing);
    if (!work->wired || !work->outcomes || !work->scratch || !report->mismatches ||
        !report->missing) {
        return BK_FAIL_MEMORY(error);
    }
    for (int index = 0; index < work->log.count; index++) {
        if (!wire_post(work, index, report)) {
            return BK_FAIL(error, BK_ERROR_INPUT, "%s: its brick %lld is not in the survey %s", log,
                           (long long)work->log.posts[index].id, wiring);
        }
    }
    list_missing(work, report);
    bk_team_run(work->team, work->log.count, check_post, work);
    gather(work, report);
    return BK_OK;
}

bk_status bk_replay(const bk_model *model, const char *log, const char *wiring, int threads,
                    bk_replay_report *report, bk_error *error) {
    *report = (bk_replay_report){0};
    replay work = {model};
    bk_status status = check(&work, log, wiring, threads, report, error);
    bk_run_log_free(&work.log);
    bk_team_free(work.team);
    free(work.survey.rows);
    free(work.wired);
    free(work.outcomes);
    free(work.scratch);
    return status;
}

void bk_replay_free(bk_replay_report *report) {
    free(report->mismatches);
    free(report->missing);
    *report = (bk_replay_report){0};
}
