// The paper's Fig. 3A: accuracy by class and by step, and what is taken for what.
#include "base/numbers.h"
#include "os/fail.h"
#include "report/gallery.h"

enum { MOST_LINES = 12, MOST_MATRIX_CLASSES = 40, HARDEST = 5 };

static void show_classes(bk_study *study, const bk_scores *scores) {
    bk_page *page = &study->page;
    bk_page_text(page, "h2", "By class, at step %d", study->options->eval.steps);
    bk_table table = bk_table_open(page, "accuracy-by-class.csv", "model,class,shapes,accuracy");
    bk_study_table_head(study, "class", "shapes");
    for (int i = 0; i <= study->class_count; i++) {
        bool all = i == study->class_count;
        int label = study->classes[all ? 0 : i];
        const char *name = all ? "" : bk_study_class_name(study, label);
        int shapes = all ? bk_dataset_count(study->data) : study->shapes[label];
        bk_page_markup(page, "<tr>");
        bk_page_text(page, "th", "%s", all ? "all shapes" : name);
        bk_page_text(page, "td", "%d", shapes);
        for (int model = 0; model < study->count; model++) {
            const bk_subject *own = &study->subjects[model];
            double score =
                all ? scores[model].accuracy : scores[model].per_class[own->labels[label]];
            bk_page_share(page, score);
            bk_table_row(&table, own->name, name, 2, (double[]){shapes, score});
        }
    }
    bk_page_markup(page, "<tr><th>every brick right</th><td></td>");
    for (int model = 0; model < study->count; model++) {
        bk_page_share(page, scores[model].unanimous);
    }
    bk_page_markup(page, "</table>\n");
    bk_table_close(&table);
}

// The place of a score among the others, from 0 for the lowest.
static int rank_of(const double *scores, const int *eligible, int count, int own) {
    int below = 0;
    for (int i = 0; i < count; i++) {
        below += eligible[i] && (scores[i] < scores[own] || (scores[i] == scores[own] && i < own));
    }
    return below;
}

static void write_curve(bk_table *table, const char *model, const char *kind, bk_series line) {
    for (int i = 0; i < line.count; i++) {
        bk_table_row(table, model, kind, 2, (double[]){line.x[i], line.y[i]});
    }
}

// The chart has room for the weakest classes; the table gets all.
static void show_class_curves(bk_study *study, const bk_subject *own, const bk_scores *scores,
                              bk_table *table) {
    bk_curve curves[MOST_LINES + 1];
    bk_series lines[MOST_LINES + 1];
    int count = 0;
    for (int label = 0; label < scores->classes; label++) {
        if (scores->class_shapes[label] > 0) {
            const char *name = bk_model_class_name(own->model, label);
            lines[count] = bk_curve_line(&curves[count], name, scores->step_class + label,
                                         scores->classes, study->options->eval.steps);
            lines[count].colour = bk_palette_colour(own->palette, label);
            write_curve(table, own->name, name, lines[count]);
            count += rank_of(scores->per_class, scores->class_shapes, scores->classes, label) <
                     MOST_LINES;
        }
    }
    char title[BK_CAPTION_ROOM];
    snprintf(title, sizeof title, "%s%s", count < study->class_count ? "Weakest classes: " : "",
             own->name);
    bk_study_chart(study, title, "step", lines, count);
}

static void show_steps(bk_study *study, const bk_scores *scores) {
    bk_page *page = &study->page;
    bk_page_text(page, "h2", "By step");
    bk_table table = bk_table_open(page, "accuracy-by-step.csv", "model,class,step,accuracy");
    bk_curve curves[BK_MAX_COMPARED];
    bk_series lines[BK_MAX_COMPARED];
    for (int model = 0; model < study->count; model++) {
        const char *name = study->subjects[model].name;
        lines[model] = bk_curve_line(&curves[model], name, scores[model].step_accuracy, 1,
                                     study->options->eval.steps);
        lines[model].dashed = model > 0;
        write_curve(&table, name, "", lines[model]);
    }
    bk_page_markup(page, "<div class=abreast>");
    bk_study_chart(study, "All shapes", "step", lines, study->count);
    for (int model = 0; model < study->count; model++) {
        show_class_curves(study, &study->subjects[model], &scores[model], &table);
    }
    bk_page_markup(page, "</div>\n");
    bk_table_close(&table);
}

static void show_matrix(bk_page *page, const bk_model *model, const bk_scores *scores) {
    bk_page_markup(page, "<table>\n<tr><td></td>");
    for (int guess = 0; guess < scores->classes; guess++) {
        bk_page_text(page, "th", "%s", bk_model_class_name(model, guess));
    }
    for (int truth = 0; truth < scores->classes; truth++) {
        if (scores->class_shapes[truth] > 0) {
            bk_page_markup(page, "<tr>");
            bk_page_text(page, "th", "%s", bk_model_class_name(model, truth));
            for (int guess = 0; guess < scores->classes; guess++) {
                bk_page_share(page, scores->confusion[truth * scores->classes + guess]);
            }
        }
    }
    bk_page_markup(page, "</table>\n");
}

static void show_confusion(bk_study *study, const bk_scores *scores) {
    bk_page *page = &study->page;
    bk_page_text(page, "h2", "Confusion");
    bk_page_text(page, "p",
                 "Each row is a true class, and gives what its bricks guess at the end.");
    bk_table table = bk_table_open(page, "accuracy-confusion.csv", "model,class,guess,share");
    for (int model = 0; model < study->count; model++) {
        const bk_subject *own = &study->subjects[model];
        int classes = scores[model].classes;
        for (int cell = 0; cell < classes * classes; cell++) {
            if (scores[model].class_shapes[cell / classes] > 0) {
                bk_table_row(&table, own->name, bk_model_class_name(own->model, cell / classes), 0,
                             NULL);
                bk_table_text(&table, bk_model_class_name(own->model, cell % classes));
                bk_table_number(&table, scores[model].confusion[cell]);
            }
        }
        bk_study_column(study, model);
        if (classes <= MOST_MATRIX_CLASSES) {
            show_matrix(page, own->model, &scores[model]);
        } else {
            bk_page_text(page, "p", "With %d classes, the matrix is only in the CSV file.",
                         classes);
        }
        bk_study_column_end(study, model);
    }
    bk_table_close(&table);
}

// The lowest score that comes after shape `last` in rising order, or the very lowest for -1.
static int next_hardest(const double *scores, int count, int last) {
    int next = -1;
    for (int i = 0; i < count; i++) {
        bool after =
            last < 0 || scores[i] > scores[last] || (scores[i] == scores[last] && i > last);
        next = after && (next < 0 || scores[i] < scores[next]) ? i : next;
    }
    return next;
}

static bk_status show_hardest(bk_study *study, const bk_scores *scores) {
    bk_page_text(&study->page, "h2", "The hardest shapes");
    bk_table table =
        bk_table_open(&study->page, "accuracy-by-shape.csv", "model,class,shape,bricks,accuracy");
    int shapes = bk_dataset_count(study->data);
    for (int row = 0; row < study->count * shapes; row++) {
        int model = row / shapes, i = row % shapes;
        bk_table_row(&table, study->subjects[model].name,
                     bk_study_class_name(study, bk_dataset_label(study->data, i)), 3,
                     (double[]){i, bk_shape_count(bk_dataset_shape(study->data, i)),
                                scores[model].per_shape[i]});
    }
    bk_table_close(&table);
    for (int model = 0; model < study->count; model++) {
        bk_exhibit exhibits[HARDEST];
        int count = bk_min(shapes, HARDEST);
        for (int i = 0, index = -1; i < count; i++) {
            index = next_hardest(scores[model].per_shape, shapes, index);
            exhibits[i] = bk_exhibit_of(study, index);
        }
        BK_TRY(bk_gallery_show(study, model, exhibits, count));
    }
    return BK_OK;
}

bk_status bk_study_accuracy(bk_study *study) {
    bk_eval_options options = study->options->eval;
    options.by_step = true;
    bk_scores scores[BK_MAX_COMPARED] = {0};
    bk_status status = bk_study_score(study, "accuracy by step", study->data, options, scores);
    if (status == BK_OK) {
        bk_study_finding(study, "accuracy", (double[]){scores[0].accuracy, scores[1].accuracy});
        bk_study_finding(study, "unanimous", (double[]){scores[0].unanimous, scores[1].unanimous});
        show_classes(study, scores);
        show_steps(study, scores);
        show_confusion(study, scores);
        status = show_hardest(study, scores);
    }
    bk_study_free_scores(scores);
    return status;
}
