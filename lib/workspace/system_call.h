/* One line of strace's output, as observation.c asks for it. */
#ifndef WORKSPACE_SYSTEM_CALL_H
#define WORKSPACE_SYSTEM_CALL_H

#include "base/list.h"

#include <stdbool.h>

typedef enum {
    CALL_OPEN,
    CALL_EXECUTE,
    CALL_PROBE,
    CALL_WRITE,   /* makes, changes or removes its first path */
    CALL_RENAME,  /* both paths */
    CALL_LINK,    /* reads the first, and makes the second */
    CALL_SYMLINK, /* makes the second */
    CALL_ENTER,   /* a new working folder */
    CALL_START,   /* a process or a thread, whose id is the result */
    CALL_DEBUG,   /* tries to trace, as we do */
    CALL_CONNECT,
} CallKind;

typedef struct {
    const char *folder; /* that a descriptor names; NULL for the working folder */
    const char *name;   /* NULL when there is no such argument */
} CallPath;

typedef struct {
    CallKind kind;
    CallPath paths[2];
    const char *flags; /* the text after the first path, or all of it without one */
    long result;
    const char *failure; /* such as "ENOENT (No such file or directory)"; NULL after success */
} SystemCall;

/* The calls that are understood, for strace's -e trace=. */
const char *system_call_names(Arena *arena);
/* Reads what follows the process's id. False for any other line. `call` points into `line`, which
 * is changed. */
bool system_call_parse(char *line, SystemCall *call);

#endif
