#include "site.h"

#include "base/numbers.h"
#include "cli.h"
#include "os/fail.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { START_VERSION = 1, MOST_FILE_BYTES = 1 << 28 };

static const char binary[] = "application/octet-stream";
static const char script[] = "text/javascript; charset=utf-8";
static const char model_name[] = "start.model";

// What make/web.mk builds.
static const cli_site_file page_files[] = {
    {"index.html", "text/html; charset=utf-8"},
    {"style.css", "text/css; charset=utf-8"},
    {"icon.svg", "image/svg+xml"},
    {"licences.txt", "text/plain; charset=utf-8"},
    {"main.js", script},
    {"worker.js", script},
    {"engine.wasm", "application/wasm"},
    {"classifier.safetensors", binary},
    {"repair.safetensors", binary},
};
_Static_assert(BK_LENGTH(page_files) + 2 <= CLI_SITE_MOST_FILES, "the start files fit too");

static bk_status join(const char *folder, const char *name, char path[PATH_MAX], bk_error *error) {
    return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX
               ? BK_OK
               : BK_FAIL(error, BK_ERROR_LIMIT, "%.200s: the path is too long", folder);
}

// In a checkout, and once installed.
static bk_status find_page(char folder[PATH_MAX], bk_error *error) {
    static const char *const places[] = {"web", "../share/bricks/web"};
    char home[PATH_MAX];
    char *slash = realpath("/proc/self/exe", home) ? strrchr(home, '/') : NULL;
    for (int i = 0; slash && i < BK_LENGTH(places); i++) {
        char index[PATH_MAX];
        *slash = 0;
        BK_TRY(join(home, places[i], folder, error));
        BK_TRY(join(folder, page_files[0].name, index, error));
        if (access(index, F_OK) == 0) {
            return BK_OK;
        }
    }
    return BK_FAIL(error, BK_ERROR_IO,
                   "the playground's page is not built. In the source folder, `make web` installs "
                   "what it needs and builds it");
}

static bk_status add_file(cli_site *site, cli_site_file file, const char *path, bk_error *error) {
    BK_TRY(bk_file_read(path, MOST_FILE_BYTES, &file.bytes, error));
    site->files[site->count++] = file;
    return BK_OK;
}

// Only the last part of a path, since the site may be published.
static json_t *name_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return cli_json_text(slash ? slash + 1 : path);
}

static bk_status describe_shape(const cli_site_parts *parts, json_t *start, bk_error *error) {
    bk_box box = bk_shape_box(parts->shape);
    int count = bk_shape_count(parts->shape);
    int side = bk_max(box.size[0], bk_max(box.size[1], box.size[2]));
    if (count > CLI_SITE_MOST_BRICKS || side > CLI_SITE_MOST_SIDE) {
        return BK_FAIL(error, BK_ERROR_LIMIT,
                       "%s: has %d bricks and is %d long; the playground takes %d and %d. Shrink "
                       "it with --fit",
                       parts->shape_path, count, side, CLI_SITE_MOST_BRICKS, CLI_SITE_MOST_SIDE);
    }
    json_t *bricks = json_array();
    for (int i = 0; i < count; i++) {
        const int32_t *at = bk_shape_points(parts->shape)[i].at;
        json_array_append_new(
            bricks, json_pack("[iii]", at[0] - box.low[0], at[1] - box.low[1], at[2] - box.low[2]));
    }
    json_object_set_new(start, "shape",
                        json_pack("{soso}", "name", name_of(parts->shape_path), "bricks", bricks));
    return BK_OK;
}

static bk_status add_start(const cli_site_parts *parts, cli_site *site, bk_error *error) {
    json_t *start = json_pack("{si}", "version", START_VERSION);
    bk_status status = parts->shape ? describe_shape(parts, start, error) : BK_OK;
    if (status == BK_OK && parts->model_path) {
        json_object_set_new(
            start, "model",
            json_pack("{soss}", "name", name_of(parts->model_path), "file", model_name));
        status = add_file(site, (cli_site_file){model_name, binary}, parts->model_path, error);
    }
    char *text = json_dumps(start, JSON_COMPACT);
    json_decref(start);
    if (!text) {
        return BK_FAIL_MEMORY(error);
    }
    site->files[site->count++] =
        (cli_site_file){"start.json", "application/json", {(uint8_t *)text, strlen(text)}};
    return status;
}

bk_status cli_site_gather(const cli_site_parts *parts, cli_site *site, bk_error *error) {
    char found[PATH_MAX], path[PATH_MAX];
    site->count = 0;
    BK_TRY(parts->page ? BK_OK : find_page(found, error));
    for (int i = 0; i < BK_LENGTH(page_files); i++) {
        BK_TRY(join(parts->page ? parts->page : found, page_files[i].name, path, error));
        BK_TRY(add_file(site, page_files[i], path, error));
    }
    return add_start(parts, site, error);
}

void cli_site_free(cli_site *site) {
    for (int i = 0; i < site->count; i++) {
        free(site->files[i].bytes.data);
    }
}

const cli_site_file *cli_site_find(const cli_site *site, const char *name) {
    for (int i = 0; i < site->count; i++) {
        if (strcmp(site->files[i].name, name) == 0) {
            return &site->files[i];
        }
    }
    return NULL;
}

bk_status cli_site_write(const cli_site *site, const char *folder, bk_error *error) {
    BK_TRY(bk_folder_make(folder, error));
    for (const cli_site_file *file = site->files; file < site->files + site->count; file++) {
        char path[PATH_MAX];
        BK_TRY(join(folder, file->name, path, error));
        BK_TRY(bk_file_write(path, file->bytes.data, file->bytes.size, error));
    }
    return BK_OK;
}
