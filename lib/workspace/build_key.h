/* What a cached build must have in common with the one that is asked for. */
#ifndef WORKSPACE_BUILD_KEY_H
#define WORKSPACE_BUILD_KEY_H

#include "base/hash.h"
#include "vcs/vcs.h"

typedef struct {
    const Code *code;
    const char *build;  /* NULL when there is none */
    StringList depends; /* other text that the build depends on, such as its folder and --env */
    /* Runs the build in a fresh checkout at `root`. Not called without `build`, or when cached. */
    int (*run_build)(void *context, const char *root, const StringList *environment, Error *error);
    void *context;
    const char *folder; /* where the build runs, from the top of the work tree; NULL is the top */
} ScratchRecipe;

typedef struct {
    Digest recipe;  /* the tree, the build, the environment and the tools */
    Digest history; /* the commit and the tags, which count only for a build that asked git */
} BuildKey;

/* Changes to the environment (see process_environment) that keep git commands run in a scratch
 * folder away from the user's repository. */
StringList scratch_environment(Arena *arena);
int build_key(Repo *repo, const ScratchRecipe *recipe, BuildKey *key, Error *error);

#endif
