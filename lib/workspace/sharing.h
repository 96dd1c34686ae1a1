/* What a scratch copy gets from the user's tree besides its own code. Interpreters, dependencies
 * and data are shared. Code never is, or both sides would run the same. */
#ifndef WORKSPACE_SHARING_H
#define WORKSPACE_SHARING_H

#include "measure/plan.h"

typedef struct {
    double from; /* seconds since 1970 */
    double to;
} Span;

typedef LIST(Span) SpanList;

typedef struct {
    const Plan *plan;
    SpanList busy_times; /* what was written then is a result of old code, and no data */
    StringList products; /* likewise; the copy gets only the folders that they lie in */
    StringList outside;  /* what the user's tree has and no snapshot holds, from the root */
    StringList shared;   /* of those, what the copy got; absolute */
} Sharing;

/* Before the build: links the folders of dependencies. */
int sharing_link_dependencies(Arena *arena, Sharing *sharing, const char *copy, Error *error);
/* A text that changes when a package in such a folder is installed, removed or upgraded. */
const char *sharing_dependencies_stamp(Arena *arena, const char *folder);
/* After the build: also data, and the inputs. Small data is copied, so that neither side sees what
 * the other writes. */
int sharing_complete(Arena *arena, Sharing *sharing, const char *copy, Error *error);
/* Whether an absolute path in the user's tree is meant to be reached from the copy. */
bool sharing_covers(const Sharing *sharing, const char *path);
/* Code that the command names, that the user's tree has and the copy lacks; or NULL. */
const char *sharing_missing_code(Arena *arena, const Plan *plan, const char *copy);
/* How the environment leads back to code in the user's tree, in words; or NULL. */
const char *sharing_way_back(Arena *arena, const Plan *plan);

#endif
