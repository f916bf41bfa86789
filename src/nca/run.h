// What the library's own code sees of a run.
#ifndef BK_NCA_RUN_H
#define BK_NCA_RUN_H

#include "nca/block.h"
#include "os/team.h"

// From this size on, threads gain by sharing one shape.
enum { BK_SHARED_BRICKS = 1024 };

// What one thread works in.
typedef struct {
    bk_block block;
    bk_word *sums, *activations;
} bk_workspace;

bk_status bk_workspaces_create(const bk_engine *engine, int count, bk_workspace **spaces,
                               bk_error *error);
void bk_workspaces_free(bk_workspace *spaces, int count);

// What a run works with and does not own: one workspace for each thread of the team.
typedef struct {
    const bk_engine *engine;
    bk_team *team;
    bk_workspace *spaces;
} bk_workshop;

struct bk_run {
    bk_workshop shop;
    const bk_shape *shape;
    bk_assembly assembly;
    int64_t step;
    bk_word *states;      // may move with each step
    bk_word *own_states;  // NULL where the states are the messages
    bk_word *messages[2]; // by the parity of the step
    bk_word *held;        // [bricks][faces]: the last good messages, when some are lost
    bk_engine own_engine; // set when the run owns its workshop
};

// Release with bk_run_release either way.
bk_status bk_run_init(bk_run *run, bk_workshop shop, const bk_shape *shape,
                      const bk_run_options *options, bk_error *error);
void bk_run_release(bk_run *run);

// Copies the states of the bricks that two shapes share when `offset` is added to the earlier one's
// points, or for NULL when their centres are brought together.
bk_status bk_states_inherit(const bk_shape *shape, bk_word *states, const bk_shape *earlier,
                            const bk_word *earlier_states, int row, const int32_t *offset,
                            bk_error *error);
// As bk_run_asks.
void bk_states_asks(const bk_engine *engine, const bk_assembly *assembly, const bk_word *states,
                    uint8_t *asks);
// Call it after changing the states.
void bk_run_resend(bk_run *run);

// Adds the guesses of the working bricks to `votes`, by class.
void bk_run_count_votes(const bk_run *run, int *votes);

#endif
