// What a repair needs of a method: bricks on a shape that may change.
#ifndef BK_REPAIR_METHOD_H
#define BK_REPAIR_METHOD_H

#include "cell/blueprint.h"
#include "shape/shape.h"
#include <bricks/repair.h>

// A method's own struct starts with this one.
typedef struct bk_method bk_method;
struct bk_method {
    // Moves to a shape, which it keeps using. `earlier` gives each brick's index in the shape
    // before, or BK_NO_BRICK. A failure changes nothing.
    bk_status (*reshape)(bk_method *method, const bk_shape *shape, const int32_t *earlier,
                         bk_error *error);
    void (*step)(bk_method *method, int steps);
    // Steps until a round ends with a brick asking, or the bricks have finished.
    void (*round)(bk_method *method);
    // Steps for as long as detection takes.
    void (*settle)(bk_method *method);
    void (*read)(const bk_method *method, uint8_t *asks, uint8_t *certainty);
    // Only for a rule whose output is the paper's one-of-seven label.
    void (*read_labels)(const bk_method *method, int16_t *labels);
    void (*free)(bk_method *method);
    int64_t steps;
    // For a look inside the bricks. Each method sets one.
    const bk_run *run;
    const bk_blueprint_brick *claims;
};

// Both start without bricks. Free what `method` receives even after a failure.
bk_status bk_method_learned(const bk_model *model, const bk_shape *target,
                            const bk_run_options *options, bk_method **method, bk_error *error);
bk_status bk_method_blueprint(const bk_shape *target, const bk_run_options *options,
                              bk_method **method, bk_error *error);

bk_method *bk_repair_method(const bk_repair *repair);
// Frees the repair but for its last view, which bk_outcomes_free frees in turn.
bk_repair_view bk_repair_finish(bk_repair *repair);
void bk_outcomes_free(bk_outcomes *outcomes);

#endif
