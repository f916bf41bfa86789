#include "fleet_driver.h"
#include "run_options.h"

#include "os/clock.h"
#include "os/fail.h"
#include <sys/resource.h>
#include <unistd.h>

#define CLI_FLEET_KEY "fleet.key"

static void show_progress(void *context, int done, int failed, int total) {
    if (bk_clock_seconds() - ((const cli_driver *)context)->began > 0.5) {
        cli_progress("%d of %d bricks, %d failed", done, total, failed);
    }
}

void cli_driver_init(cli_driver *driver) {
    bk_fleet_options *settings = &driver->settings;
    *driver = (cli_driver){
        .settings = bk_fleet_defaults(),
        .options = {
            {"bricks", "FILE", "their addresses, one HOST[:PORT] a line", 'b',
             .text = &driver->list},
            {"checked-in", "DB", "or those that checked in with this collector's database",
             .text = &driver->database},
            {"key", "FILE", "the fleet's key (" CLI_FLEET_KEY ")", .text = &settings->key},
            {"parallel", "N", "bricks at a time (256)", .integer = &settings->parallel, .low = 1,
             .high = 4096},
            {"timeout", "S", "give up a request that makes no progress for this long (10)",
             .real = &settings->timeout, .low = 0.01, .high = 3600},
            {"retries", "N", "further tries for each brick (2)", .integer = &settings->retries,
             .high = 100},
        }};
    settings->progress = show_progress;
    settings->context = driver;
}

void cli_fleet_allow_sockets(void) {
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

bk_status cli_driver_begin(cli_driver *driver, const cli_call *call, bool changes,
                           bk_error *error) {
    if (!driver->list && !driver->database) {
        cli_misuse(call, "name the bricks with --bricks FILE or --checked-in DB");
    }
    if (changes && !driver->settings.key && access(CLI_FLEET_KEY, F_OK) == 0) {
        driver->settings.key = CLI_FLEET_KEY;
    }
    cli_fleet_allow_sockets();
    BK_TRY(bk_fleet_create(&driver->settings, &driver->fleet, error));
    if (driver->list) {
        BK_TRY(bk_fleet_add_list(driver->fleet, driver->list, error));
    }
    if (driver->database) {
        BK_TRY(bk_fleet_add_checked_in(driver->fleet, driver->database, error));
    }
    driver->began = bk_clock_seconds();
    return BK_OK;
}

static void print_json(const cli_driver *driver, json_t *fields) {
    const bk_fleet_brick *bricks = bk_fleet_bricks(driver->fleet);
    int count = bk_fleet_count(driver->fleet);
    json_t *failures = json_array();
    int retries = 0;
    for (const bk_fleet_brick *brick = bricks; brick < bricks + count; brick++) {
        retries += brick->retries;
        if (*brick->problem) {
            json_array_append_new(failures,
                                  json_pack("{ss so ss}", "address", brick->address, "brick",
                                            brick->id ? json_integer(brick->id) : json_null(),
                                            "problem", brick->problem));
        }
    }
    json_t *object = json_pack("{si si so si sf}", "bricks", count, "succeeded",
                               count - bk_fleet_failures(driver->fleet), "failures", failures,
                               "retries", retries, "seconds", bk_clock_seconds() - driver->began);
    json_object_update(object, fields);
    cli_print_json(object);
}

static void print_summary(const cli_driver *driver, const char *done) {
    const bk_fleet_brick *bricks = bk_fleet_bricks(driver->fleet);
    int count = bk_fleet_count(driver->fleet);
    int failures = bk_fleet_failures(driver->fleet);
    printf("%d of %d bricks %s, in %.2f s.%s\n", count - failures, count, done,
           bk_clock_seconds() - driver->began, failures ? " These did not:" : "");
    for (const bk_fleet_brick *brick = bricks; brick < bricks + count; brick++) {
        if (*brick->problem && brick->id) {
            printf("  %s (%lld): %s\n", brick->address, (long long)brick->id, brick->problem);
        } else if (*brick->problem) {
            printf("  %s: %s\n", brick->address, brick->problem);
        }
    }
}

int cli_driver_end(cli_driver *driver, const cli_call *call, const char *done, json_t *fields,
                   bk_status status, const bk_error *error) {
    cli_progress_end();
    if (status == BK_OK && call->json) {
        print_json(driver, fields);
    } else if (status == BK_OK) {
        print_summary(driver, done);
    }
    bool all = status == BK_OK && bk_fleet_failures(driver->fleet) == 0;
    json_decref(fields);
    bk_fleet_free(driver->fleet);
    return cli_finish(call, status, error) == CLI_DONE && all ? CLI_DONE : CLI_FAILED;
}

cli_option cli_link_option(int *link) {
    return (cli_option){"link", "LINK", "fast or paper (fast, if the model can run in integers)",
                        .integer = link, .choices = bk_link_names};
}

bk_status cli_fit_model_to_link(bk_model **model, int link, bk_error *error) {
    bk_model_info info = bk_model_describe(*model);
    if (link == BK_LINK_PAPER && (info.integer || info.task == BK_TASK_REPAIR)) {
        return BK_FAIL(error, BK_ERROR_INPUT, "%s: the paper's link takes a float classifier",
                       info.source);
    }
    if (info.integer || link == BK_LINK_PAPER || (link == CLI_ANY_LINK && info.leak == 0)) {
        return BK_OK;
    }
    bk_model *integer = NULL;
    bk_status status = bk_model_quantise(*model, NULL, 0, &integer, error);
    bk_model_free(*model);
    *model = integer;
    return status;
}

void cli_outfit_init(cli_outfit *outfit) {
    *outfit = (cli_outfit){
        .key = CLI_FLEET_KEY,
        .link = CLI_ANY_LINK,
        .options = {
            {"collector", "HOST[:PORT]", "where bricks check in and post their runs (nowhere)",
             .text = &outfit->collector},
            {"key", "FILE", "the fleet's key, made if it is not there (" CLI_FLEET_KEY ")",
             .text = &outfit->key},
            {"model", "MODEL", "the classifier that bricks start with (the built-in one)",
             .text = &outfit->model},
            cli_link_option(&outfit->link),
        }};
}

bk_status cli_outfit_load(const cli_outfit *outfit, bk_model **model, bk_error *error) {
    BK_TRY(cli_load_model(outfit->model, model, error));
    BK_TRY(cli_fit_model_to_link(model, outfit->link, error));
    bool made;
    BK_TRY(bk_fleet_make_key(outfit->key, &made, error));
    if (made) {
        cli_note("Made the key %s. Keep it: only its holder can change these bricks.", outfit->key);
    }
    return BK_OK;
}
