// A model is one rule, with its weights and the names of its classes. It never changes once made,
// so threads may share it.
#ifndef BRICKS_MODEL_H
#define BRICKS_MODEL_H

#include <bricks/dataset.h>

enum { BK_MAX_HIDDEN = 1024, BK_MAX_WIDTH = 8192, BK_MAX_MODEL_BYTES = 1 << 30 };

typedef struct bk_model bk_model;

typedef enum { BK_RECIPE_ROBUST, BK_RECIPE_PAPER } bk_recipe;
// By bk_recipe, and ending with NULL.
extern const char *const bk_recipe_names[];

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
} bk_model_info;

// Reads our safetensors file or the authors' weight text.
bk_status bk_model_load(const char *path, bk_model **model, bk_error *error);
bk_status bk_model_builtin(bk_model **model, bk_error *error);
// A path that ends in .txt or .h gets the authors' weight text, and any other safetensors.
bk_status bk_model_save(const bk_model *model, const char *path, bk_error *error);
bool bk_model_is_text_path(const char *path);
// The same safetensors file at half the size, with the weights rounded to 16-bit floats.
bk_status bk_model_save_half(const bk_model *model, const char *path, bk_error *error);
void bk_model_free(bk_model *model);

// The integer form of a leaky rule. It is scaled for the values met on `data`, or for NULL on
// generated shapes.
bk_status bk_model_quantise(const bk_model *model, const bk_dataset *data, uint64_t seed,
                            bk_model **integer, bk_error *error);

bk_model_info bk_model_describe(const bk_model *model);
const char *bk_model_class_name(const bk_model *model, int label);

#endif
