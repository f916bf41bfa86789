// A bumpy ball in each mesh format.
#include "bench.h"

#include "base/numbers.h"
#include "os/fail.h"
#include "os/file.h"
#include "os/text.h"
#include <assimp/cexport.h>
#include <assimp/cimport.h>
#include <math.h>

static bk_status write_off(const char *path, int triangles, bk_error *error) {
    int rings = (int)ceil(sqrt(triangles) / 2), segments = 2 * rings;
    bk_output output;
    BK_TRY(bk_output_open(path, &output, error));
    fprintf(output.stream, "OFF\n%d %d 0\n", (rings + 1) * segments, 2 * rings * segments);
    for (int ring = 0; ring <= rings; ring++) {
        for (int segment = 0; segment < segments; segment++) {
            double down = M_PI * ring / rings, round = 2 * M_PI * segment / segments;
            double radius = 1 + 0.1 * sin(7 * down) * sin(9 * round);
            fprintf(output.stream, "%f %f %f\n", radius * sin(down) * cos(round),
                    radius * sin(down) * sin(round), radius * cos(down));
        }
    }
    for (int a = 0; a < rings * segments; a++) {
        int b = a - a % segments + (a + 1) % segments;
        fprintf(output.stream, "3 %d %d %d\n3 %d %d %d\n", a, a + segments, b, b, a + segments,
                b + segments);
    }
    return bk_output_close(&output, BK_OK, error);
}

bk_status bench_make_mesh(const bench_case *job, bk_error *error) {
    static const char *const exporters[][2] = {
        {".obj", "objnomtl"}, {".stl", "stlb"}, {".ply", "plyb"}, {".glb", "glb2"}};
    for (int i = 0; i < BK_LENGTH(exporters); i++) {
        if (bk_text_ends_with(job->input, exporters[i][0])) {
            BK_TRY(write_off("out.off", job->size, error));
            const struct aiScene *scene = aiImportFile("out.off", 0);
            bool written = scene && aiExportScene(scene, exporters[i][1], job->input, 0) == 0;
            aiReleaseImport(scene);
            return written ? BK_OK : BK_FAIL(error, BK_ERROR_IO, "%s: cannot export", job->input);
        }
    }
    return write_off(job->input, job->size, error);
}
