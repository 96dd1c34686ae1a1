/* Extras that may be products, though the build left them alone because they were there, as with
 * `[ -e p ] || cc -o p p.c`. Every side would get today's. */
#ifndef WORKSPACE_SUSPECTS_H
#define WORKSPACE_SUSPECTS_H

#include "workspace/copy.h"

typedef struct {
    StringList differing; /* between the sides */
    bool wrote_nothing;
    bool is_thorough;   /* look even if the build shows no sign of it */
    bool is_blind;      /* the build was not traced */
    bool builds_differ; /* then any file may hold one build's settings, as CMakeCache.txt does */
} SuspectSearch;

/* After a build of today's code. */
StringList suspects_find(const Copy *copy, const SuspectSearch *search);

#endif
