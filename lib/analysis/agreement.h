/* Whether a second measurement of a change bears out the first. Machines differ, so a gain may be
 * of another size and still agree. */
#ifndef ANALYSIS_AGREEMENT_H
#define ANALYSIS_AGREEMENT_H

#include "analysis/comparison.h"

typedef enum {
    AGREEMENT_FULL,
    AGREEMENT_SMALLER, /* the same verdict, of a change that is clearly smaller */
    AGREEMENT_LARGER,
    AGREEMENT_OTHER_RESULT,   /* another verdict, and the intervals lie apart */
    AGREEMENT_OUTPUT_CHANGED, /* this and the next: in the second measurement alone */
    AGREEMENT_LIMIT_EXCEEDED,
    AGREEMENT_UNCLEAR,
    AGREEMENT_UNTESTED,   /* one of them can test nothing */
    AGREEMENT_OTHER_CODE, /* the experiment has gone on to another change since */
} Agreement;

/* Either may be NULL. */
Agreement agreement_of(const Comparison *first, const Comparison *second);
bool agreement_holds(Agreement agreement);
bool agreement_fails(Agreement agreement);

/* One repetition of an experiment, reduced to a few figures. */
typedef struct {
    const Run *run; /* without its samples */
    const Metric *metric;
    Estimate speedup;
    Verdict verdict;
    Outcome outcome; /* of the hypothesis, by this measurement alone */
    Agreement agreement;
    bool has_other_inputs;
} Replication;

typedef LIST(Replication) ReplicationList;

#endif
