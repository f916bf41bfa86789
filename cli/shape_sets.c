// bricks shape pack and generate, which make data sets.
#include "shape.h"

#include "base/random.h"
#include "os/fail.h"
#include "os/file.h"
#include "os/text.h"
#include <bricks/generate.h>
#include <bricks/render.h>
#include <limits.h>
#include <string.h>

enum { USUAL_COUNT = 700, MAX_COUNT = 500000 };

static bk_status count_loose(const bk_dataset *data, int *loose, bk_error *error) {
    for (int i = 0, pieces; i < bk_dataset_count(data); i++) {
        BK_TRY(bk_shape_components(bk_dataset_shape(data, i), &pieces, NULL, error));
        *loose += pieces > 1;
    }
    return BK_OK;
}

static void print_data(const bk_dataset *data, const int *per_class, int loose, int skipped) {
    int classes = bk_dataset_class_count(data), shapes = bk_dataset_count(data);
    printf("%d shape%s in %d class%s", shapes, shapes == 1 ? "" : "s", classes,
           classes == 1 ? "" : "es");
    if (loose) {
        printf(", %d in more than one piece", loose);
    }
    if (skipped) {
        printf("; skipped %d file%s", skipped, skipped == 1 ? "" : "s");
    }
    putchar('\n');
    for (int label = 0; label < classes; label++) {
        printf("%8d  %s\n", per_class[label], bk_dataset_class_name(data, label));
    }
}

bk_status cli_report_data(const cli_call *call, const bk_dataset *data, const char *output,
                          const char *sheet, json_t *skipped, bk_error *error) {
    if (output) {
        BK_TRY(bk_dataset_save(data, output, error));
        cli_note("wrote %s", output);
    }
    if (sheet) {
        BK_TRY(bk_render_sheet(data, sheet, error));
        cli_note("wrote %s", sheet);
    }
    int per_class[BK_MAX_CLASSES] = {0}, loose = 0;
    BK_TRY(count_loose(data, &loose, error));
    for (int i = 0; i < bk_dataset_count(data); i++) {
        per_class[bk_dataset_label(data, i)]++;
    }
    if (!call->json) {
        print_data(data, per_class, loose, (int)json_array_size(skipped));
        return BK_OK;
    }
    json_t *classes = json_object();
    for (int label = 0; label < bk_dataset_class_count(data); label++) {
        json_object_set_new(classes, bk_dataset_class_name(data, label),
                            json_integer(per_class[label]));
    }
    cli_print_json(json_pack("{si so si sO* so* so*}", "shapes", bk_dataset_count(data),
                             "per_class", classes, "in_pieces", loose, "skipped", skipped, "output",
                             output ? cli_json_text(output) : NULL, "sheet",
                             sheet ? cli_json_text(sheet) : NULL));
    return BK_OK;
}

// The output is given with -o or as the argument at `position`.
static const char *choose_output(const cli_call *call, const char *option, int position) {
    if ((option != NULL) == (call->count > position)) {
        cli_misuse(call, "name the file to write once, as in -o shapes.npz");
    }
    return option ? option : call->arguments[position];
}

static bk_status check_outputs(const cli_call *call, const char *output, const char *sheet,
                               bk_error *error) {
    if (!bk_text_ends_with(output, ".npz") || (sheet && !bk_text_ends_with(sheet, ".png"))) {
        cli_misuse(call, "a data set is written as an .npz file, and its sheet as a .png");
    }
    BK_TRY(bk_file_check_writable(output, error));
    return sheet ? bk_file_check_writable(sheet, error) : BK_OK;
}

int cli_shape_pack(int argc, char **argv) {
    cli_input input;
    cli_input_init(&input);
    input.load.split = BK_SPLIT_ALL;
    const char *output = NULL, *sheet = NULL;
    const cli_option options[] = {
        {"out", "OUT.npz", "the data set to write", 'o', .text = &output},
        {"sheet", "OUT.png", "its contact sheet (OUT.sheet.png)", .text = &sheet},
        {.group = input.data_options},
        {0},
    };
    const cli_usage usage = {
        "shape pack",
        "FOLDER -o OUT.npz",
        1,
        2,
        "Packs a folder with one subfolder for each class, ShapeNet and ModelNet too, into one\n"
        "data set. Meshes, and .binvox and .vox files over 30 long, are fitted to 15 unless --fit\n"
        "says otherwise. Each file that is skipped is listed, with the reason.",
        "bricks shape pack ModelNet10 --split train -o modelnet.npz",
        options};
    cli_call call = cli_parse(argc, argv, &usage);
    output = choose_output(&call, output, 1);
    char beside[PATH_MAX];
    snprintf(beside, sizeof beside, "%.*s.sheet.png", (int)strlen(output) - 4, output);
    sheet = sheet ? sheet : beside;

    json_t *skipped = json_array();
    input.load.context = skipped;
    bk_error error;
    bk_dataset *data = NULL;
    bk_status status = check_outputs(&call, output, sheet, &error);
    if (status == BK_OK) {
        status = cli_load_data(&call, &input, call.arguments[0], BK_MESH_SIDE, &data, &error);
    }
    if (status == BK_OK) {
        status = cli_report_data(&call, data, output, sheet, skipped, &error);
    }
    json_decref(skipped);
    bk_dataset_free(data);
    return cli_finish(&call, status, &error);
}

static bk_status generate_class(const cli_call *call, int class, int count, bk_dataset **data,
                                bk_error *error) {
    int label;
    BK_TRY(bk_dataset_create("generated shapes", data, error));
    BK_TRY(bk_dataset_add_class(*data, bk_paper_class_name(class), &label, error));
    for (int i = 0; i < count; i++) {
        bk_shape *shape;
        BK_TRY(bk_generate_shape(class, bk_random_key(call->seed, (uint64_t)i), &shape, error));
        BK_TRY(bk_dataset_add(*data, shape, label, error));
    }
    return BK_OK;
}

static bk_status generate_set(const cli_call *call, int class, int count, const char *output,
                              const char *sheet, bk_dataset **data, bk_error *error) {
    BK_TRY(check_outputs(call, output, sheet, error));
    BK_TRY(class < 0 ? bk_generate_dataset(count, call->seed, data, error)
                     : generate_class(call, class, count, data, error));
    return cli_report_data(call, *data, output, sheet, NULL, error);
}

static bk_status generate_one(const cli_call *call, int class, const char *output,
                              bk_dataset **data, bk_error *error) {
    BK_TRY(generate_class(call, class, 1, data, error));
    return cli_report_shape(call, bk_dataset_shape(*data, 0), output, error);
}

int cli_shape_generate(int argc, char **argv) {
    const char *names[BK_PAPER_CLASSES + 1] = {0}, *output = NULL, *sheet = NULL;
    for (int label = 0; label < BK_PAPER_CLASSES; label++) {
        names[label] = bk_paper_class_name(label);
    }
    int count = 0, class = -1;
    const cli_option options[] = {
        {"out", "OUT", "an .npz, or with --class any shape file", 'o', .text = &output},
        {"count", "N", "how many shapes in all (700)", 'n', .integer = &count, .low = 1,
         .high = MAX_COUNT},
        {"class", "NAME", "only plane, chair, car, table, house, guitar or boat", .integer = &class,
         .choices = names},
        {"sheet", "OUT.png", "also draw a contact sheet", .text = &sheet},
        {0},
    };
    const cli_usage usage = {
        "shape generate",
        "-o OUT",
        0,
        1,
        "Makes varied, buildable shapes of the paper's seven classes: a data set, or one shape.",
        "bricks shape generate -o shapes.npz --count 1400 --sheet shapes.png\n"
        "  bricks shape generate -o boat.txt --class boat --seed 3",
        options};
    cli_call call = cli_parse(argc, argv, &usage);
    output = choose_output(&call, output, 0);
    bool one = !bk_text_ends_with(output, ".npz");
    if (one && (class < 0 || count > 1 || sheet)) {
        cli_misuse(&call, "write a data set to an .npz, or one shape with --class NAME alone");
    }
    bk_error error;
    bk_dataset *data = NULL;
    bk_status status =
        one ? generate_one(&call, class, output, &data, &error)
            : generate_set(&call, class, count ? count : USUAL_COUNT, output, sheet, &data, &error);
    bk_dataset_free(data);
    return cli_finish(&call, status, &error);
}
