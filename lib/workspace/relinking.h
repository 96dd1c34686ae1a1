/* Links one program or shared library of a side again, from the objects that its build left, with
 * its code in other places. What is linked lies outside the side's copy. */
#ifndef WORKSPACE_RELINKING_H
#define WORKSPACE_RELINKING_H

#include "workspace/links.h"
#include "workspace/side.h"

typedef struct {
    Arena *arena;
    const Side *side;
    Launcher *launcher;
    Ticker ticker;
    const char *path;   /* of the product, from the top of the side */
    const char *folder; /* its own, to work in */
    uint64_t seed;

    Link link;      /* these two once it is found */
    double link_ns; /* how long that takes on an idle machine */
} Relinker;

/* Finds the link that gives the very code of the product, and sees that a layout moves that code.
 * A failure says why the product has only one layout. Afterwards layout 1 is linked. */
int relinker_open(Relinker *relinker, const LinkList *links, Error *error);
/* Links `count` layouts of one block at once. Equal seeds give equal layouts. */
int relinker_link(const Relinker *relinker, int32_t first, int32_t count, Error *error);
/* Where this layout lies, until the same one of the next block is linked. */
const char *relinker_output(Arena *arena, const Relinker *relinker, int32_t layout);

#endif
