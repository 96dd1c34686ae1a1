/* A state of the code as a small repository of its own, which borrows the user's objects. Its HEAD
 * is the code's commit and the snapshot's edits are staged, so `git describe --dirty` says there
 * what it said in the work tree. */
#ifndef VCS_CHECKOUT_H
#define VCS_CHECKOUT_H

#include "base/hash.h"
#include "vcs/git_call.h"

/* Creates `root`. `added` gets the files in it that the code's commit does not track. */
int checkout_create(Repo *repo, Arena *arena, const Code *code, const char *root, StringList *added,
                    Error *error);
/* Brings HEAD and the tags of a checkout of the same tree up to date. */
int checkout_set_history(Repo *repo, const Code *code, const char *root, Error *error);
/* Adds what decides the contents of a checkout, beside the tree. */
int checkout_hash_settings(Repo *repo, Hash *hash, Error *error);
/* Adds what git can tell a build, beside the tree. */
int checkout_hash_history(Repo *repo, const Code *code, Hash *hash, Error *error);

#endif
