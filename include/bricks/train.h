// Training by backprop through time, advanced update by update by the caller. The weights after a
// number of updates depend on neither the threads, nor the breaks, nor how many updates follow.
#ifndef BRICKS_TRAIN_H
#define BRICKS_TRAIN_H

#include <bricks/model.h>

enum { BK_UNSET = -1, BK_MAX_BATCH = 4096, BK_MAX_TRAIN_STEPS = 10000 };

// The parts of the robust recipe that can be left out.
typedef enum {
    BK_PART_POOL,      // long-lived states
    BK_PART_SWAPS,     // long-lived states whose shape is replaced
    BK_PART_HEADINGS,  // turned and mirrored shapes; leaving it out leaves out the symmetry too
    BK_PART_SYMMETRY,  // weights tied so that no heading or mirror image is told apart
    BK_PART_STRETCHES, // stretched and shrunk shapes
    BK_PART_FAULTS,    // silent bricks
    BK_PART_FIRING,    // firing rates below 1
    BK_PART_BALANCE,   // every class drawn equally often
    BK_PART_AGREEMENT, // a loss on bricks that guess differently
    BK_PART_MUON,      // orthogonalised updates; without it, AdamW
    BK_PART_AVERAGING, // the model is a running mean of the weights
    BK_PART_PLACES,    // for repair: a loss that has each brick learn where in the target it is
    BK_PART_GROWTH,    // for repair: wrong bricks that the rule asked for
    BK_PARTS
} bk_part;
// By bk_part, and ending with NULL.
extern const char *const bk_part_names[];

// A field that is BK_UNSET takes the recipe's value or, on resuming, the checkpoint's.
typedef struct {
    int recipe; // a bk_recipe
    int hidden, width;
    int batch;
    int steps;   // of every rollout; 0 draws them from the recipe's range
    int without; // a bit for each bk_part that is left out
    int bf16;    // 1 multiplies in bf16 where the processor can; sums and weights stay fp32
    double learning_rate;
    double generated; // the share of generated shapes, in the classes that the generator knows
    double holdout;   // the share of each class that is kept back for validation
    uint64_t seed;    // 0 is unset
    int threads;      // 0 for every core
    int task;         // a bk_task. For repair, the shapes are the targets.
    int code;         // the numbers in a target's code; the paper's has one for each hidden channel
} bk_train_options;

bk_train_options bk_train_defaults(void);

typedef struct bk_trainer bk_trainer;

// `data` must outlive the trainer; NULL trains on generated shapes. `options` may be NULL.
bk_status bk_trainer_create(const bk_dataset *data, const bk_train_options *options,
                            bk_trainer **trainer, bk_error *error);
// Refuses data or options that differ from the checkpoint's, but for `learning_rate` and `bf16`.
bk_status bk_trainer_resume(const bk_dataset *data, const bk_train_options *options,
                            const char *checkpoint, bk_trainer **trainer, bk_error *error);
bk_status bk_trainer_save(const bk_trainer *trainer, const char *checkpoint, bk_error *error);
void bk_trainer_free(bk_trainer *trainer);

// One update. After a failure, only free the trainer.
bk_status bk_trainer_step(bk_trainer *trainer, bk_error *error);
// The model as it stands. It belongs to the trainer, and changes with the next update.
const bk_model *bk_trainer_model(const bk_trainer *trainer);

// One row of the training log.
typedef struct {
    double updates, seconds;
    double loss;     // the mean since the row before
    double accuracy; // for repair, the F1 on new lesions
    double shapes;   // the validation shapes that it was scored on
} bk_train_record;

// Scores the model and adds a row to the log, unless the last row is of this update. Early in a run
// it takes only some of the validation shapes, so that it never costs much beside the training.
bk_status bk_trainer_validate(bk_trainer *trainer, bk_error *error);

// Totals count from the first update, across breaks.
typedef struct {
    bk_train_options options; // nothing is unset
    const char *kernels;      // the instruction set
    bool bf16;
    int training_shapes, validation_shapes;
    bool held_out; // false if there are too few shapes, and validation uses training ones
    int64_t updates, brick_steps;
    double seconds;
    double loss; // the mean since the last row of the log, or that row's
    const bk_train_record *log;
    int records;
} bk_train_progress;

bk_train_progress bk_trainer_progress(const bk_trainer *trainer);

#endif
