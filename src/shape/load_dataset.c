// Loading a data set: the shapes of a file, joined with their labels.
#include <bricks/load.h>

#include "os/fail.h"
#include "os/text.h"
#include "shape/folder/listing.h"
#include "shape/formats/labels.h"
#include "shape/source.h"
#include <stdlib.h>
#include <sys/stat.h>

enum { MAX_LABELS_FILE = 1 << 26 };

static bk_status read_labels_file(const char *path, bk_labels *labels, bk_error *error) {
    bk_status status;
    if (bk_text_ends_with(path, ".npy") || bk_text_ends_with(path, ".npz")) {
        bk_archive archive;
        status = bk_archive_open(path, &archive, error);
        if (status == BK_OK) {
            const char *name = bk_archive_has(&archive, "shapes") ? "shapes" : "labels";
            name = bk_archive_has(&archive, "labels") ? "labels" : name;
            status = bk_archive_read(&archive, name, bk_labels_read_array, labels, error);
        }
        bk_archive_close(&archive);
    } else {
        bk_bytes file;
        BK_TRY(bk_file_read(path, MAX_LABELS_FILE, &file, error));
        status = bk_labels_read_text((const char *)file.data, file.size, labels, error);
        free(file.data);
    }
    return bk_error_in(error, status, path);
}

static bk_status read_labels(bk_source *source, bk_labels *labels, bk_error *error) {
    const bk_load_options *options = source->options;
    bk_archive *archive = &source->archive;
    bool has_labels = options->labels || bk_archive_has(archive, "labels");
    const char *name =
        options->class_name || has_labels ? options->class_name : options->unlabelled;
    if (name) {
        return bk_classes_add(&labels->classes, name, &(int){0}, error);
    }
    if (bk_archive_has(archive, "classes")) {
        bk_status status =
            bk_archive_read(archive, "classes", bk_labels_read_classes, labels, error);
        BK_TRY(bk_error_in(error, status, source->path));
    }
    if (options->labels) {
        return read_labels_file(options->labels, labels, error);
    }
    if (!has_labels) {
        return BK_FAIL(error, BK_ERROR_INPUT, "%s: has no labels; give %s--class NAME",
                       source->path, source->count > 1 ? "--labels FILE or " : "");
    }
    bk_status status = bk_archive_read(archive, "labels", bk_labels_read_array, labels, error);
    return bk_error_in(error, status, source->path);
}

static bk_status add_classes(const bk_labels *labels, bk_dataset *data, bk_error *error) {
    for (int i = 0; i < labels->classes.count; i++) {
        BK_TRY(bk_dataset_add_class(data, labels->classes.names[i], &(int){0}, error));
    }
    if (labels->classes.count) {
        return BK_OK;
    }
    int highest = 0;
    for (int shape = 0; shape < labels->count; shape++) {
        highest = labels->of_shape[shape] > highest ? labels->of_shape[shape] : highest;
    }
    return bk_dataset_number_classes(data, highest + 1, error);
}

static bk_status add_shapes(bk_source *source, bk_labels *labels, bk_dataset *data,
                            bk_error *error) {
    BK_TRY(read_labels(source, labels, error));
    BK_TRY(add_classes(labels, data, error));
    int64_t bricks = 0;
    for (int i = 0; i < source->count; i++) {
        bk_shape *shape;
        BK_TRY(bk_source_shape(source, i, &shape, error));
        bricks += bk_shape_count(shape);
        BK_TRY(bk_error_in(error, bk_dataset_add(data, shape, labels->of_shape[i], error),
                           source->path));
        if (bricks > BK_MAX_DATASET_BRICKS) {
            return BK_FAIL(error, BK_ERROR_LIMIT,
                           "%s: fitted so, it has more bricks than the limit of %d", source->path,
                           BK_MAX_DATASET_BRICKS);
        }
    }
    bk_source_note_fit(source);
    return BK_OK;
}

static bk_status read_file(const char *path, const bk_load_options *options, bk_dataset *data,
                           bk_error *error) {
    bk_source source;
    bk_labels labels = {0};
    bk_status status = bk_source_open(path, options, &source, error);
    if (status == BK_OK) {
        labels.count = source.count;
        labels.of_shape = calloc((size_t)source.count, sizeof *labels.of_shape);
        status =
            labels.of_shape ? add_shapes(&source, &labels, data, error) : BK_FAIL_MEMORY(error);
    }
    free(labels.of_shape);
    bk_classes_free(&labels.classes);
    bk_source_close(&source);
    return status;
}

bk_status bk_dataset_load(const char *path, const bk_load_options *options, bk_dataset **data,
                          bk_error *error) {
    const bk_load_options defaults = bk_load_defaults();
    bk_dataset *made;
    BK_TRY(bk_dataset_create(path, &made, error));
    struct stat facts;
    bool is_folder = stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
    bk_status status =
        (is_folder ? bk_folder_read : read_file)(path, options ? options : &defaults, made, error);
    if (status != BK_OK) {
        bk_dataset_free(made);
        return status;
    }
    *data = made;
    return BK_OK;
}
