/* A plan at the place where it runs: the user's own tree, or a copy of it. In a copy that is not
 * mounted, paths into the user's tree are turned to the copy, and relative paths out of it are made
 * absolute. */
#ifndef WORKSPACE_PLACEMENT_H
#define WORKSPACE_PLACEMENT_H

#include "measure/executor.h"

typedef struct {
    const Plan *plan;
    const View *view;            /* NULL is the user's tree */
    const char *copy;            /* the top of a copy that is not mounted, else NULL */
    bool reads_inputs_at_origin; /* because the side's own files of those names differ */
    StringList environment;      /* changes to ours, before the definition's own */
    StringList wrapper;          /* words to put before the command, such as a profiler's */
    StringList server_wrapper;   /* likewise before the server, which is then not traced */
    const char *port;            /* of the side's server; NULL without one */
} Placement;

/* Fails, with ERROR_COMMAND, when the program is not there. */
int placement_command(Arena *arena, const Placement *placement, const PlannedCase *item,
                      Launch *launch, Error *error);
Turn placement_turn(Arena *arena, const Placement *placement, const PlannedCase *item);
/* The build (for which `item` is NULL) or a hook. `program` is NULL when there is none. */
Launch placement_hook(Arena *arena, const Placement *placement, Setting hook,
                      const PlannedCase *item);
/* What {input} stands for. */
const char *placement_input_path(Arena *arena, const Placement *placement, const FileRecord *input);
/* Where we find a path of the definition, such as a result, for this case. */
const char *placement_locate(Arena *arena, const Placement *placement, const PlannedCase *item,
                             const char *path);
/* The file that the first case executes, looking past a shell; NULL when it is not there. */
const char *placement_executable(Arena *arena, const Placement *placement);
/* The files and folders that the command and hooks seem to name; absolute. */
StringList placement_named_files(Arena *arena, const Plan *plan);

#endif
