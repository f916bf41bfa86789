// A run is one model on one shape, advanced step by step by the caller.
#ifndef BRICKS_RUN_H
#define BRICKS_RUN_H

#include <bricks/model.h>

enum { BK_MAX_THREADS = 1024 };

// A guess is a class label, or one of these.
enum { BK_GUESS_NONE = -1, BK_GUESS_SILENT = -2 };

typedef struct bk_run bk_run;

typedef struct {
    uint64_t seed;
    double fire_rate; // the chance that a brick updates in a step
    double faults;    // floor(faults * bricks) random bricks are silent
    double drop;      // the chance that a message is lost
    int threads;      // 0 for every core; the result does not depend on it
} bk_run_options;

// An onlooker's summary, which no brick sees.
typedef struct {
    int label;        // what most working bricks guess; BK_GUESS_NONE before any has updated
    int working;      // bricks that are not silent
    double agreement; // the share of them that guess `label`
} bk_verdict;

bk_run_options bk_run_defaults(void);

// The model and the shape must outlive the run. `options` may be NULL.
bk_status bk_run_create(const bk_model *model, const bk_shape *shape, const bk_run_options *options,
                        bk_run **run, bk_error *error);
void bk_run_free(bk_run *run);

void bk_run_step(bk_run *run, int steps);

// One guess for each brick, in the shape's order. It is BK_GUESS_NONE until the brick's class
// channels have left zero.
void bk_run_guesses(const bk_run *run, int16_t *guesses);
// [bricks][channels]. A silent brick's row is zeros.
void bk_run_states(const bk_run *run, float *states);
// For a rule from bk_model_for_target: a bit for each face at which a brick asks for a neighbour.
void bk_run_asks(const bk_run *run, uint8_t *asks);
bk_verdict bk_run_verdict(const bk_run *run);

#endif
