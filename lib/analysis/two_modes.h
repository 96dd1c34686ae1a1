/* Finds the cases whose times fall into two groups, or shift during the run. */
#ifndef ANALYSIS_TWO_MODES_H
#define ANALYSIS_TWO_MODES_H

#include "analysis/comparison.h"
#include "stats/modes.h"

typedef struct {
    size_t cases; /* how many are so; the rest is about the first of them */
    const Run *run;
    const char *case_name;
    Modes modes;
} TwoModes;

/* `partner` was measured in the same rounds, or is NULL. What it shares is the machine's,
 * which the pairing cancels, and is not counted. */
TwoModes two_modes_of(const Run *run, const Metric *metric, const Run *partner);

#endif
