// What the tests of training share.
#ifndef BK_TESTS_SUPPORT_TRAINING_H
#define BK_TESTS_SUPPORT_TRAINING_H

#include "support.h"
#include "train/trainer.h"

// Rods and plates of several sizes, which two steps tell apart.
bk_dataset *rods_and_plates(int count);
bk_train_options small(bk_recipe recipe);

bk_trainer *advanced(bk_trainer *trainer, int updates);
bk_trainer *trained(const bk_dataset *data, bk_train_options options, int updates);
bool same_weights(const bk_trainer *a, const bk_trainer *b);

// A run on other threads, with a break in it, must end where a plain one does.
void assert_repeatable(const bk_dataset *data, bk_train_options options, int updates);
// Leaving out any part that the task has must change the weights, and any other must be refused.
void assert_parts_matter(const bk_dataset *data, bk_train_options options, int updates);

#endif
