#include <bricks/replay.h>

#include "brick/log.h"
#include "fleet/recompute.h"
#include "fleet/run_log.h"
#include "fleet/survey.h"
#include "os/fail.h"
#include "os/team.h"
#include <math.h>
#include <stdlib.h>

typedef struct {
    bool checked;
    float error;
    const char *lost_face;
} outcome;

typedef struct {
    bool checked;
    const bk_post *neighbours[BK_FACES]; // NULL where nothing is heard
    outcome *outcomes;                   // by row
} wired_post;

typedef struct {
    const bk_model *model;
    bk_model *built_in;
    bk_recomputer *rule;
    bk_run_log log;
    bk_survey survey;
    wired_post *wired; // by post
    outcome *outcomes;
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

static const float *row_of(const replay *work, const bk_post *post, int row) {
    return post->states + (size_t)row * work->log.channels;
}

// How far the logged update is from the rule's, if the frame on face `lost` did not arrive.
static float error_in_step(const replay *work, int index, int cycle, int lost, int worker) {
    const float *heard[BK_FACES] = {0};
    for (int face = 0; face < BK_FACES; face++) {
        const bk_post *other = work->wired[index].neighbours[face];
        int row = face != lost ? cycle - 1 : bk_model_describe(work->model).holds ? cycle - 2 : -1;
        heard[face] = other && row >= 0 && row < other->rows ? row_of(work, other, row) : NULL;
    }
    return bk_recompute(work->rule, row_of(work, &work->log.posts[index], cycle - 1), heard,
                        worker);
}

// The authors' logs do not say what was heard, so each frame is taken to be from the cycle before.
static void check_in_step(const replay *work, int index, int worker) {
    const wired_post *wired = &work->wired[index];
    for (int cycle = 1; cycle < work->log.posts[index].rows; cycle++) {
        outcome *found = &wired->outcomes[cycle];
        *found = (outcome){true, error_in_step(work, index, cycle, -1, worker)};
        float best = BK_REPLAY_TOLERANCE;
        for (int face = 0; face < BK_FACES && found->error > BK_REPLAY_TOLERANCE; face++) {
            float error = wired->neighbours[face] ? error_in_step(work, index, cycle, face, worker)
                                                  : INFINITY;
            if (error <= best) {
                best = error;
                found->lost_face = bk_face_name(face);
            }
        }
    }
}

// Ours do say. This goes backwards, since a neighbour's log holds only its last run: once its
// numbers rise again, the frames are from an earlier one.
static void check_as_logged(const replay *work, int index, int worker) {
    const bk_post *post = &work->log.posts[index];
    const wired_post *wired = &work->wired[index];
    int highest[BK_FACES];
    for (int face = 0; face < BK_FACES; face++) {
        highest[face] = wired->neighbours[face] ? wired->neighbours[face]->rows - 1 : -1;
    }
    bool followed[BK_FACES] = {0};
    for (int cycle = post->rows - 1; cycle > 0; cycle--) {
        const float *heard[BK_FACES] = {0};
        bool known = true;
        for (int face = 0; face < BK_FACES; face++) {
            int row = post->used[cycle][face];
            if (row <= highest[face] && row != BK_NO_FRAME) {
                heard[face] = row_of(work, wired->neighbours[face], row);
                highest[face] = row;
                followed[face] = true;
            } else if (row != BK_NO_FRAME) {
                highest[face] = followed[face] ? -1 : highest[face];
                known = false;
            }
        }
        if (known) {
            wired->outcomes[cycle] = (outcome){
                true, bk_recompute(work->rule, row_of(work, post, cycle - 1), heard, worker)};
        }
    }
}

static void check_post(void *context, int index, int worker) {
    const replay *work = context;
    if (work->wired[index].checked) {
        (work->log.posts[index].used ? check_as_logged : check_in_step)(work, index, worker);
    }
}

static int by_cycle_then_brick(const void *a, const void *b) {
    const bk_mismatch *first = a, *second = b;
    return first->cycle != second->cycle ? first->cycle - second->cycle : bk_compare_ids(a, b);
}

static void gather(const replay *work, bk_replay_report *report) {
    report->cycles = work->log.cycles;
    for (int index = 0; index < work->log.count; index++) {
        const bk_post *post = &work->log.posts[index];
        for (int cycle = 1; cycle < post->rows && work->wired[index].checked; cycle++) {
            const outcome *found = &work->wired[index].outcomes[cycle];
            report->updates += found->checked;
            report->skipped += !found->checked;
            report->max_error = fmax(report->max_error, found->error);
            if (found->error > BK_REPLAY_TOLERANCE) {
                report->mismatches[report->mismatch_count++] =
                    (bk_mismatch){post->id, cycle, found->lost_face, found->error};
            }
        }
    }
    qsort(report->mismatches, report->mismatch_count, sizeof(bk_mismatch), by_cycle_then_brick);
    report->matches =
        !report->mismatch_count && !report->missing_count && (report->updates || !report->skipped);
}

static bk_status load(replay *work, const char *log, const char *wiring, int threads,
                      bk_error *error) {
    BK_TRY(bk_run_log_load(log, &work->log, error));
    BK_TRY(bk_survey_load(wiring, &work->survey, error));
    if (!work->model) {
        BK_TRY((work->log.target < 0 ? bk_model_builtin : bk_model_builtin_repair)(&work->built_in,
                                                                                   error));
        work->model = work->built_in;
    }
    BK_TRY(bk_team_create(threads, &work->team, error));
    BK_TRY(bk_recomputer_create(work->model, &work->log, log, bk_team_size(work->team), &work->rule,
                                error));
    return work->log.cycles > 1 ? BK_OK
                                : BK_FAIL(error, BK_ERROR_INPUT,
                                          "%s: has only start states, and no update to check", log);
}

static bk_status check(replay *work, const char *log, const char *wiring, bk_replay_report *report,
                       bk_error *error) {
    size_t rows = 1;
    for (int index = 0; index < work->log.count; index++) {
        rows += work->log.posts[index].rows;
    }
    work->wired = calloc(work->log.count + 1, sizeof *work->wired);
    outcome *outcomes = work->outcomes = calloc(rows, sizeof *work->outcomes);
    report->mismatches = calloc(rows, sizeof *report->mismatches);
    report->missing = calloc(work->survey.count, (1 + BK_FACES) * sizeof *report->missing);
    if (!work->wired || !outcomes || !report->mismatches || !report->missing) {
        return BK_FAIL_MEMORY(error);
    }
    for (int index = 0; index < work->log.count; outcomes += work->log.posts[index++].rows) {
        work->wired[index].outcomes = outcomes;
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
    bk_status status = load(&work, log, wiring, threads, error);
    status = status ? status : check(&work, log, wiring, report, error);
    bk_run_log_free(&work.log);
    bk_team_free(work.team);
    free(work.survey.rows);
    free(work.wired);
    free(work.outcomes);
    bk_recomputer_free(work.rule);
    bk_model_free(work.built_in);
    return status;
}

void bk_replay_free(bk_replay_report *report) {
    free(report->mismatches);
    free(report->missing);
    *report = (bk_replay_report){0};
}
