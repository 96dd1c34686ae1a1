/* What stat says of every file in a tree. */
#ifndef WORKSPACE_LISTING_H
#define WORKSPACE_LISTING_H

#include "base/list.h"
#include "base/map.h"

#include <sys/stat.h>

typedef struct {
    const char *path; /* from the top */
    mode_t mode;
    double bytes;
    struct timespec modified;
    uint64_t version; /* changes when it is written or replaced */
    uint64_t stamp;   /* changes with anything about it, and is never 0 */
} ListedFile;

/* A folder comes before its contents. A zeroed Listing is empty. */
typedef struct {
    LIST(ListedFile) files;
    Map index;
} Listing;

typedef enum {
    LIST_AS_IT_IS, /* what cannot be read is left out */
    LIST_OPENING,  /* of a tree of ours: closed folders are opened */
} ListingMode;

/* Files, links and folders below `top`, but for the paths in `skipped`. No link is followed. */
Listing listing_take(Arena *arena, const char *top, const Map *skipped, ListingMode mode);
void listing_add(Arena *arena, Listing *listing, ListedFile file);
/* NULL when it is not there. */
const ListedFile *listing_find(const Listing *listing, const char *path);
/* One file below `top`; the stamp is 0 when it is not there. */
ListedFile listing_look(const char *top, const char *path);
/* A number for a text, to compare and never to show. It is never 0. */
uint64_t stamp_of_text(const char *text);

#endif
