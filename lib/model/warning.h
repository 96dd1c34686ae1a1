#ifndef MODEL_WARNING_H
#define MODEL_WARNING_H

#include "base/text.h"

typedef struct {
    const char *code; /* such as "output-changed"; docs/json.md lists them */
    const char *message;
} Warning;

typedef LIST(Warning) WarningList;

/* Adds a warning unless the list already has the very same one. */
void warnings_add(Arena *arena, WarningList *warnings, const char *code, const char *format, ...)
    PRINTF_LIKE(4);
bool warnings_have(const WarningList *warnings, const char *code);

#endif
