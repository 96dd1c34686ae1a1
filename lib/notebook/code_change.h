/* The difference between two states of the code, as a patch for people to read. */
#ifndef NOTEBOOK_CODE_CHANGE_H
#define NOTEBOOK_CODE_CHANGE_H

#include "model/run.h"
#include "notebook/outgoing.h"

typedef struct {
    const char *name; /* "r7", a revision, or "the work tree" */
    Code code;
    const Definition *definition; /* NULL unless it is a run's */
    StringList files_read;
} CodeState;

typedef struct {
    CodeState before;
    CodeState after;
    const char *patch;   /* "" when the code is the same; NULL when it cannot be had. See also
                            patch_find_withheld */
    const char *unknown; /* then, why not */
} CodeChange;

CodeState code_state_of_run(Arena *arena, const Run *run);

/* The commit or tree that has this code here, made from its stored patch if need be; else NULL. */
int code_locate(Project *project, Arena *arena, const Code *code, const char **id, Error *error);
/* Fails only when the notebook does. The patch is in `arena`. */
int code_change_between(Project *project, Arena *arena, CodeState before, CodeState after,
                        CodeChange *change, Error *error);
/* Adds the files of this state that must not leave the clone. */
int code_state_find_staying(Outgoing *outgoing, Arena *arena, const CodeState *state,
                            StringList *staying, Error *error);
/* Takes out of its patch what must not leave the clone, of either state. */
int code_change_withhold(Outgoing *outgoing, Arena *arena, CodeChange *change, Error *error);
/* Between two REFs. One experiment gives its change, and any other REF is held against the work
 * tree. With none: the edits since the open experiment's "before", else what the last run changed.
 */
int code_change_find(Project *project, const StringList *refs, CodeChange *change, Error *error);

#endif
