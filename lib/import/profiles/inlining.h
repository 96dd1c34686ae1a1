/* Callgrind knows only the functions that were called. With the address of each cost, and debug
 * information, those that were inlined get their costs too. */
#ifndef IMPORT_PROFILES_INLINING_H
#define IMPORT_PROFILES_INLINING_H

#include "import/inline_finder.h"
#include "import/profiles/tally.h"

/* What one instruction cost, or the calls that it made. */
typedef struct {
    const char *object;
    int64_t address;
    size_t host;
    size_t callee; /* NO_FUNCTION for its own cost */
    double cost;
} CodeSite;

struct Inlining {
    const InlineFinder *finder;
    Arena *arena;
    LIST(CodeSite) sites;
};

/* After the last file. A function that can run inside itself stays a part of its hosts, since its
 * cost would count twice. */
int inlining_apply(Tally *tally, Error *error);

#endif
