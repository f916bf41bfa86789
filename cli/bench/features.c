// What is timed. calls.c has the same jobs in C.
#include "bench.h"

#define LOAD(format, unit, small, large, make)                                                     \
    {                                                                                              \
        "load-" format, unit, small, large, make, "." format, "shape info INPUT",                  \
            bench_load_shape, "load_shape(path)"                                                   \
    }
#define LOAD_VOXELS(format) LOAD(format, "bricks", 200, 1000000, bench_make_ball)
#define LOAD_MESH(format) LOAD(format, "triangles", 1024, 250000, bench_make_mesh)

#define TRAIN(task, call)                                                                          \
    {                                                                                              \
        "train-" task, "in a batch", 2, 32, bench_make_set, ".set.npz",                            \
            "train INPUT --task " task " --batch SIZE --updates 2 -o out.safetensors", call,       \
            "t = Trainer(load_dataset(path), task='" task "', batch=size, threads=threads); "      \
            "model = t.train(2); t.validate(); model.save('out.safetensors')"                      \
    }

#define REPAIR(job, method, large, call)                                                           \
    {                                                                                              \
        job "-" method, "targets", 1, large, bench_make_targets, ".targets.npz",                   \
            job " INPUT --method " method, call,                                                   \
            job "(load_dataset(path), method='" method "', threads=threads)"                       \
    }

const bench_feature bench_features[] = {
    {"start", "", 1, 1, .command = "--version",
     .python = "subprocess.run([sys.executable, '-c', 'import bricks'], check=True)"},
    LOAD_VOXELS("npy"),
    LOAD_VOXELS("npz"),
    LOAD_VOXELS("binvox"),
    LOAD_VOXELS("vox"),
    LOAD_VOXELS("txt"),
    LOAD_MESH("obj"),
    LOAD_MESH("stl"),
    LOAD_MESH("ply"),
    LOAD_MESH("off"),
    LOAD_MESH("glb"),
    {"load-set", "shapes", 7, 2000, bench_make_set, ".set.npz", "eval INPUT --steps 0",
     bench_load_set, "load_dataset(path)"},
    {"load-folder", "shapes", 7, 2000, bench_make_folder, ".folder", "eval INPUT --steps 0",
     bench_load_set, "load_dataset(path, threads=threads)"},
    {"load-model", "hidden", 20, 256, bench_make_model, ".safetensors", "model info INPUT",
     bench_load_model, "load_model(path)"},
    {"fit", "bricks", 200, 1000000, bench_make_ball, ".npy", "shape info INPUT --fit 64", bench_fit,
     "load_shape(path, fit=64)"},
    {"generate", "shapes", 7, 700, .command = "shape generate --count SIZE -o out.npz",
     bench_generate, "generate(size).save('out.npz')"},
    {"classify", "bricks", 200, 10000, bench_make_ball, ".npy", "classify INPUT", bench_classify,
     "Run(load_shape(path), threads=threads).step(60).verdict"},
    {"eval", "shapes", 7, 70, bench_make_set, ".set.npz", "eval INPUT", bench_eval,
     "evaluate(load_dataset(path), threads=threads)"},
    TRAIN("classify", bench_train_classifier),
    TRAIN("repair", bench_train_repairer),
    REPAIR("detect", "learned", 7, bench_detect_learned),
    REPAIR("detect", "blueprint", 70, bench_detect_blueprint),
    REPAIR("regrow", "learned", 7, bench_regrow_learned),
    REPAIR("regrow", "blueprint", 70, bench_regrow_blueprint),
    {"picture-png", "bricks", 200, 100000, bench_make_ball, ".npy", "shape show INPUT -o out.png",
     bench_draw_still},
    {"picture-gif", "bricks", 200, 5000, bench_make_ball, ".npy",
     "classify INPUT --picture out.gif", bench_draw_film},
    {"twin", "bricks", 26, 500, bench_make_ball, ".npy", "twin INPUT --seconds 10", bench_twin},
    {"replay", "bricks", 26, 500, bench_make_log, ".log.json",
     "replay INPUT --wiring wiring.csv --model paper.safetensors", bench_replay},
    {"collector", "posts", 26, 500, bench_make_post, ".post",
     "fleet collect out.db --port 0 --port-file out.port --posts SIZE", bench_collect,
     .feed = bench_feed_collector},
    {0},
};
