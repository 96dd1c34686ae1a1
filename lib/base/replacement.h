/* Writing a file of the user's whole or not at all. Its owner, group, mode and links are kept. */
#ifndef BASE_REPLACEMENT_H
#define BASE_REPLACEMENT_H

#include "base/arena.h"
#include "base/error.h"

#include <stdio.h>

typedef struct {
    FILE *stream; /* takes the new contents */
    Arena arena;
    const char *path;
    const char *target; /* what `path` leads to through symbolic links */
    const char *draft;  /* to be renamed to `target`; NULL when the stream is to be copied in */
} FileReplacement;

/* The file is not touched, or created, before replacement_commit. One is open at a time. */
int replacement_open(FileReplacement *replacement, const char *path, Error *error);
int replacement_commit(FileReplacement *replacement, Error *error);
/* Drops whatever was not committed. */
void replacement_release(FileReplacement *replacement);
#define SCOPED_REPLACEMENT(name) CLEANUP(replacement_release) FileReplacement name = {0}

#endif
