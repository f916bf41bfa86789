// fleet status and fleet run, which both tell what the bricks think.
#include "fleet_driver.h"
#include "run_options.h"

#include "base/face.h"
#include "base/numbers.h"
#include "flash/pack.h"
#include "os/fail.h"
#include <stdlib.h>
#include <string.h>

// Bricks guess numbers. They get names only where it is known which model a brick holds.
typedef struct {
    bk_model *model;
    uint32_t tags[2]; // as it came, and as `push` would send it
} glossary;

// 0 for a model that no brick can hold.
static uint32_t tag_of(const bk_model *model) {
    bk_bytes bytes = {0};
    bk_image image = {0};
    if (bk_pack_model(model, &bytes, NULL, NULL) == BK_OK) {
        bk_image_open(bytes.data, bytes.size, 0, &image);
    }
    free(bytes.data);
    return image.tag;
}

static bk_status load_glossary(const char *path, glossary *names, bk_error *error) {
    BK_TRY(cli_load_model(path, &names->model, error));
    names->tags[0] = tag_of(names->model);
    BK_TRY(cli_fit_model_to_link(&names->model, CLI_ANY_LINK, error));
    names->tags[1] = tag_of(names->model);
    return BK_OK;
}

static json_t *name_guess(const glossary *names, const bk_fleet_brick *brick) {
    if (brick->guess < 0 || brick->mode == BK_FLEET_FAILED) {
        return json_null();
    }
    if (brick->ours && (brick->mode == BK_FLEET_DAMAGE || brick->mode == BK_FLEET_BLUEPRINT)) {
        char faces[64] = "";
        for (int face = 0; face < BK_FACES; face++) {
            size_t used = strlen(faces);
            if (brick->guess >> face & 1) {
                snprintf(faces + used, sizeof faces - used, "%s%s", used ? "+" : "",
                         bk_face_name(face));
            }
        }
        return json_string(*faces ? faces : "intact");
    }
    bool known = brick->mode == BK_FLEET_CLASSIFY &&
                 brick->guess < bk_model_describe(names->model).classes &&
                 (!brick->ours || brick->model == names->tags[0] || brick->model == names->tags[1]);
    return known ? cli_json_text(bk_model_class_name(names->model, brick->guess))
                 : json_sprintf("class %d", brick->guess);
}

static json_t *tag_json(uint32_t tag) {
    return tag ? json_sprintf("%08x", tag) : json_null();
}

static json_t *describe(const glossary *names, const bk_fleet_brick *brick) {
    return json_pack("{ss sI ss sb ss si so so sI so so so sb sb}", "address", brick->address,
                     "brick", (json_int_t)brick->id, "firmware", brick->firmware, "signed",
                     brick->ours, "mode", bk_fleet_mode_names[brick->mode], "target", brick->target,
                     "guess", brick->guess < 0 ? json_null() : json_integer(brick->guess), "class",
                     name_guess(names, brick), "updates", (json_int_t)brick->updates, "model",
                     tag_json(brick->model), "repair_model", tag_json(brick->repair_model),
                     "blueprint", tag_json(brick->blueprint), "running", brick->running, "unposted",
                     brick->unposted);
}

static const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "-";
}

// How many bricks have each value of a field.
static json_t *count_by(const json_t *states, const char *key) {
    json_t *counts = json_object();
    for (size_t i = 0; i < json_array_size(states); i++) {
        const char *value = json_string_value(json_object_get(json_array_get(states, i), key));
        if (value) {
            json_int_t before = json_integer_value(json_object_get(counts, value));
            json_object_set_new(counts, value, json_integer(before + 1));
        }
    }
    return counts;
}

static void print_counts(const char *title, json_t *counts) {
    const char *value;
    const json_t *count;
    int shown = 0;
    json_object_foreach(counts, value, count) {
        printf("%-*s%s %s (%lld)", shown ? 0 : 14, shown ? "" : title, shown ? "," : "", value,
               (long long)json_integer_value(count));
        shown++;
    }
    fputs(shown ? "\n" : "", stdout);
}

static void print_table(const json_t *states) {
    const char *format = "%-21s %15s  %-10s %-9s %-8s %7s  %s%s\n";
    for (size_t i = 0; i < json_array_size(states); i++) {
        const json_t *state = json_array_get(states, i);
        char id[24];
        char updates[24];
        snprintf(id, sizeof id, "%lld", json_integer_value(json_object_get(state, "brick")));
        snprintf(updates, sizeof updates, "%lld",
                 json_integer_value(json_object_get(state, "updates")));
        if (i == 0) {
            printf(format, "address", "brick", "firmware", "mode", "model", "updates", "guess", "");
        }
        printf(format, text_at(state, "address"), id, text_at(state, "firmware"),
               text_at(state, "mode"), text_at(state, "model"), updates, text_at(state, "class"),
               json_is_true(json_object_get(state, "unposted")) ? " (not yet posted)" : "");
    }
}

// Prints, unless the call is for JSON, and returns the JSON's fields.
static json_t *report(const cli_call *call, const bk_fleet *fleet, const glossary *names,
                      bool table) {
    static const char *const counted[][3] = {
        {"firmware", "firmwares", "Firmware:"},
        {"model", "models", "Model:"},
        {"repair_model", "repair_models", "Repair model:"},
        {"blueprint", "blueprints", "Blueprint:"},
        {"mode", "modes", "Mode:"},
        {"class", "guesses", "Guess:"},
    };
    json_t *states = json_array();
    for (int i = 0; i < bk_fleet_count(fleet); i++) {
        if (!*bk_fleet_bricks(fleet)[i].problem) {
            json_array_append_new(states, describe(names, &bk_fleet_bricks(fleet)[i]));
        }
    }
    cli_progress_end();
    if (table && !call->json) {
        print_table(states);
    }
    json_t *fields = json_pack("{so}", "states", states);
    for (int i = 0; i < BK_LENGTH(counted); i++) {
        json_t *counts = count_by(states, counted[i][0]);
        if (!call->json) {
            print_counts(counted[i][2], counts);
        }
        json_object_set_new(fields, counted[i][1], counts);
    }
    return fields;
}

static cli_option model_option(const char **path) {
    return (cli_option){"model", "MODEL",
                        "the classifier that names the guesses (the built-in one)", .text = path};
}

int cli_fleet_status(int argc, char **argv) {
    cli_driver driver;
    cli_driver_init(&driver);
    const char *model = NULL;
    const char *output = NULL;
    const cli_option options[] = {
        {"out", "FILE", "list the bricks that answered, for --bricks", 'o', .text = &output},
        model_option(&model),
        {.group = driver.options},
        {0},
    };
    const cli_usage usage = {"fleet status",
                             "",
                             0,
                             0,
                             "Asks every brick for its firmware, mode, model and guess.",
                             "bricks fleet status --checked-in runs.db",
                             options};
    cli_call call = cli_parse(argc, argv, &usage);
    bk_error error;
    glossary names = {0};
    bk_status status = cli_driver_begin(&driver, &call, false, &error);
    status = status ? status : load_glossary(model, &names, &error);
    status = status ? status : bk_fleet_status(driver.fleet, &error);
    status = status || !output ? status : bk_fleet_save_list(driver.fleet, output, &error);
    json_t *fields = status ? NULL : report(&call, driver.fleet, &names, true);
    bk_model_free(names.model);
    return cli_driver_end(&driver, &call, "answered", fields, status, &error);
}

// Returns the seconds by which the last brick was late.
static double note_start(const bk_fleet *fleet, const bk_fleet_run *run) {
    int late = 0;
    double latest = 0;
    for (int i = 0; i < bk_fleet_count(fleet); i++) {
        const bk_fleet_brick *brick = &bk_fleet_bricks(fleet)[i];
        late += !*brick->problem && brick->late > 0;
        latest = !*brick->problem && brick->late > latest ? brick->late : latest;
    }
    cli_progress_end();
    cli_note("%d bricks run for %g s, with their radios off.",
             bk_fleet_count(fleet) - bk_fleet_failures(fleet), run->seconds);
    if (late) {
        cli_note("%d started up to %.2f s late; a longer --delay starts all together.", late,
                 latest);
    }
    return latest;
}

int cli_fleet_run(int argc, char **argv) {
    cli_driver driver;
    cli_driver_init(&driver);
    bk_fleet_run run = {.seconds = 10, .delay = 2};
    double patience = 60;
    bool no_wait = false;
    const char *model = NULL;
    const cli_option options[] = {
        {"seconds", "S", "how long the run lasts (10; the paper's 90 rows take 267)",
         .real = &run.seconds, .low = 1e-3, .high = BK_MAX_RUN_SECONDS},
        {"delay", "S", "all start together, this long from now (2)", .real = &run.delay,
         .high = BK_MAX_RUN_DELAY},
        {"patience", "S", "how long after its end to wait for bricks and posts (60)",
         .real = &patience, .high = BK_MAX_RUN_SECONDS},
        {"no-wait", NULL, "return once the bricks have their order", .flag = &no_wait},
        {"discard", NULL, "start even over a run that the collector has yet to take",
         .flag = &run.discard},
        model_option(&model),
        {.group = driver.options},
        {0},
    };
    const cli_usage usage = {
        "fleet run",
        "",
        0,
        0,
        "Starts a run on all bricks at one moment, waits until they are back and the collector\n"
        "has their logs, and counts their guesses.",
        "bricks fleet run --seconds 10 --checked-in runs.db",
        options};
    cli_call call = cli_parse(argc, argv, &usage);
    bk_error error;
    glossary names = {0};
    int64_t id = 0;
    bk_status status = cli_driver_begin(&driver, &call, true, &error);
    status = status ? status : load_glossary(model, &names, &error);
    status = status ? status : bk_fleet_start_run(driver.fleet, &run, &id, &error);
    double late = status ? 0 : note_start(driver.fleet, &run);
    json_t *fields = json_pack("{sI sf}", "run", (json_int_t)id, "late_seconds", late);
    if (status == BK_OK && !no_wait) {
        status = bk_fleet_await_run(driver.fleet, patience, &error);
    }
    if (status == BK_OK && !no_wait) {
        json_object_update_new(fields, report(&call, driver.fleet, &names, false));
    }
    bk_model_free(names.model);
    return cli_driver_end(&driver, &call, no_wait ? "took the order" : "finished the run", fields,
                          status, &error);
}
