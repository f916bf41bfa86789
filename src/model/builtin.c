// The built-in models are their safetensors files, linked in.
#include "model/files.h"

#include "os/fail.h"

#define LINK_IN(name, file)                                                                        \
    __asm__(".pushsection .rodata\n" #name "_start: .incbin \"models/" file                        \
            ".safetensors\"\n" #name "_end:\n.popsection");                                        \
    __attribute__((visibility("hidden"))) extern const uint8_t name##_start[], name##_end[]

LINK_IN(bk_classifier, "classifier");
LINK_IN(bk_classifier_int8, "classifier-int8");
LINK_IN(bk_repairer, "repair");
LINK_IN(bk_repairer_int8, "repair-int8");

static bk_span span_of(const uint8_t *start, const uint8_t *end) {
    return (bk_span){start, (uintptr_t)end - (uintptr_t)start};
}

static bk_status load(bk_span file, bk_span integer_file, const char *source, bk_model **model,
                      bk_error *error) {
    BK_TRY(bk_error_in(error, bk_model_parse(file.data, file.size, source, model, error), source));
    (*model)->integer_file = integer_file;
    return BK_OK;
}

bk_status bk_model_builtin(bk_model **model, bk_error *error) {
    return load(span_of(bk_classifier_start, bk_classifier_end),
                span_of(bk_classifier_int8_start, bk_classifier_int8_end), "the built-in model",
                model, error);
}

bk_status bk_model_builtin_repair(bk_model **model, bk_error *error) {
    return load(span_of(bk_repairer_start, bk_repairer_end),
                span_of(bk_repairer_int8_start, bk_repairer_int8_end), "the built-in repair model",
                model, error);
}
