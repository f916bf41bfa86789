// fleet collect
#include "fleet.h"

#include "os/file.h"
#include <bricks/collect.h>
#include <limits.h>
#include <signal.h>
#include <string.h>

static bk_status announce(const bk_collector *collector, const char *host, const char *port_file,
                          bk_error *error) {
    char port[16];
    int length = snprintf(port, sizeof port, "%d\n", bk_collector_count(collector).port);
    bool six = strchr(host, ':');
    cli_note("listening on http://%s%s%s:%.*s", six ? "[" : "", host, six ? "]" : "", length - 1,
             port);
    return port_file ? bk_file_write(port_file, port, (size_t)length, error) : BK_OK;
}

static void serve(bk_collector *collector, int posts) {
    bk_collector_tally shown = bk_collector_count(collector);
    bool failing = false;
    while (!cli_fleet_interrupted() && (!posts || shown.stored + shown.repeats < posts)) {
        bk_error error;
        if (bk_collector_step(collector, 0.25, &error) != BK_OK && !failing) {
            cli_note("%s. Bricks are told to post again until this is mended.", error.message);
            failing = true;
        }
        bk_collector_tally now = bk_collector_count(collector);
        if (now.commits != shown.commits) {
            failing = false;
            cli_progress("run %d; so far %lld posts, %lld repeats, %lld check-ins, %lld refused",
                         now.run, (long long)now.stored, (long long)now.repeats,
                         (long long)now.check_ins, (long long)now.refused);
        }
        shown = now;
    }
    cli_progress_end();
}

static void report(const cli_call *call, bk_collector_tally tally) {
    if (call->json) {
        cli_print_json(json_pack("{si sI sI sI sI sI sI}", "port", tally.port, "stored",
                                 (json_int_t)tally.stored, "repeats", (json_int_t)tally.repeats,
                                 "check_ins", (json_int_t)tally.check_ins, "refused",
                                 (json_int_t)tally.refused, "deferred", (json_int_t)tally.deferred,
                                 "commits", (json_int_t)tally.commits));
    } else {
        printf("Stored %lld posts. Repeats: %lld; check-ins: %lld; refused: %lld; told to post "
               "again: %lld.\n",
               (long long)tally.stored, (long long)tally.repeats, (long long)tally.check_ins,
               (long long)tally.refused, (long long)tally.deferred);
    }
}

int cli_fleet_collect(int argc, char **argv) {
    bk_collector_options settings = bk_collector_defaults();
    settings.host = "127.0.0.1";
    const char *port_file = NULL;
    int posts = 0;
    const cli_option options[] = {
        {"listen", "ADDRESS", "this machine's address on the bricks' network (127.0.0.1)",
         .text = &settings.host},
        {"port", "N", "the port; 0 takes a free one (8000)", .integer = &settings.port,
         .high = UINT16_MAX},
        {"port-file", "FILE", "write the port here once it is open", .text = &port_file},
        {"posts", "N", "stop after taking this many posts (run until Ctrl-C)", .integer = &posts,
         .low = 1, .high = INT_MAX},
        {"gap", "S", "quiet seconds that end a run of the authors' bricks (120)",
         .real = &settings.gap, .high = 1e9},
        {0},
    };
    const cli_usage usage = {
        "fleet collect",
        "DB",
        1,
        1,
        "Takes the runs that bricks post, and keeps them in the SQLite file DB, which is\n"
        "created if need be. A brick is answered only when its post is on the disk.",
        "bricks fleet collect runs.db --listen 192.168.1.10",
        options};
    cli_call call = cli_parse(argc, argv, &usage);
    cli_fleet_interrupted();
    signal(SIGXFSZ, SIG_IGN); // a limit on file size is then a full disk, not the end
    bk_error error;
    bk_collector *collector = NULL;
    bk_status status = bk_collector_create(call.arguments[0], &settings, &collector, &error);
    status = status ? status : announce(collector, settings.host, port_file, &error);
    if (status == BK_OK) {
        serve(collector, posts);
        report(&call, bk_collector_count(collector));
    }
    bk_collector_free(collector);
    return cli_finish(&call, status, &error);
}
