// fleet serve
#include "fleet_driver.h"
#include "input.h"

#include "os/clock.h"
#include <bricks/rehearsal.h>
#include <stdlib.h>
#include <string.h>

static void serve(bk_rehearsal *rehearsal, double seconds) {
    double began = bk_clock_seconds();
    bk_rehearsal_tally shown = bk_rehearsal_count(rehearsal);
    while (!cli_fleet_interrupted() && (seconds == 0 || bk_clock_seconds() - began < seconds)) {
        bk_rehearsal_step(rehearsal);
        bk_rehearsal_tally now = bk_rehearsal_count(rehearsal);
        if (*now.collector_problem && !*shown.collector_problem) {
            cli_note("The collector takes nothing (%s). Bricks will keep trying.",
                     now.collector_problem);
        }
        if (now.requests != shown.requests || now.running != shown.running ||
            now.posts != shown.posts || now.checked_in != shown.checked_in) {
            cli_progress(
                "%d checked in, %d running; so far %lld requests, %lld refused, %lld posts",
                now.checked_in, now.running, (long long)now.requests, (long long)now.refused,
                (long long)now.posts);
        }
        shown = now;
    }
    cli_progress_end();
}

static void report(const cli_call *call, bk_rehearsal_tally tally) {
    if (call->json) {
        cli_print_json(json_pack("{si sI sI sI}", "bricks", tally.bricks, "requests",
                                 (json_int_t)tally.requests, "refused", (json_int_t)tally.refused,
                                 "posts", (json_int_t)tally.posts));
    } else {
        printf("%d bricks took %lld requests, refused %lld of them, and made %lld posts.\n",
               tally.bricks, (long long)tally.requests, (long long)tally.refused,
               (long long)tally.posts);
    }
}

static bk_status stage(const cli_input *input, const char *shape_path, const cli_outfit *outfit,
                       bk_rehearsal_options *settings, bk_rehearsal **rehearsal, bk_error *error) {
    bk_model *model = NULL;
    bk_shape *shape = NULL;
    bk_status status = cli_outfit_load(outfit, &model, error);
    settings->key = outfit->key;
    settings->collector = outfit->collector;
    if (status == BK_OK) {
        bk_model_info info = bk_model_describe(model);
        settings->twin.link = info.integer ? BK_LINK_FAST : BK_LINK_PAPER;
        status = cli_load_shape(input, shape_path, info.shape_side, &shape, error);
    }
    status = status ? status : bk_rehearsal_create(model, shape, settings, rehearsal, error);
    bk_shape_free(shape);
    bk_model_free(model);
    return status;
}

int cli_fleet_serve(int argc, char **argv) {
    bk_rehearsal_options settings = bk_rehearsal_defaults();
    cli_input input;
    cli_input_init(&input);
    const char *list = "served.txt";
    const char *schedule = NULL;
    cli_outfit outfit;
    cli_outfit_init(&outfit);
    double seconds = 0;
    const cli_option options[] = {
        {"out", "FILE", "where the bricks' addresses go once they answer (served.txt)", 'o',
         .text = &list},
        {.group = outfit.options},
        {"listen", "ADDRESS", "the address to listen on (127.0.0.1)", .text = &settings.host},
        {"port", "N", "the first brick's port; the others follow (any free ones)",
         .integer = &settings.first_port, .high = UINT16_MAX},
        {"speed", "X", "runs go this many times faster than the clock (1)", .real = &settings.speed,
         .low = 0.01, .high = 1e4},
        {"seconds", "S", "stop after this long (run until Ctrl-C)", .real = &seconds, .high = 1e9},
        {"bit-errors", "P", "the chance that a pulse arrives wrong (0)",
         .real = &settings.twin.bit_errors, .high = BK_MAX_PULSE_MISHAPS},
        {"schedule", "FILE", "lines to cut and bricks to pull, as for `twin`", .text = &schedule},
        {"lag", "S", "the time that a brick takes over each POST (0)", .real = &settings.lag,
         .high = 50},
        {"hang", "N", "bricks that hang halfway through every upload", .integer = &settings.hanging,
         .high = BK_MAX_REHEARSAL_BRICKS},
        {"die", "N", "bricks that lose power there, and boot again", .integer = &settings.dying,
         .high = BK_MAX_REHEARSAL_BRICKS},
        {.group = input.shape_options},
        {0},
    };
    const cli_usage usage = {
        "fleet serve",
        "SHAPE",
        1,
        1,
        "Runs the firmware once for each brick of SHAPE, each on an HTTP port of its own, so that\n"
        "the other fleet commands can rehearse an experiment without hardware.",
        "bricks fleet serve table.npy --collector 127.0.0.1:8000",
        options};
    cli_call call = cli_parse(argc, argv, &usage);
    cli_fleet_interrupted();
    cli_fleet_allow_sockets();
    settings.twin.seed = call.seed;
    bk_error error;
    bk_event *events = NULL;
    bk_rehearsal *rehearsal = NULL;
    bk_status status =
        schedule ? bk_schedule_load(schedule, &events, &settings.twin.event_count, &error) : BK_OK;
    settings.twin.events = events;
    status =
        status ? status : stage(&input, call.arguments[0], &outfit, &settings, &rehearsal, &error);
    status = status ? status : bk_rehearsal_save_list(rehearsal, list, &error);
    if (status == BK_OK) {
        cli_note("%d bricks are listening. Try: bricks fleet status --bricks %s",
                 bk_rehearsal_count(rehearsal).bricks, list);
        serve(rehearsal, seconds);
        report(&call, bk_rehearsal_count(rehearsal));
    }
    bk_rehearsal_free(rehearsal);
    free(events);
    return cli_finish(&call, status, &error);
}
