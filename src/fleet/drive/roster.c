// Who belongs to a fleet.
#include "fleet/address.h"
#include "fleet/drive/fleet.h"
#include "fleet/secret.h"
#include "os/fail.h"
#include "os/file.h"
#include "os/text.h"
#include <bricks/collect.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LIST_BYTES = 1 << 24 };

_Static_assert(sizeof((bk_fleet_brick *)0)->address == BK_HOST_PORT_ROOM, "it is read in place");

bk_fleet_options bk_fleet_defaults(void) {
    return (bk_fleet_options){.parallel = 256, .timeout = 10, .retries = 2};
}

bk_status bk_fleet_create(const bk_fleet_options *options, bk_fleet **fleet, bk_error *error) {
    *fleet = NULL;
    if (options->parallel < 1 || !(options->timeout > 0) || options->retries < 0) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "`parallel` and `timeout` are above 0");
    }
    bk_fleet *made = malloc(sizeof *made);
    if (!made) {
        return BK_FAIL_MEMORY(error);
    }
    *made = (bk_fleet){*options, .keyed = options->key != NULL, .addresses = json_object()};
    bk_status status = bk_crypto_mbedtls(&made->digest, &made->crypto) && made->addresses
                           ? BK_OK
                           : BK_FAIL_MEMORY(error);
    if (status == BK_OK && options->key) {
        status = bk_key_load(options->key, made->key, error);
    }
    if (status != BK_OK) {
        bk_fleet_free(made);
        return status;
    }
    *fleet = made;
    return BK_OK;
}

void bk_fleet_free(bk_fleet *fleet) {
    if (fleet) {
        explicit_bzero(fleet->key, sizeof fleet->key);
        mbedtls_md_free(&fleet->digest);
        json_decref(fleet->addresses);
        free(fleet->bricks);
        free(fleet);
    }
}

int bk_fleet_count(const bk_fleet *fleet) {
    return fleet->count;
}

const bk_fleet_brick *bk_fleet_bricks(const bk_fleet *fleet) {
    return fleet->bricks;
}

int bk_fleet_failures(const bk_fleet *fleet) {
    int failures = 0;
    for (int i = 0; i < fleet->count; i++) {
        failures += *fleet->bricks[i].problem != 0;
    }
    return failures;
}

void bk_fleet_blame(bk_fleet_brick *brick, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(brick->problem, sizeof brick->problem, format, values);
    va_end(values);
    bk_text_make_printable(brick->problem);
}

bk_status bk_fleet_add(bk_fleet *fleet, const char *address, int64_t id, bk_error *error) {
    bk_fleet_brick brick = {.id = id, .guess = -1};
    BK_TRY(bk_address_read(address, BK_BRICK_PORT, brick.address, error));
    if (json_object_get(fleet->addresses, brick.address)) {
        return BK_OK;
    }
    if (fleet->count == BK_MAX_FLEET) {
        return BK_FAIL(error, BK_ERROR_LIMIT, "a fleet has at most %d bricks", BK_MAX_FLEET);
    }
    if (fleet->count == fleet->room) {
        int room = 2 * fleet->room + 64;
        bk_fleet_brick *grown = realloc(fleet->bricks, (size_t)room * sizeof *grown);
        if (!grown) {
            return BK_FAIL_MEMORY(error);
        }
        fleet->bricks = grown;
        fleet->room = room;
    }
    if (json_object_set_new(fleet->addresses, brick.address, json_true()) != 0) {
        return BK_FAIL_MEMORY(error);
    }
    fleet->bricks[fleet->count++] = brick;
    return BK_OK;
}

// Spreadsheets leave quotes and the separators of empty columns.
static char *trim(char *line) {
    static const char padding[] = " \t\"',;";
    line += strspn(line, padding);
    size_t length = strcspn(line, "#");
    while (length && strchr(padding, line[length - 1])) {
        length--;
    }
    line[length] = 0;
    return line;
}

static bk_status read_lines(char *text, size_t size, const bk_list_reader *reader,
                            bk_error *error) {
    BK_TRY(bk_text_begin((const char **)&text, &size, error));
    bool first = true;
    for (int number = 1; *text; number++) {
        char *line = trim(bk_text_take_line(&text));
        if (*line && !(first && reader->is_title(line))) {
            char place[32];
            snprintf(place, sizeof place, "line %d", number);
            BK_TRY(bk_error_in(error, reader->take(reader->context, line, error), place));
        }
        first = first && !*line;
    }
    return BK_OK;
}

bk_status bk_list_read(const char *path, const bk_list_reader *reader, bk_error *error) {
    bk_bytes file;
    BK_TRY(bk_file_read(path, MOST_LIST_BYTES, &file, error));
    bk_status status = read_lines((char *)file.data, file.size, reader, error);
    free(file.data);
    return bk_error_in(error, status, path);
}

// Words alone. A bare word is never looked up as a host, since it may be a column's name.
static bool is_wordy(const char *line) {
    const char *mark = strpbrk(line, ".:");
    return !mark || !mark[1] || mark[1] == ' ';
}

static bk_status take_address(void *fleet, const char *line, bk_error *error) {
    if (is_wordy(line)) {
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "'%.60s' is not an address, such as 192.168.1.20 or brick7:80", line);
    }
    return bk_fleet_add(fleet, line, 0, error);
}

static bool is_title(const char *line) {
    return is_wordy(line) && (strchr(line, ' ') || !strpbrk(line, "0123456789"));
}

bk_status bk_fleet_add_list(bk_fleet *fleet, const char *path, bk_error *error) {
    BK_TRY(bk_list_read(path, &(bk_list_reader){is_title, take_address, fleet}, error));
    return fleet->count ? BK_OK : BK_FAIL(error, BK_ERROR_INPUT, "%s: it lists no address", path);
}

bk_status bk_fleet_save_list(const bk_fleet *fleet, const char *path, bk_error *error) {
    bk_output output;
    BK_TRY(bk_output_open(path, &output, error));
    for (int i = 0; i < fleet->count; i++) {
        const bk_fleet_brick *brick = &fleet->bricks[i];
        if (*brick->problem) {
            fprintf(output.stream, "# %s: %s\n", brick->address, brick->problem);
        } else {
            fprintf(output.stream, "%s # %lld\n", brick->address, (long long)brick->id);
        }
    }
    return bk_output_close(&output, BK_OK, error);
}

static int newest_first(const void *a, const void *b) {
    double first = ((const bk_check_in *)a)->seen;
    double second = ((const bk_check_in *)b)->seen;
    return (first < second) - (first > second);
}

bk_status bk_fleet_add_checked_in(bk_fleet *fleet, const char *database, bk_error *error) {
    bk_check_in *list = NULL;
    int count = 0;
    bk_status status = bk_runs_check_ins(database, &list, &count, error);
    if (status == BK_OK && count == 0) {
        status = BK_FAIL(error, BK_ERROR_INPUT, "%s: no brick has checked in", database);
    }
    if (status == BK_OK) {
        // An address that passed from one brick to another belongs to the later one.
        qsort(list, (size_t)count, sizeof *list, newest_first);
    }
    for (int i = 0; status == BK_OK && i < count; i++) {
        char address[BK_HOST_PORT_ROOM];
        snprintf(address, sizeof address, strchr(list[i].address, ':') ? "[%s]:%d" : "%s:%d",
                 list[i].address, list[i].port);
        status = bk_error_in(error, bk_fleet_add(fleet, address, list[i].brick, error), database);
    }
    free(list);
    return status;
}
