// Checks the log that real bricks posted against a model. Each update is worked out from the logged
// states before it, so a bad one is reported once.
#ifndef BRICKS_REPLAY_H
#define BRICKS_REPLAY_H

#include <bricks/model.h>

#define BK_REPLAY_TOLERANCE 1e-3

enum { BK_MAX_LOG_BYTES = 1 << 30, BK_MAX_SURVEY_BYTES = 1 << 28 };

typedef struct {
    int64_t brick;
    int cycle;        // the row that the update produced
    const char *face; // whose lost frame explains it, by the authors' name; or NULL
    double error;
} bk_mismatch;

typedef struct {
    bool matches;
    double max_error;
    int working, failed, unchecked; // bricks; the unchecked are working ones beside a missing one
    int cycles;
    int64_t updates;         // that were checked
    int64_t skipped;         // updates that used a frame which no log holds, as a removed brick's
    bk_mismatch *mismatches; // by cycle, then brick
    int mismatch_count;
    int64_t *missing; // wired bricks that posted no log
    int missing_count;
} bk_replay_report;

// A NULL model is the built-in one. For a run on the fast link, a float model is rounded as by
// bk_model_quantise with seed 0. `threads` is 0 for every core. Free the report with
// bk_replay_free, whatever the status.
bk_status bk_replay(const bk_model *model, const char *log, const char *wiring, int threads,
                    bk_replay_report *report, bk_error *error);
void bk_replay_free(bk_replay_report *report);

#endif
