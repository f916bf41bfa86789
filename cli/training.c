#include "training.h"

#include "base/numbers.h"
#include "cli.h"
#include "os/clock.h"
#include "os/fail.h"
#include "os/file.h"
#include <bricks/chart.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>

static volatile sig_atomic_t stop_asked;

static void ask_to_stop(int signal) {
    (void)signal;
    stop_asked = 1;
}

static void handle_signals(void (*handler)(int)) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

static bk_status write_log(const bk_train_progress *progress, const char *path, bk_error *error) {
    bk_output output;
    BK_TRY(bk_output_open(path, &output, error));
    fputs("update,seconds,loss,validation_accuracy,validation_shapes\n", output.stream);
    for (const bk_train_record *row = progress->log; row < progress->log + progress->records;
         row++) {
        fprintf(output.stream, "%.0f,%.3f,%.6g,%.4f,%.0f\n", row->updates, row->seconds, row->loss,
                row->accuracy, row->shapes);
    }
    return bk_output_close(&output, BK_OK, error);
}

static bk_status draw_curves(const bk_train_progress *progress, const char *path, bk_error *error) {
    int count = progress->records;
    double *updates = calloc(3 * (size_t)count + 1, sizeof *updates);
    if (!updates) {
        return BK_FAIL_MEMORY(error);
    }
    double *loss = updates + count;
    double *accuracy = loss + count;
    for (int i = 0; i < count; i++) {
        updates[i] = progress->log[i].updates;
        loss[i] = progress->log[i].loss;
        accuracy[i] = progress->log[i].accuracy;
    }
    bool repairs = progress->options.task == BK_TASK_REPAIR;
    const bk_chart panels[] = {
        {"Training loss", "Update", "Loss", &(bk_series){NULL, count, updates, loss}, 1,
         .log_y = true},
        {repairs              ? "Damage found in new lesions"
         : progress->held_out ? "Validation accuracy"
                              : "Accuracy on training shapes",
         "Update", repairs ? "F1" : "Bricks right", &(bk_series){NULL, count, updates, accuracy}, 1,
         .shares = true},
    };
    bk_status status = bk_chart_save(panels, BK_LENGTH(panels), path, error);
    free(updates);
    return status;
}

static bk_status save(const cli_training *training, const bk_trainer *trainer, bk_error *error) {
    bk_train_progress progress = bk_trainer_progress(trainer);
    BK_TRY(training->checkpoint ? bk_trainer_save(trainer, training->checkpoint, error) : BK_OK);
    BK_TRY(training->model ? bk_model_save(bk_trainer_model(trainer), training->model, error)
                           : BK_OK);
    BK_TRY(training->log ? write_log(&progress, training->log, error) : BK_OK);
    return training->curves ? draw_curves(&progress, training->curves, error) : BK_OK;
}

static void show_progress(const cli_training *training, const bk_train_progress *first,
                          const bk_train_progress *now, double seconds) {
    double left = training->seconds ? training->seconds - seconds : INFINITY;
    if (training->updates >= 0) {
        left = fmin(left, seconds * (double)(training->updates - now->updates) /
                              (double)(now->updates - first->updates));
    }
    long whole = lround(fmax(left, 0));
    char accuracy[16] = "-";
    if (now->records) {
        snprintf(accuracy, sizeof accuracy, "%.3f", now->log[now->records - 1].accuracy);
    }
    cli_progress("update %lld  loss %.4g  validation %s  %.2f M brick-steps/s  %ld:%02ld left",
                 (long long)now->updates, now->loss, accuracy,
                 1e-6 * (double)(now->brick_steps - first->brick_steps) / seconds, whole / 60,
                 whole % 60);
}

// Often at first, when the model changes fast, and then ever more seldom.
static bool is_time_to_validate(int64_t updates) {
    return updates % (updates < 1000 ? 100 : updates < 10000 ? 500 : 1000) == 0;
}

// Rank 0 decides for all, since their clocks and signals differ.
static bool goes_on(const cli_training *training, int64_t updates, double seconds) {
    bool go = !stop_asked && (training->updates < 0 || updates < training->updates) &&
              (!training->seconds || seconds < training->seconds);
    if (training->ranks.count > 1) {
        training->ranks.broadcast(&go, sizeof go, 0);
    }
    return go;
}

static bk_status follow(const cli_training *training, bk_trainer *trainer, bk_error *error) {
    while (goes_on(training, 0, 0)) {
        BK_TRY(bk_trainer_step(trainer, error));
    }
    return BK_OK;
}

static bk_status run_updates(const cli_training *training, bk_trainer *trainer, bk_error *error) {
    const bk_train_progress first = bk_trainer_progress(trainer);
    bk_train_progress now = first;
    double start = bk_clock_seconds();
    double seconds = 0, saved_at = 0;
    while (goes_on(training, now.updates, seconds)) {
        // Saving before an update, not after, leaves the last save to the end of the run.
        if (seconds - saved_at >= training->save_every) {
            BK_TRY(save(training, trainer, error));
            saved_at = seconds;
        }
        BK_TRY(bk_trainer_step(trainer, error));
        BK_TRY(is_time_to_validate(now.updates + 1) ? bk_trainer_validate(trainer, error) : BK_OK);
        now = bk_trainer_progress(trainer);
        seconds = bk_clock_seconds() - start;
        show_progress(training, &first, &now, seconds);
    }
    BK_TRY(bk_trainer_validate(trainer, error));
    now = bk_trainer_progress(trainer);
    if (now.updates > first.updates) {
        show_progress(training, &first, &now, bk_clock_seconds() - start);
    }
    return save(training, trainer, error);
}

bk_status cli_train_until(const cli_training *training, bk_trainer *trainer, bool *interrupted,
                          bk_error *error) {
    handle_signals(ask_to_stop);
    bk_status status = (training->ranks.rank ? follow : run_updates)(training, trainer, error);
    handle_signals(SIG_DFL);
    cli_progress_end();
    *interrupted = stop_asked;
    return status;
}
