/* Sending a remote what it lacks of the notebook; docs/sharing.md has the rules. */
#ifndef NOTEBOOK_PUSHING_H
#define NOTEBOOK_PUSHING_H

#include "notebook/project.h"

typedef struct {
    const char *remote;
    bool has_sent;
    size_t runs; /* these four were new to the remote; no count includes sessions */
    size_t experiments;
    size_t notes;
    size_t others;
    size_t updated;
    size_t snapshots; /* uncommitted ones, as patches */
    size_t commits;   /* that it did not have */
} Push;

/* `named` is a remote, a URL or a path, or NULL for the usual remote. */
int notebook_push(Project *project, const char *named, bool with_untracked, Push *push,
                  Error *error);

#endif
