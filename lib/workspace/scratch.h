/* A state of the code, checked out and built in the user's cache folder.
 * - Every scratch path has the same length.
 * - A state that was built before with the same recipe and tools is not built again.
 * - What is written or deleted there after scratch_acquire never reaches a later user.
 * - Scratches held at the same time, by one process or several, are different folders. */
#ifndef WORKSPACE_SCRATCH_H
#define WORKSPACE_SCRATCH_H

#include "workspace/build_key.h"

typedef struct Scratch Scratch;

int scratch_acquire(Repo *repo, const ScratchRecipe *recipe, Scratch **scratch, Error *error);
void scratch_release(Scratch **scratch);
/* Fails when the folder was deleted while it was held: what was measured there cannot be trusted.
 */
int scratch_check(const Scratch *scratch, Error *error);
/* The top of the checkout: absolute, with links resolved. */
const char *scratch_root(const Scratch *scratch);
/* The files that the build made or changed and that the code's commit does not track. */
const StringList *scratch_products(const Scratch *scratch);

#endif
