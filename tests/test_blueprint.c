// The rule for one brick, on a bench where nothing is in step: bricks update, hear, come and go in
// a random order.
#include "support/support.h"

#include "base/random.h"
#include "repair/drawing.h"
#include "repair/pieces.h"
#include <stdlib.h>

enum { SIDE = 4, SLOTS = SIDE * SIDE * SIDE };

typedef struct {
    bool present;
    bk_blueprint_brick brick;
    bool has_heard[BK_FACES];
    bk_blueprint_message held[BK_FACES];
} slot;

typedef struct {
    bk_shape *target;
    uint8_t *bits;
    bk_blueprint blueprint;
    bk_random random;
    slot slots[SLOTS];
} bench;

static bk_point point_of(int index) {
    return (bk_point){{index / (SIDE * SIDE), index / SIDE % SIDE, index % SIDE}};
}

static const slot *beside(const bench *test, int index, int face) {
    int at = point_of(index).at[bk_face_axis(face)] + bk_face_sign(face);
    int stride = (int[]){SIDE * SIDE, SIDE, 1}[bk_face_axis(face)];
    const slot *other =
        at < 0 || at == SIDE ? NULL : &test->slots[index + bk_face_sign(face) * stride];
    return other && other->present ? other : NULL;
}

static void open_bench(bench *test, uint64_t seed, double fill) {
    *test = (bench){random_shape(seed, 20 + (int)(seed % 150)), .random = {seed}};
    int32_t size[3];
    assert_ok(bk_blueprint_draw(test->target, size, &test->bits, &test_error));
    bk_blueprint_init(&test->blueprint, size, test->bits, 0);
    for (int i = 0; i < SLOTS; i++) {
        test->slots[i].present = i == 0 || bk_random_chance(&test->random, fill);
    }
}

static void close_bench(bench *test) {
    bk_shape_free(test->target);
    free(test->bits);
}

static void hear(bench *test, int index, int face) {
    const slot *other = beside(test, index, face);
    test->slots[index].has_heard[face] = other;
    if (other) {
        uint8_t bytes[BK_BLUEPRINT_MESSAGE_BYTES];
        bk_blueprint_encode(&other->brick.says, bytes);
        test->slots[index].held[face] = bk_blueprint_decode(bytes);
    }
}

static void hear_all(bench *test) {
    for (int i = 0; i < SLOTS * BK_FACES; i++) {
        hear(test, i / BK_FACES, i % BK_FACES);
    }
}

static bool update(bench *test, int index) {
    slot *own = &test->slots[index];
    const bk_blueprint_message *heard[BK_FACES];
    for (int face = 0; face < BK_FACES; face++) {
        heard[face] = own->has_heard[face] ? &own->held[face] : NULL;
    }
    return own->present && bk_blueprint_step(&test->blueprint, &own->brick, heard);
}

// Returns the slot that it took.
static int stumble(bench *test) {
    int index = bk_random_int(&test->random, 0, SLOTS - 1);
    for (int face = 0; face < BK_FACES; face++) {
        if (bk_random_chance(&test->random, 0.5)) {
            hear(test, index, face);
        }
    }
    update(test, index);
    return index;
}

static void come_to_rest(bench *test) {
    for (int round = 0, changes = 1; changes; round++) {
        assert_true(round < 5000);
        hear_all(test);
        changes = 0;
        for (int index = 0; index < SLOTS; index++) {
            changes += update(test, index);
        }
    }
}

// For each slot, the cell that its piece's first placement gives it, or -1 if there is none.
static void find_first_places(const bench *test, int places[SLOTS]) {
    uint8_t cells[SLOTS];
    for (int i = 0; i < SLOTS; i++) {
        cells[i] = test->slots[i].present;
        places[i] = -1;
    }
    bk_shape *shape;
    bk_pieces found;
    assert_ok(bk_shape_from_grid(cells, (int32_t[]){SIDE, SIDE, SIDE}, &shape, &test_error));
    assert_ok(bk_pieces_find(shape, &found, &test_error));
    const int32_t *stride = test->blueprint.stride;
    for (const bk_piece *piece = found.pieces; piece < found.pieces + found.count; piece++) {
        bk_point shift;
        bool fits = bk_piece_placements(piece, test->target, 1, &shift);
        for (int i = 0; fits && i < piece->count; i++) {
            const int32_t *at = piece->points[i].at;
            bk_point to = bk_point_add(piece->points[i], shift);
            places[(at[0] * SIDE + at[1]) * SIDE + at[2]] =
                to.at[0] * stride[0] + to.at[1] * stride[1] + to.at[2];
        }
    }
    bk_pieces_free(&found);
    bk_shape_free(shape);
}

// A settled brick stands on the target, beside its neighbours, and asks for the rest of the
// target's.
static void check_settled(const bench *test, int index) {
    const bk_blueprint_brick *brick = &test->slots[index].brick;
    const int32_t *stride = test->blueprint.stride;
    int place = (int)brick->says.place;
    int own = bk_shape_find(
        test->target,
        (bk_point){{place / stride[0], place % stride[0] / stride[1], place % stride[1]}});
    assert_int_not_equal(own, BK_NO_BRICK);
    for (int face = 0; face < BK_FACES; face++) {
        const slot *other = beside(test, index, face);
        bool wanted = test->target->neighbours[own][face] != BK_NO_BRICK;
        assert_int_equal(bk_blueprint_asks(brick) >> face & 1, wanted && !other);
        assert_true(!other || (wanted && (int)other->brick.says.place ==
                                             place + bk_face_sign(face) * stride[face / 2]));
    }
}

// Counts the bricks that are lost, and then those that are settled.
static void check_rest(const bench *test, int counts[2]) {
    int places[SLOTS];
    find_first_places(test, places);
    for (int i = 0; i < SLOTS; i++) {
        if (test->slots[i].present) {
            bool fits = places[i] >= 0;
            assert_int_equal(test->slots[i].brick.says.phase,
                             fits ? BK_BLUEPRINT_SETTLED : BK_BLUEPRINT_LOST);
            assert_true(fits || !bk_blueprint_asks(&test->slots[i].brick));
            counts[fits]++;
        }
        if (places[i] >= 0) {
            check_settled(test, i);
        }
    }
}

static void no_brick_settles_anywhere_but_at_the_first_placement(void **state) {
    (void)state;
    int counts[2] = {0};
    for (int seed = 0; seed < 150; seed++) {
        bench test;
        int places[SLOTS];
        open_bench(&test, seed, 0.3 + 0.1 * (seed % 4));
        test.blueprint.few = 0;
        find_first_places(&test, places);
        hear_all(&test);
        for (int i = 0; i < 8000; i++) {
            int index = stumble(&test);
            const bk_blueprint_message *says = &test.slots[index].brick.says;
            assert_true(says->phase != BK_BLUEPRINT_SETTLED || (int)says->place == places[index]);
            assert_true(says->phase != BK_BLUEPRINT_LOST || places[index] < 0);
        }
        come_to_rest(&test);
        check_rest(&test, counts);
        close_bench(&test);
    }
    assert_true(counts[0] > 300 && counts[1] > 300);
}

// A swap is often so quick that the neighbours never find the face empty.
static void bricks_come_to_the_right_answer_after_any_changes(void **state) {
    (void)state;
    int counts[2] = {0};
    for (int seed = 0; seed < 200; seed++) {
        bench test;
        open_bench(&test, seed, 0.4);
        test.blueprint.patience = seed % 3;
        test.blueprint.delay = 5;
        for (int spell = 0; spell < 6; spell++) {
            for (int change = bk_random_int(&test.random, 1, 12); change > 0; change--) {
                for (int i = bk_random_int(&test.random, 0, 150); i > 0; i--) {
                    stumble(&test);
                }
                int index = bk_random_int(&test.random, 1, SLOTS - 1);
                test.slots[index] = (slot){bk_random_chance(&test.random, 0.4)};
            }
            come_to_rest(&test);
            check_rest(&test, counts);
        }
        close_bench(&test);
    }
    assert_true(counts[0] > 3000 && counts[1] > 3000);
}

static void a_brick_waits_for_neighbours_that_it_has_not_heard_yet(void **state) {
    (void)state;
    bk_blueprint blueprint;
    bk_blueprint_init(&blueprint, (int32_t[]){1, 1, 3}, (uint8_t[]){7}, 4);
    bk_blueprint_brick brick = {0};
    for (int updates = 0; updates <= 4; updates++) {
        assert_int_equal(bk_blueprint_asks(&brick), 0);
        assert_true(bk_blueprint_step(&blueprint, &brick, (const bk_blueprint_message *[6]){0}));
    }
    assert_int_equal(bk_blueprint_asks(&brick), 1 << 5);
    assert_false(bk_blueprint_step(&blueprint, &brick, (const bk_blueprint_message *[6]){0}));
}

static void any_bytes_are_safe_to_hear(void **state) {
    (void)state;
    bench test;
    open_bench(&test, 1, 0);
    slot *own = test.slots;
    for (int i = 0; i < 50000; i++) {
        uint8_t bytes[BK_BLUEPRINT_MESSAGE_BYTES];
        for (int at = 0; at < BK_BLUEPRINT_MESSAGE_BYTES; at++) {
            int most = bk_random_chance(&test.random, 0.05) ? 255 : at % 4 && at < 18 ? 0 : 6;
            bytes[at] = (uint8_t)bk_random_int(&test.random, 0, most);
        }
        *own = i % 20 ? *own : (slot){true};
        own->held[i % BK_FACES] = bk_blueprint_decode(bytes);
        own->has_heard[i % BK_FACES] = bk_random_chance(&test.random, 0.5);
        update(&test, 0);
        assert_in_range(own->brick.says.place, 0, test.blueprint.cells - 1);
    }
    close_bench(&test);
}

static void the_message_and_the_bitmap_keep_their_layout(void **state) {
    (void)state;
    uint8_t bytes[BK_BLUEPRINT_MESSAGE_BYTES];
    bk_blueprint_encode(
        &(bk_blueprint_message){0x04030201, 5, 6, 7, 0x0908, 2, BK_BLUEPRINT_SETTLED}, bytes);
    assert_memory_equal(bytes, "\1\2\3\4\5\0\0\0\6\0\0\0\7\0\0\0\x08\x09\2\3", sizeof bytes);
    assert_int_equal(bk_blueprint_bytes((int32_t[]){15, 15, 15}), 422);
    assert_int_equal(bk_blueprint_bytes((int32_t[]){1024, 1025, 1024}), 0);

    // A bar of three, and two lone bricks, of which one is drawn.
    bk_shape *target;
    bk_point points[] = {{{0, 0, 0}}, {{0, 0, 1}}, {{0, 0, 2}}, {{5, 5, 5}}, {{9, 0, 0}}};
    assert_ok(bk_shape_from_points(points, 5, &target, &test_error));
    int32_t size[3];
    uint8_t *bits;
    assert_ok(bk_blueprint_draw(target, size, &bits, &test_error));
    assert_memory_equal(size, ((int32_t[]){3, 1, 3}), sizeof size);
    assert_memory_equal(bits, "\xc1\x01", 2);
    free(bits);
    bk_shape_free(target);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_brick_settles_anywhere_but_at_the_first_placement),
        cmocka_unit_test(bricks_come_to_the_right_answer_after_any_changes),
        cmocka_unit_test(a_brick_waits_for_neighbours_that_it_has_not_heard_yet),
        cmocka_unit_test(any_bytes_are_safe_to_hear),
        cmocka_unit_test(the_message_and_the_bitmap_keep_their_layout),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
