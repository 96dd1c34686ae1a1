/* Where the user works: the folder, its repository and its notebook. Every rule takes a Project,
 * and expects its notebook to be open unless it says otherwise. */
#ifndef NOTEBOOK_PROJECT_H
#define NOTEBOOK_PROJECT_H

#include "analysis/drift.h"
#include "db/notebook.h"
#include "measure/progress.h"
#include "model/secrets.h"
#include "vcs/vcs.h"

/* Code from another clone, as far as it goes beyond this repository's branches. */
typedef struct {
    int64_t run_id;
    const char *author;
    const char *base; /* the commit that the patch starts from; NULL for no files at all */
    const char *tree; /* that it gives */
    const char *patch;
} ForeignEdits;

/* All that somebody else wrote of what is about to be built and run. */
typedef struct {
    LIST(Definition) definitions;
    LIST(ForeignEdits) edits;
} Offer;

/* How the rules reach the person or script that they work for. Any member may be NULL. */
typedef struct {
    void (*say)(void *context, const char *remark); /* at once */
    void (*warn)(void *context, const char *code, const char *message);
    /* To run a definition that someone else wrote. */
    bool (*agrees)(void *context, const Definition *definition);
    void *context;
    Display display;
    bool (*agrees_to_offer)(void *context, const Offer *offer);
} User;

typedef struct {
    SnapshotRules rules;
    Code code;
} WorkTreeLook;

typedef struct {
    Arena *arena;
    User user;
    const char *benchmark; /* the one that the user named, or NULL for the one last used */
    Drift drift;           /* counts when its source is DRIFT_GIVEN */
    StringList own_output; /* absolute paths of the files that our own output goes to */

    /* Set by project_locate. */
    const char *folder; /* absolute, with links resolved */
    Repo *repo;         /* NULL outside git */
    /* What stored paths start from: the top of the work tree; else the folder that holds
     * .benchbook; else "/". */
    const char *root;
    const char *notebook_path; /* absolute; it may not exist */

    Notebook *notebook; /* NULL until it is opened */
    Secrets secrets;    /* of the notebook's definitions, and of those that have been planned */
    LIST(WorkTreeLook) looks; /* kept by work_tree_look */
} Project;

/* Finds the repository and the notebook's place, which `named` gives unless it is empty. Opens and
 * creates nothing. */
int project_locate(Project *project, const char *folder, const char *named, Error *error);
/* Does nothing when it is open already. */
int project_open_notebook(Project *project, Error *error);
void project_close(Project *project);
/* Whether `masked` is `own` with some or all of its secrets masked. */
bool project_masks_to(const Project *project, const Definition *own, const Definition *masked);

/* Of benchbook.json. NULL outside git with a notebook named by hand, where there is no project. */
const char *project_file_path(const Project *project);
/* What to type when the notebook is empty. */
const char *project_first_command(const Project *project);

void project_say(const Project *project, const char *format, ...) PRINTF_LIKE(2);
void project_warn(const Project *project, const char *code, const char *format, ...) PRINTF_LIKE(3);
void project_warn_all(const Project *project, const WarningList *warnings);

#endif
