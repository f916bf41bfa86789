#include "rules.h"

#include "flash/pack.h"
#include "os/fail.h"
#include "os/file.h"
#include <bricks/train.h>
#include <stdlib.h>
#include <string.h>

static bk_status save_models(const bk_model *model, bk_recipe recipe, bk_error *error) {
    if (recipe == BK_RECIPE_PAPER) {
        return bk_model_save(model, "paper.txt", error);
    }
    if (bk_model_targets(model)) {
        return bk_model_save(model, "repair", error);
    }
    BK_TRY(bk_model_save(model, "float", error));
    BK_TRY(bk_model_save_half(model, "half", error));
    bk_model *integer;
    BK_TRY(bk_model_quantise(model, NULL, 0, &integer, error));
    bk_status status = bk_model_save(integer, "integer", error);
    bk_bytes image = {0};
    status = status ? status : bk_pack_model(integer, &image, NULL, error);
    status = status ? status : bk_file_write("image", image.data, image.size, error);
    free(image.data);
    bk_model_free(integer);
    return status;
}

static bk_status train_tiny(bk_task task, bk_recipe recipe, bool checkpoint, bk_error *error) {
    bk_train_options options = bk_train_defaults();
    options.recipe = (int)recipe;
    options.task = (int)task;
    options.code = task == BK_TASK_REPAIR;
    options.hidden = 0;
    options.width = options.batch = options.steps = 1;
    bk_trainer *trainer;
    BK_TRY(bk_trainer_create(NULL, &options, &trainer, error));
    bk_status status = bk_trainer_step(trainer, error);
    status = status ? status : bk_trainer_validate(trainer, error);
    if (status == BK_OK) {
        status = checkpoint
                     ? bk_trainer_save(trainer,
                                       task == BK_TASK_REPAIR ? "repair" : bk_recipe_names[recipe],
                                       error)
                     : save_models(bk_trainer_model(trainer), recipe, error);
    }
    bk_trainer_free(trainer);
    return status;
}

static bk_status write_logs(bk_error *error) {
    static const char log[] =
        "[{\"macId\": {\"$numberLong\": \"1\"}, \"fail_state\": false, \"cell_updates\": [[1, 0], "
        "[1, 0.5]]},"
        "{\"macId\": 2, \"damage_mode\": 0, \"cell_updates\": [[1, 0], [1, 2]]}]";
    BK_TRY(bk_file_write("log", log, strlen(log), error));
    static const char ours[] =
        "[{\"macId\": 1, \"log_version\": 1, \"link\": \"fast\", \"model_tag\": 7, "
        "\"frames_used\": [[null, 0, 1, 2, 3, 4]], \"cell_updates\": [[1, 0]]}]";
    BK_TRY(bk_file_write("fast-log", ours, strlen(ours), error));
    bk_output survey;
    BK_TRY(bk_output_open("survey", &survey, error));
    for (int row = 0; row < 4; row++) {
        fputs("t,t,1", survey.stream);
        for (int byte = 0; byte < 56; byte++) {
            fprintf(survey.stream, ",0x%x", byte == 0 ? 1 + row % 2 : byte == 8 ? 2 - row % 2 : 0);
        }
        fprintf(survey.stream, ",%d,2,2\n", row / 2);
    }
    return bk_output_close(&survey, BK_OK, error);
}

bk_status write_rule_seeds(const char *target, bk_error *error) {
    bool checkpoint = strcmp(target, "checkpoint") == 0;
    if (checkpoint || strcmp(target, "model") == 0 || strcmp(target, "image") == 0) {
        BK_TRY(train_tiny(BK_TASK_CLASSIFY, BK_RECIPE_PAPER, checkpoint, error));
        BK_TRY(train_tiny(BK_TASK_REPAIR, BK_RECIPE_ROBUST, checkpoint, error));
        return train_tiny(BK_TASK_CLASSIFY, BK_RECIPE_ROBUST, checkpoint, error);
    }
    return strcmp(target, "replay") == 0 ? write_logs(error) : BK_OK;
}
