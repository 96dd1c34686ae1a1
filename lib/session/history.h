/* Measures a range of commits with today's benchmark, session after session, until the search has
 * nothing left to ask. */
#ifndef SESSION_HISTORY_H
#define SESSION_HISTORY_H

#include "notebook/history.h"
#include "session/request.h"

typedef struct {
    Request request;
    const char *range; /* NULL for all that leads to HEAD */
    bool retries;      /* the commits that failed before */
} HistoryRequest;

/* `history`, which the caller zeroes, has what was found so far, even when the result is a failure.
 */
int history_measure(Project *project, const HistoryRequest *asked, History *history, Error *error);

#endif
