// The paper's Fig. 2E to H. It altered four shapes; this alters every shape that suits.
#include "base/numbers.h"
#include "base/random.h"
#include "os/fail.h"
#include "report/alter.h"
#include "report/gallery.h"
#include <math.h>
#include <stdlib.h>

enum { PAIRS = 2 };

typedef struct {
    const char *name, *title, *about;
    const char *only; // the class that it is for; NULL for a change of size
    double scale;
} change;

enum { ODD_LEGS };
static const change changes[] = {
    [ODD_LEGS] =
        {"odd_legs", "Tables with odd legs",
         "Two sides of the top are trimmed, and it stands on five shorter legs at random places.",
         "table"},
    {"shifted_bridge", "Boats with a shifted bridge",
     "All that stands on the deck slides towards one end, by up to a third of the length.", "boat"},
    {"size_50", "Copies at half the size", "Parts that are one brick thick stay so.", NULL, 0.5},
    {"size_75", "Copies at three quarters of the size", "Every fourth layer merges with the next.",
     NULL, 0.75},
    {"size_150", "Copies at one and a half times the size", "Every second layer is doubled.", NULL,
     1.5},
    {"size_200", "Copies at twice the size", "Each brick becomes eight.", NULL, 2},
};

// The altered shapes, and where each came from.
typedef struct {
    const change *kind;
    bk_dataset *data;
    int *origins;
    bk_scores scores[BK_MAX_COMPARED];
} batch;

static bk_status alter(const bk_study *study, const change *kind, int index, bk_shape **altered) {
    const bk_shape *shape = bk_dataset_shape(study->data, index);
    *altered = NULL;
    if (!kind->only) {
        return bk_alter_size(shape, kind->scale, altered, study->error);
    }
    if (!bk_study_class_is(study, bk_dataset_label(study->data, index), kind->only)) {
        return BK_OK;
    }
    uint64_t seed = bk_random_key(study->options->eval.run.seed, (uint64_t)index);
    return kind == &changes[ODD_LEGS] ? bk_alter_legs(shape, seed, altered, study->error)
                                      : bk_alter_bridge(shape, altered, study->error);
}

static bk_status copy_classes(const bk_dataset *from, bk_dataset *to, bk_error *error) {
    if (!bk_dataset_has_names(from)) {
        return bk_dataset_number_classes(to, bk_dataset_class_count(from), error);
    }
    for (int i = 0, label; i < bk_dataset_class_count(from); i++) {
        BK_TRY(bk_dataset_add_class(to, bk_dataset_class_name(from, i), &label, error));
    }
    return BK_OK;
}

static bk_status fill_batch(const bk_study *study, batch *made) {
    int shapes = bk_dataset_count(study->data);
    made->origins = calloc((size_t)shapes, sizeof *made->origins);
    BK_TRY(made->origins ? BK_OK : BK_FAIL_MEMORY(study->error));
    BK_TRY(bk_dataset_create(bk_dataset_source(study->data), &made->data, study->error));
    BK_TRY(copy_classes(study->data, made->data, study->error));
    for (int i = 0; i < shapes; i++) {
        bk_shape *altered;
        BK_TRY(alter(study, made->kind, i, &altered));
        if (altered) {
            made->origins[bk_dataset_count(made->data)] = i;
            BK_TRY(bk_dataset_add(made->data, altered, bk_dataset_label(study->data, i),
                                  study->error));
        }
    }
    return BK_OK;
}

static void show_scores(bk_study *study, const batch *made, const bk_scores *before,
                        bk_table *table) {
    bk_page *page = &study->page;
    int shapes = bk_dataset_count(made->data);
    bk_study_table_head(study, "", "shapes");
    bk_page_markup(page, "<tr><th>as they were</th><td>%d</td>", shapes);
    for (int model = 0; model < study->count; model++) {
        double sum = 0;
        for (int i = 0; i < shapes; i++) {
            double was = before[model].per_shape[made->origins[i]];
            sum += was;
            bk_table_row(table, study->subjects[model].name, made->kind->name, 0, NULL);
            bk_table_text(table, bk_study_class_name(study, bk_dataset_label(made->data, i)));
            bk_table_number(table, made->origins[i]);
            bk_table_number(table, bk_shape_count(bk_dataset_shape(made->data, i)));
            bk_table_number(table, was);
            bk_table_number(table, made->scores[model].per_shape[i]);
        }
        bk_page_share(page, sum / shapes);
    }
    bk_page_markup(page, "<tr><th>altered</th><td>%d</td>", shapes);
    for (int model = 0; model < study->count; model++) {
        bk_page_share(page, made->scores[model].accuracy);
    }
    bk_page_markup(page, "</table>\n");
}

// How well a picture of it would show the change: a low table hides its legs, and a short boat has
// little room for a shift. The paper scaled a plane and a table.
static double merit(const bk_study *study, const batch *made, int index, int pair) {
    bk_box box = bk_shape_box(bk_dataset_shape(made->data, index));
    int length = bk_max(box.size[0], box.size[1]);
    int label = bk_dataset_label(made->data, index);
    if (!made->kind->only && !bk_study_class_is(study, label, pair ? "table" : "plane")) {
        return -INFINITY;
    }
    return bk_study_class_is(study, label, "table") ? box.size[2] - length / 2.0 : length;
}

static int pick_example(const bk_study *study, const batch *made, int pair, int taken) {
    int best = -1;
    for (int i = 0; i < bk_dataset_count(made->data); i++) {
        if (i != taken &&
            (best < 0 || merit(study, made, i, pair) > merit(study, made, best, pair))) {
            best = i;
        }
    }
    return best;
}

static bk_status show_examples(bk_study *study, const batch *made) {
    bk_exhibit exhibits[2 * PAIRS];
    int count = 0;
    for (int pair = 0, index = -1; pair < bk_min(PAIRS, bk_dataset_count(made->data)); pair++) {
        index = pick_example(study, made, pair, index);
        exhibits[count++] = bk_exhibit_of(study, made->origins[index]);
        exhibits[count++] =
            (bk_exhibit){bk_dataset_shape(made->data, index), study->options->eval.run, "altered"};
    }
    return bk_gallery_compare(study, exhibits, count);
}

static bk_status try_change(bk_study *study, batch *made, const bk_scores *before,
                            bk_table *table) {
    const change *kind = made->kind;
    BK_TRY(fill_batch(study, made));
    bk_page_text(&study->page, "h2", "%s", kind->title);
    if (bk_dataset_count(made->data) == 0) {
        bk_page_text(&study->page, "p", "The data has no %s that can be altered in this way.",
                     kind->only ? kind->only : "shape");
        return BK_OK;
    }
    bk_page_text(&study->page, "p", "%s", kind->about);
    BK_TRY(bk_study_score(study, kind->title, made->data, study->options->eval, made->scores));
    bk_study_finding(study, kind->name,
                     (double[]){made->scores[0].accuracy, made->scores[1].accuracy});
    show_scores(study, made, before, table);
    return show_examples(study, made);
}

bk_status bk_study_altered(bk_study *study) {
    bk_scores before[BK_MAX_COMPARED] = {0};
    bk_table table = bk_table_open(&study->page, "altered.csv",
                                   "model,change,class,shape,bricks,accuracy_before,accuracy");
    bk_status status =
        bk_study_score(study, "the shapes as they are", study->data, study->options->eval, before);
    for (int i = 0; i < BK_LENGTH(changes) && status == BK_OK; i++) {
        batch made = {&changes[i]};
        status = try_change(study, &made, before, &table);
        bk_study_free_scores(made.scores);
        bk_dataset_free(made.data);
        free(made.origins);
    }
    bk_study_free_scores(before);
    return bk_table_finish(&table, status);
}
