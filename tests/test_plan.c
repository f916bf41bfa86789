// plan, against slow and plain ways to the same answers.
#include "support/shapes.h"

#include "os/file.h"
#include "shape/shape.h"
#include <bricks/plan.h>
#include <bricks/run.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NODES = 240, TOP = 5 };

static bk_model *model;

static bk_plan plan_of(const bk_shape *shape, double draw, int tries, int threads) {
    bk_plan_options options = bk_plan_defaults();
    options.draw = draw;
    options.tries = tries;
    options.steps = 8;
    options.threads = threads;
    bk_plan plan;
    assert_ok(bk_plan_make(shape, model, &options, &plan, &test_error));
    return plan;
}

static bk_shape *box_of(int x, int y, int z) {
    uint8_t *cells = malloc((size_t)x * y * z);
    memset(cells, 1, (size_t)x * y * z);
    bk_shape *shape;
    assert_ok(bk_shape_from_grid(cells, (int32_t[]){x, y, z}, &shape, &test_error));
    free(cells);
    return shape;
}

static int node_of(int brick, int face) {
    return 2 * brick + (face == TOP);
}

// The node that a link leads to, or -1. Link 6 is the ribbon cable.
static int far_node(const bk_shape *shape, int brick, int link) {
    int other = link == BK_FACES ? brick : shape->neighbours[brick][link];
    return other < 0 ? -1 : node_of(other, link == BK_FACES ? TOP : bk_face_opposite(link));
}

// Kirchhoff's laws in volts and ohms, by Gaussian elimination.
static void solve(const bk_shape *shape, const bk_plan *plan, double *volts) {
    static double sums[MOST_NODES][MOST_NODES + 1];
    memset(sums, 0, sizeof sums);
    const bk_plan_options *options = &plan->options;
    int nodes = 2 * shape->count;
    for (int brick = 0; brick < shape->count; brick++) {
        sums[node_of(brick, TOP)][nodes] -= options->draw;
        for (int link = 0; link <= BK_FACES; link++) {
            int ends[2] = {node_of(brick, link), far_node(shape, brick, link)};
            for (int end = 0; ends[1] >= 0 && end <= (link == BK_FACES); end++) {
                sums[ends[end]][ends[end]] += 1 / options->link_ohms;
                sums[ends[end]][ends[!end]] -= 1 / options->link_ohms;
            }
        }
    }
    for (const bk_feed *feed = plan->feeds; feed < plan->feeds + plan->feed_count; feed++) {
        int node = node_of(feed->brick, feed->face);
        sums[node][node] += 1 / (options->link_ohms + options->lead_ohms);
        sums[node][nodes] += options->volts / (options->link_ohms + options->lead_ohms);
    }
    for (int pivot = 0; pivot < nodes; pivot++) {
        for (int row = 0; row < nodes; row++) {
            double factor = row == pivot ? 0 : sums[row][pivot] / sums[pivot][pivot];
            for (int column = pivot; factor && column <= nodes; column++) {
                sums[row][column] -= factor * sums[pivot][column];
            }
        }
    }
    for (int node = 0; node < nodes; node++) {
        volts[node] = sums[node][nodes] / sums[node][node];
    }
}

static void no_connector_passes_the_limit(void **state) {
    (void)state;
    int feeds = 0, least = 0;
    for (int trial = 0; trial < 12; trial++) {
        bk_shape *shape = random_shape((uint64_t)trial, 21 + 9 * trial);
        bk_plan plan = plan_of(shape, 0.05 + 0.04 * (trial % 4), 0, 1);
        double volts[MOST_NODES] = {0}, inner = 0, lowest = INFINITY;
        solve(shape, &plan, volts);
        for (const bk_feed *feed = plan.feeds; feed < plan.feeds + plan.feed_count; feed++) {
            double amps = (30 - volts[node_of(feed->brick, feed->face)]) / 0.07;
            assert_near(feed->amps, amps, 1e-6);
            assert_true(amps <= 3 + 1e-6);
            assert_int_equal(shape->neighbours[feed->brick][feed->face], BK_NO_BRICK);
            assert_true(feed == plan.feeds || feed->brick > feed[-1].brick);
        }
        for (int brick = 0; brick < shape->count; brick++) {
            lowest = fmin(lowest, volts[node_of(brick, TOP)]);
            for (int link = 0; link <= BK_FACES; link++) {
                int far = far_node(shape, brick, link);
                inner = fmax(inner,
                             far < 0 ? 0 : fabs(volts[node_of(brick, link)] - volts[far]) / 0.02);
            }
        }
        assert_near(plan.inner_amps, inner, 1e-6);
        assert_near(plan.lowest_volts, lowest, 1e-6);
        assert_true(inner <= 3 + 1e-6);
        assert_int_equal(plan.least_feeds, (int)ceil(plan.options.draw * shape->count / 3 - 1e-9));
        feeds += plan.feed_count;
        least += plan.least_feeds;
        bk_plan_free(&plan);
        bk_shape_free(shape);
    }
    assert_in_range(feeds, least, least + 1);
}

static void one_feed_carries_120_bricks_and_no_more(void **state) {
    (void)state;
    for (int bricks = 120; bricks <= 121; bricks++) {
        bk_shape *shape = box_of(1, 1, bricks);
        bk_plan plan = plan_of(shape, 0.025, 0, 1);
        assert_int_equal(plan.feed_count, bricks - 119);
        bk_plan_free(&plan);
        bk_shape_free(shape);
    }
}

static void each_piece_is_fed_even_inside_another(void **state) {
    (void)state;
    uint8_t cells[5][5][5];
    for (int i = 0; i < 125; i++) {
        int x = i / 25, y = i / 5 % 5, z = i % 5;
        cells[x][y][z] = x % 4 == 0 || y % 4 == 0 || z % 4 == 0 || i == 62;
    }
    bk_shape *shape;
    assert_ok(bk_shape_from_grid(&cells[0][0][0], (int32_t[]){5, 5, 5}, &shape, &test_error));
    bk_plan plan = plan_of(shape, 0.025, 0, 1);
    assert_true(plan.pieces == 2 && plan.feed_count == 2 && plan.least_feeds == 2);
    assert_near(plan.feeds[0].amps * plan.feeds[1].amps, 98 * 0.025 * 0.025, 1e-7);
    bk_plan_free(&plan);

    bk_plan_options options = bk_plan_defaults();
    options.draw = 2.9;
    assert_fails(bk_plan_make(shape, model, &options, &plan, &test_error), "even with a feed on");
    bk_plan_free(&plan);
    options.draw = NAN;
    assert_fails(bk_plan_make(shape, model, &options, &plan, &test_error), "a plan takes a draw");
    bk_shape_free(shape);
}

static int class_of(const bk_shape *shape) {
    bk_run *run;
    assert_ok(bk_run_create(model, shape, NULL, &run, &test_error));
    bk_run_step(run, 8);
    int label = bk_run_verdict(run).label;
    bk_run_free(run);
    return label;
}

static bk_weak_brick take_out(const bk_shape *shape, int brick) {
    bk_point points[MOST_NODES];
    int32_t piece_of[MOST_NODES], sizes[MOST_NODES] = {0}, largest = 0;
    memcpy(points, shape->points, (size_t)shape->count * sizeof *points);
    points[brick] = points[shape->count - 1];
    bk_shape *rest;
    int pieces;
    assert_ok(bk_shape_from_points(points, (size_t)shape->count - 1, &rest, &test_error));
    assert_ok(bk_shape_components(rest, &pieces, piece_of, &test_error));
    for (int i = 0; i < rest->count; i++) {
        largest += ++sizes[piece_of[i]] > largest;
    }
    bk_weak_brick weak = {brick, rest->count - largest, class_of(rest)};
    bk_shape_free(rest);
    return weak;
}

static void weak_bricks_are_those_found_by_taking_each_out(void **state) {
    (void)state;
    int cutting = 0, changing = 0;
    for (int trial = 0; trial < 30; trial++) {
        bk_model_free(model);
        model = random_model((uint64_t)trial, 4, 7, trial % 2);
        bk_shape *shape = random_shape((uint64_t)trial, 2 + trial);
        bk_plan plan = plan_of(shape, 0.025, BK_TRIES_AUTOMATIC, 1 + trial % 2);
        assert_true(plan.label == class_of(shape) && plan.tried == shape->count);
        int weak_count = 0;
        for (int brick = 0; brick < shape->count; brick++) {
            bk_weak_brick expected = take_out(shape, brick), listed = {brick, 0, -1};
            expected.label = expected.label == plan.label ? -1 : expected.label;
            for (int i = 0; i < plan.weak_count; i++) {
                listed = plan.weak[i].brick == brick ? plan.weak[i] : listed;
            }
            assert_memory_equal(&listed, &expected, sizeof listed);
            weak_count += expected.cuts_off || expected.label >= 0;
            cutting += expected.cuts_off > 0;
            changing += expected.label >= 0;
        }
        assert_int_equal(plan.weak_count, weak_count);
        bk_plan_free(&plan);
        bk_shape_free(shape);
    }
    assert_true(cutting > 30 && changing > 3);
}

static void the_command_writes_a_sheet_of_every_layer(void **state) {
    (void)state;
    bk_shape *shape = box_of(2, 50, 3); // too wide for one drawing
    const char *npy = scratch_path("wall.npy"), *pdf = scratch_path("wall.pdf");
    assert_ok(bk_shape_save(shape, npy, &test_error));
    bk_shape_free(shape);
    const command_result *result = run_bricks("plan", npy, "-o", pdf, "--tries", "2", "--json");
    assert_int_equal(result->exit_code, 0);
    assert_int_equal(json_field(result, "least_feeds"), 3);
    assert_int_equal(json_field(result, "tried"), 2);
    assert_int_equal(json_array_size(json_object_get(result->json, "feeds")), 3);
    assert_int_equal(json_array_size(json_object_get(result->json, "layers")), 3);
    bk_bytes bytes;
    assert_ok(bk_file_read(pdf, SIZE_MAX, &bytes, &test_error));
    assert_memory_equal(bytes.data, "%PDF-", 5);
    assert_contains((char *)bytes.data + bytes.size - 8, "%%EOF");
    free(bytes.data);
    result = run_bricks("plan", npy, "--draw", "10", "--tries", "0");
    assert_contains(result->out, "1 feed, the fewest possible");
    assert_int_equal(run_bricks("plan", npy, "-o", scratch_path("wall.png"))->exit_code, 2);
}

static void the_papers_table_needs_two_feeds(void **state) {
    (void)state;
    bk_shape *shape = load_shape(shared_path("data/built/table.npy"), 0, BK_UP_USUAL);
    bk_plan plan = plan_of(shape, bk_plan_defaults().draw, 0, 1);
    assert_int_equal(plan.feed_count, 2);
    bk_plan_free(&plan);
    bk_shape_free(shape);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_connector_passes_the_limit),
        cmocka_unit_test(one_feed_carries_120_bricks_and_no_more),
        cmocka_unit_test(each_piece_is_fed_even_inside_another),
        cmocka_unit_test(weak_bricks_are_those_found_by_taking_each_out),
        cmocka_unit_test(the_command_writes_a_sheet_of_every_layer),
        cmocka_unit_test(the_papers_table_needs_two_feeds),
    };
    model = random_model(3, 4, 7, false);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    bk_model_free(model);
    return failed;
}
