#include "commands.h"
#include "input.h"
#include "points.h"
#include "run_options.h"

#include "base/face.h"
#include "os/fail.h"
#include "os/file.h"
#include "os/text.h"
#include "plan/summary.h"
#include <stdlib.h>
#include <string.h>

enum { LISTED = 12 };

static json_t *layers_of(const bk_shape *shape) {
    bk_box box = bk_shape_box(shape);
    int *counts = calloc((size_t)box.size[2], sizeof *counts);
    json_t *layers = json_array();
    for (int brick = 0; counts && brick < bk_shape_count(shape); brick++) {
        counts[bk_shape_points(shape)[brick].at[2] - box.low[2]]++;
    }
    for (int z = 0; counts && z < box.size[2]; z++) {
        json_array_append_new(layers,
                              json_pack("{si si}", "z", box.low[2] + z, "bricks", counts[z]));
    }
    free(counts);
    return layers;
}

static void print_json(const bk_plan *plan, const bk_shape *shape, const bk_model *model) {
    const bk_point *points = bk_shape_points(shape);
    json_t *feeds = json_array(), *weak_bricks = json_array();
    for (const bk_feed *feed = plan->feeds; feed < plan->feeds + plan->feed_count; feed++) {
        json_array_append_new(feeds, json_pack("{so ss sf}", "position",
                                               cli_json_point(points[feed->brick]), "face",
                                               bk_face_name(feed->face), "amps", feed->amps));
    }
    for (const bk_weak_brick *weak = plan->weak; weak < plan->weak + plan->weak_count; weak++) {
        json_array_append_new(
            weak_bricks,
            json_pack("{so si ss?}", "position", cli_json_point(points[weak->brick]), "cuts_off",
                      weak->cuts_off, "class",
                      weak->label < 0 ? NULL : bk_model_class_name(model, weak->label)));
    }
    cli_print_json(json_pack(
        "{si si so sf sf so si sf sf ss? si so}", "bricks", bk_shape_count(shape), "pieces",
        plan->pieces, "layers", layers_of(shape), "draw_ma", 1e3 * plan->options.draw, "total_amps",
        plan->options.draw * bk_shape_count(shape), "feeds", feeds, "least_feeds",
        plan->least_feeds, "inner_amps", plan->inner_amps, "lowest_volts", plan->lowest_volts,
        "class", plan->label < 0 ? NULL : bk_model_class_name(model, plan->label), "tried",
        plan->tried, "weak_bricks", weak_bricks));
}

static void print_summary(const bk_plan *plan, const bk_shape *shape, const bk_model *model,
                          const char *sheet) {
    bk_plan_write_summary(plan, shape, model, LISTED, stdout);
    if (plan->tried < bk_shape_count(shape) - 1) {
        printf("--tries %d would see for every brick whether its failure changes the class.\n",
               bk_shape_count(shape));
    }
    if (!sheet) {
        puts("\n-o sheet.pdf draws every layer, with these marked; --json lists them all.");
    }
}

int cli_plan(int argc, char **argv) {
    bk_plan_options settings = bk_plan_defaults();
    double milliamps = 1e3 * settings.draw;
    const char *sheet = NULL, *model_path = NULL;
    cli_input input;
    cli_input_init(&input);
    const cli_option options[] = {
        {"out", "SHEET.pdf", "write the layer-by-layer assembly sheet", 'o', .text = &sheet},
        {"draw", "MA", "milliamperes that a brick takes from the supply (25)", .real = &milliamps,
         .low = 1, .high = 1e4},
        {"limit", "A", "the most that a connector or a ribbon cable may carry (3)",
         .real = &settings.limit, .low = 0.01, .high = 100},
        {"volts", "V", "the supply's voltage (30)", .real = &settings.volts, .low = 12.5,
         .high = 45},
        {"link-ohms", "R", "of a connector or a ribbon cable, out and back (0.02)",
         .real = &settings.link_ohms, .low = 1e-4, .high = 10},
        {"lead-ohms", "R", "of the cable from the supply to a feed, out and back (0.05)",
         .real = &settings.lead_ohms, .high = 10},
        {"model", "MODEL", "the model that the bricks will run (the built-in one)",
         .text = &model_path},
        {"steps", "N", "steps after which the class is read (60)", .integer = &settings.steps,
         .low = 1, .high = BK_MAX_STEPS},
        {"tries", "N", "single failures to run the model on (all of up to 600 bricks)",
         .integer = &settings.tries, .high = BK_MAX_PLAN_BRICKS},
        {.group = input.shape_options},
        {0},
    };
    const cli_usage usage = {
        "plan",
        "SHAPE",
        1,
        1,
        "Plans a build: where to attach the fewest power feeds, which bricks' failure would\n"
        "cut the shape or change its class, and a sheet to build from.",
        "bricks plan table.npy -o table.pdf",
        options};
    cli_call call = cli_parse(argc, argv, &usage);
    if (sheet && !bk_text_ends_with(sheet, ".pdf")) {
        cli_misuse(&call, "--out takes a name that ends in .pdf");
    }
    settings.draw = milliamps / 1e3;
    settings.seed = call.seed;
    settings.threads = call.threads;
    const char *path = call.arguments[0];
    bk_error error;
    bk_model *model = NULL;
    bk_shape *shape = NULL;
    bk_plan plan = {0};
    bk_status status = sheet ? bk_file_check_writable(sheet, &error) : BK_OK;
    status = status ? status : cli_load_model(model_path, &model, &error);
    status = status ? status : cli_load_shape(&input, path, 0, &shape, &error);
    if (status == BK_OK) {
        status = bk_error_in(&error, bk_plan_make(shape, model, &settings, &plan, &error), path);
    }
    if (status == BK_OK && sheet) {
        status = bk_plan_save_sheet(&plan, shape, model, basename(path), sheet, &error);
    }
    if (status == BK_OK && call.json) {
        print_json(&plan, shape, model);
    } else if (status == BK_OK) {
        print_summary(&plan, shape, model, sheet);
    }
    bk_plan_free(&plan);
    bk_shape_free(shape);
    bk_model_free(model);
    return cli_finish(&call, status, &error);
}
