#include "fleet/secret.h"

#include "brick/command_text.h"
#include "os/fail.h"
#include "os/file.h"
#include "os/text.h"
#include <bricks/fleet.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#define KEY_FORMAT "bricks-key-1:"

static bk_status read_key(const char *text, size_t size, uint8_t *key, bk_error *error) {
    BK_TRY(bk_text_begin(&text, &size, error));
    const char *rest = bk_after_hex(bk_after_word(text, KEY_FORMAT), key, BK_FLEET_KEY_SIZE);
    if (!rest || rest[strspn(rest, " \t\r\n")]) {
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "not a fleet's key, which is \"" KEY_FORMAT "\" and 64 hex digits");
    }
    return BK_OK;
}

bk_status bk_key_load(const char *path, uint8_t key[BK_FLEET_KEY_SIZE], bk_error *error) {
    bk_bytes file;
    BK_TRY(bk_file_read(path, 1024, &file, error));
    bk_status status = read_key((const char *)file.data, file.size, key, error);
    explicit_bzero(file.data, file.size);
    free(file.data);
    struct stat facts;
    if (status == BK_OK && stat(path, &facts) == 0 && (facts.st_mode & (S_IRWXG | S_IRWXO))) {
        status = BK_FAIL(error, BK_ERROR_INPUT, "other users may open this key; chmod it to 600");
    }
    return bk_error_in(error, status, path);
}

// `put` is rename, or link, which replaces nothing. Leaves errno set.
static bool write_private(const char *path, const void *data, size_t size,
                          int (*put)(const char *, const char *)) {
    char temporary[PATH_MAX + 16];
    snprintf(temporary, sizeof temporary, "%.*s.XXXXXX", PATH_MAX, path);
    int file = mkostemp(temporary, O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    errno = ENOSPC; // what a short write means
    bool good =
        write(file, data, size) == (ssize_t)size && fsync(file) == 0 && put(temporary, path) == 0;
    int cause = errno;
    close(file);
    unlink(temporary);
    errno = cause;
    return good;
}

bk_status bk_secret_write(const char *path, const void *data, size_t size, bk_error *error) {
    struct stat facts;
    if (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode)) {
        return BK_FAIL(error, BK_ERROR_IO, "%s: a key is written only to a plain file", path);
    }
    if (!write_private(path, data, size, rename)) {
        return BK_FAIL(error, BK_ERROR_IO, "%s: cannot write: %s", path, strerror(errno));
    }
    return BK_OK;
}

bk_status bk_fleet_make_key(const char *path, bool *made, bk_error *error) {
    *made = false;
    if (access(path, F_OK) == 0) {
        return BK_OK;
    }
    uint8_t key[BK_FLEET_KEY_SIZE] = {0};
    bool drawn = getrandom(key, sizeof key, 0) == sizeof key;
    char text[128];
    bk_pen pen = bk_pen_open(text, sizeof text);
    bk_pen_text(&pen, KEY_FORMAT);
    bk_pen_hex(&pen, key, sizeof key);
    bk_pen_text(&pen, "\n");
    *made = drawn && write_private(path, text, pen.length, link);
    explicit_bzero(key, sizeof key);
    explicit_bzero(text, sizeof text);
    if (!*made && errno != EEXIST) {
        return BK_FAIL(error, BK_ERROR_IO, "%s: cannot make a key: %s", path, strerror(errno));
    }
    return BK_OK;
}
