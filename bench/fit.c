// fit FOLDER: writes a bumpy ball of a million triangles in each format, then times assimp's
// loading of it, with no post-processing, against the whole of bk_shape_load at --fit 128.
#include "base/numbers.h"
#include "os/fail.h"
#include "os/file.h"
#include <assimp/cexport.h>
#include <assimp/cimport.h>
#include <bricks/load.h>
#include <math.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RINGS = 500, SEGMENTS = 1000, SIDE = 128, TRIALS = 3 };

// Of this process and its children. Both sides use one core, and other jobs disturb this less than
// they do the clock.
static double processor_seconds(void) {
    double seconds = 0;
    for (int children = 0; children < 2; children++) {
        struct rusage used;
        getrusage(children ? RUSAGE_CHILDREN : RUSAGE_SELF, &used);
        seconds += (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
                   1e-6 * (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec);
    }
    return seconds;
}

static bk_status write_ball(const char *path, bk_error *error) {
    bk_output output;
    BK_TRY(bk_output_open(path, &output, error));
    fprintf(output.stream, "OFF\n%d %d 0\n", (RINGS + 1) * SEGMENTS, 2 * RINGS * SEGMENTS);
    for (int ring = 0; ring <= RINGS; ring++) {
        for (int segment = 0; segment < SEGMENTS; segment++) {
            double down = M_PI * ring / RINGS, round = 2 * M_PI * segment / SEGMENTS;
            double radius = 1 + 0.1 * sin(7 * down) * sin(9 * round);
            fprintf(output.stream, "%f %f %f\n", radius * sin(down) * cos(round),
                    radius * sin(down) * sin(round), radius * cos(down));
        }
    }
    for (int a = 0; a < RINGS * SEGMENTS; a++) {
        int b = a - a % SEGMENTS + (a + 1) % SEGMENTS;
        fprintf(output.stream, "3 %d %d %d\n3 %d %d %d\n", a, a + SEGMENTS, b, b, a + SEGMENTS,
                b + SEGMENTS);
    }
    return bk_output_close(&output, BK_OK, error);
}

// assimp runs in a fresh process each time, as it does in the library.
static double time_assimp(const char *path, const char *format, const char *export_path) {
    double start = processor_seconds();
    pid_t child = fork();
    if (child == 0) {
        const struct aiScene *scene = aiImportFile(path, 0);
        _exit(!scene || (format && aiExportScene(scene, format, export_path, 0) != AI_SUCCESS));
    }
    int status = 1;
    waitpid(child, &status, 0);
    return status == 0 ? processor_seconds() - start : NAN;
}

static bk_status compare(const char *path, bk_error *error) {
    bk_load_options options = bk_load_defaults();
    options.fit = SIDE;
    double theirs = NAN, ours = NAN;
    int bricks = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        theirs = fmin(theirs, time_assimp(path, NULL, NULL));
        bk_shape *shape;
        double start = processor_seconds();
        BK_TRY(bk_shape_load(path, &options, &shape, error));
        ours = fmin(ours, processor_seconds() - start);
        bricks = bk_shape_count(shape);
        bk_shape_free(shape);
    }
    printf("%-12s %8.3f %14.3f %7.2f %9d\n", path, theirs, ours, ours / theirs, bricks);
    return fflush(stdout) == 0 ? BK_OK : BK_FAIL(error, BK_ERROR_IO, "cannot print");
}

static bk_status run(bk_error *error) {
    static const char *const formats[][2] = {{"objnomtl", "ball.obj"},
                                             {"stlb", "binary.stl"},
                                             {"plyb", "binary.ply"},
                                             {"glb2", "ball.glb"}};
    printf("%-12s %8s %14s %7s %9s\n", "file", "assimp s", "load and fit s", "ratio", "bricks");
    BK_TRY(write_ball("ball.off", error));
    BK_TRY(compare("ball.off", error));
    for (int i = 0; i < BK_LENGTH(formats); i++) {
        if (access(formats[i][1], R_OK) != 0) {
            time_assimp("ball.off", formats[i][0], formats[i][1]);
        }
        BK_TRY(compare(formats[i][1], error));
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
