#include <bricks/generate.h>

#include "os/fail.h"
#include "shape/generate/sculpt.h"

enum { FEWEST_BRICKS = 12, MOST_BRICKS = 600, SHORTEST_MODEL = 8 };

// In the order of the labels.
static const bk_kind *const kinds_of[BK_PAPER_CLASSES] = {
    bk_plane_kinds, bk_chair_kinds,  bk_car_kinds,  bk_table_kinds,
    bk_house_kinds, bk_guitar_kinds, bk_boat_kinds,
};

static const bk_kind *choose_kind(bk_sculpture *s, const bk_kind *kind) {
    for (int left = bk_roll(s, 0, 99); left >= kind->share && kind[1].share; kind++) {
        left -= kind->share;
    }
    return kind;
}

// A bulky model is tried at smaller sizes. Drawing another would favour the hollow ones.
static void reduce_to_fit(bk_sculpture *s, const bk_kind *kind) {
    int longest = bk_roll(s, SHORTEST_MODEL, BK_CLAY_SIDE);
    bk_sculpt_reduce(s, longest, kind->roughness);
    while (longest > SHORTEST_MODEL && bk_clay_count(&s->clay) > MOST_BRICKS) {
        longest = bk_roll(s, SHORTEST_MODEL, (SHORTEST_MODEL + longest - 1) / 2);
        bk_sculpt_reduce(s, longest, kind->roughness);
    }
}

// Fails if the shape is too small, too large or a plain block, or if more than a crumb falls off.
static bool attempt(bk_sculpture *s, const bk_kind *kind) {
    s->clay = (bk_clay){0};
    s->part_count = 0;
    kind->make(s);
    if (s->part_count) {
        reduce_to_fit(s, kind);
    }
    int made = bk_clay_count(&s->clay);
    if (made > MOST_BRICKS) {
        return false;
    }
    int kept = bk_clay_keep_largest(&s->clay);
    return kept >= FEWEST_BRICKS && made - kept <= made / 25 && !bk_clay_is_block(&s->clay);
}

bk_status bk_generate_shape(int label, uint64_t seed, bk_shape **shape, bk_error *error) {
    if (!bk_paper_class_name(label)) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT,
                       "cannot generate class %d: the classes are 0 to %d", label,
                       BK_PAPER_CLASSES - 1);
    }
    bk_sculpture s = {.random = bk_random_stream(seed, (uint64_t)label)};
    const bk_kind *kind = choose_kind(&s, kinds_of[label]);
    while (!attempt(&s, kind)) {
        // The kind stays, so that those that often fail keep their share.
    }
    return bk_clay_to_shape(&s.clay, bk_roll(&s, 0, 7), shape, error);
}

static bk_status fill_dataset(bk_dataset *data, int count, uint64_t seed, bk_error *error) {
    for (int i = 0, label; i < BK_PAPER_CLASSES; i++) {
        BK_TRY(bk_dataset_add_class(data, bk_paper_class_name(i), &label, error));
    }
    for (int i = 0; i < count; i++) {
        bk_shape *shape;
        int label = i % BK_PAPER_CLASSES;
        BK_TRY(bk_generate_shape(label, bk_random_key(seed, (uint64_t)i), &shape, error));
        BK_TRY(bk_dataset_add(data, shape, label, error));
    }
    return BK_OK;
}

bk_status bk_generate_dataset(int count, uint64_t seed, bk_dataset **data, bk_error *error) {
    if (count < 1 || count > BK_MAX_SHAPES) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT,
                       "cannot generate %d shapes: the count must be 1 to %d", count,
                       BK_MAX_SHAPES);
    }
    bk_dataset *made;
    BK_TRY(bk_dataset_create("generated shapes", &made, error));
    bk_status status = fill_dataset(made, count, seed, error);
    if (status != BK_OK) {
        bk_dataset_free(made);
        return status;
    }
    *data = made;
    return BK_OK;
}
