// Reading and writing shapes, data sets and arrays. A file's extension gives its format.
#ifndef BRICKS_LOAD_H
#define BRICKS_LOAD_H

#include <bricks/repair.h>

enum {
    BK_FIT_AUTOMATIC = -1,
    BK_MESH_SIDE = 15, // what a mesh is fitted to when nothing else is asked
    BK_MAX_FIT = 512,
    BK_MAX_DATASET_BRICKS = 1 << 27,
};

// The axis that points up in a file. BK_UP_USUAL is the custom of its format.
typedef enum { BK_UP_USUAL = -1, BK_UP_X, BK_UP_Y, BK_UP_Z } bk_up;

// Which files to take from a folder that has train, val or test folders.
typedef enum { BK_SPLIT_TRAIN, BK_SPLIT_VAL, BK_SPLIT_TEST, BK_SPLIT_ALL } bk_split;

typedef struct {
    // The longest side to give each shape, or 0 to keep voxels as they are. BK_FIT_AUTOMATIC fits
    // meshes, and .binvox and .vox shapes more than twice as long as `model_side`.
    int fit;
    int model_side; // the longest side of the model's training shapes; 0 for no model
    int up;         // a bk_up
    int index;      // which shape of a stack bk_shape_load takes; -1 if there must be only one

    const char *labels;     // a file with one label for each shape of a stack
    const char *class_name; // or the one class of every shape
    const char *unlabelled; // if not NULL, their class when the file has no labels
    int split;              // a bk_split
    int threads;            // for folders; 0 for every core

    // Each may be NULL. They are called one at a time.
    void (*note)(void *context, const char *text);
    void (*skipped)(void *context, const char *path, const char *reason);
    void (*progress)(void *context, int files_done, int files);
    void *context;
} bk_load_options;

// What NULL stands for as `options` below.
bk_load_options bk_load_defaults(void);

// A mesh is read in a child process, which is waited for.
bk_status bk_shape_load(const char *path, const bk_load_options *options, bk_shape **shape,
                        bk_error *error);
// Scales a shape to a longest side of 1 to BK_MAX_FIT. Closed hollows are filled, nothing thin is
// lost, and pieces that touch at an edge or a corner are joined.
bk_status bk_shape_fit(const bk_shape *shape, int side, bk_shape **fitted, bk_error *error);
// Writes .npy, .npz, .binvox, .vox, .txt or .stl.
bk_status bk_shape_save(const bk_shape *shape, const char *path, bk_error *error);

// Reads an .npz, an .npy stack, a folder of class folders, or one shape with `class_name`.
bk_status bk_dataset_load(const char *path, const bk_load_options *options, bk_dataset **data,
                          bk_error *error);
// Writes an .npz of `shapes`, each centred in the same cube, `labels` and, if named, `classes`.
bk_status bk_dataset_save(const bk_dataset *data, const char *path, bk_error *error);

// The same with the outcomes as `shapes`, and `targets`. All are in the targets' own grid, which is
// widened if a brick lies outside it.
bk_status bk_outcomes_save(const bk_outcomes *outcomes, const bk_dataset *targets, const char *path,
                           bk_error *error);

// A float32 .npy file that is written a piece at a time, in C order.
typedef struct bk_array_file bk_array_file;

bk_status bk_array_open(const char *path, int rank, const int64_t *dimensions, bk_array_file **file,
                        bk_error *error);
bk_status bk_array_write(bk_array_file *file, const float *values, size_t count, bk_error *error);
// Frees `file`. The file appears only if `status` is BK_OK and every value was written. Returns
// the first failure. With a NULL `file` it only returns `status`.
bk_status bk_array_close(bk_array_file *file, bk_status status, bk_error *error);

#endif
