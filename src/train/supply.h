// Where training shapes come from. A key decides a shape wholly, so a checkpoint keeps only keys.
#ifndef BK_TRAIN_SUPPLY_H
#define BK_TRAIN_SUPPLY_H

#include "shape/classes.h"
#include "train/recipe.h"

typedef struct {
    const bk_train_options *options;
    const bk_dataset *data; // NULL for generated shapes alone
    bk_classes classes;
    int side;             // the longest of any training shape
    uint64_t fingerprint; // of the shapes, their labels and the class names
    int count;            // of training shapes
    int *shapes;          // their indices in the data, class by class
    int first[BK_MAX_CLASSES + 1];
    int generated_as[BK_MAX_CLASSES]; // the generator's label, or -1
    int drawable[BK_MAX_CLASSES];     // the classes that have shapes
    int drawable_count;
    bk_dataset *validation;
    bool held_out;
} bk_supply;

// Release with bk_supply_free either way.
bk_status bk_supply_init(bk_supply *supply, const bk_dataset *data, const bk_train_options *options,
                         uint64_t key, bk_error *error);
void bk_supply_free(bk_supply *supply);

bk_status bk_supply_draw(const bk_supply *supply, uint64_t key, bk_shape **shape, int *label,
                         bk_error *error);

// An evenly spaced part of the validation shapes, of about this many bricks, or all of them. The
// caller frees it, whatever the status.
bk_status bk_supply_validation(const bk_supply *supply, double bricks, bk_dataset **part,
                               bk_error *error);

#endif
