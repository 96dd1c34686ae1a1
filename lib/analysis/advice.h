/* What to do with the change that a comparison tested. A real gain is worth keeping even where it
 * falls short of its prediction. */
#ifndef ANALYSIS_ADVICE_H
#define ANALYSIS_ADVICE_H

#include "analysis/comparison.h"

typedef enum {
    ADVICE_KEEP,
    ADVICE_DISCARD,
    ADVICE_MEASURE_MORE,
    ADVICE_FIX, /* the code or the benchmark, before anything can be judged */
} Advice;

extern const char *const advice_names[4];

/* `comparison` has been tested against its hypothesis, or is NULL where no run has tested it. */
Advice advice_of(const Comparison *comparison);
/* Whether the code of both sides is on record. */
bool comparison_can_be_reverted(const Comparison *comparison);

#endif
