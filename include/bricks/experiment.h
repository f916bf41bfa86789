// The paper's simulated results, each as a self-contained HTML page with its data as CSV.
#ifndef BRICKS_EXPERIMENT_H
#define BRICKS_EXPERIMENT_H

#include <bricks/eval.h>

typedef enum {
    BK_EXPERIMENT_ACCURACY,
    BK_EXPERIMENT_FAULTS,
    BK_EXPERIMENT_ALTERED,
    BK_EXPERIMENT_CHANNELS,
    BK_EXPERIMENT_ALL,    // those four, and index.html
    BK_EXPERIMENT_DAMAGE, // this and the next compare methods of repair
    BK_EXPERIMENT_RECOVERY,
} bk_experiment;

enum { BK_MAX_COMPARED = 2, BK_MAX_REPAIR_MODELS = 12, BK_MAX_EXPERIMENT_STEPS = 100000 };

typedef struct {
    const bk_model *models[BK_MAX_COMPARED]; // the second may be NULL
    const bk_dataset *data; // NULL for generated shapes, of the classes that the models know
    int generated;          // how many shapes to generate for each class
    bk_eval_options eval;   // `trials` counts only where a run has something random

    // Each may be NULL. A finding is a headline score, such as "accuracy", for each model.
    void (*progress)(void *context, const char *text);
    void (*finding)(void *context, const char *name, const double *scores);
    void *context;

    // The repair experiments take these in place of `models`, up to the first NULL, and add the
    // blueprint method last. Without `data`, their targets are those of the first.
    const bk_model *repair_models[BK_MAX_REPAIR_MODELS];
} bk_experiment_options;

bk_experiment_options bk_experiment_defaults(void);

// "accuracy", "faults", "altered", "channels", "all", "damage" or "recovery".
const char *bk_experiment_name(bk_experiment experiment);
// The name of its page in the folder, such as "faults.html".
const char *bk_experiment_page(bk_experiment experiment);

// Makes the folder if need be.
bk_status bk_experiment_run(bk_experiment experiment, const bk_experiment_options *options,
                            const char *folder, bk_error *error);

#endif
