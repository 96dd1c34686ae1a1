/* A fallible function returns 0 or -1 and fills its caller's Error. Only cli/ prints one.
 * The message names the thing and the cause, in lower case; the hint is the next step. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

typedef enum {
    ERROR_USAGE,   /* what the user typed cannot be done */
    ERROR_COMMAND, /* the measured command, its build or a hook failed */
    ERROR_SYSTEM,  /* the notebook, a file or the system */
} ErrorKind;

typedef struct {
    ErrorKind kind;
    char message[4096];
    char hint[1024]; /* empty when there is none */
} Error;

void error_set(Error *error, ErrorKind kind, const char *format, ...) PRINTF_LIKE(3);
/* An ERROR_SYSTEM that ends in ": " and the text of errno. */
void error_set_errno(Error *error, const char *format, ...) PRINTF_LIKE(2);
void error_set_hint(Error *error, const char *format, ...) PRINTF_LIKE(2);
/* Puts "<text>: " before the message. */
void error_add_context(Error *error, const char *format, ...) PRINTF_LIKE(2);

static inline int error_result(void) {
    return -1;
}

/* Each is -1, for `return FAIL(...)`. Macros, so that static analysis sees the value. */
#define FAIL(...) (error_set(__VA_ARGS__), error_result())
#define FAIL_ERRNO(...) (error_set_errno(__VA_ARGS__), error_result())
#define FAIL_HINT(...) (error_set_hint(__VA_ARGS__), error_result())
#define FAIL_CONTEXT(...) (error_add_context(__VA_ARGS__), error_result())

/* For a call whose failure needs no explaining. */
#define IGNORED_ERROR (&(Error){0})

/* Returns -1 from the calling function when `call` fails. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        if ((call) < 0) {                                                                          \
            return -1;                                                                             \
        }                                                                                          \
    } while (0)

#endif
