// The paper's plot: the share of working bricks that are right, cycle by cycle. Runs with the same
// share of failed bricks make one line, with their range as bars.
#include "fleet/collect/export.h"

#include "base/numbers.h"
#include "os/fail.h"
#include <bricks/chart.h>
#include <math.h>
#include <stdlib.h>

enum { PERCENTS = 100, LABELS = 255, MOST_CELLS = 1 << 28, MOST_CYCLES = 1 << 16, BARS = 18 };

typedef struct {
    int runs;
    double *mean, *low, *high, *counted; // [cycles]
    char name[64];
} line;

typedef struct {
    const bk_export *job;
    int16_t *guesses; // [working][cycles], of the run being read
    int run, bricks, working, cycles;
    line lines[PERCENTS];
    double *cycle_numbers;
} plot;

static int commonest_last_guess(const plot *p) {
    int votes[LABELS] = {0}, best = 0;
    for (int brick = 0; brick < p->working; brick++) {
        int guess = p->guesses[(size_t)brick * p->job->cycles + p->cycles - 1];
        if (guess >= 0 && ++votes[guess] > votes[best]) {
            best = guess;
        }
    }
    return best;
}

static void end_run(plot *p) {
    if (p->working) {
        int label = p->job->options.label < 0 ? commonest_last_guess(p) : p->job->options.label;
        double failed = (double)(p->bricks - p->working) / p->bricks;
        line *to = &p->lines[bk_min((int)lround(100 * failed), PERCENTS - 1)];
        to->runs++;
        for (int cycle = 0; cycle < p->cycles; cycle++) {
            int right = 0;
            for (int brick = 0; brick < p->working; brick++) {
                right += p->guesses[(size_t)brick * p->job->cycles + cycle] == label;
            }
            double share = (double)right / p->working;
            to->low[cycle] = to->counted[cycle] ? fmin(to->low[cycle], share) : share;
            to->high[cycle] = fmax(to->high[cycle], share);
            to->counted[cycle]++;
            to->mean[cycle] += (share - to->mean[cycle]) / to->counted[cycle];
        }
    }
    p->bricks = p->working = p->cycles = 0;
}

static void add_post(void *context, const bk_record *record) {
    plot *p = context;
    if (record->run != p->run) {
        end_run(p);
        p->run = record->run;
    }
    p->bricks++;
    if (record->failed || record->damage_mode) {
        return;
    }
    // A brick that logged fewer cycles than others keeps its last guess.
    int16_t *row = p->guesses + (size_t)p->working++ * p->job->cycles;
    for (int cycle = 0; cycle < p->job->cycles; cycle++) {
        row[cycle] = (int16_t)bk_record_guess(record, bk_min(cycle, record->cycles - 1));
    }
    p->cycles = bk_max(p->cycles, record->cycles);
}

static bk_status draw(plot *p, const char *path, bk_error *error) {
    const bk_export_options *options = &p->job->options;
    bk_series series[PERCENTS];
    int count = 0;
    for (int percent = 0; percent < PERCENTS; percent++) {
        line *from = &p->lines[percent];
        if (!from->runs) {
            continue;
        }
        snprintf(from->name, sizeof from->name, "%d%% failed, %d run%s", percent, from->runs,
                 from->runs == 1 ? "" : "s");
        int cycles = 0;
        for (; cycles < p->job->cycles && from->counted[cycles]; cycles++) {
            if ((cycles + count) % bk_divide_up(p->job->cycles, BARS)) { // the lines take turns
                from->low[cycles] = from->high[cycles] = NAN;
            }
        }
        bool spread = from->runs > 1;
        series[count++] = (bk_series){from->name,
                                      cycles,
                                      p->cycle_numbers,
                                      from->mean,
                                      spread ? from->low : NULL,
                                      spread ? from->high : NULL};
    }
    if (!count) {
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "%s: no working brick classified, so there is no plot", p->job->runs->path);
    }
    char y_label[128] = "working bricks with the run's final verdict";
    if (options->label >= 0) {
        snprintf(y_label, sizeof y_label, "working bricks that say %s",
                 options->class_name ? options->class_name : "the right class");
    }
    bk_chart chart = {options->label < 0 ? "Agreement by cycle" : "Accuracy by cycle",
                      "cycle",
                      y_label,
                      series,
                      count,
                      .shares = true};
    return bk_chart_save(&chart, 1, path, error);
}

bk_status bk_export_plot(const bk_export *job, const char *path, bk_error *error) {
    size_t cycles = (size_t)job->cycles;
    if (cycles > MOST_CYCLES || job->posts * cycles > MOST_CELLS) {
        return BK_FAIL(error, BK_ERROR_LIMIT,
                       "%s: a plot takes at most %d cycles, and %d guesses in all", job->runs->path,
                       MOST_CYCLES, MOST_CELLS);
    }
    plot p = {job, calloc(job->posts * cycles + 1, sizeof *p.guesses)};
    double *numbers = p.cycle_numbers = calloc((4 * PERCENTS + 1) * cycles + 1, sizeof *numbers);
    bk_status status = p.guesses && numbers ? BK_OK : BK_FAIL_MEMORY(error);
    if (status == BK_OK) {
        for (size_t cycle = 0; cycle < cycles; cycle++) {
            numbers[cycle] = (double)cycle;
        }
        for (int percent = 0; percent < PERCENTS; percent++) {
            double *own = numbers + (4 * percent + 1) * cycles;
            p.lines[percent] = (line){0, own, own + cycles, own + 2 * cycles, own + 3 * cycles};
        }
        status = bk_export_walk(job, add_post, &p, error);
    }
    status = status ? status : job->runs->failure.status;
    if (status == BK_OK) {
        end_run(&p);
        status = draw(&p, path, error);
    }
    free(p.guesses);
    free(numbers);
    return status;
}
