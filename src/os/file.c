#include "os/file.h"

#include "os/fail.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bk_status read_open_file(int file, size_t limit, bk_bytes *bytes, bk_error *error) {
    struct stat facts;
    if (file < 0 || fstat(file, &facts) != 0) {
        return BK_FAIL(error, BK_ERROR_IO, "%s", strerror(errno));
    }
    if (!S_ISREG(facts.st_mode)) {
        return BK_FAIL(error, BK_ERROR_INPUT, "is %s, not a plain file",
                       S_ISDIR(facts.st_mode) ? "a folder" : "a device or a pipe");
    }
    size_t size = (size_t)facts.st_size;
    if (size == 0) {
        return BK_FAIL(error, BK_ERROR_INPUT, "the file is empty");
    }
    if (size > limit) {
        return BK_FAIL(error, BK_ERROR_LIMIT,
                       "the file has %zu bytes; the limit for its kind is %zu", size, limit);
    }
    uint8_t *data = malloc(size + 1);
    if (!data) {
        return BK_FAIL_MEMORY(error);
    }
    for (size_t done = 0; done < size;) {
        ssize_t got = read(file, data + done, size - done);
        if (got <= 0) {
            const char *cause = got ? strerror(errno) : "the file shrank while it was read";
            free(data);
            return BK_FAIL(error, BK_ERROR_IO, "%s", cause);
        }
        done += (size_t)got;
    }
    data[size] = 0;
    *bytes = (bk_bytes){data, size};
    return BK_OK;
}

bk_status bk_file_read(const char *path, size_t limit, bk_bytes *bytes, bk_error *error) {
    *bytes = (bk_bytes){0};
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bk_status status = read_open_file(file, limit, bytes, error);
    if (file >= 0) {
        close(file);
    }
    return bk_error_in(error, status, path);
}

static bk_status fail_to_write(const char *path, bk_error *error) {
    return BK_FAIL(error, BK_ERROR_IO, "%s: cannot write: %s", path, strerror(errno));
}

static void release(bk_output *output) {
    free(output->path);
    free(output->temporary);
    *output = (bk_output){0};
}

bk_status bk_output_open(const char *path, bk_output *output, bk_error *error) {
    static atomic_uint opened;
    struct stat facts;
    bool exists = stat(path, &facts) == 0;
    bool replace = !exists || S_ISREG(facts.st_mode);
    // A symbolic link stays, and the file that it points to is replaced.
    *output = (bk_output){.path = exists && replace ? realpath(path, NULL) : strdup(path)};
    if (output->path && !replace) {
        output->stream = fopen(path, "wbe");
    } else if (output->path) {
        size_t room = strlen(output->path) + 48;
        output->temporary = malloc(room);
        if (output->temporary) {
            snprintf(output->temporary, room, "%s.%ld-%u.part", output->path, (long)getpid(),
                     atomic_fetch_add(&opened, 1));
            output->stream = fopen(output->temporary, "wbxe");
        }
    }
    if (!output->stream) {
        bk_status status = fail_to_write(path, error);
        release(output);
        return status;
    }
    if (exists && replace) {
        fchmod(fileno(output->stream), facts.st_mode & 0777);
    }
    return BK_OK;
}

bk_status bk_output_close(bk_output *output, bk_status status, bk_error *error) {
    bool good = status == BK_OK && fflush(output->stream) == 0 && !ferror(output->stream) &&
                (!output->temporary || fsync(fileno(output->stream)) == 0);
    good = fclose(output->stream) == 0 && good;
    good = good && (!output->temporary || rename(output->temporary, output->path) == 0);
    if (!good && status == BK_OK) {
        status = fail_to_write(output->path, error);
    }
    if (!good && output->temporary) {
        unlink(output->temporary);
    }
    release(output);
    return status;
}

bk_status bk_file_write(const char *path, const void *data, size_t size, bk_error *error) {
    bk_output output;
    BK_TRY(bk_output_open(path, &output, error));
    fwrite(data, 1, size, output.stream);
    return bk_output_close(&output, BK_OK, error);
}

bk_status bk_file_check_writable(const char *path, bk_error *error) {
    bk_output output;
    BK_TRY(bk_output_open(path, &output, error));
    bk_output_close(&output, BK_ERROR_IO, NULL);
    return BK_OK;
}

bk_status bk_folder_make(const char *folder, bk_error *error) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s", folder);
    for (char *slash = path; *slash && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0777);
    }
    if (mkdir(folder, 0777) != 0 && errno != EEXIST) {
        return BK_FAIL(error, BK_ERROR_IO, "%s: cannot make the folder: %s", folder,
                       strerror(errno));
    }
    return BK_OK;
}
