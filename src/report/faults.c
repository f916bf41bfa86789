// The paper's Fig. 3B to D: silent bricks. Lost messages are tried in the same way.
#include "base/numbers.h"
#include "os/fail.h"
#include "report/gallery.h"
#include <math.h>

enum { RATES = 4, DRAWS = 5 };

typedef struct {
    const char *name;
    const char *title, *about;
    bool silent; // or else lost
    double percents[RATES];
} trouble;

static const trouble troubles[] = {
    {"silent",
     "Silent bricks",
     "Random bricks neither send nor receive, and are left out of the score.",
     true,
     {0, 5, 10, 15}},
    {"lost",
     "Lost messages",
     "Each message is lost by chance. A paper model then reads zeros, and a robust one the last "
     "good message.",
     false,
     {0, 10, 30, 50}},
};

typedef struct {
    const trouble *kind;
    bk_eval_options options[RATES];
    bk_scores scores[RATES][BK_MAX_COMPARED];
    char labels[RATES][24];
    double mean[BK_MAX_COMPARED][RATES], low[BK_MAX_COMPARED][RATES], high[BK_MAX_COMPARED][RATES];
} sweep;

static bk_status measure(const bk_study *study, sweep *runs, int rate) {
    double percent = runs->kind->percents[rate];
    bk_eval_options *options = &runs->options[rate];
    *options = study->options->eval;
    options->by_step = true;
    *(runs->kind->silent ? &options->run.faults : &options->run.drop) = percent / 100;
    snprintf(runs->labels[rate], sizeof runs->labels[rate], "%g%% %s", percent, runs->kind->name);
    bk_scores *scores = runs->scores[rate];
    BK_TRY(bk_study_score(study, runs->labels[rate], study->data, *options, scores));
    for (int model = 0; model < study->count; model++) {
        double low = 1, high = 0;
        for (int trial = 0; trial < bk_study_trials(options); trial++) {
            low = fmin(low, scores[model].per_trial[trial]);
            high = fmax(high, scores[model].per_trial[trial]);
        }
        runs->mean[model][rate] = scores[model].accuracy;
        runs->low[model][rate] = low;
        runs->high[model][rate] = high;
    }
    char name[32];
    snprintf(name, sizeof name, "%s_%g", runs->kind->name, percent);
    bk_study_finding(study, name, (double[]){scores[0].accuracy, scores[1].accuracy});
    return BK_OK;
}

static bk_table open_table(bk_study *study, const sweep *runs, const char *by, const char *header) {
    char name[64];
    snprintf(name, sizeof name, "faults-%s-by-%s.csv", runs->kind->name, by);
    return bk_table_open(&study->page, name, header);
}

static void show_charts(bk_study *study, const sweep *runs) {
    bk_table table = open_table(study, runs, "step", "model,fault,percent,step,accuracy");
    bk_page_markup(&study->page, "<div class=abreast>");
    bk_series lines[RATES];
    for (int model = 0; model < study->count; model++) {
        lines[model] = (bk_series){study->subjects[model].name,
                                   RATES,
                                   runs->kind->percents,
                                   runs->mean[model],
                                   runs->low[model],
                                   runs->high[model],
                                   .dashed = model > 0};
    }
    bk_study_chart(study, "Mean and range of the trials",
                   runs->kind->silent ? "silent bricks, %" : "lost messages, %", lines,
                   study->count);
    for (int model = 0; model < study->count; model++) {
        bk_curve curves[RATES];
        for (int rate = 0; rate < RATES; rate++) {
            static const uint32_t colours[RATES] = {0x202020, 0x46247a, 0x21918c, 0xe69f00};
            lines[rate] = bk_curve_line(&curves[rate], runs->labels[rate],
                                        runs->scores[rate][model].step_accuracy, 1,
                                        study->options->eval.steps);
            lines[rate].colour = colours[rate];
            for (int i = 0; i < lines[rate].count; i++) {
                bk_table_row(
                    &table, study->subjects[model].name, runs->kind->name, 3,
                    (double[]){runs->kind->percents[rate], lines[rate].x[i], lines[rate].y[i]});
            }
        }
        bk_study_chart(study, study->subjects[model].name, "step", lines, RATES);
    }
    bk_page_markup(&study->page, "</div>\n");
    bk_table_close(&table);
}

static void write_trials(bk_study *study, const sweep *runs) {
    bk_table table = open_table(study, runs, "trial", "model,fault,percent,trial,accuracy");
    for (int cell = 0; cell < study->count * RATES; cell++) {
        int model = cell / RATES, rate = cell % RATES;
        for (int trial = 0; trial < bk_study_trials(&runs->options[rate]); trial++) {
            bk_table_row(&table, study->subjects[model].name, runs->kind->name, 3,
                         (double[]){runs->kind->percents[rate], trial,
                                    runs->scores[rate][model].per_trial[trial]});
        }
    }
    bk_table_close(&table);
}

static double class_score(const bk_study *study, const sweep *runs, int model, int rate,
                          int label) {
    return runs->scores[rate][model].per_class[study->subjects[model].labels[label]];
}

static void show_classes(bk_study *study, const sweep *runs, int model, bk_table *table) {
    bk_page *page = &study->page;
    bk_study_column(study, model);
    bk_page_markup(page, "<table>\n<tr><th>class</th>");
    for (int rate = 0; rate < RATES; rate++) {
        bk_page_text(page, "th", "%s", runs->labels[rate]);
    }
    for (int i = 0; i < study->class_count; i++) {
        const char *name = bk_study_class_name(study, study->classes[i]);
        bk_page_markup(page, "<tr>");
        bk_page_text(page, "th", "%s", name);
        for (int rate = 0; rate < RATES; rate++) {
            double score = class_score(study, runs, model, rate, study->classes[i]);
            bk_page_share(page, score);
            bk_table_row(table, study->subjects[model].name, name, 2,
                         (double[]){runs->kind->percents[rate], score});
        }
    }
    bk_page_markup(page, "<tr><th>all shapes</th>");
    for (int rate = 0; rate < RATES; rate++) {
        bk_page_share(page, runs->mean[model][rate]);
    }
    bk_page_markup(page, "<tr><th>range of trials</th>");
    for (int rate = 0; rate < RATES; rate++) {
        bk_page_text(page, "td", "%.1f–%.1f", 100 * runs->low[model][rate],
                     100 * runs->high[model][rate]);
    }
    bk_page_markup(page, "</table>\n");
    bk_study_column_end(study, model);
}

// The shape on which the models together lose most, or least among those that they get right.
static int pick_shape(const bk_study *study, const sweep *runs, bool fragile) {
    int best = 0;
    double most = -INFINITY;
    for (int i = 0; i < bk_dataset_count(study->data); i++) {
        double merit = 0;
        for (int model = 0; model < study->count; model++) {
            merit += runs->scores[0][model].per_shape[i] +
                     (fragile ? -1 : 1) * runs->scores[RATES - 1][model].per_shape[i];
        }
        best = merit > most ? i : best;
        most = fmax(most, merit);
    }
    return best;
}

static bk_status show_draws(bk_study *study, const sweep *runs, int index, const char *adjective) {
    bk_exhibit exhibits[DRAWS];
    bk_page_text(&study->page, "h2", "The %s shape, %s, with %s", adjective,
                 bk_exhibit_of(study, index).title, runs->labels[RATES - 1]);
    for (int draw = 0; draw < DRAWS; draw++) {
        exhibits[draw] =
            (bk_exhibit){bk_dataset_shape(study->data, index), runs->options[RATES - 1].run};
        exhibits[draw].run.seed += (uint64_t)draw;
        snprintf(exhibits[draw].title, sizeof exhibits[draw].title, "draw %d", draw + 1);
    }
    return bk_gallery_compare(study, exhibits, DRAWS);
}

static bk_status run_sweep(bk_study *study, sweep *runs) {
    for (int rate = 0; rate < RATES; rate++) {
        BK_TRY(measure(study, runs, rate));
    }
    bk_page_text(&study->page, "h2", "%s", runs->kind->title);
    bk_page_text(&study->page, "p", "%s", runs->kind->about);
    write_trials(study, runs);
    show_charts(study, runs);
    bk_table table = open_table(study, runs, "class", "model,class,percent,accuracy");
    for (int model = 0; model < study->count; model++) {
        show_classes(study, runs, model, &table);
    }
    bk_table_close(&table);
    if (!runs->kind->silent) {
        return BK_OK;
    }
    int fragile = pick_shape(study, runs, true), sturdy = pick_shape(study, runs, false);
    BK_TRY(show_draws(study, runs, fragile, "most fragile"));
    return sturdy == fragile ? BK_OK : show_draws(study, runs, sturdy, "sturdiest");
}

bk_status bk_study_faults(bk_study *study) {
    for (int i = 0; i < BK_LENGTH(troubles); i++) {
        sweep runs = {&troubles[i]};
        bk_status status = run_sweep(study, &runs);
        for (int rate = 0; rate < RATES; rate++) {
            bk_study_free_scores(runs.scores[rate]);
        }
        BK_TRY(status);
    }
    return BK_OK;
}
