/* What the tables and traces of strace and ltrace share. Shares are of the calls, which are exact.
 * Times include the tracer's own, and are only a figure beside them. */
#ifndef IMPORT_PROFILES_TRACED_CALLS_H
#define IMPORT_PROFILES_TRACED_CALLS_H

#include "import/profiles/formats.h"

typedef struct {
    double calls;
    double seconds; /* NaN where unknown */
    double failed;  /* likewise */
} TracedCalls;

int traced_calls_add(Tally *tally, const char *name, TracedCalls calls, Error *error);
void system_calls_settle(Tally *tally);
void library_calls_settle(Tally *tally);
/* Fails, saying what ltrace cannot see. */
int library_calls_refuse_none(const Tally *tally, Error *error);

#endif
