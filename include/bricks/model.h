// A model is one rule, with its weights and the names of its classes. It never changes once made,
// so threads may share it.
#ifndef BRICKS_MODEL_H
#define BRICKS_MODEL_H

#include <bricks/dataset.h>

enum { BK_MAX_HIDDEN = 1024, BK_MAX_WIDTH = 8192, BK_MAX_MODEL_BYTES = 1 << 30 };
enum { BK_MAX_TARGETS = 1 << 14, BK_MAX_ROUND = 10000 };

typedef struct bk_model bk_model;

typedef enum { BK_RECIPE_ROBUST, BK_RECIPE_PAPER } bk_recipe;
// By bk_recipe, and ending with NULL.
extern const char *const bk_recipe_names[];

typedef enum { BK_TASK_CLASSIFY, BK_TASK_REPAIR } bk_task;
// By bk_task, and ending with NULL.
extern const char *const bk_task_names[];

typedef struct {
    int channels; // 1 (alpha) + hidden + classes, in that order
    int hidden;
    int classes;
    int width;          // of the two inner layers
    int sent;           // the leading channels, which neighbours hear
    float gain, leak;   // state += gain * tanh(update) - leak * state
    bool holds;         // a lost message reads as the last good one, not as zeros
    bool integer;       // 8-bit weights and messages
    int shape_side;     // the longest side among the shapes that it was trained on
    int64_t parameters; // weights and biases
    int64_t multiply_adds;
    int64_t updates;    // of training; 0 if not known
    const char *recipe; // "paper" or "robust"
    const char *source; // its path, or "the built-in model"
    int task;           // a bk_task
    // The rest is zero in a classifier.
    int targets;            // that it has a code for
    int code;               // the numbers in a code
    int round, first_round; // the steps before bricks are added; the first round starts cold
    bool cold_rounds; // every round starts cold, as the paper's rule is trained for nothing else
} bk_model_info;

// Reads our safetensors file or the authors' weight text.
bk_status bk_model_load(const char *path, bk_model **model, bk_error *error);
bk_status bk_model_builtin(bk_model **model, bk_error *error);
bk_status bk_model_builtin_repair(bk_model **model, bk_error *error);
// A path that ends in .txt or .h gets the authors' weight text, and any other safetensors.
bk_status bk_model_save(const bk_model *model, const char *path, bk_error *error);
bool bk_model_is_text_path(const char *path);
// The same safetensors file at half the size, with the weights rounded to 16-bit floats.
bk_status bk_model_save_half(const bk_model *model, const char *path, bk_error *error);
// For keeping a model that belongs to a trainer.
bk_status bk_model_copy(const bk_model *model, bk_model **copy, bk_error *error);
void bk_model_free(bk_model *model);

// The integer form of a leaky rule. It is scaled for the values met on `data`, or for NULL on
// generated shapes. A repair model is scaled for its targets.
bk_status bk_model_quantise(const bk_model *model, const bk_dataset *data, uint64_t seed,
                            bk_model **integer, bk_error *error);

bk_model_info bk_model_describe(const bk_model *model);
const char *bk_model_class_name(const bk_model *model, int label);

// Refuses a model for the other task.
bk_status bk_model_expect(const bk_model *model, bk_task task, bk_error *error);

// A repair model has a short code for each of its targets. Its classes are its outputs.

// The targets, with their own classes, or NULL. They belong to the model, and no rule reads them.
const bk_dataset *bk_model_targets(const bk_model *model);
// The target that is this shape, wherever it lies in its grid. Refuses one that has no code.
bk_status bk_model_find_target(const bk_model *model, const bk_shape *shape, int *target,
                               bk_error *error);
// The rule that bricks run when all are given this target's code. A code only shifts the biases, so
// this is a plain rule, without targets.
bk_status bk_model_for_target(const bk_model *model, int target, bk_model **rule, bk_error *error);

#endif
