/* What a comparison says of a hypothesis. */
#ifndef ANALYSIS_COMPARISON_OUTCOME_H
#define ANALYSIS_COMPARISON_OUTCOME_H

#include "analysis/comparison.h"

/* Why a comparison can test no hypothesis. */
typedef enum {
    TESTABLE,
    UNTESTED_FAILED,
    UNTESTED_RUNNING,
    UNTESTED_CODE_CHANGED,
    UNTESTED_SELF_TIMED,
    UNTESTED_NOT_REBUILT,
    UNTESTED_UNFAITHFUL,
    UNTESTED_NOTHING_CHANGED,
} Untested;

Untested comparison_why_untested(const Comparison *comparison);
/* Sets the outcome, if it is testable. `expect` may be NaN. */
void comparison_test_hypothesis(Comparison *comparison, double expect);
/* Lists the attempt, and withholds a decided outcome that it contradicts. */
void comparison_add_attempt(Arena *arena, Comparison *comparison, Attempt attempt);

#endif
