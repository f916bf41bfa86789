// Builds a small table in code, and lets its bricks work out what they are.
//   cc examples/classify.c -Iinclude build/libbricks.a -ljansson -lm -pthread
#include <bricks/bricks.h>
#include <stdio.h>

int main(void) {
    enum { X = 6, Y = 4, Z = 4 };
    uint8_t cells[X][Y][Z];
    for (int x = 0; x < X; x++) {
        for (int y = 0; y < Y; y++) {
            for (int z = 0; z < Z; z++) {
                bool leg = (x == 0 || x == X - 1) && (y == 0 || y == Y - 1);
                cells[x][y][z] = leg || z == Z - 1;
            }
        }
    }

    bk_error error;
    bk_shape *shape = NULL;
    bk_model *model = NULL;
    bk_run *run = NULL;
    bool failed = bk_shape_from_grid(&cells[0][0][0], (int32_t[]){X, Y, Z}, &shape, &error) ||
                  bk_model_builtin(&model, &error) ||
                  bk_run_create(model, shape, NULL, &run, &error);
    for (int step = 10; step <= 30 && !failed; step += 10) {
        bk_run_step(run, 10);
        bk_verdict verdict = bk_run_verdict(run);
        printf("step %d: %.0f%% of %d bricks say %s\n", step, 100 * verdict.agreement,
               verdict.working, bk_model_class_name(model, verdict.label));
    }
    if (failed) {
        fprintf(stderr, "%s\n", error.message);
    }
    bk_run_free(run);
    bk_model_free(model);
    bk_shape_free(shape);
    return failed;
}
