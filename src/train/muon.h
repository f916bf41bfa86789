// The step of the Muon optimiser (Jordan and others, 2024): a matrix is replaced by one with the
// same singular vectors and singular values near 1, so that rare directions learn as fast as
// common ones.
#ifndef BK_TRAIN_MUON_H
#define BK_TRAIN_MUON_H

#include "kernel/kernel.h"

// Zeroed room for a matrix of this size. NULL if there is no memory.
bk_word *bk_muon_allocate(const bk_kernels *fp32, int rows, int columns);
void bk_muon_orthogonalise(const bk_kernels *fp32, float *matrix, int rows, int columns,
                           bk_word *room);

#endif
