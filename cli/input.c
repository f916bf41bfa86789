#include "input.h"

static void print_note(void *context, const char *text) {
    (void)context;
    cli_note("%s", text);
}

static void print_skipped(void *context, const char *path, const char *reason) {
    cli_note("skipped %s: %s", path, reason);
    if (context) {
        json_array_append_new(context, json_pack("{soso}", "file", cli_json_text(path), "reason",
                                                 cli_json_text(reason)));
    }
}

static void print_progress(void *context, int files_done, int files) {
    (void)context;
    cli_progress("read %d of %d files", files_done, files);
    if (files_done == files) {
        cli_progress_end();
    }
}

void cli_input_init(cli_input *input) {
    static const char *const axes[] = {"x", "y", "z", NULL};
    static const char *const splits[] = {"train", "val", "test", "all", NULL};
    bk_load_options *load = &input->load;
    *input = (cli_input){
        .load = bk_load_defaults(),
        .file_options =
            {
                {"fit", "N", "make the longest side N bricks; 0 keeps voxels as they are",
                 .integer = &load->fit, .high = BK_MAX_FIT},
                {"up", "x|y|z", "the file's up axis (the custom of its format)",
                 .integer = &load->up, .choices = axes},
            },
        .shape_options =
            {
                {.group = input->file_options},
                {"index", "N", "which shape of an .npz or .npy stack, from 0",
                 .integer = &load->index, .high = BK_MAX_SHAPES - 1},
            },
        .data_options =
            {
                {.group = input->file_options},
                {"labels", "FILE", "a stack's labels: .npy, or text with one label a line",
                 .text = &load->labels},
                {"class", "NAME", "the class of every shape", .text = &load->class_name},
                {"split", "NAME", "of a folder with splits: train, val, test or all",
                 .integer = &load->split, .choices = splits},
            },
    };
    load->note = print_note;
    load->skipped = print_skipped;
    load->progress = print_progress;
}

bk_status cli_load_shape(const cli_input *input, const char *path, int model_side, bk_shape **shape,
                         bk_error *error) {
    bk_load_options options = input->load;
    options.model_side = model_side;
    return bk_shape_load(path, &options, shape, error);
}

bk_status cli_load_data(const cli_call *call, const cli_input *input, const char *path,
                        int model_side, bk_dataset **data, bk_error *error) {
    bk_load_options options = input->load;
    if (options.labels && options.class_name) {
        cli_misuse(call, "give --labels or --class, not both");
    }
    options.model_side = model_side;
    options.threads = call->threads;
    return bk_dataset_load(path, &options, data, error);
}
