// fit FOLDER: writes a bumpy ball of a million triangles in each format, then times assimp's
// loading of it, with no post-processing, against the whole of bk_shape_load at --fit 128.
#include "../cli/bench/bench.h"
#include "base/numbers.h"
#include "os/fail.h"
#include <assimp/cimport.h>
#include <bricks/load.h>
#include <math.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TRIANGLES = 1000000, SIDE = 128, TRIALS = 3 };

// assimp runs in a fresh process each time, as it does in the library.
static double time_assimp(const char *path) {
    double start = bench_processor_seconds();
    pid_t child = fork();
    if (child == 0) {
        _exit(!aiImportFile(path, 0));
    }
    int status = 1;
    waitpid(child, &status, 0);
    return status == 0 ? bench_processor_seconds() - start : NAN;
}

static bk_status compare(const char *path, bk_error *error) {
    bk_load_options options = bk_load_defaults();
    options.fit = SIDE;
    double theirs = NAN, ours = NAN;
    int bricks = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        theirs = fmin(theirs, time_assimp(path));
        bk_shape *shape;
        double start = bench_processor_seconds();
        BK_TRY(bk_shape_load(path, &options, &shape, error));
        ours = fmin(ours, bench_processor_seconds() - start);
        bricks = bk_shape_count(shape);
        bk_shape_free(shape);
    }
    printf("%-12s %8.3f %14.3f %7.2f %9d\n", path, theirs, ours, ours / theirs, bricks);
    return fflush(stdout) == 0 ? BK_OK : BK_FAIL(error, BK_ERROR_IO, "cannot print");
}

static bk_status run(bk_error *error) {
    static const char *const paths[] = {"ball.off", "ball.obj", "binary.stl", "binary.ply",
                                        "ball.glb"};
    printf("%-12s %8s %14s %7s %9s\n", "file", "assimp s", "load and fit s", "ratio", "bricks");
    for (int i = 0; i < BK_LENGTH(paths); i++) {
        BK_TRY(access(paths[i], R_OK) == 0
                   ? BK_OK
                   : bench_make_mesh(&(bench_case){TRIANGLES, paths[i]}, error));
        BK_TRY(compare(paths[i], error));
    }
    return BK_OK;
}

int main(int argc, char **argv) {
    bk_error error = {.message = "usage: fit FOLDER"};
    if (argc != 2 || chdir(argv[1]) != 0 || run(&error) != BK_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    return 0;
}
