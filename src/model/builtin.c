// The built-in model is its safetensors file, linked in.
#include "model/files.h"

#include "os/fail.h"

__asm__(".pushsection .rodata\n"
        "bk_builtin_start: .incbin \"models/classifier.safetensors\"\n"
        "bk_builtin_end:\n"
        ".popsection");
__attribute__((visibility("hidden"))) extern const uint8_t bk_builtin_start[], bk_builtin_end[];

bk_status bk_model_builtin(bk_model **model, bk_error *error) {
    static const char source[] = "the built-in model";
    size_t size = (uintptr_t)bk_builtin_end - (uintptr_t)bk_builtin_start;
    return bk_error_in(error, bk_model_parse(bk_builtin_start, size, source, model, error), source);
}
