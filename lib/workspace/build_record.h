/* What is known of a kept copy: where each file came from, and what the build did with it. Every
 * claim about a file is checked against its stamp before use, so a record that a crash left behind
 * its copy is still true. */
#ifndef WORKSPACE_BUILD_RECORD_H
#define WORKSPACE_BUILD_RECORD_H

#include "base/list.h"
#include "base/map.h"

#include <time.h>

typedef enum {
    KEPT_TRACKED = 1 << 0, /* it comes from the snapshot */
    KEPT_FOLDER = 1 << 1,
    KEPT_SHARED = 1 << 2,   /* it only stands for the work tree's own */
    KEPT_PRODUCT = 1 << 3,  /* the build made, changed or removed it */
    KEPT_BINARY = 1 << 4,   /* of a product */
    KEPT_LEFTOVER = 1 << 5, /* a product that no build of other code may start from */
    KEPT_UNBUILT = 1 << 6,  /* it has changed since the last build that succeeded */
    KEPT_DERIVED = 1 << 7,  /* a product that took the place of the work tree's, unread */
    KEPT_TESTED = 1 << 8,   /* an extra that the build did not make when it was missing */
} KeptMark;

typedef LIST(uint32_t) StepNumbers; /* see steps.h; sorted */

typedef struct {
    uint64_t source;        /* the snapshot's id or the work tree's stamp; 0 for neither */
    uint64_t source_digest; /* of the work tree's file, where the build depends on it */
    uint64_t stamp;         /* in the copy, and 0 when absent; as in listing.h */
    uint64_t version;
    double bytes;
    uint64_t digest; /* of a product, where it is needed */
    uint32_t marks;
    uint32_t uses; /* by the builds since the last full one; as in trace.h */
} KeptFacts;

typedef struct {
    const char *path; /* as in trace.h; a file outside the copy has no source */
    KeptFacts is;
    StepNumbers steps; /* of the build, that depend on it */
} KeptFile;

typedef struct {
    struct timespec dated_at; /* when every source was last made to look new */
    uint64_t code;            /* these three as they were at the last build */
    uint64_t environment;
    uint64_t history;
    bool is_reusable; /* a build can go on from here */
    bool is_built;    /* and the last one succeeded */
} BuildState;

typedef struct {
    Arena *arena;
    BuildState state;
    StringList programs; /* that the builds ran */
    LIST(KeptFile *) files;
    Map index;
} BuildRecord;

/* A record that is missing or damaged is empty. */
BuildRecord build_record_read(Arena *arena, const char *folder);
/* Failing to is no error: the side will be made afresh. */
void build_record_write(const BuildRecord *record, const char *folder);
/* NULL when there is none. */
KeptFile *build_record_find(const BuildRecord *record, const char *path);
/* A file, not a folder, that the build made, changed or removed. `kept` may be NULL. */
bool kept_is_product(const KeptFile *kept);
/* Adds one where there is none. */
KeptFile *build_record_file(BuildRecord *record, const char *path);

#endif
