// What the experiments share: the models, the shapes and the page being written.
#ifndef BK_REPORT_STUDY_H
#define BK_REPORT_STUDY_H

#include "report/table.h"
#include <bricks/experiment.h>

// A model under study.
typedef struct {
    const bk_model *model;
    const char *name;
    bk_palette *palette;
    int labels[BK_MAX_CLASSES]; // its label for each class of the data
} bk_subject;

typedef struct {
    const bk_experiment_options *options;
    const bk_dataset *data;
    bk_dataset *generated;
    int count;
    bk_subject subjects[BK_MAX_COMPARED];
    int class_count;             // of the data's classes that have shapes
    int classes[BK_MAX_CLASSES]; // their labels in the data
    int shapes[BK_MAX_CLASSES];  // by label in the data
    bk_page page;
    bk_error *error;
} bk_study;

// Close the study even after a failure.
bk_status bk_study_open(bk_study *study, const bk_experiment_options *options, bk_error *error);
void bk_study_close(bk_study *study);

// Both take a label in the data. A set with only numbers as labels takes the first model's names.
const char *bk_study_class_name(const bk_study *study, int label);
bool bk_study_class_is(const bk_study *study, int label, const char *name);

// Scores every model. `task` is for the progress line. Free the scores even after a failure.
bk_status bk_study_score(const bk_study *study, const char *task, const bk_dataset *data,
                         bk_eval_options options, bk_scores scores[BK_MAX_COMPARED]);
void bk_study_free_scores(bk_scores scores[BK_MAX_COMPARED]);
// How many trials are run: one, unless the options leave something to chance.
int bk_study_trials(const bk_eval_options *options);

void bk_study_finding(const bk_study *study, const char *name, const double *scores);
// Lists the models, the shapes and the settings on the page.
void bk_study_describe(bk_study *study);
// A table's first row: its own headings, and then the models' names.
void bk_study_table_head(bk_study *study, const char *first, const char *second);
// Opens and closes one model's column among those that stand side by side.
void bk_study_column(bk_study *study, int model);
void bk_study_column_end(bk_study *study, int model);

// A score at those steps of a run that are worth showing.
enum { BK_CURVE_POINTS = 128 };
typedef struct {
    int count;
    double steps[BK_CURVE_POINTS], scores[BK_CURVE_POINTS];
} bk_curve;

// Fills the curve from scores that lie `stride` apart, and returns a line that points into it.
bk_series bk_curve_line(bk_curve *curve, const char *name, const double *scores, int stride,
                        int steps);
// A chart of accuracy.
void bk_study_chart(bk_study *study, const char *title, const char *x_label, const bk_series *lines,
                    int count);

// The experiments. Each writes the body of the page.
bk_status bk_study_accuracy(bk_study *study);
bk_status bk_study_faults(bk_study *study);
bk_status bk_study_altered(bk_study *study);
bk_status bk_study_channels(bk_study *study);

#endif
