/* Runs, experiments and notes in one order of time. */
#ifndef DB_LOG_H
#define DB_LOG_H

#include "db/transaction.h"

typedef enum {
    LOG_EXPERIMENT,
    LOG_RUN,
    LOG_NOTE,
} LogKind;

typedef struct {
    LogKind kind;
    int64_t id;
    const char *recorded_at;
} LogEntry;

typedef LIST(LogEntry) LogEntryList;

/* A zeroed filter matches all but forgotten runs. */
typedef struct {
    const char *benchmark;
    const char *text; /* anywhere in what people wrote or typed, in any case of ASCII letters */
    bool with_forgotten;
    bool only_experiments;
    /* Without controls, and the unlabelled runs that test no experiment and that neither a plain
     * `run` nor `versus` took. */
    bool is_folded;
    size_t limit; /* 0 for none */
} LogFilter;

/* Newest first. */
int db_read_log(Notebook *notebook, Arena *arena, const LogFilter *filter, LogEntryList *entries,
                Error *error);

#endif
