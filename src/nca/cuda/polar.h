// The Newton-Schulz rounds of train/muon.h on the GPU. Threads may use different objects at once.
#ifndef BK_NCA_CUDA_POLAR_H
#define BK_NCA_CUDA_POLAR_H

#include <bricks/error.h>

typedef struct bk_polar bk_polar;

bk_status bk_polar_create(int rows, int columns, bk_polar **polar, bk_error *error);
void bk_polar_free(bk_polar *polar);

// X = scale * matrix becomes X (terms[0] + terms[1] G + terms[2] G^2) with G = X'X, `rounds` times.
// A GPU that has failed leaves X as it is, and the next batch reports it.
void bk_polar_iterate(const bk_polar *polar, float *matrix, float scale, const float terms[3],
                      int rounds);

#endif
