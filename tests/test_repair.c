#include "support/support.h"

#include "cell/asks.h"
#include "model/model.h"
#include "repair/align.h"
#include "repair/pieces.h"
#include <bricks/generate.h>
#include <bricks/repair.h>

static bk_shape *shape_of(const bk_point *points, size_t count) {
    bk_shape *shape;
    assert_ok(bk_shape_in_grid(points, count, (int32_t[]){20, 20, 20}, &shape, &test_error));
    return shape;
}

// Along z, from the origin.
static bk_shape *rod(int length) {
    bk_point points[20] = {0};
    for (int z = 0; z < length; z++) {
        points[z].at[2] = z;
    }
    return shape_of(points, length);
}

static bk_dataset *set_of(bk_shape *shape) {
    bk_dataset *data;
    assert_ok(bk_dataset_create("targets", &data, &test_error));
    assert_ok(bk_dataset_number_classes(data, 1, &test_error));
    assert_ok(bk_dataset_add(data, shape, 0, &test_error));
    return data;
}

// Random weights; or with none, a rule whose one rising output is `rising`, if that is not -1.
static bk_model *repair_model(const bk_dataset *targets, int outputs, bool random, int rising) {
    bk_model *model = random_model(3, 5, outputs, outputs == BK_FACES);
    size_t count = bk_rule_parameters(&model->rule);
    for (size_t i = 0; !random && i < count; i++) {
        model->parameters[i] = rising >= 0 && i == count - outputs + rising;
    }
    model->task = BK_TASK_REPAIR;
    model->round = 2;
    model->first_round = 6;
    assert_ok(bk_model_set_targets(model, targets, 4, &test_error));
    return model;
}

static bk_detect_score detect(const bk_model *model, const bk_dataset *data,
                              bk_repair_options options) {
    bk_detection result;
    assert_ok(bk_detect(model, data, &options, &result, &test_error));
    bk_detect_score score = result.all;
    bk_detection_free(&result);
    return score;
}

static bk_regrow_score regrow(const bk_model *model, const bk_dataset *data,
                              bk_repair_options options) {
    bk_regrowth result;
    assert_ok(bk_regrow(model, data, &options, &result, &test_error));
    bk_regrow_score score = result.all;
    bk_regrowth_free(&result);
    return score;
}

static void detection_is_scored_as_counted_on_a_small_case(void **state) {
    (void)state;
    // An L, whose upright loses its third brick. The foot's four bricks fit in one place, and miss
    // one at +z. The two above fit anywhere, and miss one at -z.
    bk_point points[] = {{{2, 0, 0}}, {{1, 0, 0}}, {{0, 0, 0}}, {{0, 0, 1}},
                         {{0, 0, 3}}, {{0, 0, 4}}, {{0, 0, 2}}};
    bk_dataset *data = set_of(shape_of(points, 7));
    bk_shape *rest = shape_of(points, 6);
    bk_repair_options options = bk_detect_defaults();
    options.damage = (bk_damage){BK_DAMAGE_GIVEN, .shape = rest};

    // Asking at every empty +z face makes three asks in the foot, and one above.
    for (int outputs = BK_FACES; outputs <= BK_DAMAGE_LABELS; outputs++) {
        bk_model *model = repair_model(data, outputs, false, outputs - 1);
        bk_detect_score score = detect(model, data, options);
        assert_near(score.precision, 1 / 3.0, 1e-12);
        assert_near(score.recall, 1, 0);
        assert_near(score.f1, 2 / 4.0, 1e-12);
        assert_near(score.f1_all, 2 / 6.0, 1e-12);
        assert_near(score.scored, 4 / 6.0, 1e-12);
        assert_near(score.always_intact_accuracy, 3 / 4.0, 1e-12);
        // The corner's label points at a neighbour that is there: no ask, but a wrong label.
        assert_near(score.brick_accuracy, outputs == BK_FACES ? 2 / 4.0 : 1 / 4.0, 1e-12);
        assert_near(score.steps, 60, 0);
        bk_model_free(model);
    }
    bk_model *mute = repair_model(data, BK_DAMAGE_LABELS, false, -1);
    bk_detect_score score = detect(mute, data, options);
    assert_true(score.f1 == 0 && score.precision == 0 && score.quiet == 1);
    assert_near(score.brick_accuracy, score.always_intact_accuracy, 0);
    bk_model_free(mute);
    bk_shape_free(rest);
    bk_dataset_free(data);
}

static void regrowth_counts_missing_and_extra_bricks_and_cuts_off_a_runaway(void **state) {
    (void)state;
    bk_dataset *data = set_of(rod(12));
    // The seed is bricks 1 to 8, and grows upwards only, to 37 bricks.
    bk_model *upwards = repair_model(data, BK_FACES, false, 5);
    bk_regrow_score score = regrow(upwards, data, bk_regrow_defaults());
    assert_true(score.missing_bricks == 1 && score.extra_bricks == 26 && score.cut_off == 1);
    assert_near(score.iou, 11 / 38.0, 1e-12);
    assert_near(score.extra, 26 / 12.0, 1e-12);
    assert_near(score.steps, 6 + 28 * 2, 0);

    bk_model *mute = repair_model(data, BK_FACES, false, -1);
    score = regrow(mute, data, bk_regrow_defaults());
    assert_true(score.missing_bricks == 4 && score.growths == 0 && score.steps == 12);

    bk_dataset *other = set_of(rod(11));
    bk_regrowth result;
    assert_fails(bk_regrow(mute, other, NULL, &result, &test_error), "train --task repair");
    bk_regrowth_free(&result);
    bk_model_free(upwards);
    bk_model_free(mute);
    bk_dataset_free(other);
    bk_dataset_free(data);
}

static bk_repair *repair_of(const bk_model *model, const bk_shape *target, const bk_shape *bricks,
                            const bk_run_options *options) {
    bk_repair *repair;
    assert_ok(bk_repair_create(model, target, bricks->points, bricks->count, options, &repair,
                               &test_error));
    return repair;
}

// A far brick moves the grid, but the others must run on as if nothing had happened.
static void an_edit_keeps_the_states_of_the_bricks_that_stay(void **state) {
    (void)state;
    enum { BRICKS = 60 };
    bk_dataset *data = set_of(random_shape(1, BRICKS));
    const bk_shape *target = bk_dataset_shape(data, 0);
    bk_model *model = repair_model(data, BK_FACES, true, 0);
    bk_repair *plain = repair_of(model, target, target, NULL);
    bk_repair *edited = repair_of(model, target, target, NULL);
    bk_point points[BRICKS + 1] = {{{-4, -7, -2}}};
    for (int i = 0; i < BRICKS; i++) {
        points[i + 1] = target->points[i];
    }
    for (int step = 0; step < 9; step++) {
        int more = step % 2;
        bk_repair_step(plain, 1);
        bk_repair_step(edited, 1);
        assert_ok(bk_repair_edit(edited, points + 1 - more, BRICKS + more, &test_error));
        assert_fails(bk_repair_edit(edited, points, 0, &test_error), "no bricks");
        bk_repair_view now = bk_repair_now(edited);
        assert_true(now.asking > 0 && now.offset[1] == 7 * more);
        assert_memory_equal(now.asks + more, bk_repair_now(plain).asks, BRICKS);
    }
    bk_repair_free(plain);
    bk_repair_free(edited);
    bk_model_free(model);
    bk_dataset_free(data);
}

static void scores_do_not_depend_on_the_threads(void **state) {
    (void)state;
    bk_dataset *data = set_of(random_shape(0, 30));
    for (int i = 1; i < 4; i++) {
        assert_ok(bk_dataset_add(data, random_shape(i, 30 + 9 * i), 0, &test_error));
    }
    bk_model *model = repair_model(data, BK_FACES, true, 0);
    bk_repair_options options = bk_detect_defaults();
    options.trials = 2;
    options.run = (bk_run_options){5, .fire_rate = 0.7, .drop = 0.2};
    double scores[3][3];
    for (int i = 0; i < 3; i++) {
        options.run.threads = 1 + 2 * i;
        options.run.seed += i == 2;
        scores[i][0] = detect(model, data, options).f1_all;
        scores[i][1] = regrow(model, data, options).iou;
        scores[i][2] = regrow(NULL, data, options).steps;
    }
    for (int i = 0; i < 3; i++) {
        assert_true(scores[0][i] == scores[1][i] && scores[0][i] != scores[2][i]);
    }
    bk_model_free(model);
    bk_dataset_free(data);
}

static void the_blueprint_is_exact_however_the_messages_fare(void **state) {
    (void)state;
    bk_dataset *data;
    assert_ok(bk_generate_dataset(14, 4, &data, &test_error));
    for (int rough = 0; rough < 2; rough++) {
        bk_repair_options options = bk_detect_defaults();
        options.run = (bk_run_options){.fire_rate = 1 - 0.5 * rough, .drop = 0.4 * rough, 1};
        options.trials = 2;
        bk_detect_score found = detect(NULL, data, options);
        assert_true(found.f1 == 1 && found.brick_accuracy == 1 && found.lost == 0);
        assert_true(found.always_intact_accuracy < 0.95);
        options.damage = (bk_damage){BK_DAMAGE_SEED, .keep = 0.15 * rough};
        assert_near(regrow(NULL, data, options).exact, 1, 0);
        options.damage.kind = BK_DAMAGE_NONE;
        for (options.steps = 1; options.steps < 20000; options.steps *= 7) {
            assert_near(detect(NULL, data, options).quiet, 1, 0);
        }
    }
    bk_dataset_free(data);
}

static void a_target_in_pieces_is_quiet_though_one_fits_inside_another(void **state) {
    (void)state;
    bk_point points[] = {{{0, 0, 0}}, {{0, 0, 1}}, {{0, 0, 2}}, {{0, 1, 2}},
                         {{4, 0, 0}}, {{4, 0, 1}}, {{8, 3, 3}}, {{9, 9, 9}}};
    bk_dataset *data = set_of(shape_of(points, 8));
    bk_repair_options options = bk_regrow_defaults();
    options.damage.kind = BK_DAMAGE_NONE;
    assert_near(regrow(NULL, data, options).exact, 1, 0);
    bk_shape *rest = shape_of(points + 1, 7);
    options.damage = (bk_damage){BK_DAMAGE_GIVEN, .shape = rest};
    assert_near(regrow(NULL, data, options).exact, 1, 0);
    bk_shape_free(rest);
    bk_dataset_free(data);
}

// A plate on a leg, whose foot is cut loose and would fit in the plate.
static void a_small_loose_piece_waits_for_the_rest_to_reach_it(void **state) {
    (void)state;
    bk_point points[60];
    for (int i = 0; i < 60; i++) {
        points[i] = i < 49 ? (bk_point){{i / 7, i % 7, 11}} : (bk_point){{6, 6, i - 49}};
    }
    bk_dataset *data = set_of(shape_of(points, 60));
    bk_repair_options options = bk_regrow_defaults();
    options.damage = (bk_damage){BK_DAMAGE_CUBE, 3, &(bk_point){{6, 6, 4}}};
    assert_near(regrow(NULL, data, options).exact, 1, 0);
    assert_true(detect(NULL, data, options).f1_all < 0.9);
    bk_dataset_free(data);
}

static bk_repair_view after_edit(bk_repair *repair, const bk_point *points, int count) {
    assert_ok(bk_repair_edit(repair, points, count, &test_error));
    bk_repair_step(repair, 500);
    return bk_repair_now(repair);
}

static void blueprint_bricks_follow_what_is_done_to_them(void **state) {
    (void)state;
    bk_shape *target = rod(9), *longer = rod(10);
    for (int lossy = 0; lossy < 2; lossy++) {
        bk_repair *repair =
            repair_of(NULL, target, target, &(bk_run_options){1, 1, .drop = 0.3 * lossy});
        assert_int_equal(bk_repair_now(repair).unsure, 9);
        assert_false(bk_repair_round(repair));
        // The top three remember where they stood, and ask downwards.
        bk_repair_view now = after_edit(repair, target->points + 6, 3);
        assert_memory_equal(now.asks, "\x10\0\0", 3);
        now = after_edit(repair, longer->points, 10);
        assert_true(now.lost == 10 && now.asking == 0);
        now = after_edit(repair, longer->points, 8);
        assert_true(now.lost == 0 && now.asking == 1 && now.asks[7] == 1 << 5);
        assert_ok(bk_repair_grow(repair, &test_error));
        assert_false(bk_repair_round(repair));
        now = bk_repair_now(repair);
        assert_true(now.shape->count == 9 && now.added[8] == 1 && !now.unsure && !now.lost);
        bk_repair_free(repair);
    }
    bk_shape_free(target);
    bk_shape_free(longer);
}

static void the_best_shift_is_that_of_trying_every_one(void **state) {
    (void)state;
    for (int seed = 0; seed < 40; seed++) {
        bk_shape *a = random_shape(seed, 2 + seed), *b = random_shape(seed + 99, 60 - seed);
        int most = 0, shared;
        for (int i = 0; i < a->count * b->count; i++) {
            bk_point shift = bk_point_subtract(a->points[i / b->count], b->points[i % b->count]);
            int own = bk_shape_shared(a, b, shift.at);
            most = own > most ? own : most;
        }
        int32_t offset[3] = {1, 0, -1};
        assert_ok(bk_shape_align(a, b, offset, &shared, &test_error));
        assert_int_equal(shared, most);
        assert_int_equal(bk_shape_shared(a, b, offset), most);
        bk_shape_free(a);
        bk_shape_free(b);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(detection_is_scored_as_counted_on_a_small_case),
        cmocka_unit_test(regrowth_counts_missing_and_extra_bricks_and_cuts_off_a_runaway),
        cmocka_unit_test(an_edit_keeps_the_states_of_the_bricks_that_stay),
        cmocka_unit_test(scores_do_not_depend_on_the_threads),
        cmocka_unit_test(the_blueprint_is_exact_however_the_messages_fare),
        cmocka_unit_test(a_target_in_pieces_is_quiet_though_one_fits_inside_another),
        cmocka_unit_test(a_small_loose_piece_waits_for_the_rest_to_reach_it),
        cmocka_unit_test(blueprint_bricks_follow_what_is_done_to_them),
        cmocka_unit_test(the_best_shift_is_that_of_trying_every_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
