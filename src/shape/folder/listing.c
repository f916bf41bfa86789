#include "shape/folder/listing.h"

#include "base/numbers.h"
#include "os/fail.h"
#include "os/text.h"
#include "shape/source.h"
#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_DEPTH = 32, NO_SPLIT = -1 };
static const char *const split_names[] = {"train", "val", "test"};

typedef struct {
    const bk_load_options *options;
    bk_listing *listing;
    int in_split[BK_SPLIT_ALL];
    int companions; // files that go with a model that is read
} survey;

// The words are in threes, in the order of bk_split.
static int split_of(const FTSENT *folder) {
    static const char *const words[] = {"train", "val",     "test", "training",
                                        "valid", "testing", "",     "validation"};
    for (int i = 0; folder && i < BK_LENGTH(words); i++) {
        if (strcasecmp(folder->fts_name, words[i]) == 0) {
            return i % BK_SPLIT_ALL;
        }
    }
    return NO_SPLIT;
}

// Beside other classes, "train" is a class; it is a split if folders lie within it.
static int find_class(const FTSENT *folders[MAX_DEPTH], bool one_class, int *split) {
    int outer = split_of(folders[0]);
    if (outer != NO_SPLIT && (folders[1] || one_class) && split_of(folders[1]) == NO_SPLIT) {
        *split = outer;
        return 1;
    }
    *split = split_of(folders[1]);
    return 0;
}

static bk_status append(bk_listing *listing, const char *path, const char *class_name,
                        int model_length, const char *problem, bk_error *error) {
    if (listing->count == listing->room) {
        listing->room = 2 * listing->room + 64;
        bk_listed *grown = realloc(listing->files, (size_t)listing->room * sizeof *grown);
        if (!grown) {
            return BK_FAIL_MEMORY(error);
        }
        listing->files = grown;
    }
    bk_listed file = {strdup(path), strdup(class_name), model_length,
                      problem ? strdup(problem) : NULL};
    listing->files[listing->count++] = file;
    bool good = file.path && file.class_name && (!problem || file.problem);
    return good ? BK_OK : BK_FAIL_MEMORY(error);
}

static const char *find_problem(const FTSENT *entry, bool is_shape, bool has_class) {
    return entry->fts_info == FTS_DC       ? "links to a folder that contains it"
           : entry->fts_info == FTS_SLNONE ? "links to nothing"
           : entry->fts_errno              ? strerror(entry->fts_errno)
           : !is_shape                     ? "is not a kind of shape file that can be read"
           : !has_class                    ? "is not in a class folder"
                                           : NULL;
}

static bk_status list_file(survey *state, const FTSENT *entry, bk_error *error) {
    const bk_load_options *options = state->options;
    const FTSENT *folders[MAX_DEPTH] = {0};
    for (const FTSENT *up = entry->fts_parent; up->fts_level > 0; up = up->fts_parent) {
        folders[up->fts_level - 1] = up;
    }
    int split, level = find_class(folders, options->class_name, &split);
    const FTSENT *named = folders[level];
    const FTSENT *model = folders[split == NO_SPLIT ? 1 : 2];
    model = named && bk_is_synset(named->fts_name) ? model : NULL;
    bool is_shape = bk_format_find(entry->fts_name, false, &(const bk_format *){0}, NULL) == BK_OK;
    if (split != NO_SPLIT) {
        state->in_split[split] += is_shape;
        if (options->split != BK_SPLIT_ALL && options->split != split) {
            return BK_OK;
        }
    }
    if (entry->fts_info == FTS_F && !is_shape &&
        (model || bk_text_ends_with(entry->fts_name, ".mtl"))) {
        state->companions++;
        return BK_OK;
    }
    const char *name = options->class_name   ? options->class_name
                       : named               ? bk_folder_class(named->fts_name)
                       : options->unlabelled ? options->unlabelled
                                             : "";
    // ShapeNet calls every copy of a model "model...". Other files are models of their own.
    model = strncmp(entry->fts_name, "model", 5) == 0 ? model : NULL;
    return append(state->listing, entry->fts_path, name, model ? model->fts_pathlen : 0,
                  find_problem(entry, is_shape, *name), error);
}

static bk_status list_files(survey *state, FTS *walk, bk_error *error) {
    int seen = 0;
    for (FTSENT *entry; (entry = fts_read(walk));) {
        if (entry->fts_level == 0) {
            if (entry->fts_errno) {
                return BK_FAIL(error, BK_ERROR_IO, "%s", strerror(entry->fts_errno));
            }
        } else if (++seen > BK_MAX_SHAPES || entry->fts_level > MAX_DEPTH) {
            return BK_FAIL(error, BK_ERROR_LIMIT,
                           "is past the limit of %d files, or %d folders deep", BK_MAX_SHAPES,
                           MAX_DEPTH);
        } else if (entry->fts_name[0] == '.' || strcmp(entry->fts_name, "__MACOSX") == 0) {
            fts_set(walk, entry, FTS_SKIP);
        } else if (entry->fts_info != FTS_D && entry->fts_info != FTS_DP) {
            BK_TRY(list_file(state, entry, error));
        }
    }
    return BK_OK;
}

static int compare_files(const void *a, const void *b) {
    const bk_listed *left = a, *right = b;
    int order = strcasecmp(left->class_name, right->class_name);
    return order ? order : strcmp(left->path, right->path);
}

// Lower is better: voxels are read quickest.
static int preference(const bk_listed *file) {
    static const char *const endings[] = {".solid.binvox", ".binvox", ".obj", ".glb",
                                          ".gltf",         ".ply",    ".off", ".stl"};
    int rank = 0;
    while (rank < BK_LENGTH(endings) && !bk_text_ends_with(file->path, endings[rank])) {
        rank++;
    }
    return file->problem ? BK_LENGTH(endings) + 1 : rank;
}

static void release(bk_listed *file) {
    free(file->path);
    free(file->class_name);
    free(file->problem);
    bk_dataset_free(file->read);
}

static bool same_model(const bk_listed *a, const bk_listed *b) {
    return a->model_length && b->model_length &&
           strncmp(a->path, b->path, a->model_length + 1U) == 0;
}

static void keep_one_file_a_model(survey *state) {
    bk_listed *files = state->listing->files;
    int count = state->listing->count, kept = 0;
    for (int first = 0, end; first < count; first = end) {
        int best = first;
        for (end = first + 1; end < count && same_model(&files[first], &files[end]); end++) {
            best = preference(&files[end]) < preference(&files[best]) ? end : best;
        }
        for (int i = first; i < end; i++) {
            if (i != best) {
                release(&files[i]);
            }
        }
        files[kept++] = files[best];
    }
    state->companions += count - kept;
    state->listing->count = kept;
}

static bk_status report_splits(const survey *state, const char *folder, bk_error *error) {
    const int *count = state->in_split;
    int split = state->options->split, all = count[0] + count[1] + count[2];
    if (split == BK_SPLIT_ALL) {
        if (all > bk_max(count[0], bk_max(count[1], count[2]))) {
            bk_load_note(state->options,
                         "%s: taking %d train, %d val and %d test files together; "
                         "--split train keeps them apart",
                         folder, count[0], count[1], count[2]);
        }
    } else if (all && !count[split]) {
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "has no %s files, but %d train, %d val and %d test; choose with --split",
                       split_names[split], count[0], count[1], count[2]);
    } else if (all > count[split]) {
        bk_load_note(state->options, "%s: taking the %d %s files of %d; --split chooses others",
                     folder, count[split], split_names[split], all);
    }
    return BK_OK;
}

bk_status bk_listing_make(const char *folder, const bk_load_options *options, bk_listing *listing,
                          bk_error *error) {
    *listing = (bk_listing){0};
    if (options->split < BK_SPLIT_TRAIN || options->split > BK_SPLIT_ALL) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "the option `split` is out of its range");
    }
    FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    if (!walk) {
        return BK_FAIL(error, BK_ERROR_IO, "%s", strerror(errno));
    }
    survey state = {options, listing};
    bk_status status = list_files(&state, walk, error);
    fts_close(walk);
    BK_TRY(status);
    BK_TRY(report_splits(&state, folder, error));
    if (listing->count == 0) {
        return BK_FAIL(error, BK_ERROR_INPUT, "holds no shape files");
    }
    qsort(listing->files, (size_t)listing->count, sizeof *listing->files, compare_files);
    keep_one_file_a_model(&state);
    if (state.companions) {
        bk_load_note(options, "%s: passed over %d materials, textures and other copies of models",
                     folder, state.companions);
    }
    return BK_OK;
}

void bk_listing_free(bk_listing *listing) {
    for (int i = 0; i < listing->count; i++) {
        release(&listing->files[i]);
    }
    free(listing->files);
}
