/* A side's private copy of the work tree: the extras, with the side's snapshot written over them.
 * It is kept between sessions, and only what stat shows to differ is written again. So nothing that
 * a command wrote or deleted there reaches a later session. */
#ifndef WORKSPACE_COPY_H
#define WORKSPACE_COPY_H

#include "measure/view.h"
#include "workspace/build_record.h"
#include "workspace/extras.h"
#include "workspace/slot.h"

/* It points into itself, so it is never copied. */
typedef struct {
    Arena *arena;
    Checkout snapshot;
    const Extras *extras;
    Map withheld; /* extras that this side must do without */
    Slot slot;
    BuildRecord record;
    Listing present; /* what the copy held when it was last looked at */
    View view;
    Namespace namespace;
} Copy;

/* Once it has a slot: reads the record, and looks at what is there. */
void copy_enter(Copy *copy, bool mounted, bool afresh);
void copy_look(Copy *copy);
/* What the path should hold, as KeptFacts.source; 0 for nothing. */
uint64_t copy_source(const Copy *copy, const char *path);

typedef enum {
    KEEP_PRODUCTS,
    START_OVER, /* the side's own products go, and every source looks new */
} CopyUpdate;

/* Goes by what copy_look saw last. */
int copy_update(Copy *copy, CopyUpdate how, Error *error);
void copy_save(const Copy *copy);
void copy_release(Copy *copy);

#endif
