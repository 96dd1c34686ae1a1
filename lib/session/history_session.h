/* One session of a history: some of its commits, each in a copy. */
#ifndef SESSION_HISTORY_SESSION_H
#define SESSION_HISTORY_SESSION_H

#include "analysis/history_search.h"
#include "session/session.h"

/* What all its sessions share. */
typedef struct {
    Benchmark benchmark;
    Benchmark remembered;
    Side *today; /* never run; it has the inputs that every session must find */
    Sampling sampling;
    Criteria criteria;
    HistoryMark mark;
    CopyPlace place; /* as the sessions so far have found it */
} HistorySearch;

/* Stores the session, or that some of its commits cannot be measured, or both. */
int history_session_measure(Project *project, HistorySearch *search, const HistoryTask *task,
                            Error *error);

#endif
