/* The spans that a program reports for a timeline; docs/timeline.md has the format. */
#ifndef IMPORT_SPANS_H
#define IMPORT_SPANS_H

#include "import/source.h"
#include "model/profile.h"
#include "model/warning.h"

/* Names the file to which the program appends them. */
#define SPANS_VARIABLE "BENCHBOOK_SPANS"

enum {
    SPANS_MOST = 100 * 1000,
    SPANS_MOST_OF_TRACK = 10240,   /* that benchbook.h keeps */
    SPANS_MOST_TRACKS = 20 * 1000, /* pairs of a thread and a region */
};

bool spans_recognise(const Source *source);
/* Beyond SPANS_MOST, each region keeps its longest on each thread. Lines that cannot be used give
 * a warning, so the profile may have no span. Warnings call the source `name`. */
int spans_read(Arena *arena, Source *source, const char *name, Profile **profile,
               WarningList *warnings, Error *error);

#endif
