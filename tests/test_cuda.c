// The GPU against the CPU. Without a GPU, or in a build without CUDA, only the refusals are tested.
#include "support/support.h"

#include "base/numbers.h"
#include "nca/cuda/driver.h"
#include "train/backprop_gpu.h"
#include "train/muon.h"
#include <bricks/bricks.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SHARES = 3 };

static void need_gpu(void) {
    const bk_cuda_driver *driver;
    if (bk_cuda_open(&driver, &test_error) != BK_OK) {
        print_message("%s\n", test_error.message);
        skip();
    }
}

// The squares of a difference, and of the CPU's values.
typedef struct {
    double off, size;
} gap;

static void widen(gap *sum, const float *gpu, const float *cpu, size_t count) {
    for (size_t i = 0; i < count; i++) {
        sum->off += pow(gpu[i] - cpu[i], 2);
        sum->size += pow(cpu[i], 2);
    }
}

static double assert_small(gap sum, double tolerance) {
    assert_true(sum.size > 0);
    assert_near(sqrt(sum.off / sum.size), 0, tolerance);
    return sqrt(sum.off / sum.size);
}

static float *random_floats(bk_random *random, size_t count, double reach) {
    float *values = bk_words_allocate(count);
    for (size_t i = 0; i < count; i++) {
        values[i] = (float)bk_random_real(random, -reach, reach);
    }
    return values;
}

typedef struct {
    int hidden, classes;
    bool leaky, repairs;
    int rollouts, most_bricks;
} trial;

// Rollouts of different sizes, lengths, faults and firing, from random states.
static void draw_sample(const trial *what, const bk_engine *engine, const bk_shape *shape,
                        int index, bk_sample *sample) {
    const bk_rule *rule = &engine->rule;
    bk_random random = bk_random_stream(5, index);
    bk_run_options run = {index, index % 3 ? 1 : 0.5, index % 2 ? 0.2 : 0};
    assert_ok(bk_assembly_init(&sample->assembly, shape, &run, &test_error));
    float *states = random_floats(&random, (size_t)shape->count * engine->row, 1);
    for (size_t brick = 0; brick < (size_t)shape->count; brick++) {
        states[brick * engine->row] = 1;
        memset(states + brick * engine->row + rule->channels, 0,
               (engine->row - rule->channels) * sizeof *states);
    }
    sample->rollout = (bk_rollout){&sample->assembly, (bk_word *)states, index % rule->classes,
                                   3 + index % 5,     1 + index % 3,     1.0 / shape->count,
                                   what->leaky};
    if (what->repairs) {
        sample->signs = random_floats(&random, (size_t)shape->count * rule->channels, 1);
        sample->rollout.signs = sample->signs;
        sample->rollout.shifts = random_floats(&random, bk_rule_units(rule), 0.3);
    }
    sample->rollout.shift_gradient = calloc(bk_rule_units(rule), sizeof(float));
}

typedef struct {
    bk_sample *samples;
    bk_share shares[SHARES];
    float *gradient;
} outcome;

static outcome *draw_batch(const trial *what, const bk_engine *engine, bk_shape **shapes) {
    outcome *made = calloc(1, sizeof *made);
    made->samples = calloc(what->rollouts, sizeof *made->samples);
    made->gradient = calloc(bk_rule_parameters(&engine->rule), sizeof(float));
    for (int i = 0; i < what->rollouts; i++) {
        draw_sample(what, engine, shapes[i], i, &made->samples[i]);
    }
    for (int share = 0; share < SHARES; share++) {
        made->shares[share].scale = 1.0F / (float)(1 + share);
    }
    return made;
}

static void free_batch(const trial *what, outcome *batch) {
    for (int i = 0; i < what->rollouts; i++) {
        free(batch->samples[i].rollout.states);
        free((float *)batch->samples[i].rollout.shifts);
        free(batch->samples[i].rollout.shift_gradient);
        bk_sample_free(&batch->samples[i]);
    }
    free(batch->samples);
    free(batch->gradient);
    free(batch);
}

static void backprop_on_cpu(const trial *what, const bk_engine *engine, outcome *batch) {
    size_t count = bk_rule_parameters(&engine->rule);
    bk_tape *tape = bk_tape_create(engine);
    float *part = calloc(count, sizeof *part);
    for (int share = 0; share < SHARES; share++) {
        for (int i = share; i < what->rollouts; i += SHARES) {
            assert_ok(bk_backprop(tape, &batch->samples[i].rollout, &batch->shares[share].loss,
                                  &test_error));
        }
        bk_tape_collect(tape, part);
        batch->shares[share].norm = bk_norm(part, count);
        for (size_t i = 0; i < count; i++) {
            batch->gradient[i] += batch->shares[share].scale * part[i];
        }
    }
    free(part);
    bk_tape_free(tape);
}

// Gradients differ by more than states: a few units fall on the other side of zero.
static void compare(const trial *what, const bk_engine *engine, bool bf16, const outcome *gpu,
                    const outcome *cpu) {
    const bk_rule *rule = &engine->rule;
    double close = bf16 ? 1e-2 : 1e-5, near = bf16 ? 0.15 : 2e-3;
    gap states = {0}, shifts = {0};
    for (int i = 0; i < what->rollouts; i++) {
        const bk_rollout *a = &gpu->samples[i].rollout, *b = &cpu->samples[i].rollout;
        widen(&states, (float *)a->states, (float *)b->states,
              (size_t)a->assembly->count * engine->row);
        widen(&shifts, a->shift_gradient, b->shift_gradient, bk_rule_units(rule));
    }
    double state_error = assert_small(states, close), worst = assert_small(shifts, near);
    for (int share = 0; share < SHARES; share++) {
        assert_near(gpu->shares[share].loss / cpu->shares[share].loss, 1, close);
        assert_near(gpu->shares[share].norm / cpu->shares[share].norm, 1, near);
    }
    for (int which = 0; which < BK_MATRICES; which++) {
        bk_matrix m = bk_rule_matrix(rule, which);
        size_t first[] = {m.first_weight, bk_rule_weights(rule) + m.first_unit};
        for (int bias = 0; bias < 2; bias++) {
            gap tensor = {0};
            widen(&tensor, gpu->gradient + first[bias], cpu->gradient + first[bias],
                  (size_t)(bias ? 1 : m.inputs) * m.outputs);
            worst = fmax(worst, assert_small(tensor, near));
        }
    }
    print_message("hidden %3d, %3d rollouts, %s: states off by %.1e, the worst gradient by %.1e\n",
                  what->hidden, what->rollouts, bf16 ? "bf16" : "fp32", state_error, worst);
}

static void check_trial(const trial *what) {
    bk_model *model = random_model(what->hidden, what->hidden, what->classes, what->leaky);
    const bk_kernels *kernels;
    bk_engine engine;
    assert_ok(bk_kernels_pick(BK_FP32, &kernels, &test_error));
    assert_ok(bk_engine_init(&engine, model, kernels, true, &test_error));
    bk_shape **shapes = calloc(what->rollouts, sizeof(bk_shape *));
    for (int i = 0; i < what->rollouts; i++) {
        shapes[i] = random_shape(i, 1 + i * 7919 % what->most_bricks);
    }
    outcome *cpu = draw_batch(what, &engine, shapes);
    backprop_on_cpu(what, &engine, cpu);
    for (int bf16 = 0; bf16 < 2; bf16++) {
        bk_gpu *gpu;
        bk_gpu_setup setup = {BK_DEVICE_CUDA, model->rule, engine.row, bf16};
        assert_ok(bk_gpu_create(&setup, &gpu, &test_error));
        outcome *twice[2];
        for (int use = 0; use < 2; use++) {
            outcome *batch = twice[use] = draw_batch(what, &engine, shapes);
            bk_gpu_update update = {&model->rule,   model->parameters, batch->samples,
                                    what->rollouts, batch->shares,     SHARES};
            assert_ok(bk_backprop_on_gpu(gpu, NULL, &update, &test_error));
            assert_ok(
                bk_shares_add_on_gpu(gpu, batch->shares, SHARES, batch->gradient, &test_error));
        }
        compare(what, &engine, bf16, twice[0], cpu);
        assert_memory_equal(twice[0]->gradient, twice[1]->gradient,
                            bk_rule_parameters(&model->rule) * sizeof(float));
        free_batch(what, twice[0]);
        free_batch(what, twice[1]);
        bk_gpu_free(gpu);
    }
    free_batch(what, cpu);
    for (int i = 0; i < what->rollouts; i++) {
        bk_shape_free(shapes[i]);
    }
    free(shapes);
    bk_engine_free(&engine);
    bk_model_free(model);
}

// The numbers of rollouts reach every height of tile.
static void states_losses_and_gradients_match(void **state) {
    (void)state;
    need_gpu();
    static const trial trials[] = {
        {20, 7, false, false, 10, 300},  {0, 2, false, false, 4, 40},
        {13, 5, true, false, 7, 90},     {40, 7, true, false, 24, 250},
        {20, 7, false, false, 400, 300}, {89, 6, true, true, 60, 400},
        {128, 7, false, false, 50, 300}, {200, 37, true, true, 5, 100},
    };
    for (int i = 0; i < BK_LENGTH(trials); i++) {
        check_trial(&trials[i]);
    }
}

static void muon_matches(void **state) {
    (void)state;
    need_gpu();
    static const int sizes[][2] = {{241, 187}, {187, 47}, {5, 33}, {1, 1}};
    const bk_kernels *fp32;
    assert_ok(bk_kernels_pick(BK_FP32, &fp32, &test_error));
    for (int i = 0; i < BK_LENGTH(sizes); i++) {
        int rows = sizes[i][0], columns = sizes[i][1];
        float *matrices[2];
        bk_word *room = bk_muon_allocate(fp32, rows, columns);
        bk_polar *polar;
        assert_ok(bk_polar_create(rows, columns, &polar, &test_error));
        for (int on_gpu = 0; on_gpu < 2; on_gpu++) {
            matrices[on_gpu] = random_floats(&(bk_random){i}, (size_t)rows * columns, 1);
            bk_muon_orthogonalise(fp32, matrices[on_gpu], rows, columns, room,
                                  on_gpu ? polar : NULL);
        }
        gap sum = {0};
        widen(&sum, matrices[1], matrices[0], (size_t)rows * columns);
        assert_small(sum, 1e-3);
        bk_polar_free(polar);
        free(room);
        free(matrices[0]);
        free(matrices[1]);
    }
}

static void assert_same_scores(const bk_model *model, const bk_dataset *data,
                               bk_eval_options options) {
    const double tolerance = 2e-3; // a near tie may go the other way
    bk_scores cpu, gpu;
    assert_ok(bk_eval(model, data, &options, &cpu, &test_error));
    options.device = BK_DEVICE_CUDA;
    assert_ok(bk_eval(model, data, &options, &gpu, &test_error));
    assert_int_equal(gpu.brick_steps, cpu.brick_steps);
    for (int i = 0; i < cpu.classes * cpu.classes; i++) {
        assert_near(gpu.confusion[i], cpu.confusion[i], tolerance);
    }
    for (int step = 0; options.by_step && step <= options.steps; step++) {
        assert_near(gpu.step_accuracy[step], cpu.step_accuracy[step], tolerance);
    }
    bk_scores_free(&cpu);
    bk_scores_free(&gpu);
}

static void scores_match(void **state) {
    (void)state;
    need_gpu();
    static const bk_eval_options cases[] = {
        {{1, 1}, 12, 1},
        {{2, 1}, 0, 1},
        {{3, 0.5, 0.1}, 9, 20, .turn = true},
        {{4, 0.7, 0.1, 0.3}, 11, 2, .by_step = true},
        {{5, 1, 0.1, 0.2}, 5, 2, .turn = true, .swap = true, .by_step = true},
    };
    bk_dataset *data;
    assert_ok(bk_generate_dataset(14, 1, &data, &test_error));
    for (int leaky = 0; leaky < 2; leaky++) {
        bk_model *model = random_model(3, 11, BK_PAPER_CLASSES, leaky);
        for (int i = 0; i < BK_LENGTH(cases); i++) {
            assert_same_scores(model, data, cases[i]);
        }
        bk_model_free(model);
    }
    bk_dataset_free(data);
}

static double loss_after_training(const char *task, const char *device, const char *threads) {
    return json_field(run_bricks("train", "-o", scratch_path("model"), "--task", task, "--updates",
                                 "20", "--precision", "fp32", "--device", device, "--threads",
                                 threads, "--json"),
                      "loss");
}

static void both_tasks_train_alike(void **state) {
    (void)state;
    need_gpu();
    for (const char *const *task = bk_task_names; *task; task++) {
        double loss = loss_after_training(*task, "cuda", "1");
        assert_true(loss == loss_after_training(*task, "cuda", "3"));
        assert_near(loss / loss_after_training(*task, "cpu", "0"), 1, 1e-3);
    }
}

static void what_does_not_fit_is_refused(void **state) {
    (void)state;
    need_gpu();
    const char *model = scratch_path("large");
    assert_contains(
        run_bricks("train", "-o", model, "--device", "cuda", "--recipe", "paper", "--hidden", "900")
            ->err,
        "too large in bf16");
    assert_contains(
        run_bricks("train", "-o", model, "--device", "cuda", "--steps", "10000", "--batch", "300")
            ->err,
        "take a smaller batch");
}

static void a_missing_gpu_is_named(void **state) {
    (void)state;
    const char *shape = scratch_path("chair.npy");
    run_bricks("shape", "generate", "--class", "chair", "--count", "1", "-o", shape);
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    for (int trains = 0; trains < 2; trains++) {
        const command_result *result =
            trains ? run_bricks("train", "-o", scratch_path("none"), "--device", "cuda")
                   : run_bricks("eval", shape, "--class", "chair", "--device", "cuda");
        assert_int_equal(result->exit_code, 1);
        assert_true(strstr(result->err, "make CUDA=1") || strstr(result->err, "no NVIDIA GPU"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(states_losses_and_gradients_match),
        cmocka_unit_test(muon_matches),
        cmocka_unit_test(scores_match),
        cmocka_unit_test(both_tasks_train_alike),
        cmocka_unit_test(what_does_not_fit_is_refused),
        cmocka_unit_test(a_missing_gpu_is_named), // last, since it hides the GPU
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
