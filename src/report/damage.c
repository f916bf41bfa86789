// The paper's Fig. 5A and B: how well bricks point at a spherical or a cubic lesion.
#include "base/numbers.h"
#include "os/fail.h"
#include "report/contest.h"

enum { SIDE = 260 }; // of a panel in pixels, of which the page shows two or three to a point

static const struct {
    int kind;
    const char *name, *heading;
} damages[] = {
    {BK_DAMAGE_SPHERE, "sphere", "Spherical lesions"},
    {BK_DAMAGE_CUBE, "cube", "Cubic lesions"},
    {BK_DAMAGE_NONE, "none", "Intact shapes"},
};

enum { F1, PRECISION, RECALL, F1_ALL, RIGHT, BASELINE, STEPS, QUIET, SCORED, MEASURES };

static double measure(const bk_detect_score *score, int which) {
    return (double[]){
        score->f1,     score->precision,      score->recall,
        score->f1_all, score->brick_accuracy, score->always_intact_accuracy,
        score->steps,  score->quiet,          score->scored,
    }[which];
}

// A negative label stands for all targets. A `finding` is reported under that name.
static void show_row(bk_contest *contest, const bk_detection *results, const char *name, int label,
                     int which, const char *finding) {
    double scores[BK_MAX_METHODS];
    for (int method = 0; method < contest->count; method++) {
        const bk_detection *own = &results[method];
        scores[method] = measure(label < 0 ? &own->all : &own->per_class[label], which);
    }
    bk_contest_row(contest, name, which == STEPS ? "%.0f" : NULL, scores);
    if (finding) {
        bk_contest_finding(contest, finding, scores);
    }
}

static void show_scores(bk_contest *contest, const bk_detection *results, const char *damage) {
    static const char *const names[QUIET] = {
        "F1",
        "precision",
        "recall",
        "F1, counting every piece",
        "bricks with every output right",
        "the same, always saying intact",
        "steps",
    };
    char f1[32], right[32];
    snprintf(f1, sizeof f1, "%s_f1", damage);
    snprintf(right, sizeof right, "%s_bricks", damage);
    bk_page_markup(&contest->page, "<div class=abreast>");
    bk_contest_table(contest, "all targets");
    for (int which = 0; which < QUIET; which++) {
        const char *findings[QUIET] = {[F1] = f1, [RIGHT] = right};
        show_row(contest, results, names[which], -1, which, findings[which]);
    }
    bk_page_markup(&contest->page, "</table>\n");
    bk_contest_table(contest, "F1 by class");
    for (int label = 0; label < bk_dataset_class_count(contest->targets); label++) {
        if (results->per_class[label].scored > 0) {
            show_row(contest, results, bk_dataset_class_name(contest->targets, label), label, F1,
                     NULL);
        }
    }
    bk_page_markup(&contest->page, "</table></div>\n");
}

static bk_status show_lesion(bk_contest *contest, int target, const bk_repair_view *now,
                             const bk_palette *palette, int64_t *tally) {
    char title[BK_CAPTION_ROOM];
    bk_contest_title(contest, target, title);
    bk_panel panel = {bk_canvas_create(2 * SIDE, SIDE), 0, 0, SIDE};
    bk_status status = bk_draw_damage(bk_dataset_shape(contest->targets, target), now, palette,
                                      panel, tally, contest->error);
    bk_page_markup(&contest->page, "<figure style='width:16em'>");
    bk_page_image(&contest->page, panel.canvas, 0.5, title);
    bk_page_text(&contest->page, "figcaption", "%s", title);
    bk_page_markup(&contest->page, "</figure>\n");
    return status;
}

static bk_status show_pictures(bk_contest *contest, const bk_detection *results) {
    bk_palette *palette;
    BK_TRY(bk_palette_for_damage(&palette, contest->error));
    int64_t tally[BK_GUESS_KINDS] = {0};
    bk_status status = BK_OK;
    for (int method = 0; method < contest->count; method++) {
        bk_page_text(&contest->page, "h3", "%s", contest->names[method]);
        bk_page_markup(&contest->page, "<div class=gallery>\n");
        for (int i = 0; i < contest->pictured_count && status == BK_OK; i++) {
            int target = contest->pictured[i];
            status = show_lesion(contest, target, &results[method].outcomes.views[target], palette,
                                 tally);
        }
        bk_page_markup(&contest->page, "</div>\n");
    }
    bk_page_legend(&contest->page, palette, bk_legend_of_tally(tally));
    bk_palette_free(palette);
    return status;
}

static void write_rows(const bk_contest *contest, int method, const bk_detection *result,
                       const char *damage, bk_table *table) {
    for (int label = -1; label < bk_dataset_class_count(contest->targets); label++) {
        const bk_detect_score *score = label < 0 ? &result->all : &result->per_class[label];
        if (score->shapes) {
            bk_table_row(table, contest->names[method], damage, 0, NULL);
            bk_table_text(table, label < 0 ? "" : bk_dataset_class_name(contest->targets, label));
            bk_table_number(table, score->shapes);
            for (int which = 0; which < MEASURES; which++) {
                bk_table_number(table, measure(score, which));
            }
        }
    }
}

static bk_status show_damage(bk_contest *contest, int damage, bk_detection *results,
                             bk_table *table) {
    bk_repair_options options = bk_detect_defaults();
    options.damage.kind = damages[damage].kind;
    for (int method = 0; method < contest->count; method++) {
        options = bk_contest_begin(contest, method, damages[damage].heading, options);
        BK_TRY(bk_detect(contest->models[method], contest->targets, &options, &results[method],
                         contest->error));
        write_rows(contest, method, &results[method], damages[damage].name, table);
    }
    bk_page_text(&contest->page, "h2", "%s", damages[damage].heading);
    if (options.damage.kind == BK_DAMAGE_NONE) {
        bk_contest_table(contest, "all targets");
        show_row(contest, results, "no brick reports damage", -1, QUIET, "intact_quiet");
        bk_page_markup(&contest->page, "</table>\n");
        return BK_OK;
    }
    show_scores(contest, results, damages[damage].name);
    return show_pictures(contest, results);
}

bk_status bk_contest_damage(bk_contest *contest) {
    const bk_eval_options *eval = &contest->options->eval;
    bk_page_text(&contest->page, "p",
                 "Every method meets the same lesions, %d of each kind in each target. A model is "
                 "read at step %d, and the blueprint once it has settled. F1 is over damaged "
                 "faces. A loose piece that fits the target in several places cannot know where it "
                 "is, and counts only where a row says so; a class with only such pieces has no "
                 "F1. The paper's rule names one face a "
                 "brick, and is right when that label is. Each picture shows a target's first "
                 "lesion from above and from below.",
                 eval->trials, eval->steps);
    bk_table table = bk_table_open(&contest->page, "damage.csv",
                                   "method,damage,class,shapes,f1,precision,recall,f1_all,"
                                   "brick_accuracy,always_intact_accuracy,steps,quiet,scored");
    bk_status status = BK_OK;
    for (int damage = 0; damage < BK_LENGTH(damages) && status == BK_OK; damage++) {
        bk_detection results[BK_MAX_METHODS] = {0};
        status = show_damage(contest, damage, results, &table);
        for (int method = 0; method < contest->count; method++) {
            bk_detection_free(&results[method]);
        }
    }
    return bk_table_finish(&table, status);
}
