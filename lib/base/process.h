/* Running a helper program, such as git, to its end. Never for what is being timed. */
#ifndef BASE_PROCESS_H
#define BASE_PROCESS_H

#include "base/buffer.h"
#include "base/list.h"

typedef struct {
    const char *const *argv; /* ends in NULL; argv[0] is looked up in PATH */
    const char *folder;      /* NULL: ours */
    StringList environment;  /* changes to ours, as for process_environment */
    const Buffer *input;     /* NULL: empty */
    Buffer *output;          /* appended to; NULL: dropped */
    Buffer *errors;          /* likewise */
} Process;

/* Fails only when the program cannot be run. `*status` is its exit status, or 128 + a signal. */
int process_run(const Process *process, int *status, Error *error);

/* Our environment with `changes` applied in order: "K=V" sets and "K" removes. */
StringList process_environment(Arena *arena, const StringList *changes);
/* The value of `name` among "K=V" entries, or NULL. */
const char *environment_value(const StringList *environment, const char *name);

#endif
