/* When a controlled run has measured enough. docs/statistics.md has the rule. */
#ifndef ANALYSIS_STOPPING_H
#define ANALYSIS_STOPPING_H

#include "model/gate_rules.h"
#include "model/run.h"

#define USUAL_BUDGET_NS 30e9 /* for all the rounds of a comparison */

/* The level to store in Run.alpha: 0.05, halved for each earlier attempt, shared among the
 * comparisons of a `versus`, and among the looks unless the number of rounds was fixed. */
double stopping_alpha(int64_t attempt, size_t comparisons, bool sequential);
/* The fewest rounds that give every one of these cases an interval at this level. */
size_t stopping_fewest_rounds(double alpha, size_t cases);
/* Whether the rule looks at the data after this many rounds. */
bool stopping_is_look(size_t rounds);
/* The rounds of the look at which a run ends whatever it shows, unless it lacks precision. */
size_t stopping_last_look(void);

typedef struct {
    double expect;          /* the prediction, or NaN */
    double max_slowdown;    /* for `check`, a fraction; else NaN */
    const GateRules *rules; /* that may give a case another; or NULL */
    double precision;       /* how far an interval may reach from its estimate; 0 for any way */
} StoppingAim;

/* Of stopping_alpha: a run that aims at a precision has more looks to pay for. */
double stopping_share(const StoppingAim *aim);

typedef struct {
    double speedup; /* overall; NaN where there is none yet */
    double low;
    double high;
    double precision; /* as comparison_precision */
    bool settled;     /* its question is answered */
    bool precise;     /* as the aim asks, in every case and overall */
    bool exact;       /* in the judged metric and every limit, so no round can add anything */
} Look;

/* How many times as long a run must be, to go from one precision to a finer one. */
double stopping_cost_of_precision(double reached, double asked);
/* At a look, given what holds for all the comparisons of the session. */
bool stopping_ends(size_t rounds, bool settled, bool precise);
/* Whether a lone case has one value in each metric of its run's criteria. */
bool stopping_is_exact(const Run *run, const Case *item);
/* Judges the rounds so far at after->alpha. */
Look stopping_look(const Run *control, const Run *after, const Metric *metric,
                   const StoppingAim *aim);

#endif
