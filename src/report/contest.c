#include "report/contest.h"

#include "os/fail.h"
#include <inttypes.h>
#include <string.h>

// A model goes by its file's name, or by its whole path if another has the same.
static const char *name_of(const bk_contest *contest, int method) {
    const char *path = bk_model_describe(contest->models[method]).source;
    for (int other = 0; contest->models[other]; other++) {
        const char *rival = bk_model_describe(contest->models[other]).source;
        if (other != method && strcmp(basename(path), basename(rival)) == 0) {
            return path;
        }
    }
    return basename(path);
}

// Before any of the work, which may be long.
static bk_status check_codes(const bk_contest *contest, const bk_model *model) {
    for (int i = 0; i < bk_dataset_count(contest->targets); i++) {
        if (bk_model_find_target(model, bk_dataset_shape(contest->targets, i), &(int){0}, NULL)) {
            return BK_FAIL(contest->error, BK_ERROR_INPUT,
                           "%s has no code for shape %d of %s; train one with `bricks train --task "
                           "repair DATA -o MODEL`",
                           bk_model_describe(model).source, i, bk_dataset_source(contest->targets));
        }
    }
    return BK_OK;
}

bk_status bk_contest_open(bk_contest *contest, const bk_experiment_options *options,
                          bk_error *error) {
    *contest = (bk_contest){options, options->data, .error = error};
    if (options->eval.turn || options->eval.run.faults > 0) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT,
                       "a repair experiment takes neither turned shapes nor silent bricks");
    }
    memcpy(contest->models, options->repair_models, sizeof options->repair_models);
    for (const bk_model *model; (model = contest->models[contest->count]); contest->count++) {
        BK_TRY(bk_model_expect(model, BK_TASK_REPAIR, error));
        contest->targets = contest->targets ? contest->targets : bk_model_targets(model);
        BK_TRY(contest->targets ? check_codes(contest, model) : BK_OK);
        contest->names[contest->count] = name_of(contest, contest->count);
    }
    contest->names[contest->count++] = "blueprint";
    if (!contest->targets) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "a repair experiment needs targets or a model");
    }
    bool seen[BK_MAX_CLASSES] = {0};
    for (int i = 0; i < bk_dataset_count(contest->targets); i++) {
        int label = bk_dataset_label(contest->targets, i);
        if (!seen[label] && contest->pictured_count < BK_PICTURED_CLASSES) {
            contest->pictured[contest->pictured_count++] = i;
        }
        seen[label] = true;
    }
    return BK_OK;
}

void bk_contest_describe(bk_contest *contest) {
    bk_page *page = &contest->page;
    bk_page_markup(page, "<dl>\n");
    for (int method = 0; contest->models[method]; method++) {
        bk_model_info info = bk_model_describe(contest->models[method]);
        bk_page_text(page, "dt", "Model");
        bk_page_text(page, "dd",
                     "%s (%s recipe, %d hidden channels, %" PRId64 " updates of training)",
                     info.source, info.recipe, info.hidden, info.updates);
    }
    bk_page_text(page, "dt", "Blueprint");
    bk_page_text(page, "dd",
                 "Untrained: every brick holds the target's bitmap, and they agree on their "
                 "places in it");
    bk_page_text(page, "dt", "Targets");
    bk_page_text(page, "dd", "%s%s (%d)", contest->options->data ? "" : "those of ",
                 bk_dataset_source(contest->targets), bk_dataset_count(contest->targets));
    const bk_run_options *run = &contest->options->eval.run;
    bk_page_text(page, "dt", "Runs");
    bk_page_text(page, "dd", "Cold starts, fire rate %g, drop %g, seed %" PRIu64, run->fire_rate,
                 run->drop, run->seed);
    bk_page_cite(page);
    bk_page_markup(page, "</dl>\n");
}

bk_repair_options bk_contest_begin(const bk_contest *contest, int method, const char *task,
                                   bk_repair_options defaults) {
    const bk_experiment_options *options = contest->options;
    if (options->progress) {
        char text[256];
        snprintf(text, sizeof text, "%s, by %s", task, contest->names[method]);
        options->progress(options->context, text);
    }
    defaults.run = options->eval.run;
    defaults.steps = contest->models[method] ? options->eval.steps : BK_USUAL_STEPS;
    bool has_chance = defaults.damage.kind <= BK_DAMAGE_CUBE || defaults.run.drop > 0 ||
                      defaults.run.fire_rate < 1;
    defaults.trials = has_chance ? options->eval.trials : 1;
    defaults.outcomes = true;
    return defaults;
}

void bk_contest_finding(const bk_contest *contest, const char *name, const double *scores) {
    if (contest->options->finding) {
        contest->options->finding(contest->options->context, name, scores);
    }
}

void bk_contest_table(bk_contest *contest, const char *corner) {
    bk_page *page = &contest->page;
    bk_page_markup(page, "<table>\n<tr><th>%s</th>", corner);
    for (int method = 0; method < contest->count; method++) {
        bk_page_markup(page, "<th>");
        bk_page_text(page, "div", "%s", contest->names[method]);
        if (contest->models[method]) {
            bk_model_info info = bk_model_describe(contest->models[method]);
            bk_page_text(page, "small", "%s, hidden %d", info.recipe, info.hidden);
        }
        bk_page_markup(page, "</th>");
    }
}

void bk_contest_row(bk_contest *contest, const char *name, const char *format,
                    const double *scores) {
    bk_page_markup(&contest->page, "<tr>");
    bk_page_text(&contest->page, "th", "%s", name);
    for (int method = 0; method < contest->count; method++) {
        if (format) {
            bk_page_text(&contest->page, "td", format, scores[method]);
        } else {
            bk_page_share(&contest->page, scores[method]);
        }
    }
}

void bk_contest_title(const bk_contest *contest, int target, char title[BK_CAPTION_ROOM]) {
    int label = bk_dataset_label(contest->targets, target);
    snprintf(title, BK_CAPTION_ROOM, "%s #%d", bk_dataset_class_name(contest->targets, label),
             target);
}
