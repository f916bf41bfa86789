// bricks shape info, convert and show.
#include "shape.h"

#include "commands.h"
#include "os/fail.h"
#include <bricks/render.h>
#include <stdlib.h>
#include <string.h>

bk_status cli_report_shape(const cli_call *call, const bk_shape *shape, const char *output,
                           bk_error *error) {
    int pieces, bricks = bk_shape_count(shape);
    BK_TRY(bk_shape_components(shape, &pieces, NULL, error));
    if (output) {
        BK_TRY(bk_shape_save(shape, output, error));
    }
    const bk_box box = bk_shape_box(shape);
    const int32_t *size = box.size, *grid = bk_shape_grid(shape);
    if (call->json) {
        cli_print_json(json_pack("{si s[iii] si s[iii] so*}", "bricks", bricks, "extent", size[0],
                                 size[1], size[2], "components", pieces, "grid", grid[0], grid[1],
                                 grid[2], "output", output ? cli_json_text(output) : NULL));
        return BK_OK;
    }
    printf("%d brick%s, %d x %d x %d (z is up), ", bricks, bricks == 1 ? "" : "s", size[0], size[1],
           size[2]);
    if (pieces == 1) {
        puts("in one piece");
    } else {
        printf("in %d pieces that share no face\n", pieces);
    }
    if (output) {
        cli_note("wrote %s", output);
    }
    return BK_OK;
}

// A second argument is where to save the shape.
static int load_and_report(int argc, char **argv, cli_usage usage) {
    cli_input input;
    cli_input_init(&input);
    usage.options = input.shape_options;
    cli_call call = cli_parse(argc, argv, &usage);
    bk_error error;
    bk_shape *shape = NULL;
    bk_status status = cli_load_shape(&input, call.arguments[0], 0, &shape, &error);
    if (status == BK_OK) {
        status = cli_report_shape(&call, shape, call.count > 1 ? call.arguments[1] : NULL, &error);
    }
    bk_shape_free(shape);
    return cli_finish(&call, status, &error);
}

static int info(int argc, char **argv) {
    return load_and_report(
        argc, argv,
        (cli_usage){"shape info", "SHAPE", 1, 1,
                    "Counts a shape's bricks and its face-connected pieces, and gives its extent.\n"
                    "A mesh is fitted to 15 unless --fit says otherwise.",
                    "bricks shape info chair.binvox --fit 15"});
}

static int convert(int argc, char **argv) {
    return load_and_report(
        argc, argv,
        (cli_usage){
            "shape convert", "IN OUT", 2, 2,
            "Writes a shape in another format, or at another size. Extensions give formats.\n"
            "Reads  .binvox .vox .npy .npz .txt .obj .stl .ply .off .gltf .glb\n"
            "Writes .binvox .vox .npy .npz .txt .stl\n"
            "A mesh is fitted to 15 unless --fit says otherwise.",
            "bricks shape convert chair.glb chair.txt --fit 12"});
}

static bk_status draw_shape(const cli_call *call, const bk_shape *shape, const char *picture,
                            bk_error *error) {
    const char *slash = strrchr(call->arguments[0], '/');
    const bk_scene scene = {shape, .caption = slash ? slash + 1 : call->arguments[0]};
    if (picture) {
        BK_TRY(bk_render_png(&scene, picture, error));
        cli_note("wrote %s", picture);
    } else if (!call->json) {
        char *text;
        BK_TRY(bk_render_text(&scene, bk_terminal_of(stdout), &text, error));
        fputs(text, stdout);
        free(text);
    }
    return cli_report_shape(call, shape, NULL, error);
}

static int show(int argc, char **argv) {
    cli_input input;
    cli_input_init(&input);
    const char *picture = NULL, *sheet = NULL;
    const cli_option options[] = {
        {"picture", "OUT.png", "draw into a file, not the terminal", 'o', .text = &picture},
        {"sheet", "OUT.png", "draw a contact sheet of a whole data set", .text = &sheet},
        {.group = input.shape_options + 1},
        {.group = input.data_options},
        {0},
    };
    const cli_usage usage = {"shape show",
                             "SHAPE",
                             1,
                             1,
                             "Draws a shape or, with --sheet, a data set.",
                             "bricks shape show chair.glb --picture chair.png",
                             options};
    cli_call call = cli_parse(argc, argv, &usage);
    if (picture && sheet) {
        cli_misuse(&call, "give --picture or --sheet, not both");
    }
    bk_error error;
    bk_shape *shape = NULL;
    bk_dataset *data = NULL;
    bk_status status =
        sheet ? cli_load_data(&call, &input, call.arguments[0], BK_MESH_SIDE, &data, &error)
              : cli_load_shape(&input, call.arguments[0], 0, &shape, &error);
    if (status == BK_OK) {
        status = sheet ? cli_report_data(&call, data, NULL, sheet, NULL, &error)
                       : draw_shape(&call, shape, picture, &error);
    }
    bk_shape_free(shape);
    bk_dataset_free(data);
    return cli_finish(&call, status, &error);
}

int cli_shape(int argc, char **argv) {
    static const cli_command commands[] = {
        {"info", "count a shape's bricks and pieces", info},
        {"show", "draw a shape, or a contact sheet of a data set", show},
        {"convert", "write a shape in another format, or at another size", convert},
        {"pack", "turn a folder of class folders into one .npz", cli_shape_pack},
        {"generate", "make training shapes of the paper's seven classes", cli_shape_generate},
        {0},
    };
    return cli_dispatch(argc, argv, "bricks shape", commands);
}
