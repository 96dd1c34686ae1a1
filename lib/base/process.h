/* Running a helper program, such as git, to its end. Never for what is being timed. */
#ifndef BASE_PROCESS_H
#define BASE_PROCESS_H

#include "base/buffer.h"
#include "base/list.h"

#include <sys/types.h>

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

/* A program that stays, and answers one question after another. Starts zeroed. */
typedef struct {
    pid_t pid;
    int questions;
    int answers;
} Conversation;

/* Starts the program unless it is running, and appends what it prints before `last_line`. Of
 * `process`, `input` is the question and `output` the answer. After a failure it starts afresh. */
int conversation_ask(Conversation *conversation, const Process *process, const char *last_line,
                     Error *error);
void conversation_end(Conversation *conversation);

/* A copy with one change: "K=V" sets and "K" removes. */
StringList environment_with(Arena *arena, const StringList *environment, const char *change);
/* Our environment with such changes applied in order. */
StringList process_environment(Arena *arena, const StringList *changes);
/* The value of `name` among "K=V" entries, or NULL. */
const char *environment_value(const StringList *environment, const char *name);

#endif
