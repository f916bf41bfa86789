// assimp runs in a child process, with limits of time and memory. It crashes on some damaged
// files, which must not end a run over a whole folder, and it keeps its error in one global.
#include "shape/mesh/mesh.h"

#include "os/fail.h"
#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <assimp/version.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BASE_MEMORY = 768 << 20, MEMORY_PER_BYTE = 40, BASE_SECONDS = 30, SECONDS_PER_MIB = 1 };

// In memory that both processes share.
typedef struct {
    bool done;
    bk_status status;
    bk_error error;
    bk_cells cells;
    uint8_t marks[];
} outcome;

static void limit_process(size_t file_size) {
    char pages[64];
    FILE *usage = fopen("/proc/self/statm", "re");
    if (usage && fgets(pages, sizeof pages, usage)) {
        rlim_t bytes = strtoull(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE) + BASE_MEMORY +
                       (rlim_t)MEMORY_PER_BYTE * file_size;
        setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes});
    }
    if (usage) {
        fclose(usage);
    }
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(SIGALRM, SIG_DFL);
    alarm(BASE_SECONDS + SECONDS_PER_MIB * (unsigned)(file_size >> 20));
}

// As bk_file_read, which words the refusals. Mapping spares a copy of what only assimp reads.
static bk_status map_file(const char *path, bk_bytes *bytes, bk_error *error) {
    struct stat facts;
    int file = open(path, O_RDONLY | O_NONBLOCK);
    if (fstat(file, &facts) == 0 && S_ISREG(facts.st_mode) && facts.st_size <= BK_MAX_MESH_FILE) {
        const int access = PROT_READ | PROT_WRITE;
        size_t size = (size_t)facts.st_size;
        *bytes = (bk_bytes){mmap(NULL, size + 1, access, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), size};
        if (bytes->data != MAP_FAILED &&
            mmap(bytes->data, size, access, MAP_PRIVATE | MAP_FIXED, file, 0) != MAP_FAILED) {
            return BK_OK;
        }
    }
    return bk_file_read(path, BK_MAX_MESH_FILE, bytes, error);
}

// The process ends after this, so nothing is released.
static bk_status import(const char *path, const bk_format *format, bk_up up, int side,
                        bk_cells *cells, bk_error *error) {
    bk_bytes file;
    BK_TRY(map_file(path, &file, error));
    limit_process(file.size);
    BK_TRY(bk_error_in(error, format->check(&file, error), path));
    // glTF may keep its buffers in files beside it.
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    if (chdir(dirname(folder)) != 0) {
        return BK_FAIL(error, BK_ERROR_IO, "%s: %s", path, strerror(errno));
    }
    const struct aiScene *scene =
        aiImportFileFromMemory((char *)file.data, (unsigned)file.size, 0, format->extension + 1);
    if (!scene || !scene->mRootNode) {
        const char *cause = aiGetErrorString();
        if (strstr(cause, "bad_alloc")) {
            return BK_FAIL(error, BK_ERROR_LIMIT,
                           "%s: needs far more memory than its size suggests", path);
        }
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "%s: is damaged, or is not a mesh of its kind (%.200s)", path,
                       strstr(cause, "$$$___magic") ? "no mesh was found" : cause);
    }
    return bk_error_in(error, bk_mesh_mark(scene, up, side, cells, error), path);
}

static bk_status await(pid_t child, const outcome *result, const char *path, bk_error *error) {
    if (child < 0) {
        return BK_FAIL(error, BK_ERROR_IO, "%s: cannot start a process: %s", path, strerror(errno));
    }
    int ending = 0;
    while (waitpid(child, &ending, 0) < 0 && errno == EINTR) {
    }
    if (!result->done) {
        return BK_FAIL(error, BK_ERROR_INPUT, "%s: is damaged or too complex: the mesh reader %s",
                       path,
                       WIFSIGNALED(ending) && WTERMSIG(ending) == SIGALRM ? "ran out of time"
                                                                          : "crashed on it");
    }
    return result->status == BK_OK ? BK_OK
                                   : BK_FAIL(error, result->status, "%s", result->error.message);
}

bk_status bk_mesh_load(const char *path, const bk_format *format, bk_up up, int side,
                       bk_shape **shape, bk_error *error) {
    size_t size = sizeof(outcome) + bk_cells_volume(&(bk_cells){{side, side, side}});
    outcome *result = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (result == MAP_FAILED) {
        return BK_FAIL_MEMORY(error);
    }
    result->cells.marks = result->marks;
    aiGetVersionMajor(); // the command loads assimp at its first use: here, not in every child
    pid_t child = fork();
    if (child == 0) {
        result->status = import(path, format, up, side, &result->cells, &result->error);
        result->done = true;
        _exit(0);
    }
    bk_status status = await(child, result, path, error);
    if (status == BK_OK) {
        status = bk_error_in(error, bk_cells_finish(&result->cells, shape, error), path);
    }
    munmap(result, size);
    return status;
}
