/* What the sides of one session share: the user's work tree, and the executor. */
#ifndef WORKSPACE_WORKSPACE_H
#define WORKSPACE_WORKSPACE_H

#include "measure/progress.h"
#include "model/checkup.h"
#include "workspace/side.h"

typedef enum {
    COPIES_MOUNTED, /* at the work tree's own path, where the system allows */
    COPIES_UNFIT,   /* they were, and something failed that may work if they are not */
    COPIES_MOVED,   /* seen where they lie */
} CopyPlace;

typedef struct {
    Arena *arena;
    Repo *repo; /* NULL outside git */
    const char *root;
    Display display;
    Executor executor;
    bool rebuilds;    /* no kept copy or build is used */
    bool has_layouts; /* builds in copies note their links, and paired sides are linked again */
    CopyPlace place;
    Strace strace;
    ProductList products; /* newly seen, for the notebook */
    bool is_captured;
    double captured_at; /* seconds since 1970: when its code was first taken, */
    double built_at;    /* and when a build there ended; the same without one */
    Code today;         /* these three are of the work tree, when it was last looked at */
    StringList untracked;
    Listing untracked_files;
    Checkout todays_files; /* these two once a copy is made */
    Extras extras;
} Workspace;

/* From here on, signals are caught. */
void workspace_open(Workspace *workspace, Arena *arena, Repo *repo, const char *root,
                    Display display);
void workspace_close(Workspace *workspace);
void workspace_show(const Workspace *workspace, Position position);
/* Gives the snapshot a ref, so that it outlasts git gc; a failure is added to its remark. */
void workspace_keep(Workspace *workspace, Code *code);
/* The side's, and whatever has newly been seen to be a product. */
SnapshotRules workspace_rules(Workspace *workspace, const Side *side);
/* Takes the work tree as the side's code, and keeps it. */
void workspace_capture(Workspace *workspace, Side *side);
/* Notes the untracked files that were written in the work tree since it was last looked at. */
void workspace_note_products(Workspace *workspace, bool by_build);
/* Says of a failure in this side that it may come of the mount. */
void workspace_blame_mount(Workspace *workspace, const Side *side);
/* After a failure: whether to prepare the sides again, which are then not mounted. */
bool workspace_gives_up_mounts(Workspace *workspace);

/* For `doctor`: whether copies can be mounted and traced. */
void workspace_checkup(Arena *arena, Checkup *checkup);

#endif
