#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_set(Error *error, ErrorKind kind, const char *format, ...) {
    /* The arguments may point into the error that is being replaced. */
    char message[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    error->kind = kind;
    memcpy(error->message, message, strlen(message) + 1);
    error->hint[0] = '\0';
}

void error_set_errno(Error *error, const char *format, ...) {
    const char *cause = strerror(errno);
    char subject[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(subject, sizeof subject, format, arguments);
    va_end(arguments);
    error_set(error, ERROR_SYSTEM, "%s: %s", subject, cause);
}

void error_set_hint(Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->hint, sizeof error->hint, format, arguments);
    va_end(arguments);
}

void error_add_context(Error *error, const char *format, ...) {
    char context[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
    Error wider;
    error_set(&wider, error->kind, "%s: %s", context, error->message);
    memcpy(error->message, wider.message, strlen(wider.message) + 1);
}
