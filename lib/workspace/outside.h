/* The files beyond its copy that a build used: compilers, headers, libraries. A kept build is good
 * only while they stay as they were, and while those that it looked for in vain stay absent. */
#ifndef WORKSPACE_OUTSIDE_H
#define WORKSPACE_OUTSIDE_H

#include "workspace/copy.h"
#include "workspace/trace.h"

/* Enters one traced file, by its absolute path, of a build that began at `started`. */
void outside_note(Copy *copy, const char *path, unsigned uses, double started);
bool outside_has_changed(const Copy *copy, const KeptFile *kept);
/* Whether it is an entry in a cache such as Go's or ccache's, which sides can share. */
bool outside_is_cached(const char *path);
/* Changes with any variable that a build may read. */
uint64_t outside_environment(const StringList *environment, const char *build);

#endif
