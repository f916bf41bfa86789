#include "os/fail.h"

#include "os/text.h"
#include <stdarg.h>
#include <stdio.h>

void bk_error_set(bk_error *error, bk_status status, const char *format, ...) {
    if (!error) {
        return;
    }
    va_list values;
    va_start(values, format);
    vsnprintf(error->message, sizeof error->message, format, values);
    va_end(values);
    bk_text_make_printable(error->message);
    error->status = status;
}

bk_status bk_error_in(bk_error *error, bk_status status, const char *name) {
    if (status != BK_OK && error) {
        bk_error inner = *error;
        bk_error_set(error, status, "%s: %s", name, inner.message);
    }
    return status;
}
