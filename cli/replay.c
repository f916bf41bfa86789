#include "cli.h"
#include "commands.h"

#include <bricks/replay.h>
#include <math.h>

// More mismatches than this in a cycle are one line, and so are the cycles past this many lines.
enum { FLOOD = 3, MOST_LINES = 20 };

static void print_json(const bk_replay_report *report) {
    json_t *mismatches = json_array();
    json_t *missing = json_array();
    for (int i = 0; i < report->mismatch_count; i++) {
        const bk_mismatch *bad = &report->mismatches[i];
        json_array_append_new(
            mismatches, json_pack("{sI si ss? ss sf}", "brick", (json_int_t)bad->brick, "cycle",
                                  bad->cycle, "face", bad->face, "cause",
                                  bad->face ? "lost_frame" : "unexplained", "error", bad->error));
    }
    for (int i = 0; i < report->missing_count; i++) {
        json_array_append_new(missing, json_integer(report->missing[i]));
    }
    cli_print_json(json_pack("{sb sf so so si si si si sI sI}", "matches", report->matches,
                             "max_error", report->max_error, "mismatches", mismatches, "missing",
                             missing, "working", report->working, "failed", report->failed,
                             "unchecked", report->unchecked, "cycles", report->cycles, "updates",
                             (json_int_t)report->updates, "skipped", (json_int_t)report->skipped));
}

// Returns the lines printed.
static int print_cycle(const bk_mismatch *first, int count, int checked) {
    if (count > FLOOD) {
        int lost = 0;
        double largest = 0;
        for (const bk_mismatch *bad = first; bad < first + count; bad++) {
            lost += bad->face != NULL;
            largest = fmax(largest, bad->error);
        }
        printf("  cycle %d: %d of %d bricks are off, by up to %.3g; a lost frame explains %d\n",
               first->cycle, count, checked, largest, lost);
        return 1;
    }
    for (const bk_mismatch *bad = first; bad < first + count; bad++) {
        printf("  cycle %d: brick %lld is off by %.3g; ", bad->cycle, (long long)bad->brick,
               bad->error);
        if (bad->face) {
            printf("a lost frame on its %s face explains it\n", bad->face);
        } else {
            printf("no single lost frame explains it\n");
        }
    }
    return count;
}

static void print_summary(const bk_replay_report *report) {
    printf("%s: %d of %lld updates are off by more than %g; the largest error is %.3g.\n",
           report->matches ? "Match" : "No match", report->mismatch_count,
           (long long)report->updates, BK_REPLAY_TOLERANCE, report->max_error);
    printf("%d cycles; %d working bricks, %d failed.\n", report->cycles, report->working,
           report->failed);
    if (report->skipped) {
        printf("%lld more updates were not checked: they used a frame that no log holds.\n",
               (long long)report->skipped);
    }
    int at = 0;
    for (int lines = 0, count; at < report->mismatch_count && lines < MOST_LINES; at += count) {
        const bk_mismatch *first = &report->mismatches[at];
        for (count = 1;
             at + count < report->mismatch_count && first[count].cycle == first->cycle;) {
            count++;
        }
        lines += print_cycle(first, count, report->working - report->unchecked);
    }
    if (at < report->mismatch_count) {
        printf("  and %d more from cycle %d on; --json lists them all\n",
               report->mismatch_count - at, report->mismatches[at].cycle);
    }
    for (int i = 0; i < report->missing_count && i < MOST_LINES; i++) {
        printf("  brick %lld is wired but posted no log\n", (long long)report->missing[i]);
    }
    if (report->missing_count) {
        printf("Logs missing: %d. Their %d working neighbours were not checked.\n",
               report->missing_count, report->unchecked);
    }
}

int cli_replay(int argc, char **argv) {
    const char *wiring = NULL;
    const char *model_path = NULL;
    const cli_option options[] = {
        {"wiring", "CSV", "the wiring survey of the assembly", .required = true, .text = &wiring},
        {"model", "MODEL", "the model that the bricks ran (the built-in one)", .text = &model_path},
        {0},
    };
    const cli_usage usage = {
        "replay",
        "LOG",
        1,
        1,
        "Checks every update that real or virtual bricks logged, on either link, against the\n"
        "model. Exits with 1 if one is off, or a log is missing.",
        "bricks replay run.json --wiring wiring.csv --model weights.txt",
        options};
    cli_call call = cli_parse(argc, argv, &usage);
    bk_error error;
    bk_model *model = NULL;
    bk_replay_report report = {0};
    bk_status status = model_path ? bk_model_load(model_path, &model, &error) : BK_OK;
    status = status ? status
                    : bk_replay(model, call.arguments[0], wiring, call.threads, &report, &error);
    if (status == BK_OK) {
        (call.json ? print_json : print_summary)(&report);
    }
    if (2 * (int64_t)report.mismatch_count > report.updates) {
        fflush(stdout);
        cli_note("%s: most updates are off. The log is damaged, or its bricks did not run %s with "
                 "the wiring of %s.",
                 call.arguments[0], model_path ? model_path : "the built-in model", wiring);
    }
    bool matches = report.matches;
    bk_replay_free(&report);
    bk_model_free(model);
    return cli_finish(&call, status, &error) == CLI_DONE && matches ? CLI_DONE : CLI_FAILED;
}
