/* Where a benchmark started and where it should end. */
#ifndef MODEL_GOAL_H
#define MODEL_GOAL_H

#include "base/error.h"
#include "base/list.h"

#include <stdbool.h>

typedef enum {
    GOAL_SPEEDUP, /* target: a factor over the baseline */
    GOAL_TIME,    /* nanoseconds */
    GOAL_RATE,    /* units of work a second */
    GOAL_MEMORY,  /* bytes of peak RSS */
} GoalKind;

extern const char *const goal_kind_names[4];

typedef struct {
    int64_t id;
    const char *uid;
    const char *benchmark;
    const char *case_name; /* NULL: the whole benchmark */
    GoalKind kind;
    /* Named by the user. Then `kind` gives only the target's unit, and a rate is a bare number. */
    const char *metric;
    double target;
    double quantile;  /* of the times that a time goal judges; 0.5 is the median */
    const char *unit; /* of a rate's work; NULL is bytes */
    const char *set_at;
} Goal;

typedef LIST(Goal) GoalList;

/* One move of a benchmark's baseline. */
typedef struct {
    const char *uid;
    const char *benchmark;
    int64_t run_id;
    const char *set_at;
} BaselineMove;

typedef LIST(BaselineMove) BaselineMoveList;

/* Fills kind, target, quantile and unit from "3x", "200ms", "50MB/s", "1000items/s", "64MiB" or
 * "METRIC=VALUE", and a `stat` such as "p95" (NULL is the median). */
int goal_parse(Arena *arena, const char *target, const char *stat, Goal *goal, Error *error);
int goal_parse_stat(const char *stat, double *quantile, Error *error);
/* Texts that goal_parse reads back exactly. The second is NULL for the median. */
const char *goal_target_text(Arena *arena, const Goal *goal);
const char *goal_stat_text(Arena *arena, const Goal *goal);
/* "3×" or "200ms": as it was typed, since a rounded target could seem met when it is not. */
const char *goal_target_shown(Arena *arena, const Goal *goal);
/* "3×", "p95 under 200ms on big.txt". */
const char *goal_describe(Arena *arena, const Goal *goal);
/* Whether the one replaces the other: they have the same kind, metric, case and statistic. */
bool goals_ask_the_same(const Goal *left, const Goal *right);

#endif
