// Scores a model on a data set.
#ifndef BRICKS_EVAL_H
#define BRICKS_EVAL_H

#include <bricks/run.h>

enum { BK_MAX_STEPS = 10000000, BK_MAX_TRIALS = 1000000 };

typedef struct {
    bk_run_options run;
    int steps;
    int trials;   // each draws new faults, firing and lost messages
    bool turn;    // score all four headings about z
    bool swap;    // first run a shape of another class for 60 steps, and keep the states
    bool by_step; // also score after every step
} bk_eval_options;

// A shape's accuracy is the share of its working bricks whose own guess is right. Scores are means
// of it over shapes, headings and trials. Classes are the model's.
typedef struct {
    int classes;
    double accuracy;
    double unanimous;      // the share of runs in which every working brick is right
    int *class_shapes;     // [classes]; a class with no shapes scores 0
    double *per_class;     // [classes]
    double *confusion;     // [true class][guess], as shares of bricks
    double *per_trial;     // [trials]
    double *per_shape;     // [shapes]
    double *step_accuracy; // [steps + 1], with by_step
    double *step_class;    // [steps + 1][classes], with by_step
    int64_t brick_steps;
    double seconds;
} bk_scores;

bk_eval_options bk_eval_defaults(void);

// `options` may be NULL. Free the scores with bk_scores_free, which also takes zeroed ones.
bk_status bk_eval(const bk_model *model, const bk_dataset *data, const bk_eval_options *options,
                  bk_scores *scores, bk_error *error);
void bk_scores_free(bk_scores *scores);

#endif
