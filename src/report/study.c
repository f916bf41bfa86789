#include "report/study.h"

#include "base/random.h"
#include "model/model.h"
#include "nca/eval.h"
#include "os/fail.h"
#include <bricks/generate.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

// Keeps the shapes apart from those that training generates from the same seed.
static const uint64_t shape_stream = 0x7265706f7274;

static bk_status generate_class(bk_study *study, int kind) {
    int label;
    BK_TRY(bk_dataset_add_class(study->generated, bk_paper_class_name(kind), &label, study->error));
    bk_random random = bk_random_stream(study->options->eval.run.seed, shape_stream + kind);
    for (int i = 0; i < study->options->generated; i++) {
        bk_shape *shape;
        BK_TRY(bk_generate_shape(kind, bk_random_next(&random), &shape, study->error));
        BK_TRY(bk_dataset_add(study->generated, shape, label, study->error));
    }
    return BK_OK;
}

static bk_status generate(bk_study *study) {
    BK_TRY(bk_dataset_create("generated shapes", &study->generated, study->error));
    study->data = study->generated;
    const bk_model *first = study->subjects[0].model;
    const bk_model *last = study->subjects[study->count - 1].model;
    for (int kind = 0; kind < BK_PAPER_CLASSES; kind++) {
        const char *name = bk_paper_class_name(kind);
        if (bk_classes_find(&first->classes, name) >= 0 &&
            bk_classes_find(&last->classes, name) >= 0) {
            BK_TRY(generate_class(study, kind));
        }
    }
    if (bk_dataset_class_count(study->data) == 0) {
        return BK_FAIL(study->error, BK_ERROR_INPUT,
                       "%s: no class that can be generated is known to %s, so give a data set",
                       bk_model_describe(first).source, first == last ? "it" : "both models");
    }
    return BK_OK;
}

// A model goes by its file's name, or by its whole path if both have the same.
static void name_subjects(bk_study *study) {
    const char *first = bk_model_describe(study->subjects[0].model).source;
    const char *last = bk_model_describe(study->subjects[study->count - 1].model).source;
    bool alike = study->count > 1 && strcmp(basename(first), basename(last)) == 0;
    study->subjects[0].name = alike ? first : basename(first);
    study->subjects[study->count - 1].name = alike ? last : basename(last);
}

bk_status bk_study_open(bk_study *study, const bk_experiment_options *options, bk_error *error) {
    *study =
        (bk_study){options, options->data, .count = options->models[1] ? 2 : 1, .error = error};
    for (int i = 0; i < study->count; i++) {
        study->subjects[i].model = options->models[i];
        BK_TRY(bk_palette_for_model(options->models[i], &study->subjects[i].palette, error));
    }
    name_subjects(study);
    BK_TRY(study->data ? BK_OK : generate(study));
    if (bk_dataset_count(study->data) == 0) {
        return BK_FAIL(error, BK_ERROR_INPUT, "%s: there are no shapes",
                       bk_dataset_source(study->data));
    }
    for (int i = 0; i < bk_dataset_count(study->data); i++) {
        study->shapes[bk_dataset_label(study->data, i)]++;
    }
    for (int label = 0; label < bk_dataset_class_count(study->data); label++) {
        if (study->shapes[label] > 0) {
            study->classes[study->class_count++] = label;
        }
    }
    for (int i = 0; i < study->count; i++) {
        const bk_model *model = options->models[i];
        BK_TRY(bk_classes_match(study->data, &model->classes, bk_model_describe(model).source,
                                study->subjects[i].labels, error));
    }
    return BK_OK;
}

void bk_study_close(bk_study *study) {
    for (int i = 0; i < study->count; i++) {
        bk_palette_free(study->subjects[i].palette);
    }
    bk_dataset_free(study->generated);
}

const char *bk_study_class_name(const bk_study *study, int label) {
    return bk_model_class_name(study->subjects[0].model, study->subjects[0].labels[label]);
}

bool bk_study_class_is(const bk_study *study, int label, const char *name) {
    return strcasecmp(bk_study_class_name(study, label), name) == 0;
}

int bk_study_trials(const bk_eval_options *options) {
    const bk_run_options *run = &options->run;
    return run->faults > 0 || run->drop > 0 || run->fire_rate < 1 || options->swap ? options->trials
                                                                                   : 1;
}

bk_status bk_study_score(const bk_study *study, const char *task, const bk_dataset *data,
                         bk_eval_options options, bk_scores scores[BK_MAX_COMPARED]) {
    options.trials = bk_study_trials(&options);
    for (int i = 0; i < study->count; i++) {
        if (study->options->progress) {
            char text[256];
            snprintf(text, sizeof text, "%s: %s", study->subjects[i].name, task);
            study->options->progress(study->options->context, text);
        }
        BK_TRY(bk_eval(study->subjects[i].model, data, &options, &scores[i], study->error));
    }
    return BK_OK;
}

void bk_study_free_scores(bk_scores scores[BK_MAX_COMPARED]) {
    for (int i = 0; i < BK_MAX_COMPARED; i++) {
        bk_scores_free(&scores[i]);
    }
}

void bk_study_finding(const bk_study *study, const char *name, const double *scores) {
    if (study->options->finding) {
        study->options->finding(study->options->context, name, scores);
    }
}

void bk_study_describe(bk_study *study) {
    bk_page *page = &study->page;
    bk_page_markup(page, "<dl>\n");
    for (int i = 0; i < study->count; i++) {
        bk_model_info info = bk_model_describe(study->subjects[i].model);
        bk_page_text(page, "dt", "Model");
        bk_page_text(page, "dd", "%s (%s recipe, %d hidden channels, %" PRId64 " %sparameters)",
                     info.source, info.recipe, info.hidden, info.parameters,
                     info.integer ? "integer " : "");
    }
    bk_page_text(page, "dt", "Shapes");
    bk_page_text(
        page, "dd", "%s (%d, in %d class%s)%s", bk_dataset_source(study->data),
        bk_dataset_count(study->data), study->class_count, study->class_count == 1 ? "" : "es",
        study->generated ? ". They favour a model that learned from the same generator." : "");
    const bk_eval_options *eval = &study->options->eval;
    bk_page_text(page, "dt", "Runs");
    bk_page_text(page, "dd",
                 "%d steps, %s, fire rate %g, faults %g, drop %g, seed %" PRIu64
                 "; %d trial%s wherever chance plays a part",
                 eval->steps, eval->turn ? "scored at four headings" : "each shape as it stands",
                 eval->run.fire_rate, eval->run.faults, eval->run.drop, eval->run.seed,
                 eval->trials, eval->trials == 1 ? "" : "s");
    bk_page_text(page, "dt", "Accuracy");
    bk_page_text(page, "dd",
                 "The share of a shape's working bricks whose own guess is right, averaged over "
                 "shapes");
    bk_page_cite(page);
    bk_page_markup(page, "</dl>\n");
}

void bk_study_table_head(bk_study *study, const char *first, const char *second) {
    bk_page_markup(&study->page, "<table>\n<tr><th>%s</th><th>%s</th>", first, second);
    for (int i = 0; i < study->count; i++) {
        bk_page_text(&study->page, "th", "%s", study->subjects[i].name);
    }
}

void bk_study_column(bk_study *study, int model) {
    bk_page_markup(&study->page, "%s<section>\n", model ? "" : "<div class=abreast>");
    bk_page_text(&study->page, "h3", "%s", study->subjects[model].name);
}

void bk_study_column_end(bk_study *study, int model) {
    bk_page_markup(&study->page, "</section>%s\n", model == study->count - 1 ? "</div>" : "");
}

bk_series bk_curve_line(bk_curve *curve, const char *name, const double *scores, int stride,
                        int steps) {
    curve->count = 0;
    for (int step = 0; step <= steps && curve->count < BK_CURVE_POINTS; step++) {
        if (bk_trace_is_frame(step, steps)) {
            curve->steps[curve->count] = step;
            curve->scores[curve->count++] = scores[(size_t)step * (size_t)stride];
        }
    }
    return (bk_series){name, curve->count, curve->steps, curve->scores};
}

void bk_study_chart(bk_study *study, const char *title, const char *x_label, const bk_series *lines,
                    int count) {
    bk_page_chart(&study->page, &(bk_chart){title, x_label, "accuracy", lines, count, true});
}
