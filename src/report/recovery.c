// The paper's Table 1 and Fig. 5C: regrowth from a few bricks.
#include "base/numbers.h"
#include "os/fail.h"
#include "report/contest.h"

enum { SIDE = 220, MOMENTS = 5 };
enum { IOU, MISSING, EXTRA, EXACT, CUT_OFF, ROUNDS, STEPS, MEASURES };

static const struct {
    const char *name, *title, *format;
} measures[MEASURES] = {
    {"iou", "IoU"},
    {"missing", "missing bricks", "%.1f%%"},
    {"extra", "extra bricks", "%.1f%%"},
    {"exact", "regrown exactly"},
    {"cut_off", "cut off as overgrown", "%.1f%%"},
    {"rounds", "rounds of growth", "%.0f"},
    {"steps", "steps", "%.0f"},
};

// A negative label stands for all targets.
static const bk_regrow_score *score_of(const bk_regrowth *result, int label) {
    return label < 0 ? &result->all : &result->per_class[label];
}

static double measure(const bk_regrow_score *score, int which) {
    return (double[]){score->iou,     score->missing, score->extra, score->exact,
                      score->cut_off, score->growths, score->steps}[which];
}

// Shares that should be small are not shaded.
static void show_measure(bk_contest *contest, const bk_regrowth *results, int label, int which) {
    const char *format = measures[which].format;
    double scores[BK_MAX_METHODS], shown[BK_MAX_METHODS];
    for (int method = 0; method < contest->count; method++) {
        scores[method] = measure(score_of(&results[method], label), which);
        shown[method] = scores[method] * (format && which < ROUNDS ? 100 : 1);
    }
    const char *name =
        label < 0 ? measures[which].title : bk_dataset_class_name(contest->targets, label);
    bk_contest_row(contest, name, format, shown);
    if (label < 0 && which <= EXACT) {
        bk_contest_finding(contest, measures[which].name, scores);
    }
}

static void show_tables(bk_contest *contest, const bk_regrowth *results) {
    bk_page *page = &contest->page;
    bk_page_text(page, "h2", "All targets");
    bk_contest_table(contest, "mean");
    for (int which = 0; which < MEASURES; which++) {
        show_measure(contest, results, -1, which);
    }
    bk_page_markup(page, "</table>\n<h2>By class</h2>\n<div class=abreast>");
    for (int which = IOU; which <= EXTRA; which++) {
        bk_contest_table(contest, measures[which].title);
        for (int label = 0; label < bk_dataset_class_count(contest->targets); label++) {
            if (results->per_class[label].shapes) {
                show_measure(contest, results, label, which);
            }
        }
        bk_page_markup(page, "</table>\n");
    }
    bk_page_markup(page, "</div>\n");
}

static void show_papers_table(bk_page *page) {
    static const struct {
        const char *name;
        int percent[4];
    } rows[] = {
        {"plane", {48, 63, 89, 91}}, {"chair", {53, 67, 84, 93}}, {"car", {63, 89, 88, 93}},
        {"table", {57, 66, 81, 92}}, {"house", {21, 37, 51, 64}}, {"guitar", {23, 41, 55, 67}},
        {"boat", {68, 82, 93, 95}},
    };
    bk_page_text(page, "h2", "As the paper reports it");
    bk_page_text(page, "p",
                 "These are quoted from its Table 1, and were measured on other shapes. The paper "
                 "does not define its score, so they cannot be set against an IoU.");
    bk_page_markup(page, "<table>\n<tr><th>hidden channels<th>20<th>48<th>96<th>128\n");
    for (int row = 0; row < BK_LENGTH(rows); row++) {
        const int *percent = rows[row].percent;
        bk_page_markup(page, "<tr><th>%s<td>%d%%<td>%d%%<td>%d%%<td>%d%%\n", rows[row].name,
                       percent[0], percent[1], percent[2], percent[3]);
    }
    bk_page_markup(page, "</table>\n");
}

static bk_status show_strip(bk_contest *contest, int target, int method, const bk_repair_view *end,
                            const bk_palette *palette, int64_t *tally) {
    bk_panel panel = {bk_canvas_create(MOMENTS * SIDE, SIDE), 0, 0, SIDE - 8};
    bk_status status = BK_OK;
    for (int moment = 0; moment < MOMENTS && status == BK_OK; moment++, panel.left += SIDE) {
        status = bk_draw_growth(bk_dataset_shape(contest->targets, target), end,
                                moment * end->growths / (MOMENTS - 1), palette, panel, tally,
                                contest->error);
    }
    bk_page_markup(&contest->page, "<figure style='width:38em;max-width:100%%'>");
    bk_page_image(&contest->page, panel.canvas, 0.55, "a regrowth, from its seed to its end");
    bk_page_text(&contest->page, "figcaption", "%s, in %d round%s", contest->names[method],
                 end->growths, end->growths == 1 ? "" : "s");
    bk_page_markup(&contest->page, "</figure>\n");
    return status;
}

static bk_status show_strips(bk_contest *contest, const bk_regrowth *results, int methods) {
    bk_page *page = &contest->page;
    bk_palette *palette;
    BK_TRY(bk_palette_for_growth(&palette, contest->error));
    bk_page_text(page, "h2", "The first target of each class");
    int64_t tally[BK_GUESS_KINDS] = {0};
    bk_status status = BK_OK;
    for (const int *target = contest->pictured;
         target < contest->pictured + contest->pictured_count; target++) {
        char title[BK_CAPTION_ROOM];
        bk_contest_title(contest, *target, title);
        bk_page_text(page, "h3", "%s", title);
        bk_page_markup(page, "<div class=abreast>\n");
        for (int method = 0; method < methods && status == BK_OK; method++) {
            const bk_repair_view *end = &results[method].outcomes.views[*target];
            status = show_strip(contest, *target, method, end, palette, tally);
        }
        bk_page_markup(page, "</div>\n");
    }
    bk_page_legend(page, palette, bk_legend_of_tally(tally));
    bk_palette_free(palette);
    return status;
}

static void write_table(bk_contest *contest, const bk_regrowth *results) {
    bk_table table =
        bk_table_open(&contest->page, "recovery.csv",
                      "method,class,shapes,iou,missing,extra,exact,cut_off,rounds,steps");
    for (int method = 0; method < contest->count; method++) {
        for (int label = -1; label < bk_dataset_class_count(contest->targets); label++) {
            const bk_regrow_score *score = score_of(&results[method], label);
            double numbers[1 + MEASURES] = {score->shapes};
            for (int which = 0; which < MEASURES; which++) {
                numbers[1 + which] = measure(score, which);
            }
            if (score->shapes) {
                bk_table_row(&table, contest->names[method],
                             label < 0 ? "" : bk_dataset_class_name(contest->targets, label),
                             1 + MEASURES, numbers);
            }
        }
    }
    bk_table_close(&table);
}

bk_status bk_contest_recovery(bk_contest *contest) {
    bk_regrowth results[BK_MAX_METHODS] = {0};
    bk_repair_options options = bk_regrow_defaults();
    bk_status status = BK_OK;
    int methods = contest->count;
    for (int method = 0; method < methods && status == BK_OK; method++) {
        options = bk_contest_begin(contest, method, "Regrowth", options);
        status = bk_regrow(contest->models[method], contest->targets, &options, &results[method],
                           contest->error);
    }
    if (status == BK_OK) {
        bk_page_text(&contest->page, "p",
                     "Each target starts as a seed of %g%% of its bricks, and a brick is added "
                     "wherever one asks, until none does or there are over %d times as many as in "
                     "the target. IoU "
                     "is intersection over union with the target, for the blueprint after the best "
                     "shift. Missing and extra bricks are shares of the target's size.",
                     100 * options.damage.keep, BK_OVERGROWTH);
        write_table(contest, results);
        show_tables(contest, results);
        show_papers_table(&contest->page);
        status = show_strips(contest, results, methods);
    }
    for (int method = 0; method < methods; method++) {
        bk_regrowth_free(&results[method]);
    }
    return status;
}
