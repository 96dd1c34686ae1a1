/* What a run is judged by: one metric, its threshold, and limits on how much worse others may get.
 */
#ifndef MODEL_CRITERIA_H
#define MODEL_CRITERIA_H

#include "model/definition.h"

/* Zeroed, it is wall time without limits. */
typedef struct {
    const char *judged; /* the name of a metric, or NULL */
    StringList limits;  /* METRIC=PERCENT */
    const char
        *threshold; /* PERCENT, or NULL; what a stored run was judged by is in Run.threshold */
} Criteria;

typedef struct {
    const char *metric;
    double fraction;
} Limit;

typedef LIST(Limit) LimitList;

/* `definition` may be NULL. */
Criteria criteria_of(const Definition *definition);
/* `base`, but for what `own` says itself: the judged metric, and the limit of each that it names.
 */
Criteria criteria_overridden(Arena *arena, const Criteria *base, const Criteria *own);
/* Refuses a malformed limit or threshold. */
int criteria_check(const Criteria *criteria, Error *error);

const char *criteria_judged(const Criteria *criteria);
/* The one that was given, as a fraction, or else `fallback`. */
double criteria_threshold(const Criteria *criteria, double fallback);
/* One for each metric: the last that was given. */
LimitList criteria_limits(Arena *arena, const Criteria *criteria);
/* The judged metric, then those under a limit. */
StringList criteria_metrics(Arena *arena, const Criteria *criteria);
/* Whether they name no metric but wall time. */
bool criteria_are_default(const Criteria *criteria);
bool criteria_name_a_region(const Criteria *criteria);

#endif
