#ifndef BK_NCA_EVAL_H
#define BK_NCA_EVAL_H

#include "shape/classes.h"
#include <bricks/eval.h>

// Fills `labels`, for each class of the data, with the position of that class among `classes`: by
// name, or by number if the data has no names. A class without shapes may get -1. `owner` names
// whose classes they are.
bk_status bk_classes_match(const bk_dataset *data, const bk_classes *classes, const char *owner,
                           int *labels, bk_error *error);

#endif
