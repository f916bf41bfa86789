// The files in a folder of class folders, and what the folder's layout says about each.
#ifndef BK_SHAPE_FOLDER_LISTING_H
#define BK_SHAPE_FOLDER_LISTING_H

#include <bricks/load.h>

typedef struct {
    char *path;
    char *class_name; // empty outside a class folder
    int model_length; // of the part of the path that is a ShapeNet model's folder, or 0
    char *problem;    // why it is skipped, or NULL
    bk_dataset *read; // its shapes, once read
} bk_listed;

typedef struct {
    bk_listed *files; // by class, then by path
    int count, room;
} bk_listing;

// Free it even after a failure. Errors do not name the folder.
bk_status bk_listing_make(const char *folder, const bk_load_options *options, bk_listing *listing,
                          bk_error *error);
void bk_listing_free(bk_listing *listing);

// True for a ShapeNet class folder: the eight digits of a WordNet synset.
bool bk_is_synset(const char *name);
// The class that a folder's name stands for, which is mostly that name.
const char *bk_folder_class(const char *name);

// Reads every file of the folder into `data`.
bk_status bk_folder_read(const char *folder, const bk_load_options *options, bk_dataset *data,
                         bk_error *error);

#endif
