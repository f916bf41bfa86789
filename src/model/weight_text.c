// The authors' weight file: C arrays of floats, laid out [input][output].
#include "model/files.h"

#include "os/fail.h"
#include "os/file.h"
#include "os/text.h"
#include <bricks/generate.h>
#include <ctype.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

// The matrices, then the three biases. The spelling is the authors'.
enum { ARRAYS = BK_MATRICES + 3 };
static const char *const array_names[ARRAYS] = {
    "percieve_kernel_north", "percieve_kernel_south", "percieve_kernel_west",
    "percieve_kernel_east",  "percieve_kernel_front", "percieve_kernel_back",
    "percieve_kernel_self",  "dmodel_kernel_1",       "dmodel_kernel_2",
    "percieve_bias",         "dmodel_bias1",          "dmodel_bias2"};

// Their format has no class names, so a model with others than the paper's gets this comment.
static const char classes_comment[] = "// classes: ";

typedef struct {
    int rows; // 0 for a bias
    int columns;
    size_t first;
} array_layout;

static array_layout layout_of(const bk_rule *rule, int array) {
    if (array < BK_MATRICES) {
        bk_matrix matrix = bk_rule_matrix(rule, array);
        return (array_layout){matrix.inputs, matrix.outputs, matrix.first_weight};
    }
    bk_matrix matrix = bk_rule_matrix(rule, array - BK_MATRICES + BK_SELF);
    return (array_layout){0, matrix.outputs, bk_rule_weights(rule) + matrix.first_unit};
}

static const char *skip_space(const char *at) {
    for (;;) {
        if (isspace((unsigned char)*at)) {
            at++;
        } else if (at[0] == '/' && at[1] == '/') {
            at += strcspn(at, "\r\n");
        } else if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else {
            return at;
        }
    }
}

typedef struct {
    long sizes[2];
    const char *values; // NULL until the array is found
} declaration;

// Reads `[a][b] =`, if that is what follows.
static const char *read_declaration(const char *at, declaration *found) {
    int rank = 0;
    for (at = skip_space(at); *at == '[' && rank < 2; rank++) {
        char *end;
        found->sizes[rank] = strtol(at + 1, &end, 10);
        at = skip_space(end);
        at = skip_space(at + (*at == ']'));
    }
    found->values = rank && *at == '=' ? at + 1 : NULL;
    return at;
}

static bk_status find_arrays(const char *at, declaration *arrays, bk_error *error) {
    while (*(at = skip_space(at))) {
        const char *word = at;
        while (isalnum((unsigned char)*at) || *at == '_') {
            at++;
        }
        size_t length = (size_t)(at - word);
        at += !length;
        for (int i = 0; i < ARRAYS && (*word | ' ') >= 'a'; i++) {
            declaration found = {0};
            if (length == strlen(array_names[i]) && !strncasecmp(word, array_names[i], length)) {
                at = read_declaration(at, &found);
            }
            if (found.values && arrays[i].values) {
                return BK_FAIL(error, BK_ERROR_INPUT, "defines %s twice", array_names[i]);
            }
            arrays[i] = found.values ? found : arrays[i];
        }
    }
    for (int i = ARRAYS - 1; i >= 0; i--) {
        if (!arrays[i].values) {
            return BK_FAIL(error, BK_ERROR_INPUT,
                           "is cut off, or is neither safetensors nor the authors' weight text: "
                           "it has no array %s",
                           array_names[i]);
        }
    }
    return BK_OK;
}

static bk_status read_values(const declaration *array, array_layout layout, float *parameters,
                             bk_error *error) {
    long rows = layout.rows ? layout.rows : 1;
    if (array->sizes[0] != (layout.rows ? layout.rows : layout.columns) ||
        array->sizes[1] != (layout.rows ? layout.columns : 0)) {
        return BK_FAIL(error, BK_ERROR_INPUT, "is not %ld by %d, as the other arrays call for",
                       rows, layout.columns);
    }
    long count = 0;
    const char *at = array->values;
    while (*(at = skip_space(at)) && *at != ';') {
        if (strchr("{},", *at)) {
            at++;
            continue;
        }
        char *end;
        float value = strtof(at, &end);
        if (end == at) {
            return BK_FAIL(error, BK_ERROR_INPUT, "has \"%.12s\" where a number should be", at);
        }
        if (count < rows * layout.columns) {
            parameters[layout.first + count] = value;
        }
        count++;
        at = end + (*end == 'f' || *end == 'F');
    }
    if (!*at) {
        return BK_FAIL(error, BK_ERROR_INPUT, "is cut off");
    }
    if (count != rows * layout.columns) {
        return BK_FAIL(error, BK_ERROR_INPUT, "has %ld numbers, not %ld", count,
                       rows * layout.columns);
    }
    return BK_OK;
}

static bk_status read_classes(const char *text, bk_classes *classes, bk_error *error) {
    const char *comment = strstr(text, classes_comment);
    json_t *names = NULL;
    if (comment) {
        names = json_loads(comment + strlen(classes_comment), JSON_DISABLE_EOF_CHECK, NULL);
    }
    bk_status status = json_array_size(names) ? bk_classes_from_json(names, classes, error)
                                              : bk_classes_add_papers(classes, error);
    json_decref(names);
    return status;
}

bk_status bk_weight_text_parse(const char *text, size_t size, const char *source, bk_model **model,
                               bk_error *error) {
    BK_TRY(bk_text_begin(&text, &size, error));
    declaration arrays[ARRAYS] = {0};
    BK_TRY(find_arrays(text, arrays, error));
    const long *sizes = arrays[BK_SELF].sizes;
    if (sizes[0] < 1 || sizes[0] > BK_MAX_WIDTH || sizes[1] < 1 || sizes[1] > BK_MAX_WIDTH) {
        return BK_FAIL(error, BK_ERROR_LIMIT, "%s has a side that is not 1 to %d",
                       array_names[BK_SELF], BK_MAX_WIDTH);
    }
    bk_classes classes = {0};
    bk_status status = read_classes(text, &classes, error);
    bk_rule rule = bk_rule_of_paper((int)sizes[0] - 1 - classes.count, classes.count);
    rule.width = (int)sizes[1];
    status = status ? status : bk_model_create(&rule, &classes, false, source, model, error);
    bk_classes_free(&classes);
    for (int i = 0; i < ARRAYS && status == BK_OK; i++) {
        status = read_values(&arrays[i], layout_of(&rule, i), (*model)->parameters, error);
        bk_error_in(error, status, array_names[i]);
    }
    return status;
}

static void write_classes(const bk_classes *classes, FILE *stream) {
    bool papers = classes->count == BK_PAPER_CLASSES;
    for (int label = 0; label < classes->count; label++) {
        papers = papers && strcmp(classes->names[label], bk_paper_class_name(label)) == 0;
    }
    if (!papers) {
        json_t *names = bk_classes_to_json(classes);
        fputs(classes_comment, stream);
        json_dumpf(names, stream, 0);
        fputc('\n', stream);
        json_decref(names);
    }
}

static void write_array(const bk_model *model, int array, FILE *stream) {
    array_layout layout = layout_of(&model->rule, array);
    const float *value = model->parameters + layout.first;
    fprintf(stream, "PROGMEM const float %s", array_names[array]);
    if (layout.rows) {
        fprintf(stream, "[%d]", layout.rows);
    }
    fprintf(stream, "[%d] = %s", layout.columns, layout.rows ? "{\n" : "");
    for (int row = 0; row < layout.rows || row == 0; row++) {
        for (int column = 0; column < layout.columns; column++) {
            fprintf(stream, "%s%.9g", column ? ", " : "{", *value++);
        }
        fputs(layout.rows ? "},\n" : "", stream);
    }
    fputs("};\n\n", stream);
}

bk_status bk_weight_text_write(const bk_model *model, const char *path, bk_error *error) {
    const bk_rule *rule = &model->rule;
    BK_TRY(bk_model_expect(model, BK_TASK_CLASSIFY, error));
    if (!model->parameters || rule->gain != 1 || rule->leak != 0 || rule->sent != rule->channels) {
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "%s: the authors' weight text holds only the paper's rule, and %s is not "
                       "one; train with the paper recipe",
                       path, model->source);
    }
    bk_output output;
    BK_TRY(bk_output_open(path, &output, error));
    write_classes(&model->classes, output.stream);
    fputs("#ifndef NEURAL_NET_H\n#define NEURAL_NET_H\n#include <Arduino.h>\n\n", output.stream);
    for (int array = 0; array < ARRAYS; array++) {
        write_array(model, array, output.stream);
    }
    fputs("#endif\n", output.stream);
    return bk_output_close(&output, BK_OK, error);
}
