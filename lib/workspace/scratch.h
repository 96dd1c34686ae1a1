/* A state of the code, checked out and built in the user's cache folder.
 * - Every scratch path has the same length.
 * - A state that was built before with the same recipe and tools is not built again.
 * - What is written or deleted there after scratch_acquire never reaches a later user.
 * - Scratches held at the same time, by one process or several, are different folders. */
#ifndef WORKSPACE_SCRATCH_H
#define WORKSPACE_SCRATCH_H

#include "vcs/vcs.h"

typedef struct Scratch Scratch;

typedef struct {
    const Code *code;
    const char *build;  /* NULL when there is none */
    StringList depends; /* other text that the build depends on, such as its folder and --env */
    /* Runs the build in a fresh checkout at `root`. Not called without `build`, or when cached. */
    int (*run_build)(void *context, const char *root, const StringList *environment, Error *error);
    void *context;
    const char *folder; /* where the build runs, from the top of the work tree; NULL is the top */
} ScratchRecipe;

int scratch_acquire(Repo *repo, const ScratchRecipe *recipe, Scratch **scratch, Error *error);
void scratch_release(Scratch **scratch);
/* Fails when the folder was deleted while it was held: what was measured there cannot be trusted.
 */
int scratch_check(const Scratch *scratch, Error *error);
/* The top of the checkout: absolute, with links resolved. */
const char *scratch_root(const Scratch *scratch);
/* The files that the build made or changed and that the code's commit does not track. */
const StringList *scratch_products(const Scratch *scratch);
/* Changes to the environment (see process_environment) that keep git commands run in a scratch
 * folder away from the user's repository. */
StringList scratch_environment(Arena *arena);

#endif
