/* The links that a side's builds made, noted so that they can be made again. The compiler finds
 * link_wrapper.sh in place of its linker, and the build is otherwise the user's own. In the slot:
 *
 *   links/bin     that script, under each linker's name
 *   links/new     a note of each link of the build that is running
 *   links/kept    those of the builds since the last full one
 *   links/files   under their own paths, inputs of those links that have gone or changed since
 *   links/work    while a session has layouts: what it links, and the programs as built */
#ifndef WORKSPACE_LINKS_H
#define WORKSPACE_LINKS_H

#include "workspace/copy.h"

/* Paths are as the side sees them. */
typedef struct {
    const char *note;
    double made_at;
    const char *folder;
    StringList environment; /* what the compiler told the linker */
    const char *linker;
    StringList words; /* with response files spelt out, inputs where they now are, and no -o */
    const char *output;
    const char *go_packages; /* for Go's linker, what links/work/packages must hold; else NULL */
    StringList saved;        /* the files below links/files that it needs */
} Link;

typedef LIST(Link) LinkList;

/* `part` is one of the names above. */
const char *links_folder(Arena *arena, const Copy *copy, const char *part);
/* Makes a build with this environment note its links. */
void links_intercept(const Copy *copy, StringList *environment);
/* Before a build that is intercepted. */
int links_open(const Copy *copy, Error *error);
/* After it: drops the links that it has made anew, and the files that none needs. */
void links_settle(const Copy *copy);
int links_forget(const Copy *copy, Error *error);
/* The latest first. */
LinkList links_load(Arena *arena, const Copy *copy);
/* What a file that the link names is to the side: absolute, with symbolic links followed. */
const char *link_resolve(Arena *arena, const Copy *copy, const Link *link, const char *name);

#endif
