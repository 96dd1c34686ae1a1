/* Whether a goal is met. It is met or missed only when the whole interval lies on one side. */
#ifndef ANALYSIS_GOALS_H
#define ANALYSIS_GOALS_H

#include "analysis/progress.h"
#include "model/goal.h"

typedef enum {
    GOAL_UNJUDGED, /* there is nothing to judge it by */
    GOAL_MET,
    GOAL_NOT_MET,
    GOAL_TOO_CLOSE,
} GoalState;

/* Why a goal is unjudged or too close to call. */
typedef enum {
    REMARK_NONE,
    REMARK_NO_RUN,
    REMARK_NO_SUCH_CASE,
    REMARK_NO_BASELINE,
    REMARK_NEW_BASELINE, /* the judged run itself has just become it */
    REMARK_NOTHING_IN_COMMON,
    REMARK_NO_CASE_TIMED,
    REMARK_NO_VALUES, /* in the case `about`, like the next */
    REMARK_OTHER_WORK,
    REMARK_NO_WORK,
    REMARK_OUTPUT_CHANGED,
    REMARK_MORE_SAMPLES,
    REMARK_NO_INTERVAL,
    REMARK_UNBOUNDED, /* the quantile, until there are `figure` samples */
    REMARK_DRIFT,     /* by a factor of `figure` */
    REMARK_CHAINED,
    REMARK_SOME_OVER,
} GoalRemark;

typedef struct {
    Goal goal;
    GoalState state;
    double value; /* where the run stands, in the goal's unit */
    double low;
    double high;
    double remaining;      /* the factor still to gain; 1 or less once the value is there */
    const char *case_name; /* of several cases, the one furthest from the goal */
    int64_t run_id;        /* that lacks the case, with REMARK_NO_SUCH_CASE */
    bool needs_speed;      /* `remaining` is a factor of wall time */
    bool is_imported;      /* so no option of `run` can add samples */
    GoalRemark remark;
    const char *about;
    double figure;
    const char *to_confirm; /* the benchmark, if a run against its baseline would settle it */
} GoalStatus;

typedef LIST(GoalStatus) GoalStatusList;

/* Judges progress->current. Only a speedup goal needs the rest of `progress`. */
GoalStatus goal_judge(const Goal *goal, const Progress *progress);
GoalStatus goal_unjudged(const Goal *goal, GoalRemark remark);
/* The speedup still needed for a goal that is not reached and that speed can meet; else NaN. */
double goal_speedup_needed(const GoalStatus *status);
/* The largest of those, or NaN. */
double goals_speedup_needed(const GoalStatusList *goals);
/* Whether the target of a goal that names its metric is in that metric's unit. */
bool goal_fits_metric(const Goal *goal, const Metric *metric);
/* Whether the case counts its work in the unit of this rate goal. */
bool goal_fits_work(const Goal *goal, const Case *item);

#endif
