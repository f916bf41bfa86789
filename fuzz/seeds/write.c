// write-seeds TARGET FOLDER: writes the files that a fuzz target starts from.
#include "rules.h"

#include "base/numbers.h"
#include "os/fail.h"
#include "os/file.h"
#include "shape/formats/npy.h"
#include <bricks/load.h>
#include <string.h>
#include <unistd.h>

// Files that the library saves.
static const struct {
    const char *target, *name;
    int length;
} saved[] = {
    {"npy", "a.npy", 3},       {"binvox", "a.binvox", 3}, {"vox", "a.vox", 3},
    {"vox", "scene.vox", 300}, {"layers", "a.txt", 3},    {"mesh", "a.stl", 3},
};

// Files that it does not.
static const struct {
    const char *target, *name, *text;
} typed[] = {
    {"request", "mode", "\1POST\n/mode\n\n\n{\"mode\": 1, \"damage_class\": 0}"},
    {"request", "macs", "\1POST\n/mac_search?a\n\n\n{\"macs\": [1, 7]}"},
    {"request", "run", "\1POST\n/run\n\n\n{\"run\": 1, \"delay_ms\": 0, \"length_ms\": 9}"},
    {"request", "forged", "\4GET\n/clear_fail\nBricks-1 101112131415161718191a1b1c1d1e1f.34\n\n"},
    {"request", "state", "\4GET\n/state_guess\n\n\n{\"macId\": 7, \"protocol\": 1, \"MyID\": 7}"},
    {"request", "update",
     "\1POST\n/update\n\nmultipart/form-data; boundary=b\n"
     "--b\r\nMD5\r\n\r\n00\r\n--b\r\nfirmware\r\n\r\n\xe9\1\r\n--b--\r\n"},
    {"labels", "names.txt", "\2label\r\nchair\r\n\"car\"\r\n# note\r\nchair\r\n"},
    {"labels", "numbers.txt", "\3 0,1,2.0,1\n"},
    {"schedule", "typed.txt",
     "time,action,x,y,z\r\n0.1 cut 0 0 0 +x\n.2,Add,2,0,0 # new\n0.3;reboot;1;0;0"},
    {"schedule", "survey.txt",
     "0.1 press 0 0 0\n0.2 press 0 0 0\n0.3 stick 1 0 0 north\n0.4 remove 0 0 0"},
    {"layers", "typed.txt",
     "A stool\n\nlayer 1\n1,0,1\n0,0,0\n\n// top\nz = 2\nx x x\nx . x\n---\n#\n"},
    {"posts", "log.json",
     "[{\"macId\":{\"$numberLong\":\"7\"},\"fail_state\":false,\"run\":1,\"update_times\":[0,9],"
     "\"state_guesses\":[255,1],\"cell_updates\":[[1,0],[1,-2.5e-1]]},"
     "{\"macId\":8,\"fail_state\":true,\"state_guesses\":[0]}]"},
    {"mesh", "a.off", "OFF4 2 0\n# note\n0 0 0\n1 0 0\n0 1 0\n0 0 1\n3 0 1 2\n4 0 1 3 2\n"},
    {"mesh", "text.stl",
     "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\n"
     "vertex 0 1 0\nendloop\nendfacet\nendsolid a\n"},
    {"mesh", "text.ply",
     "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\n"
     "property float y\nproperty float z\nelement face 1\n"
     "property list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"},
    {"mesh", "binary.ply",
     "ply\nformat binary_big_endian 1.0\nelement vertex 1\n"
     "property short x\nelement face 1\nproperty list uchar uchar vertex_index\n"
     "end_header\n\1\1\3\1\1\1"},
    {"mesh", "a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"},
    {"mesh", "a.gltf", "{\"buffers\": [{\"uri\": \"a%20b.bin\"}]}"},
    {"mesh", "a.glb", "glTF version, length, chunks"},
};

static bk_status make_shape(int length, bk_shape **shape, bk_error *error) {
    const bk_point points[] = {
        {{0, 0, 0}}, {{1, 0, 0}}, {{1, 1, 0}}, {{1, 1, 1}}, {{length, 1, 2}}};
    return bk_shape_from_points(points, BK_LENGTH(points), shape, error);
}

static bk_status write_shape(const char *name, int length, bk_error *error) {
    bk_shape *shape;
    BK_TRY(make_shape(length, &shape, error));
    bk_status status = bk_shape_save(shape, name, error);
    bk_shape_free(shape);
    return status;
}

static bk_status fill_and_save(bk_dataset *data, bk_error *error) {
    bk_shape *shape;
    int label;
    BK_TRY(bk_dataset_add_class(data, "chair", &label, error));
    BK_TRY(make_shape(3, &shape, error));
    BK_TRY(bk_dataset_add(data, shape, label, error));
    return bk_dataset_save(data, "a.npz", error);
}

static void put_array(FILE *stream, const char *type, int rank, const char *items, size_t size) {
    char header[BK_NPY_HEADER_ROOM];
    fwrite(header, 1, bk_npy_header(type, rank, (int64_t[]){2, 1, 2, 2}, header), stream);
    fwrite(items, 1, size, stream);
}

static bk_status write_datasets(bk_error *error) {
    bk_output arrays;
    BK_TRY(bk_output_open("arrays", &arrays, error));
    put_array(arrays.stream, "u1", 4, "\1\0\1\1\0\1\0\0", 8);
    put_array(arrays.stream, "i2", 1, "\1\0\0\0", 4);
    put_array(arrays.stream, "U1", 1, "a\0\0\0b\0\0\0", 8);
    BK_TRY(bk_output_close(&arrays, BK_OK, error));
    bk_dataset *data;
    BK_TRY(bk_dataset_create("seed", &data, error));
    bk_status status = fill_and_save(data, error);
    bk_dataset_free(data);
    return status;
}

static bk_status write_seeds(const char *target, bk_error *error) {
    for (int i = 0; i < BK_LENGTH(saved); i++) {
        if (strcmp(saved[i].target, target) == 0) {
            BK_TRY(write_shape(saved[i].name, saved[i].length, error));
        }
    }
    for (int i = 0; i < BK_LENGTH(typed); i++) {
        if (strcmp(typed[i].target, target) == 0) {
            BK_TRY(bk_file_write(typed[i].name, typed[i].text, strlen(typed[i].text), error));
        }
    }
    return strcmp(target, "npz") == 0 ? write_datasets(error) : write_rule_seeds(target, error);
}

int main(int argc, char **argv) {
    bk_error error = {.message = "usage: write-seeds TARGET FOLDER"};
    if (argc != 3 || chdir(argv[2]) != 0 || write_seeds(argv[1], &error) != BK_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    return 0;
}
