// What turns a target into shifts of a repair rule's biases, and is trained with the rule.
//
// The robust recipe learns a code for each target, and a matrix from codes to every bias. The
// paper's encoder makes the code from the target's voxels, and it is added to the hidden channels'
// updates as it is.
#ifndef BK_TRAIN_CODER_H
#define BK_TRAIN_CODER_H

#include "model/model.h"
#include "train/optimiser.h"

typedef struct {
    bk_model *model;
    bool encodes;
    bk_extras tensors;
} bk_coder;

// A classifier's coder has no tensors. Refuses targets that the encoder cannot take.
bk_status bk_coder_init(bk_coder *coder, bk_model *model, bk_error *error);

// `weights` and `gradient` are the optimiser's, with the coder's tensors behind the rule's.
void bk_coder_forward(const bk_coder *coder, const float *weights, int target, float *shifts);
// Adds `scale` times the gradient that follows from that of the shifts.
void bk_coder_backward(const bk_coder *coder, const float *weights, int target,
                       const float *shift_gradient, float scale, float *gradient);
// Writes the model's codebook.
void bk_coder_publish(const bk_coder *coder, const float *weights);

#endif
