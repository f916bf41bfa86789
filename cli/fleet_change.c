// fleet survey, fleet mode and fleet push.
#include "fleet_driver.h"
#include "input.h"
#include "run_options.h"

#include "os/fail.h"
#include "os/file.h"
#include <string.h>

int cli_fleet_survey(int argc, char **argv) {
    cli_driver driver;
    cli_driver_init(&driver);
    const char *output = NULL;
    int rounds = 3;
    double interval = 3;
    const cli_option options[] = {
        {"out", "CSV", "where the survey goes", 'o', .required = true, .text = &output},
        {"rounds", "N", "how often every brick is read (3)", .integer = &rounds, .low = 1,
         .high = 1000},
        {"interval", "S", "the wait before each round (3)", .real = &interval,
         .high = BK_MAX_RUN_DELAY},
        {.group = driver.options},
        {0},
    };
    const cli_usage usage = {
        "fleet survey",
        "",
        0,
        0,
        "Has every brick tell whom it hears on each face, for `fleet check` and `replay`. With\n"
        "the authors' firmware, press the button of one brick first.",
        "bricks fleet survey -o wiring.csv --checked-in runs.db",
        options};
    cli_call call = cli_parse(argc, argv, &usage);
    bk_error error;
    bool written = false;
    bk_status status = cli_driver_begin(&driver, &call, true, &error);
    status =
        status ? status : bk_fleet_survey(driver.fleet, rounds, interval, output, &written, &error);
    json_t *fields = json_pack("{si so}", "rounds", rounds, "out",
                               written ? cli_json_text(output) : json_null());
    return cli_driver_end(&driver, &call, "were surveyed", fields, status, &error);
}

// The place of the first argument among `names`.
static int choose(const cli_call *call, const char *const *names, int count) {
    for (int i = 0; i < count; i++) {
        if (strcasecmp(call->arguments[0], names[i]) == 0) {
            return i;
        }
    }
    cli_misuse(call, "expected %s, not '%s'", call->usage->arguments, call->arguments[0]);
}

static bk_status find_target(const cli_input *input, const char *shape_path, const char *model_path,
                             int *target, bk_error *error) {
    bk_model *model = NULL;
    bk_shape *shape = NULL;
    bk_status status = cli_load_repair_model(model_path, &model, error);
    status = status ? status : cli_load_shape(input, shape_path, 0, &shape, error);
    if (status == BK_OK) {
        status = bk_error_in(error, bk_model_find_target(model, shape, target, error), shape_path);
    }
    bk_shape_free(shape);
    bk_model_free(model);
    return status;
}

static json_t *report_failing(const cli_call *call, const bk_fleet *fleet) {
    json_t *failing = json_array();
    cli_progress_end();
    for (int i = 0; i < bk_fleet_count(fleet); i++) {
        const bk_fleet_brick *brick = &bk_fleet_bricks(fleet)[i];
        if (brick->answered && brick->mode == BK_FLEET_FAILED) {
            json_array_append_new(failing, json_integer(brick->id));
        }
    }
    if (!call->json) {
        printf("Bricks in the failed mode: %zu.\n", json_array_size(failing));
    }
    return json_pack("{so}", "failing", failing);
}

int cli_fleet_mode(int argc, char **argv) {
    cli_driver driver;
    cli_driver_init(&driver);
    cli_input input;
    cli_input_init(&input);
    bk_fleet_modes modes = {0};
    const char *output = NULL;
    const char *shape = NULL;
    const char *model = NULL;
    const cli_option options[] = {
        {"faults", "P", "fail floor(P x n) of the bricks, as --seed picks them",
         .real = &modes.faults, .high = 1},
        {"failing", "FILE", "or those with these ids, one a line", .text = &modes.failing},
        {"out", "FILE", "write the ids of the failed bricks here", 'o', .text = &output},
        {"target", "N", "for damage: the repair model's target (0)", .integer = &modes.target,
         .high = 4095},
        {"shape", "SHAPE", "or the target that is this shape", .text = &shape},
        {"model", "MODEL", "the repair model to find it in (the built-in one)", .text = &model},
        {.group = input.shape_options},
        {.group = driver.options},
        {0},
    };
    const cli_usage usage = {
        "fleet mode",
        "[classify|damage|blueprint|failed]",
        0,
        1,
        "Puts every brick in a mode, classify unless one is named, and fails those that --faults\n"
        "or --failing picks. Bricks that were failed before work again. `damage` finds damage\n"
        "with the repair model, and `blueprint` with the blueprint; push those first.",
        "bricks fleet mode classify --faults 0.1 --seed 3 --checked-in runs.db",
        options};
    cli_call call = cli_parse(argc, argv, &usage);
    modes.mode = call.count ? choose(&call, bk_fleet_mode_names, BK_FLEET_SURVEY) : 0;
    modes.seed = call.seed;
    if (modes.faults > 0 && modes.failing) {
        cli_misuse(&call, "give --faults or --failing, not both");
    }
    if ((shape || modes.target) && modes.mode != BK_FLEET_DAMAGE) {
        cli_misuse(&call, "--target and --shape go with the damage mode");
    }
    bk_error error;
    bk_status status = cli_driver_begin(&driver, &call, true, &error);
    status = status || !output ? status : bk_file_check_writable(output, &error);
    status = status || !shape ? status : find_target(&input, shape, model, &modes.target, &error);
    status = status ? status : bk_fleet_set_modes(driver.fleet, &modes, &error);
    status = status || !output ? status : bk_fleet_save_failing(driver.fleet, output, &error);
    json_t *fields = status ? NULL : report_failing(&call, driver.fleet);
    return cli_driver_end(&driver, &call, "took their mode", fields, status, &error);
}

enum { MODEL, REPAIR, BLUEPRINT, FIRMWARE, KINDS };

static bk_status push_model(bk_fleet *fleet, const char *path, bool repair, int link,
                            bk_error *error) {
    bk_model *model = NULL;
    bk_status status = (repair ? cli_load_repair_model : cli_load_model)(path, &model, error);
    status = status ? status : cli_fit_model_to_link(&model, link, error);
    status = status ? status : bk_fleet_push_model(fleet, model, error);
    bk_model_free(model);
    return status;
}

static bk_status push_blueprint(bk_fleet *fleet, const cli_input *input, const char *path,
                                bk_error *error) {
    bk_shape *shape = NULL;
    bk_status status = cli_load_shape(input, path, 0, &shape, error);
    if (status == BK_OK) {
        status = bk_error_in(error, bk_fleet_push_blueprint(fleet, shape, error), path);
    }
    bk_shape_free(shape);
    return status;
}

int cli_fleet_push(int argc, char **argv) {
    static const char *const kinds[] = {"model", "repair", "blueprint", "firmware"};
    cli_driver driver;
    cli_driver_init(&driver);
    cli_input input;
    cli_input_init(&input);
    int link = CLI_ANY_LINK;
    bool unchecked = false;
    const cli_option options[] = {
        cli_link_option(&link),
        {"unchecked", NULL, "send firmware that does not look like a whole ESP32-S2 application",
         .flag = &unchecked},
        {.group = input.shape_options},
        {.group = driver.options},
        {0},
    };
    const cli_usage usage = {
        "fleet push",
        "model|repair|blueprint|firmware [FILE]",
        1,
        2,
        "Sends every brick a model, a repair model, a shape as its blueprint, or firmware. "
        "Without\n"
        "FILE, a model is the built-in one. A brick keeps what it had unless all of the new one\n"
        "arrives, and one that already holds that model or blueprint is passed over.",
        "bricks fleet push model rule.safetensors --checked-in runs.db",
        options};
    cli_call call = cli_parse(argc, argv, &usage);
    int kind = choose(&call, kinds, KINDS);
    const char *path = call.count == 2 ? call.arguments[1] : NULL;
    if (!path && kind >= BLUEPRINT) {
        cli_misuse(&call, "expected the file with the %s", kinds[kind]);
    }
    bk_error error;
    bk_status status = cli_driver_begin(&driver, &call, true, &error);
    status = status              ? status
             : kind == FIRMWARE  ? bk_fleet_push_firmware(driver.fleet, path, !unchecked, &error)
             : kind == BLUEPRINT ? push_blueprint(driver.fleet, &input, path, &error)
                                 : push_model(driver.fleet, path, kind == REPAIR, link, &error);
    return cli_driver_end(&driver, &call, kind == FIRMWARE ? "took it and restart" : "hold it",
                          NULL, status, &error);
}
