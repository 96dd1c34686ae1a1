#include "model/warning.h"

void warnings_add(Arena *arena, WarningList *warnings, const char *code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_vprintf(arena, format, arguments);
    va_end(arguments);
    EACH (warning, warnings) {
        if (text_equal(warning->code, code) && text_equal(warning->message, message)) {
            return;
        }
    }
    LIST_ADD(arena, warnings, (Warning){code, message});
}

bool warnings_have(const WarningList *warnings, const char *code) {
    EACH (warning, warnings) {
        if (text_equal(warning->code, code)) {
            return true;
        }
    }
    return false;
}
