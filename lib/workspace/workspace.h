/* What the sides of one session share: the user's work tree, and the executor. */
#ifndef WORKSPACE_WORKSPACE_H
#define WORKSPACE_WORKSPACE_H

#include "measure/progress.h"
#include "workspace/side.h"

typedef struct {
    Arena *arena;
    Repo *repo; /* NULL outside git */
    const char *root;
    Display display;
    Executor executor;
    SpanList busy_times;  /* when earlier runs were executing in the work tree */
    ProductList products; /* newly seen, for the notebook */
    StringList differing; /* the paths in which the sides' copies differ */
    bool has_untracked;
    StringList untracked; /* of the work tree, when it was last looked at */
} Workspace;

/* From here on, signals are caught. */
void workspace_open(Workspace *workspace, Arena *arena, Repo *repo, const char *root,
                    Display display);
void workspace_close(Workspace *workspace);
void workspace_show(const Workspace *workspace, Position position);
/* Takes the work tree as the side's code. */
void workspace_capture(Workspace *workspace, Side *side);
/* Notes the untracked files that were written in the work tree since this timestamp. */
void workspace_note_products(Workspace *workspace, const char *since, bool by_build);

#endif
