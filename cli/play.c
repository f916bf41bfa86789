#include "commands.h"
#include "fleet.h"
#include "input.h"
#include "run_options.h"
#include "site.h"

#include "os/http_server.h"
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <unistd.h>

enum { NO_PORT = -1, USUAL_PORT = 8426 };

static void answer(void *site, bk_http_request *request) {
    const char *name = request->path + (request->path[0] == '/');
    const cli_site_file *file = cli_site_find(site, *name ? name : "index.html");
    if (strcmp(request->method, "GET") != 0 && strcmp(request->method, "HEAD") != 0) {
        bk_http_reply_text(request, 405, "The playground's files can only be read.\n");
    } else if (file) {
        bk_http_reply(request, 200, file->type, file->bytes.data, file->bytes.size);
    } else {
        bk_http_reply_text(request, 404, "The playground has no such file.\n");
    }
}

// The browser gets a session of its own, so that Ctrl-C here leaves it open, and none of our
// output.
static void open_browser(char *url) {
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&files);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_RDWR, 0);
    }
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    char *command[] = {"xdg-open", url, NULL};
    if (posix_spawnp(NULL, command[0], &files, &attributes, command, environ) != 0) {
        cli_note("xdg-open cannot be run, so open the address in a browser yourself");
    }
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
}

static void announce(const cli_call *call, const char *url, int port) {
    if (call->json) {
        cli_print_json(json_pack("{sssi}", "url", url, "port", port));
    } else {
        printf("The playground is at %s\nCtrl-C ends it.\n", url);
    }
    fflush(stdout);
}

// The same port each time keeps links and bookmarks working.
static bk_status listen_on(bk_http_server *server, int *port, bk_error *error) {
    if (*port != NO_PORT) {
        return bk_http_listen(server, NULL, port, error);
    }
    *port = USUAL_PORT;
    if (bk_http_listen(server, NULL, port, error) == BK_OK) {
        return BK_OK;
    }
    *port = 0;
    return bk_http_listen(server, NULL, port, error);
}

static bk_status serve(const cli_call *call, cli_site *site, int port, bool browse,
                       bk_error *error) {
    static const char *const headers[] = {"Cache-Control", "no-cache", "Allow", "GET, HEAD", NULL};
    bk_http_options options = bk_http_defaults(answer, site);
    options.headers = headers;
    bk_http_server *server = NULL;
    bk_status status = bk_http_create(&options, &server, error);
    status = status ? status : listen_on(server, &port, error);
    if (status == BK_OK && !cli_fleet_interrupted()) {
        char url[32];
        snprintf(url, sizeof url, "http://127.0.0.1:%d/", port);
        announce(call, url, port);
        if (browse) {
            open_browser(url);
        }
        while (!cli_fleet_interrupted()) {
            bk_http_poll(server, 1);
        }
    }
    bk_http_free(server);
    return status;
}

static bk_status export_site(const cli_call *call, const cli_site *site, const char *folder,
                             bk_error *error) {
    bk_status status = cli_site_write(site, folder, error);
    if (status == BK_OK && call->json) {
        cli_print_json(json_pack("{sosi}", "folder", cli_json_text(folder), "files", site->count));
    } else if (status == BK_OK) {
        printf("Wrote %d files to %s. Any web host can serve them as they are.\n", site->count,
               folder);
    }
    return status;
}

int cli_play(int argc, char **argv) {
    cli_site_parts parts = {0};
    const char *folder = NULL;
    int port = NO_PORT;
    bool no_open = false;
    cli_input input;
    cli_input_init(&input);
    const cli_option options[] = {
        {"model", "MODEL", "a classifier or a repair model to start with (the built-in ones)",
         .text = &parts.model_path},
        {.group = input.shape_options},
        {"port", "N", "the port on 127.0.0.1; 0 is any (8426, or any if that is taken)",
         .integer = &port, .high = 65535},
        {"no-open", NULL, "print the address without opening a browser", .flag = &no_open},
        {"export", "DIR", "serve nothing, and write the site to a folder for any web host",
         .text = &folder},
        {"page", "DIR", "the built page (the one that goes with this command)",
         .text = &parts.page},
        {0},
    };
    const cli_usage usage = {
        "play",
        "[SHAPE]",
        0,
        1,
        "Opens a page on which you build a shape, break it, and watch its bricks think and\n"
        "heal. The page is served to this machine only, until Ctrl-C.",
        "bricks play chair.glb --fit 12",
        options};
    cli_call call = cli_parse(argc, argv, &usage);
    bk_error error;
    bk_model *model = NULL;
    bk_shape *shape = NULL;
    cli_site site = {0};
    bk_status status = cli_load_model(parts.model_path, &model, &error);
    if (status == BK_OK && call.count) {
        parts.shape_path = call.arguments[0];
        status = cli_load_shape(&input, parts.shape_path, bk_model_describe(model).shape_side,
                                &shape, &error);
        parts.shape = shape;
    }
    status = status ? status : cli_site_gather(&parts, &site, &error);
    if (status == BK_OK) {
        status = folder ? export_site(&call, &site, folder, &error)
                        : serve(&call, &site, port, !no_open, &error);
    }
    cli_site_free(&site);
    bk_shape_free(shape);
    bk_model_free(model);
    return cli_finish(&call, status, &error);
}
