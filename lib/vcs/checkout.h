/* A state of the code as a small repository of its own, which borrows the user's objects. Its HEAD
 * is the code's commit and the snapshot's edits are staged, so `git describe --dirty` says there
 * what it said in the work tree. */
#ifndef VCS_CHECKOUT_H
#define VCS_CHECKOUT_H

#include "base/hash.h"
#include "base/map.h"
#include "vcs/vcs.h"

typedef struct {
    const char *path; /* from the top */
    const char *id;   /* its mode and object; NULL for a folder */
    size_t part;
    bool is_edited; /* since the code's commit */
    bool is_added;
} CheckoutFile;

/* The repository itself, or a submodule. */
typedef struct {
    Repo *repo;
    const char *prefix; /* "", or ending in a slash */
    Code code;
    const char *tags;
} CheckoutPart;

/* The files of a snapshot and of its submodules, each folder before its contents. */
typedef struct {
    Code code;
    LIST(CheckoutPart) parts;
    LIST(CheckoutFile) files;
    Map index;
} Checkout;

/* Close it after a failure too. */
int checkout_list(Repo *repo, Arena *arena, const Code *code, Checkout *checkout, Error *error);
void checkout_close(Checkout *checkout);
/* NULL when there is none. */
const CheckoutFile *checkout_find(const Checkout *checkout, const char *path);
/* Appends the contents of a file that is no folder. */
int checkout_read(const Checkout *checkout, const CheckoutFile *file, Buffer *contents,
                  Error *error);
/* Whether one lacks this file, or holds it otherwise than the other. */
bool checkouts_differ_in(const Checkout *left, const Checkout *right, const char *path);
/* The path of each part's .git. */
Map checkout_git_folders(Arena *arena, const Checkout *checkout);

typedef struct {
    const char *top;
    const char *origin; /* where git will find the work tree, if not at its own path */
    Map paths;          /* the files to write */
    const Map *absent;  /* those that are never written, and that git is not to miss */
} CheckoutOrder;

/* Renews each part's .git, and writes the files. */
int checkout_write(const Checkout *checkout, const CheckoutOrder *order, Error *error);
/* After files were given other dates, so that git does not take them for edited. */
void checkout_refresh(const Checkout *checkout, const char *top);

/* Adds what decides the contents of a checkout, beside the tree. */
int checkout_hash_settings(Repo *repo, Hash *hash, Error *error);
/* Changes with what git can tell a build, beside the tree. */
Digest checkout_history(const Checkout *checkout);
/* Changes to the environment (see process_environment) that keep git commands run in a checkout
 * away from the user's repository. */
StringList checkout_environment(Arena *arena);

#endif
