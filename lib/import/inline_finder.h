/* How a reader of profiles asks for debug information. */
#ifndef IMPORT_INLINE_FINDER_H
#define IMPORT_INLINE_FINDER_H

#include "base/list.h"

typedef struct {
    /* For each address in the object, the functions inlined there, the innermost first. It leaves
     * empty what it does not know. */
    void (*find)(void *context, Arena *arena, const char *object, const IdList *addresses,
                 StringList *names);
    void *context;
} InlineFinder;

#endif
