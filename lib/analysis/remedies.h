/* What would settle a controlled result that is open, and how long that would take. All of it is a
 * forecast from what was observed of the command; docs/statistics.md has the rules. */
#ifndef ANALYSIS_REMEDIES_H
#define ANALYSIS_REMEDIES_H

#include "analysis/comparison.h"

typedef enum {
    REMEDY_ROUNDS,
    REMEDY_TIME_SLICE,
    REMEDY_INSTRUCTIONS,
} RemedyKind;

typedef struct {
    RemedyKind kind;
    double rounds; /* to give -n; NaN where the usual stopping rule will do */
    double ns;
} Remedy;

typedef struct {
    Remedy more_rounds;
    Remedy same_metric; /* the cheapest that still judges what was asked */
    Remedy cheapest;
} Remedies;

/* Roughly how many rounds would settle a controlled result that is inconclusive; else NaN. */
double comparison_rounds_needed(const Comparison *comparison);
/* The same for a case whose interval spans its limit, a fraction, or that has no interval. */
double case_rounds_needed(const Comparison *comparison, const CaseComparison *item, double limit);
/* `rounds` is from one of those two. `can_simulate` says that Valgrind is at hand. */
Remedies remedies_for(const Comparison *comparison, double rounds, bool can_simulate);
/* Whether --time-slice was given, even if it was then given up. */
bool comparison_tried_slices(const Comparison *comparison);
/* The longest that two runs which were measured apart would take in shared rounds. */
double comparison_control_ns(const Comparison *comparison);
/* Whether a change is small enough, and in such code, that placement in memory could explain it. */
bool comparison_may_be_layout_luck(const Comparison *comparison);

#endif
