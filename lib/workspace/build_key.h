/* What a cached build must have in common with the one that is asked for. */
#ifndef WORKSPACE_BUILD_KEY_H
#define WORKSPACE_BUILD_KEY_H

#include "base/hash.h"
#include "workspace/scratch.h"

typedef struct {
    Digest recipe;  /* the tree, the build, the environment and the tools */
    Digest history; /* the commit and the tags, which count only for a build that asked git */
} BuildKey;

int build_key(Repo *repo, const ScratchRecipe *recipe, BuildKey *key, Error *error);

#endif
