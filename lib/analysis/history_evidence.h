/* What the sessions of a history show of its commits, which go by their places in the range. Only
 * commits that shared rounds are ever compared, so the sessions may be of unlike machines. */
#ifndef ANALYSIS_HISTORY_EVIDENCE_H
#define ANALYSIS_HISTORY_EVIDENCE_H

#include "base/map.h"
#include "model/commit.h"
#include "model/run.h"
#include "model/session.h"
#include "stats/estimate.h"

/* From the older commit to the newer. The gains are as in CaseComparison. */
typedef struct {
    const char *case_name; /* NULL for all cases together */
    Estimate speedup;      /* these two at the session's level, which pays for its looks */
    Estimate gain;
    Estimate rough_gain; /* at the plain level: it steers the search, and is never shown */
} CommitChange;

/* Two sides of one session. */
typedef struct {
    size_t from;
    size_t to;
    CommitChange overall;
    LIST(CommitChange) cases; /* empty where there is only one */
    int64_t run_id;           /* of `to` */
    bool confirms;
    bool is_complete;
    bool is_new; /* measured by this very command */
    bool output_changed;
} CommitPair;

typedef struct {
    bool is_measured;
    const char *failure; /* of the latest try, or NULL */
} CommitState;

typedef struct {
    Arena *arena;
    CommitList commits;
    double threshold;
    Map places;
    CommitState *states;    /* one for each commit */
    LIST(CommitPair) pairs; /* in the order of their sessions */
} Evidence;

Evidence evidence_new(Arena *arena, CommitList commits, double threshold);
/* Takes what the runs, with their samples, show of the range. They need not outlive it. */
void evidence_add(Evidence *evidence, const SessionRecord *session, const RunList *runs,
                  bool is_new);
/* The figures alone, of two runs of one session. */
CommitPair commit_pair_of(Arena *arena, const Run *older, const Run *newer);
/* Of a case, or with NULL of all together. NULL if the pair lacks the case. */
const CommitChange *commit_pair_change(const CommitPair *pair, const char *case_name);
/* The rough gain over all the sessions that had both commits while searching; `live`, if not NULL,
 * is one more. */
Estimate evidence_pool(const Evidence *evidence, size_t from, size_t to, const char *case_name,
                       const CommitPair *live);
/* The speedup of each commit against `from`, through the pairs that give the narrowest interval;
 * unknown where none lead to it. */
Estimate *evidence_speedups(Arena *arena, const Evidence *evidence, size_t from);

#endif
