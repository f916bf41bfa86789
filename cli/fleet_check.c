// fleet check
#include "fleet.h"
#include "input.h"
#include "points.h"

#include "base/face.h"
#include "os/text.h"
#include <bricks/wiring.h>

enum { MOST_LINES = 40 };

static json_t *id_or_null(int64_t id) {
    return id ? json_integer(id) : json_null();
}

static void print_json(const bk_wiring *wiring) {
    json_t *faults = json_array(), *layout = json_array();
    for (int i = 0; i < wiring->fault_count; i++) {
        const bk_fault *fault = &wiring->faults[i];
        char text[BK_FAULT_TEXT_ROOM];
        bk_fault_describe(fault, text);
        json_array_append_new(
            faults, json_pack("{so ss? ss so so so ss}", "brick", id_or_null(fault->brick), "face",
                              fault->face == BK_NO_FACE ? NULL : bk_face_name(fault->face),
                              "problem", bk_problem_name(fault->problem), "position",
                              fault->placed ? cli_json_point(fault->position) : json_null(),
                              "heard", id_or_null(fault->heard), "expected",
                              id_or_null(fault->expected), "text", text));
    }
    for (int i = 0; i < wiring->placed; i++) {
        json_array_append_new(layout, json_pack("{sI so}", "brick", (json_int_t)wiring->ids[i],
                                                "position", cli_json_point(wiring->positions[i])));
    }
    cli_print_json(json_pack("{si si so so}", "bricks", wiring->bricks, "rounds", wiring->rounds,
                             "faults", faults, "layout", layout));
}

static void print_summary(const bk_wiring *wiring, bool compared) {
    printf("%d bricks, %d round%s: ", wiring->bricks, wiring->rounds,
           wiring->rounds == 1 ? "" : "s");
    if (!wiring->fault_count) {
        printf("no faults%s.\n", compared ? ", and the shape is as intended" : "");
        return;
    }
    printf("%d fault%s.\n", wiring->fault_count, wiring->fault_count == 1 ? "" : "s");
    for (int i = 0; i < wiring->fault_count && i < MOST_LINES; i++) {
        char text[BK_FAULT_TEXT_ROOM];
        bk_fault_describe(&wiring->faults[i], text);
        printf("%3d. %s\n", i + 1, text);
    }
    if (wiring->fault_count > MOST_LINES) {
        printf("  and %d more; --json lists them all\n", wiring->fault_count - MOST_LINES);
    }
}

static bk_status save_shape(const bk_wiring *wiring, const char *path, bk_error *error) {
    bk_shape *shape = NULL;
    bk_status status = bk_shape_from_points(wiring->positions, wiring->placed, &shape, error);
    status = status ? status : bk_shape_save(shape, path, error);
    bk_shape_free(shape);
    return status;
}

int cli_fleet_check(int argc, char **argv) {
    const char *shape_path = NULL, *picture = NULL, *out = NULL;
    cli_input input;
    cli_input_init(&input);
    const cli_option options[] = {
        {"shape", "SHAPE", "the intended shape, to compare with", .text = &shape_path},
        {"picture", "OUT.png", "draw the assembly and mark its faults", .text = &picture},
        {"out", "SHAPE", "save the shape that the survey shows", 'o', .text = &out},
        {.group = input.shape_options},
        {0},
    };
    const cli_usage usage = {
        "fleet check",
        "CSV",
        1,
        1,
        "Rebuilds an assembly from its wiring survey, and names each bad line, absent brick\n"
        "and difference from the intended shape. Exits with 1 if there is a fault.",
        "bricks fleet check wiring.csv --shape table.npy --picture faults.png",
        options};
    cli_call call = cli_parse(argc, argv, &usage);
    if (picture && !bk_text_ends_with(picture, ".png")) {
        cli_misuse(&call, "--picture takes a name that ends in .png");
    }
    bk_error error;
    bk_shape *intended = NULL;
    bk_wiring wiring = {0};
    bk_status status =
        shape_path ? cli_load_shape(&input, shape_path, 0, &intended, &error) : BK_OK;
    status = status ? status : bk_wiring_check(call.arguments[0], intended, &wiring, &error);
    status = status || !picture ? status : bk_wiring_draw(&wiring, picture, &error);
    status = status || !out ? status : save_shape(&wiring, out, &error);
    if (status == BK_OK && call.json) {
        print_json(&wiring);
    } else if (status == BK_OK) {
        print_summary(&wiring, intended);
    }
    bool sound = !wiring.fault_count;
    bk_wiring_free(&wiring);
    bk_shape_free(intended);
    return cli_finish(&call, status, &error) == CLI_DONE && sound ? CLI_DONE : CLI_FAILED;
}
