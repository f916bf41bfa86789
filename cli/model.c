#include "commands.h"
#include "input.h"
#include "run_options.h"

#include <unistd.h>

static void describe(const cli_call *call, const bk_model *model, const char *path) {
    bk_model_info info = bk_model_describe(model);
    bool repairs = info.task == BK_TASK_REPAIR;
    if (call->json) {
        json_t *classes = json_array();
        for (int label = 0; label < info.classes; label++) {
            json_array_append_new(classes, json_string(bk_model_class_name(model, label)));
        }
        cli_print_json(json_pack(
            "{ss si si si si so so ss si si si si sf sf sb sb si sI sI sI}", "task",
            bk_task_names[info.task], "targets", info.targets, "code", info.code, "round",
            info.round, "first_round", info.first_round, "path", cli_json_text(path), "classes",
            classes, "recipe", info.recipe, "channels", info.channels, "hidden", info.hidden,
            "width", info.width, "sent", info.sent, "gain", info.gain, "leak", info.leak, "holds",
            info.holds, "integer", info.integer, "shape_side", info.shape_side, "parameters",
            (json_int_t)info.parameters, "multiply_adds", (json_int_t)info.multiply_adds, "updates",
            (json_int_t)info.updates));
        return;
    }
    printf("Model      %s\n%-10s", path, repairs ? "Outputs" : "Classes");
    for (int label = 0; label < info.classes; label++) {
        printf("%s %s", label ? "," : "", bk_model_class_name(model, label));
    }
    printf("\nState      %d channels: alpha, %d hidden and %d %s\n", info.channels, info.hidden,
           info.classes, repairs ? "outputs" : "classes");
    if (repairs) {
        printf("Targets    %d, each with a code of %d numbers\nRounds     of %d steps, and the "
               "first of %d%s\n",
               info.targets, info.code, info.round, info.first_round,
               info.cold_rounds ? "; each starts cold" : "");
    }
    printf("Update     s += %g tanh(u) - %g s, through two layers of %d\n", info.gain, info.leak,
           info.width);
    printf("Cost       %lld parameters, %lld multiply-adds an update, in %s\n",
           (long long)info.parameters, (long long)info.multiply_adds,
           info.integer ? "8-bit integers" : "floats");
    printf("Message    %d channels, %d bytes; a lost one reads as %s\n", info.sent,
           info.sent * (info.integer ? 1 : 4), info.holds ? "the last good one" : "zeros");
    printf("Training   the %s recipe, on shapes up to %d long", info.recipe, info.shape_side);
    if (info.updates) {
        printf(", for %lld updates", (long long)info.updates);
    }
    putchar('\n');
}

static bk_status load(const char *path, bool repair, bk_model **model, bk_error *error) {
    return repair && !path ? bk_model_builtin_repair(model, error)
                           : cli_load_model(path, model, error);
}

static cli_option repair_option(bool *repair) {
    return (cli_option){"repair", NULL, "take the built-in repair model, not the classifier",
                        .flag = repair};
}

static int info(int argc, char **argv) {
    bool repair = false;
    const cli_option options[] = {repair_option(&repair), {0}};
    const cli_usage usage = {"model info",
                             "[MODEL]",
                             0,
                             1,
                             "Describes a model, or the built-in one.",
                             "bricks model info rule.safetensors",
                             options};
    cli_call call = cli_parse(argc, argv, &usage);
    bk_error error;
    bk_model *model = NULL;
    bk_status status = load(call.count ? call.arguments[0] : NULL, repair, &model, &error);
    if (status == BK_OK) {
        describe(&call, model, bk_model_describe(model).source);
    }
    bk_model_free(model);
    return cli_finish(&call, status, &error);
}

static bk_status make_integer(const cli_call *call, const cli_input *input, const char *calibration,
                              bk_model **model, bk_error *error) {
    bk_dataset *data = NULL;
    bk_model *integer = NULL;
    bk_status status = BK_OK;
    if (calibration) {
        status = cli_load_data(call, input, calibration, bk_model_describe(*model).shape_side,
                               &data, error);
    }
    status = status ? status : bk_model_quantise(*model, data, call->seed, &integer, error);
    bk_dataset_free(data);
    bk_model_free(*model);
    *model = integer;
    return status;
}

static int convert(int argc, char **argv) {
    bool int8 = false;
    bool half = false;
    bool repair = false;
    const char *calibration = NULL;
    cli_input input;
    cli_input_init(&input);
    const cli_option options[] = {
        {"int8", NULL, "make the integer form: 8-bit weights and messages", .flag = &int8},
        {"half", NULL, "store the weights as 16-bit floats", .flag = &half},
        {"calibrate", "DATA", "the shapes that --int8 is scaled for (generated ones)",
         .text = &calibration},
        repair_option(&repair),
        {.group = input.data_options},
        {0},
    };
    const cli_usage usage = {
        "model convert",
        "[IN] OUT",
        1,
        2,
        "Rewrites a model, or the built-in one. An OUT that ends in .txt or .h gets the authors'\n"
        "weight text, and any other safetensors.",
        "bricks model convert rule.safetensors rule-int8.safetensors --int8",
        options};
    cli_call call = cli_parse(argc, argv, &usage);
    if ((half && int8) || (calibration && !int8)) {
        cli_misuse(&call, "--calibrate goes with --int8, and --half does not");
    }
    const char *out = call.arguments[call.count - 1];
    // A forgotten OUT must not put the built-in model in the place of the user's own.
    if (call.count == 1 && access(out, F_OK) == 0) {
        cli_misuse(&call, "expected IN OUT; the built-in model is written only to a new file");
    }
    bk_error error;
    bk_model *model = NULL;
    bk_status status = load(call.count == 2 ? call.arguments[0] : NULL, repair, &model, &error);
    if (status == BK_OK && int8 && !bk_model_describe(model).integer) {
        status = make_integer(&call, &input, calibration, &model, &error);
    }
    status = status ? status : (half ? bk_model_save_half : bk_model_save)(model, out, &error);
    if (status == BK_OK) {
        describe(&call, model, out);
    }
    bk_model_free(model);
    return cli_finish(&call, status, &error);
}

static int targets(int argc, char **argv) {
    const char *out = NULL;
    const cli_option options[] = {
        {"output", "OUT.npz", "the data set to write", 'o', true, .text = &out}, {0}};
    const cli_usage usage = {
        "model targets",
        "[MODEL]",
        0,
        1,
        "Writes the shapes that a repair model, or the built-in one, has codes for.",
        "bricks model targets -o gallery.npz",
        options};
    cli_call call = cli_parse(argc, argv, &usage);
    bk_error error;
    bk_model *model = NULL;
    bk_status status = load(call.count ? call.arguments[0] : NULL, true, &model, &error);
    status = status ? status : bk_model_expect(model, BK_TASK_REPAIR, &error);
    status = status ? status : bk_dataset_save(bk_model_targets(model), out, &error);
    if (status == BK_OK && call.json) {
        cli_print_json(json_pack("{si so}", "targets", bk_model_describe(model).targets, "path",
                                 cli_json_text(out)));
    } else if (status == BK_OK) {
        printf("Wrote %d targets to %s.\n", bk_model_describe(model).targets, out);
    }
    bk_model_free(model);
    return cli_finish(&call, status, &error);
}

int cli_model(int argc, char **argv) {
    static const cli_command commands[] = {
        {"info", "describe a model", info},
        {"convert", "change a model's file format, or make its integer form", convert},
        {"targets", "write the shapes that a repair model knows", targets},
        {0},
    };
    return cli_dispatch(argc, argv, "bricks model", commands);
}
