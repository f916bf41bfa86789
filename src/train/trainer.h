// What the trainer, its updates and its checkpoints share.
#ifndef BK_TRAIN_TRAINER_H
#define BK_TRAIN_TRAINER_H

#include "train/coder.h"
#include "train/pool.h"
#include <bricks/ranks.h>

// A batch is dealt into at most this many shares. Each has its own gradient, and they are added in
// order, so the threads cannot change the result.
enum { BK_MAX_SHARES = 64 };

enum { BK_WEIGHT_STREAM, BK_SPLIT_STREAM, BK_UPDATE_STREAM };

typedef struct {
    float *gradient;
    double loss, norm;
    float scale;
    int rank; // that computes it
    bk_status status;
    bk_error error;
} bk_share;

// All doubles, so that a checkpoint keeps them as one tensor.
typedef struct {
    double updates, brick_steps, seconds;
    double loss_sum, loss_count; // since the last row of the log
} bk_totals;

struct bk_trainer {
    bk_train_options options;
    bk_supply supply;
    bk_model *model; // its parameters have the optimiser's extras behind them
    bk_coder coder;
    bk_optimiser optimiser;
    bk_engine engine;
    bk_pool pool;
    bk_team *team;
    bk_tape **tapes;    // [threads]
    bk_sample *samples; // [batch]
    float *shifts;      // [batch][2][units]: for repair, each sample's and their gradient
    int share_count;
    bk_share shares[BK_MAX_SHARES];
    // Floats add up in doubles all but exactly, so the ranks cannot change the result either.
    double *sums; // [the rule's parameters]
    bk_ranks ranks;
    bk_totals totals;
    bk_train_record *log;
    int records;
};

// Hands the optimiser's weights to the engine.
void bk_trainer_repack(bk_trainer *trainer);

#endif
