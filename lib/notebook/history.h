/* A history as the notebook has it: all the sessions that measured the same thing, whichever range,
 * shard or clone they were for. */
#ifndef NOTEBOOK_HISTORY_H
#define NOTEBOOK_HISTORY_H

#include "analysis/history_findings.h"
#include "notebook/project.h"

#define HISTORY_THRESHOLD 0.05

/* A kept experiment, and the commit of the range that brought its change. */
typedef struct {
    int64_t id;
    const char *text;
    size_t place;
} KeptChange;

typedef struct {
    const char *benchmark;
    const char *search; /* as in HistoryMark */
    Shard shard;        /* as for history_spans */
    Evidence evidence;
    const Metric *metric; /* NULL until something is measured */
    WarningList warnings; /* of its runs: the first of each kind that bears on the result */
    bool saw_other_code;  /* some two commits were not seen to run the same program */
    Map read;             /* the uids of the sessions in `evidence` */

    Findings findings; /* these two are set by history_conclude */
    LIST(KeptChange) kept;
} History;

/* A NULL range is all that leads to HEAD. */
int history_list_commits(Project *project, const char *range, CommitList *commits, Error *error);
/* As in HistoryMark. */
const char *history_range_text(Arena *arena, const CommitList *commits);

typedef enum {
    READ_ALL,
    READ_WITHOUT_FAILURES,
    READ_NEW, /* those that this command has just stored */
} HistoryReading;

/* Adds the sessions that it has not read yet. */
int history_read(Project *project, History *history, HistoryReading reading, Error *error);
int history_conclude(Project *project, History *history, Error *error);
/* The history that was last measured, whole. `range`, if not NULL, and `threshold`, if not 0,
 * replace its own. */
int history_load(Project *project, const char *range, double threshold, History *history,
                 Error *error);

#endif
