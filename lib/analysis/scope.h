/* The cases that a figure is about, and how their speedups make up its own. */
#ifndef ANALYSIS_SCOPE_H
#define ANALYSIS_SCOPE_H

#include "analysis/goals.h"
#include "stats/amdahl.h"

typedef struct {
    Combining combining;
    StringList cases;
    NumberList times; /* of each; empty for a geometric mean */
} Scope;

/* Those that a comparison with this run could count. It needs its samples. */
Scope scope_of_run(Arena *arena, const Run *run);
Scope scope_of_gains(Arena *arena, const CaseGainList *gains);
/* Of a goal that speed can meet: its speedup is the factor that `remaining` asks for. */
Scope scope_of_goal(Arena *arena, const Goal *goal, const Progress *progress);

#endif
