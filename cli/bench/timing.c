// The three ways to time a feature.
#include "bench.h"

#include "os/clock.h"
#include "os/fail.h"
#include "os/file.h"
#include <fcntl.h>
#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_WORDS = 32, MAX_OUTPUT = 1 << 20 };

// glibc reuses freed blocks only up to the size of the largest that it has seen. So that C and
// Python start alike, each first frees one of the largest size that counts.
enum { LARGEST_REUSED = 31 << 20 };

static const char self[] = "/proc/self/exe";
static const char output[] = "output.txt";

// The last line that a program printed.
static void read_last_line(char *line, size_t room) {
    bk_bytes text = {0};
    *line = 0;
    if (bk_file_read(output, MAX_OUTPUT, &text, NULL) == BK_OK) {
        text.data[text.size - 1] = 0;
        const char *last = strrchr((char *)text.data, '\n');
        snprintf(line, room, "%s", last ? last + 1 : (char *)text.data);
        free(text.data);
    }
}

static bk_status run_program(const char *const *words, bench_job *feed, const bench_case *job,
                             bk_error *error) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, output, O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    pid_t child;
    int cause = posix_spawnp(&child, words[0], &files, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&files);
    if (cause) {
        return BK_FAIL(error, BK_ERROR_IO, "%s: %s", words[0], strerror(cause));
    }
    bk_status status = feed ? feed(job, error) : BK_OK;
    if (status != BK_OK) {
        kill(child, SIGTERM);
    }
    int ending = -1;
    waitpid(child, &ending, 0);
    if (status == BK_OK && ending != 0) {
        char line[512];
        read_last_line(line, sizeof line);
        return BK_FAIL(error, BK_ERROR_INPUT, "%s", *line ? line : "it failed");
    }
    return status;
}

static bk_status run_command(const bench_feature *feature, const bench_case *job, bk_error *error) {
    char line[256], size[16], threads[16];
    snprintf(size, sizeof size, "%d", job->size);
    snprintf(threads, sizeof threads, "%d", job->threads);
    snprintf(line, sizeof line, "%s --json --threads %s", feature->command, threads);
    const char *words[MAX_WORDS] = {self};
    char *rest = line;
    for (int i = 1; rest && i < MAX_WORDS - 1; i++) {
        const char *word = strsep(&rest, " ");
        words[i] = !strcmp(word, "INPUT") ? job->input : !strcmp(word, "SIZE") ? size : word;
    }
    return run_program(words, feature->feed, job, error);
}

static bk_status run_call(const bench_feature *feature, const bench_case *job, bk_error *error) {
    return feature->call(job, error);
}

static void remove_outputs(void) {
    glob_t found = {0};
    glob("out.*", 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        remove(found.gl_pathv[i]);
    }
    globfree(&found);
}

static bk_status best_of(bk_status (*way)(const bench_feature *, const bench_case *, bk_error *),
                         const bench_feature *feature, const bench_case *job, double seconds,
                         double *best, bk_error *error) {
    double (*now)(void) = job->processor_time ? bench_processor_seconds : bk_clock_seconds;
    double end = bk_clock_seconds() + seconds;
    do {
        remove_outputs();
        double start = now();
        BK_TRY(way(feature, job, error));
        *best = fmin(*best, now() - start);
    } while (bk_clock_seconds() < end);
    return BK_OK;
}

bk_status bench_time_command(const bench_feature *feature, const bench_case *job, double seconds,
                             double *best, bk_error *error) {
    return best_of(run_command, feature, job, seconds, best, error);
}

bk_status bench_time_call(const bench_feature *feature, const bench_case *job, double seconds,
                          double *best, bk_error *error) {
    void *volatile block = malloc(LARGEST_REUSED);
    free(block);
    return best_of(run_call, feature, job, seconds, best, error);
}

// It takes the package that was built or installed with this command, and loads the built-in models
// anew each time, as the other ways do.
static const char script[] =
    "import glob, os, resource, subprocess, sys, time\n"
    "home, statement, path = sys.argv[1:4]\n"
    "size, threads, seconds = int(sys.argv[4]), int(sys.argv[5]), float(sys.argv[6])\n"
    "home = glob.escape(home)\n"
    "sys.path[:0] = glob.glob(home + '/python') + glob.glob(home + '/../lib/python3*/*-packages')\n"
    "os.environ['PYTHONPATH'] = os.pathsep.join(sys.path)\n"
    "from bricks import *\n"
    "len(bytes(range(256)) * (31 << 12))\n"
    "exec('def job(): ' + statement)\n"
    "def used(who): return sum(resource.getrusage(who)[:2])\n"
    "now = time.perf_counter\n"
    "if sys.argv[7]: now = lambda: used(resource.RUSAGE_SELF) + used(resource.RUSAGE_CHILDREN)\n"
    "times, end = [], time.perf_counter() + seconds\n"
    "while not times or time.perf_counter() < end:\n"
    "    builtin_model.cache_clear()\n"
    "    for old in glob.glob('out.*'): os.remove(old)\n"
    "    start = now()\n"
    "    job()\n"
    "    times.append(now() - start)\n"
    "print(min(times))\n";

bk_status bench_time_python(const char *python, const char *statement, const bench_case *job,
                            double seconds, double *best, bk_error *error) {
    char home[PATH_MAX], size[16], threads[16], time[32];
    if (!realpath(self, home)) {
        return BK_FAIL(error, BK_ERROR_IO, "cannot find this program's own file");
    }
    snprintf(size, sizeof size, "%d", job->size);
    snprintf(threads, sizeof threads, "%d", job->threads);
    snprintf(time, sizeof time, "%g", seconds);
    const char *words[] = {
        python,     "-c", script,  dirname(home), statement,
        job->input, size, threads, time,          job->processor_time ? "processor" : "",
        NULL};
    BK_TRY(run_program(words, NULL, job, error));
    read_last_line(time, sizeof time);
    *best = strtod(time, NULL);
    return BK_OK;
}
