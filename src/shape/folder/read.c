// Reading the files of a folder on every core. The order of the shapes is that of the listing.
#include "shape/folder/listing.h"

#include "base/numbers.h"
#include "os/fail.h"
#include "os/team.h"
#include "shape/source.h"
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const bk_load_options *options;
    bk_load_options each; // for one file
    bk_listing listing;
    pthread_mutex_t lock; // for the callbacks and `done`
    int done;
    atomic_int fitted;
    atomic_llong bricks;
} reading;

static void pass_note(void *context, const char *text) {
    reading *state = context;
    pthread_mutex_lock(&state->lock);
    bk_load_note(state->options, "%s", text);
    pthread_mutex_unlock(&state->lock);
}

static bk_status take_shapes(reading *state, bk_listed *file, bk_source *source, bk_error *error) {
    int label;
    BK_TRY(bk_source_open(file->path, &state->each, source, error));
    BK_TRY(bk_dataset_create(file->path, &file->read, error));
    BK_TRY(bk_dataset_add_class(file->read, file->class_name, &label, error));
    for (int i = 0; i < source->count; i++) {
        bk_shape *shape;
        BK_TRY(bk_source_shape(source, i, &shape, error));
        state->bricks += bk_shape_count(shape);
        BK_TRY(bk_dataset_add(file->read, shape, label, error));
    }
    state->fitted += source->fitted_from > 0;
    return BK_OK;
}

static const char *without_path(const char *message, const char *path) {
    const char *rest = message + strnlen(message, strlen(path));
    return strncmp(rest, ": ", 2) == 0 ? rest + 2 : message;
}

static void read_one(void *context, int job, int worker) {
    (void)worker;
    reading *state = context;
    bk_listed *file = &state->listing.files[job];
    if (!file->problem && state->bricks <= BK_MAX_DATASET_BRICKS) {
        bk_source source;
        bk_error error;
        if (take_shapes(state, file, &source, &error) != BK_OK) {
            bk_dataset_free(file->read);
            file->read = NULL;
            file->problem = strdup(without_path(error.message, file->path));
        }
        bk_source_close(&source);
    }
    if (state->options->progress) {
        pthread_mutex_lock(&state->lock);
        state->options->progress(state->options->context, ++state->done, state->listing.count);
        pthread_mutex_unlock(&state->lock);
    }
}

static bk_status gather(reading *state, bk_dataset *data, bk_error *error) {
    const bk_load_options *options = state->options;
    if (state->bricks > BK_MAX_DATASET_BRICKS) {
        return BK_FAIL(error, BK_ERROR_LIMIT,
                       "more bricks than the limit of %d; use a smaller --fit",
                       BK_MAX_DATASET_BRICKS);
    }
    for (int i = 0; i < state->listing.count; i++) {
        bk_listed *file = &state->listing.files[i];
        bk_dataset *read = file->read;
        file->read = NULL;
        if (read) {
            BK_TRY(bk_dataset_merge(data, read, error));
        } else if (options->skipped) {
            options->skipped(options->context, file->path,
                             file->problem ? file->problem : "out of memory");
        }
    }
    if (bk_dataset_count(data) == 0) {
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "no shape could be read; give each class a folder of shape files, or give "
                       "--class NAME");
    }
    if (state->fitted) {
        bk_load_note(options, "%s: fitted %d large voxel file%s to %d; --fit 0 keeps their size",
                     bk_dataset_source(data), state->fitted, state->fitted == 1 ? "" : "s",
                     options->model_side);
    }
    return BK_OK;
}

static bk_status read_all(reading *state, const char *folder, bk_dataset *data, bk_error *error) {
    if (state->options->labels) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "takes its labels from its folders, not --labels");
    }
    BK_TRY(bk_listing_make(folder, state->options, &state->listing, error));
    bk_team *team;
    int threads = bk_min(bk_team_threads(state->options->threads), state->listing.count);
    BK_TRY(bk_team_create(threads, &team, error));
    bk_team_run(team, state->listing.count, read_one, state);
    bk_team_free(team);
    return gather(state, data, error);
}

bk_status bk_folder_read(const char *folder, const bk_load_options *options, bk_dataset *data,
                         bk_error *error) {
    reading state = {options, *options, .lock = PTHREAD_MUTEX_INITIALIZER};
    state.each.note = pass_note;
    state.each.context = &state;
    bk_status status = read_all(&state, folder, data, error);
    bk_listing_free(&state.listing);
    return bk_error_in(error, status, folder);
}
